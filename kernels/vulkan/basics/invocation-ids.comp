// The built-in IDs and sizes in three dimensions, with a work-group that is no cube.
//
// RUN: %{launch}
//
// BUFFER: within uint[4][6][12]
// BUFFER: group uint[4][6][12]
// LAUNCH: main(within, group) global=12,6,4
// EXPECT: within == i2 % 4 + 4 * (i1 % 3) + 12 * (i0 % 2)
// EXPECT: group == i2 / 4 + 10 * (i1 / 3) + 100 * (i0 / 2)
#version 450

layout(local_size_x = 4, local_size_y = 3, local_size_z = 2) in;
layout(binding = 0) writeonly buffer Within { uint within[]; };
layout(binding = 1) writeonly buffer Group { uint group[]; };

void main() {
    uvec3 id = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
    uint at = (id.z * size.y + id.y) * size.x + id.x;
    within[at] = gl_LocalInvocationIndex;
    group[at] = gl_WorkGroupID.x + 10 * gl_WorkGroupID.y + 100 * gl_WorkGroupID.z;
}
