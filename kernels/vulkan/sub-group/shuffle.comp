// Values move between lanes: reversed, swapped with a neighbour, and one lane up.
//
// RUN: %{launch}
//
// EACH: SIZE in device.sub_group_sizes
// BUFFER: x float[256 / SIZE][SIZE] = normal(0, 1)
// BUFFER: y float[256 / SIZE][SIZE][3]
// LAUNCH: main(y, x) global=256 sub_group=SIZE
// EXPECT: y == x[i0][i2 == 0 ? SIZE - 1 - i1 : i2 == 1 ? i1 ^ 1 : max(i1 - 1, 0)]
#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Y { float y[][3]; };
layout(binding = 1) readonly buffer X { float x[]; };

void main() {
    uint i = gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID;
    float below = subgroupShuffleUp(x[i], 1);
    y[i][0] = subgroupShuffle(x[i], gl_SubgroupSize - 1 - lane);
    y[i][1] = subgroupShuffleXor(x[i], 1);
    y[i][2] = lane > 0 ? below : x[i];
}
