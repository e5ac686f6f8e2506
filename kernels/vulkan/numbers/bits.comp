// The functions on bits, and the upper half of a product.
//
// RUN: %{launch}
//
// BUFFER: x uint[1024] = i < 2 ? -i : random(0, 1 << 32) >> i % 32
// BUFFER: counts int[1024]
// BUFFER: highest int[1024]
// BUFFER: field uint[1024]
// BUFFER: upper uint[1024]
// LAUNCH: main(counts, highest, field, upper, x) global=1024
// EXPECT: counts == popcount(x)
// EXPECT: highest == bit_width(x) - 1
// EXPECT: field == x >> 5 & 0x7ff
// EXPECT: upper == ulong(x) * 0x9e3779b9 >> 32
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Counts { int counts[]; };
layout(binding = 1) writeonly buffer Highest { int highest[]; };
layout(binding = 2) writeonly buffer Field { uint field[]; };
layout(binding = 3) writeonly buffer Upper { uint upper[]; };
layout(binding = 4) readonly buffer X { uint x[]; };

void main() {
    uint i = gl_GlobalInvocationID.x, high, low;
    counts[i] = bitCount(x[i]);
    highest[i] = findMSB(x[i]);
    field[i] = bitfieldExtract(x[i], 5, 11);
    umulExtended(x[i], 0x9e3779b9u, high, low);
    upper[i] = high;
}
