// BUFFER: x half[64] = 1
// BUFFER: y int[64]
// LAUNCH: widen(y, x, 0) grid=1 block=64
// EXPECT: y == 1
#include <cuda_fp16.h>

__global__ void widen(int *y, const __half *x, int weight) {
    int i = threadIdx.x;
    int next = __half2int_rn(x[i + 1]); // the fault
    y[i] = __half2int_rn(x[i]) + weight * next;
}
