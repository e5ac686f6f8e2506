// BUFFER: y int[128]
// LAUNCH: twice(y) grid=1 block=128
// EXPECT: y == 127 - i
__global__ void twice(int *y) {
    volatile __shared__ int tile[128];
    int i = threadIdx.x;
    tile[i] = i;
    __syncthreads();
    y[i] = tile[127 - i];
    tile[i] = i; // the fault
}
