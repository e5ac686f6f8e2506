// Images over buffers convert as they read and write.
//
// RUN: %{launch}
//
// BUFFER: bytes uchar[256][4] = random(0, 256)
// BUFFER: sums uint[256]
// IMAGE: pixels rgba8ui over bytes
// IMAGE: results r32ui over sums
// LAUNCH: main(results, pixels) global=256
// EXPECT: sums == sum(k, 0, 4, bytes[i][k])
#version 450

layout(local_size_x = 64) in;
layout(binding = 0, r32ui) writeonly uniform uimageBuffer results;
layout(binding = 1) uniform utextureBuffer pixels;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    uvec4 pixel = texelFetch(pixels, i);
    imageStore(results, i, uvec4(pixel.r + pixel.g + pixel.b + pixel.a));
}
