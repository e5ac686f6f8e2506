// Each sub-group moves its positive values to the front of its own row. A ballot gives each of them
// its place, and the ends of the mask give the first and the last lane that had one.
//
// RUN: %{launch}
//
// EACH: SIZE in device.sub_group_sizes
// BUFFER: x int[512 / SIZE][SIZE] = i1 == i0 % SIZE ? 1000 : random(-100, 100)
// BUFFER: kept int[512 / SIZE][SIZE] = 0
// BUFFER: ends uint2[512 / SIZE]
// LAUNCH: main(kept, ends, x) global=512 sub_group=SIZE
// LET: place[512 / SIZE][SIZE] = sum(k, 0, i1, x[i0][k] > 0)
// EXPECT: kept == sum(k, 0, SIZE, x[i0][k] > 0 && place[i0][k] == i1 ? x[i0][k] : 0)
// EXPECT: ends == i1 ? max(k, 0, SIZE, x[i0][k] > 0 ? k : 0) : argmax(k, 0, SIZE, x[i0][k] > 0)
#version 450
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Kept { int kept[]; };
layout(binding = 1) writeonly buffer Ends { uvec2 ends[]; };
layout(binding = 2) readonly buffer X { int x[]; };

void main() {
    uint i = gl_GlobalInvocationID.x, first = subgroupBroadcastFirst(i);
    uvec4 mask = subgroupBallot(x[i] > 0);
    uint place = subgroupBallotExclusiveBitCount(mask);
    if (subgroupInverseBallot(mask))
        kept[first + place] = x[i];
    uvec2 span = uvec2(subgroupBallotFindLSB(mask), subgroupBallotFindMSB(mask));
    if (subgroupElect())
        ends[first / gl_SubgroupSize] = span;
}
