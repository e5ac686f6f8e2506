// Two launches on queues of their own feed a third, which must wait for both.
//
// RUN: %{launch}
//
// BUFFER: a uint[65536] = i
// BUFFER: b uint[65536] = 7 * i
// BUFFER: twice_a uint[65536]
// BUFFER: twice_b uint[65536]
// BUFFER: total uint[65536]
// LAUNCH: main(twice_a, a, a) global=65536 queue=1
// LAUNCH: main(twice_b, b, b) global=65536 queue=2
// LAUNCH: main(total, twice_a, twice_b) global=65536 queue=3
// EXPECT: total == 16 * i
#version 450

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Sum { uint sum[]; };
layout(binding = 1) readonly buffer Left { uint left[]; };
layout(binding = 2) readonly buffer Right { uint right[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    sum[i] = left[i] + right[i];
}
