// HLSL, with two entry points: one squares, and the other adds up each wave.
//
// RUN: %{launch}
//
// EACH: SIZE in device.sub_group_sizes
// BUFFER: data uint[256 / SIZE][SIZE] = i
// BUFFER: sums uint[256 / SIZE][SIZE]
// LAUNCH: square(data, offset=3) global=256
// LAUNCH: add_up(data, sums) global=256 sub_group=SIZE
// EXPECT: sums == sum(k, i0 * SIZE, (i0 + 1) * SIZE, k * k + 3)

[[vk::binding(0)]] RWStructuredBuffer<uint> data;
[[vk::binding(1)]] RWStructuredBuffer<uint> sums;
[[vk::push_constant]] cbuffer Push { uint offset; };

[numthreads(64, 1, 1)]
void square(uint3 id : SV_DispatchThreadID) {
    data[id.x] = data[id.x] * data[id.x] + offset;
}

[numthreads(128, 1, 1)]
void add_up(uint3 id : SV_DispatchThreadID) {
    sums[id.x] = WaveActiveSum(data[id.x]);
}
