// Push constants of several types, each at its own alignment.
//
// RUN: %{launch}
//
// EACH: N in 1, 100, 4099
// BUFFER: x float4[N] = random(-1, 1)
// BUFFER: y float4[N]
// LAUNCH: main(y, x, N, {1, 2, 4, 8}, -3) grid=ceil_div(N, 64)
// EXPECT: y == x * (1 << i1) - 3 close
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Y { vec4 y[]; };
layout(binding = 1) readonly buffer X { vec4 x[]; };
layout(push_constant) uniform Push {
    uint count;
    vec4 scale;
    int shift;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        y[i] = x[i] * scale + shift;
}
