// Scales a vector to length 1 in one cooperative launch: each block adds up its squares, the whole
// grid waits, and then every thread can read all the sums.
//
// REQUIRES: cooperative-launch
// RUN: %{launch}
//
// EACH: N in 1, 1000, 4000037
// BUFFER: x float[N] = normal(0, 1)
// BUFFER: sums float[launch.groups]
// BUFFER: y float[N]
// LAUNCH: normalise(y, sums, x, N) grid=device.compute_units block=256 cooperative
// LET: length = sqrt(sum(k, 0, N, x[k] * x[k]))
// EXPECT: y == x / length rtol=1e-5

#include <cooperative_groups.h>

__global__ void normalise(float *y, float *sums, const float *x, int count) {
    __shared__ float tree[256];
    auto grid = cooperative_groups::this_grid();
    int self = threadIdx.x;
    tree[self] = 0;
    for (int k = grid.thread_rank(); k < count; k += grid.size())
        tree[self] += x[k] * x[k];
    for (int width = 128; width > 0; width /= 2) {
        __syncthreads();
        if (self < width)
            tree[self] += tree[self + width];
    }
    if (self == 0)
        sums[blockIdx.x] = tree[self];
    grid.sync();

    float total = 0;
    for (int block = 0; block < gridDim.x; block++)
        total += sums[block];
    for (int k = grid.thread_rank(); k < count; k += grid.size())
        y[k] = x[k] / sqrtf(total);
}
