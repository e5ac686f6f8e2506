// Every one of a million threads is wrong, which the tool would take a minute to count.
// BUFFER: x int[1 << 20] = i
// BUFFER: y int[1 << 20]
// LAUNCH: axpby(y, x, 2, 0) global=1<<20
// EXPECT: y == 2 * i
__global__ void axpby(int *y, const int *x, int a, int b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + b * y[i]; // the fault
}
