// A softmax of each row, by one warp. The inputs are large enough to overflow exp unless the row's
// maximum is taken off first. The first of each row is far below that.
//
// RUN: %{launch}
//
// EACH: (R, C) in (1, 1), (33, 65), (4096, 1024), (3, 50257)
// BUFFER: x float[R][C] = i1 == 0 ? 0 : normal(100, 5)
// BUFFER: y float[R][C]
// LAUNCH: softmax(y, x, R, C) grid=ceil_div(R, 4) block=32,4
// LET: top[R] = max(k, 0, C, x[i0][k])
// LET: total[R] = sum(k, 0, C, exp(x[i0][k] - top[i0]))
// EXPECT: y == exp(x - top[i0]) / total[i0] atol=1e-30 rtol=2e-5

__global__ void softmax(float *y, const float *x, int rows, int columns) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows)
        return;
    x += row * columns;
    y += row * columns;

    float top = x[0];
    for (int k = threadIdx.x; k < columns; k += 32)
        top = fmaxf(top, x[k]);
    for (int distance = 16; distance > 0; distance /= 2)
        top = fmaxf(top, __shfl_xor_sync(~0u, top, distance));

    float total = 0;
    for (int k = threadIdx.x; k < columns; k += 32)
        total += expf(x[k] - top);
    for (int distance = 16; distance > 0; distance /= 2)
        total += __shfl_xor_sync(~0u, total, distance);

    for (int k = threadIdx.x; k < columns; k += 32)
        y[k] = expf(x[k] - top) / total;
}
