// Reductions and prefix sums across a sub-group.
//
// RUN: %{launch}
//
// EACH: SIZE in device.sub_group_sizes
// BUFFER: x int[256 / SIZE][SIZE] = random(-1000, 1000)
// BUFFER: before int[256 / SIZE][SIZE]
// BUFFER: peak int[256 / SIZE][SIZE]
// BUFFER: total int[256 / SIZE][SIZE]
// LAUNCH: main(before, peak, total, x) global=256 sub_group=SIZE
// EXPECT: before == sum(k, 0, i1, x[i0][k])
// EXPECT: peak == max(k, 0, i1 + 1, x[i0][k])
// EXPECT: total == sum(k, 0, SIZE, x[i0][k])
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Before { int before[]; };
layout(binding = 1) writeonly buffer Peak { int peak[]; };
layout(binding = 2) writeonly buffer Total { int total[]; };
layout(binding = 3) readonly buffer X { int x[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    before[i] = subgroupExclusiveAdd(x[i]);
    peak[i] = subgroupInclusiveMax(x[i]);
    total[i] = subgroupAdd(x[i]);
}
