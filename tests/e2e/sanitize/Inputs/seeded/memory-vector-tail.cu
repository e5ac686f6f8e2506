// COMPILER: nvcc
// BUFFER: x int[30] = 1
// BUFFER: y int[8]
// LAUNCH: add_fours(y, x, 30) grid=1 block=8
// EXPECT: y == (i < 7 ? 4 : 2)
__global__ void add_fours(int *y, const int *x, int n) {
    int i = threadIdx.x;
    int4 four = __ldg((const int4 *)x + i); // the fault
    y[i] = four.x + four.y + (four.z + four.w) * min(n / 4 - i, 1);
}
