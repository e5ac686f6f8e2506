// One build gives a pipeline for each work-group size and each value of the constants.
//
// RUN: %{launch}
//
// EACH: SIZE in 1, 24, 128
// EACH: BACKWARDS in 0, 1
// BUFFER: y float[5][SIZE]
// LAUNCH: main(y, REVERSE=BACKWARDS, STEP=0.25) grid=5 block=SIZE
// EXPECT: y == 0.25 * (BACKWARDS ? SIZE - 1 - i1 : i1)
#version 450

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool REVERSE = false;
layout(constant_id = 2) const float STEP = 1;
layout(binding = 0) writeonly buffer Y { float y[]; };

void main() {
    uint own = gl_LocalInvocationID.x;
    y[gl_GlobalInvocationID.x] = STEP * (REVERSE ? gl_WorkGroupSize.x - 1 - own : own);
}
