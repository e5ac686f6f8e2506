// BUFFER: y int[32]
// LAUNCH: reverse(y) grid=1 block=32
// EXPECT: y == 31 - i
__global__ void reverse(int *y) {
    volatile __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x;
    y[threadIdx.x] = tile[31 - threadIdx.x]; // the fault
}
