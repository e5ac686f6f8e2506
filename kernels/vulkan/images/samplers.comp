// One picture through two samplers: a linear one that wraps round, joined with the image, and a
// separate one that gives zeros beyond the edge.
//
// RUN: %{launch}
//
// IMAGE: picture rgba16f[4][8] = random(0, 1)
// SAMPLER: wrapping filter=linear address=repeat normalized
// SAMPLER: bordered address=border normalized
// BUFFER: blended float4[4][8]
// BUFFER: shifted float4[4][8]
// LAUNCH: main(blended, shifted, texture(picture, wrapping), picture, bordered) global=8,4
// EXPECT: blended == (picture + picture[i0][(i1 + 1) % 8][i2]) / 2 abs=1e-2
// EXPECT: shifted == i1 < 6 ? picture[i0][i1 + 2][i2] : 0
#version 450

layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 0) writeonly buffer Blended { vec4 blended[]; };
layout(binding = 1) writeonly buffer Shifted { vec4 shifted[]; };
layout(binding = 2) uniform sampler2D joined;
layout(binding = 3) uniform texture2D alone;
layout(binding = 4) uniform sampler separate;

void main() {
    uint i = gl_LocalInvocationIndex;
    vec2 centre = (vec2(gl_LocalInvocationID.xy) + 0.5) / vec2(8, 4);
    blended[i] = textureLod(joined, centre + vec2(0.5 / 8, 0), 0);
    shifted[i] = textureLod(sampler2D(alone, separate), centre + vec2(2.0 / 8, 0), 0);
}
