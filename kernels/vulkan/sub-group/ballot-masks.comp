// Ballot masks under |, & and ^, at each sub-group size that the device has. No bit beyond the
// sub-group is set.
//
// RUN: %{launch}
//
// EACH: SIZE in device.sub_group_sizes
// BUFFER: masks uint4[256][3]
// BUFFER: width uint[256]
// LAUNCH: main(masks, width) global=256 sub_group=SIZE
// LET: sets[3][128] = i1 >= SIZE ? 0 : i0 == 0 ? i1 % 2 || i1 % 3 : i0 == 1 ? i1 % 2 && i1 % 3 : \
//      i1 % 2 != (i1 % 3 != 0)
// EXPECT: masks == sum(k, 0, 32, sets[i1][32 * i2 + k] ? 1 << k : 0)
// EXPECT: width == SIZE
#version 450
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Masks { uvec4 masks[][3]; };
layout(binding = 1) writeonly buffer Width { uint width[]; };

void main() {
    uint i = gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID;
    uvec4 odd = subgroupBallot(lane % 2 != 0), not_third = subgroupBallot(lane % 3 != 0);
    masks[i][0] = odd | not_third;
    masks[i][1] = odd & not_third;
    masks[i][2] = odd ^ not_third;
    width[i] = subgroupBallotBitCount(subgroupBallot(true));
}
