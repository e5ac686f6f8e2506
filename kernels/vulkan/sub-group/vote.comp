// Any, all and all-equal, in work-groups whose last sub-group is partial at most sizes. A lane that
// does not exist must have no say.
//
// RUN: %{launch}
//
// EACH: SIZE in device.sub_group_sizes
// EACH: GROUP in 3, 5, 73, 84
// BUFFER: some int2[3 * GROUP]
// BUFFER: every int2[3 * GROUP]
// BUFFER: same int2[3 * GROUP]
// LAUNCH: main(some, every, same) grid=3 block=GROUP sub_group=SIZE
// LET: lanes[3 * GROUP] = min(SIZE, GROUP - i % GROUP / SIZE * SIZE)
// EXPECT: some == lanes[i0] > (i1 ? 7 : 2)
// EXPECT: every == lanes[i0] <= (i1 ? 8 : 3)
// EXPECT: same == i1 ? lanes[i0] <= 4 : 1
#version 450
#extension GL_KHR_shader_subgroup_vote : require

layout(local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Some { ivec2 some[]; };
layout(binding = 1) writeonly buffer Every { ivec2 every[]; };
layout(binding = 2) writeonly buffer Same { ivec2 same[]; };

void main() {
    uint i = gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID;
    some[i] = ivec2(subgroupAny(lane == 2), subgroupAny(lane == 7));
    every[i] = ivec2(subgroupAll(lane < 3), subgroupAll(lane < 8));
    same[i] = ivec2(subgroupAllEqual(gl_SubgroupID), subgroupAllEqual(lane / 4));
}
