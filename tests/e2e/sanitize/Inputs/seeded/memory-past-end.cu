// BUFFER: x int[128] = i
// BUFFER: y int[128]
// LAUNCH: difference(y, x, 128) grid=1 block=128
// EXPECT: y == (i < 127)
__global__ void difference(int *y, const int *x, int n) {
    int i = threadIdx.x;
    int next = x[i + 1]; // the fault
    y[i] = (next - x[i]) * min(n - 1 - i, 1);
}
