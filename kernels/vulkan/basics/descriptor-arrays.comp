// An array of buffers in a second set. Each has a length of its own, which the shader asks for.
//
// REQUIRES: shaderStorageBufferArrayDynamicIndexing
// RUN: %{launch}
//
// BUFFER: a int[1] = 5
// BUFFER: b int[10] = i
// BUFFER: c int[333] = -i
// BUFFER: sums int[3]
// LAUNCH: main(sums, a, b, c) grid=3
// EXPECT: sums == {5, 45, -333 * 332 / 2}
#version 450

layout(local_size_x = 1) in;
layout(set = 0, binding = 3) writeonly buffer Sums { int sums[]; };
layout(set = 1, binding = 0) readonly buffer List { int items[]; } lists[3];

void main() {
    uint which = gl_WorkGroupID.x;
    int sum = 0;
    for (int k = 0; k < lists[which].items.length(); k++)
        sum += lists[which].items[k];
    sums[which] = sum;
}
