// FOR: T in int
// BUFFER: x T[128] = i
// BUFFER: y T[128]
// LAUNCH: difference(y, x) grid=1 block=128
// EXPECT: y == (i > 0)
__device__ T before(const T *x, int i) {
    return x[i - 1]; // the fault
}

__global__ void difference(T *y, const T *x) {
    int i = threadIdx.x;
    y[i] = (x[i] - before(x, i)) * min(i, 1);
}
