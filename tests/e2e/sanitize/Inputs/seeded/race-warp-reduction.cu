// BUFFER: total int[1]
// LAUNCH: add(total) grid=1 block=32
// EXPECT: total == 32
__global__ void add(int *total) {
    volatile __shared__ int part[64];
    int i = threadIdx.x;
    part[i] = 1;
    part[i + 32] = 0;
    __syncthreads();
    for (int step = 16; step; step /= 2)
        part[i] += part[i + step]; // the fault
    if (i == 0)
        *total = part[0];
}
