// Sums and products are rounded correctly in each width. Vulkan lets a device round towards zero,
// so a result may be one place off.
//
// REQUIRES: shaderFloat16, shaderFloat64
// RUN: %{launch}
//
// FOR: (REAL, T) in (float16_t, half), (float32_t, float), (float64_t, double)
// BUFFER: a T[1024] = random(1, 8)
// BUFFER: b T[1024] = random(1, 8)
// BUFFER: y T[1024][2]
// LAUNCH: main(y, a, b) global=1024
// EXPECT: y == i1 ? a[i0] * b[i0] : a[i0] + b[i0] ulp=1
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Y { REAL y[][2]; };
layout(binding = 1) readonly buffer A { REAL a[]; };
layout(binding = 2) readonly buffer B { REAL b[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i][0] = a[i] + b[i];
    y[i][1] = a[i] * b[i];
}
