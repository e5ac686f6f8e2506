// Layer normalisation of each row, by one warp, in two types. `close` suits its tolerance to each.
//
// RUN: %{launch}
//
// EACH: T in float, half
// EACH: (R, C) in (1, 1), (33, 65), (2048, 768), (3, 4099)
// BUFFER: x T[R][C] = normal(1, 2)
// BUFFER: weight T[C] = random(0.5, 1.5)
// BUFFER: bias T[C] = random(-1, 1)
// BUFFER: y T[R][C]
// LAUNCH: layer_norm<T>(y, x, weight, bias, C, 1e-5) grid=R block=32
// LET: mean[R] = sum(k, 0, C, x[i0][k]) / C
// LET: variance[R] = sum(k, 0, C, pow(x[i0][k] - mean[i0], 2)) / C
// EXPECT: y == (x - mean[i0]) / sqrt(variance[i0] + 1e-5) * weight[i1] + bias[i1] close

#include <cuda_fp16.h>

__device__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

template <typename T>
__global__ void layer_norm(T *y, const T *x, const T *weight, const T *bias, int columns,
                           float epsilon) {
    x += blockIdx.x * columns;
    y += blockIdx.x * columns;

    float total = 0;
    for (int k = threadIdx.x; k < columns; k += 32)
        total += float(x[k]);
    float mean = warp_sum(total) / columns;

    float squares = 0;
    for (int k = threadIdx.x; k < columns; k += 32) {
        float off = float(x[k]) - mean;
        squares += off * off;
    }
    float scale = rsqrtf(warp_sum(squares) / columns + epsilon);

    for (int k = threadIdx.x; k < columns; k += 32)
        y[k] = (float(x[k]) - mean) * scale * float(weight[k]) + float(bias[k]);
}
