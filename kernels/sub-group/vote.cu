// Any and all, in blocks whose last warp is partial. A lane that does not exist must have no say, so
// the votes on `lane < 12` and `lane == 16` depend on the warp's real size.
//
// RUN: %{launch}
//
// FOR: GROUP in 80, 12, 13, 256
// BUFFER: x int[3 * GROUP] = random(0, 40)
// BUFFER: lanes int[3 * GROUP]
// BUFFER: any int2[3 * GROUP]
// BUFFER: all int2[3 * GROUP]
// LAUNCH: vote(x, lanes, any, all) global=3*GROUP local=GROUP
// EXPECT: lanes == min(32, GROUP - i % GROUP / 32 * 32)
// LET: top[3 * GROUP] = max(k, 0, lanes[i], x[i - i % GROUP % 32 + k])
// EXPECT: any == i1 ? lanes[i0] > 16 : top[i0] > 38
// EXPECT: all == i1 ? lanes[i0] <= 12 : top[i0] < 38

__global__ void vote(const int *x, int *lanes, int2 *any, int2 *all) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    unsigned members = ~0u >> (32 - min(32, GROUP - (int)threadIdx.x / 32 * 32));
    lanes[i] = __popc(__ballot_sync(members, 1));
    any[i] = make_int2(__any_sync(members, x[i] > 38), __any_sync(members, lane == 16));
    all[i] = make_int2(__all_sync(members, x[i] < 38), __all_sync(members, lane < 12));
}
