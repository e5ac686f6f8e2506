// Mirrors each slice of a volume of bytes into one of floats.
//
// RUN: %{launch}
//
// IMAGE: from rgba8[3][4][8] = random(0, 256)
// IMAGE: to rgba32f[3][4][8]
// LAUNCH: main(to, from) global=8,4,3
// EXPECT: to == from[i0][i1][7 - i2][i3] / 255.0 abs=1e-6
#version 450

layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0, rgba32f) writeonly uniform image3D to;
layout(binding = 1, rgba8) readonly uniform image3D from;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    imageStore(to, at, imageLoad(from, ivec3(imageSize(from).x - 1 - at.x, at.yz)));
}
