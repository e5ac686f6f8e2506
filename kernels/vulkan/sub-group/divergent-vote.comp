// Inside a branch, only the lanes that took it vote, and the first of them is elected.
//
// RUN: %{launch}
//
// EACH: SIZE in device.sub_group_sizes
// BUFFER: y int[256]
// LAUNCH: main(y) global=256 sub_group=SIZE
// EXPECT: y == i % 2 ? 1 + 4 * (i % SIZE == 1) : -1
#version 450
#extension GL_KHR_shader_subgroup_vote : require

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Y { int y[]; };

void main() {
    bool odd = gl_SubgroupInvocationID % 2 == 1;
    int result = -1;
    if (odd)
        result = int(subgroupAll(odd)) + 2 * int(subgroupAny(!odd)) + 4 * int(subgroupElect());
    y[gl_GlobalInvocationID.x] = result;
}
