// Slang, with a function that is generic over an interface.
//
// REQUIRES: slangc
// RUN: %{launch}
//
// BUFFER: x float[256] = normal(0, 1)
// BUFFER: y float[256]
// LAUNCH: activate(y, x, 0.125) global=256
// EXPECT: y == x > 0 ? x : x / 64

interface IActivation {
    float apply(float value);
}

struct Leaky : IActivation {
    float slope;
    float apply(float value) { return value > 0 ? value : slope * value; }
}

float twice<A : IActivation>(A activation, float value) {
    return activation.apply(activation.apply(value));
}

RWStructuredBuffer<float> y;
StructuredBuffer<float> x;

[numthreads(64, 1, 1)]
void activate(uint3 id : SV_DispatchThreadID, uniform float slope) {
    Leaky leaky = {slope};
    y[id.x] = twice(leaky, x[id.x]);
}
