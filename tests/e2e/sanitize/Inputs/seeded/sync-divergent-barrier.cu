// BUFFER: y int[64]
// LAUNCH: number(y, 48) grid=1 block=64
// EXPECT: y == i
__global__ void number(int *y, int n) {
    volatile __shared__ int tile[64];
    int i = threadIdx.x;
    if (i < n) {
        tile[i] = i;
        __syncthreads(); // the fault
        y[i] = tile[i];
    } else {
        y[i] = i;
        __syncthreads(); // the fault
    }
}
