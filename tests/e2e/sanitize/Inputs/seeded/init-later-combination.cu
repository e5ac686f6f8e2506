// The second combination's buffer must not pass for the first one's, which was written.
// EACH: HALF in 0, 1
// BUFFER: partial int[64]
// BUFFER: y int[64]
// LAUNCH: produce(partial) grid=1 block=64>>HALF
// LAUNCH: consume(y, partial, 0) grid=1 block=64
// EXPECT: y == 1
__global__ void produce(int *partial) { partial[threadIdx.x] = 1; }

__global__ void consume(int *y, const int *partial, int weight) {
    y[threadIdx.x] = 1 + weight * partial[threadIdx.x]; // the fault
}
