// BUFFER: y int[32] = 0
// LAUNCH: number(y, 16) grid=1 block=32
// EXPECT: y == (i <= 16 ? i : 0)
__global__ void number(int *y, int n) {
    unsigned mask = __ballot_sync(~0U, threadIdx.x < n);
    if (threadIdx.x <= n) {
        y[threadIdx.x] = threadIdx.x;
        __syncwarp(mask); // the fault
    }
}
