// A work-group for each row. The inputs are so large that exp() overflows unless the greatest is
// taken off first.
//
// RUN: %{launch}
// lavapipe 26.2 crashes on this shader once the validation layer has added its checks.
// UNSUPPORTED: lavapipe && sanitize-memory
//
// EACH: SIZE in device.sub_group_sizes
// EACH: C in 1, 63, 1000
// BUFFER: x float[5][C] = normal(100, 40)
// BUFFER: y float[5][C]
// LAUNCH: main(y, x, C) grid=5 sub_group=SIZE
// EXPECT: y == exp(x) / sum(k, 0, C, exp(x[i0][k])) rel=1e-4 abs=1e-30
#version 450

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Y { float y[]; };
layout(binding = 1) readonly buffer X { float x[]; };
layout(push_constant) uniform Push { uint columns; };

#include "../Inputs/reduce.glsl"

void main() {
    uint first = gl_WorkGroupID.x * columns, own = gl_LocalInvocationID.x;
    float peak = x[first], total = 0;
    for (uint k = own; k < columns; k += gl_WorkGroupSize.x)
        peak = max(peak, x[first + k]);
    peak = group_reduce(peak, true);
    for (uint k = own; k < columns; k += gl_WorkGroupSize.x)
        total += exp(x[first + k] - peak);
    total = group_reduce(total, false);
    for (uint k = own; k < columns; k += gl_WorkGroupSize.x)
        y[first + k] = exp(x[first + k] - peak) / total;
}
