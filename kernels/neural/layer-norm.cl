// Layer normalisation of each row, by one work-group, with a weight and a bias for each column.
//
// RUN: %{launch}
//
// EACH: (R, C) in (1, 1), (33, 65), (128, 768), (3, 4099)
// BUFFER: x float[R][C] = normal(1, 2)
// BUFFER: weight float[C] = random(0.5, 1.5)
// BUFFER: bias float[C] = random(-1, 1)
// BUFFER: y float[R][C]
// LAUNCH: layer_norm(y, x, weight, bias, C, 1e-5) grid=R block=64
// LET: mean[R] = sum(k, 0, C, x[i0][k]) / C
// LET: variance[R] = sum(k, 0, C, pow(x[i0][k] - mean[i0], 2)) / C
// EXPECT: y == (x - mean[i0]) / sqrt(variance[i0] + 1e-5) * weight[i1] + bias[i1] close

#define GROUP 64

kernel void layer_norm(global float *y, global const float *x, global const float *weight,
                       global const float *bias, int columns, float epsilon) {
    local float sums[GROUP], squares[GROUP];
    int self = get_local_id(0);
    x += get_group_id(0) * columns;
    y += get_group_id(0) * columns;

    sums[self] = 0;
    for (int k = self; k < columns; k += GROUP)
        sums[self] += x[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    float mean = 0;
    for (int k = 0; k < GROUP; k++)
        mean += sums[k];
    mean /= columns;

    squares[self] = 0;
    for (int k = self; k < columns; k += GROUP) {
        float off = x[k] - mean;
        squares[self] += off * off;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float variance = 0;
    for (int k = 0; k < GROUP; k++)
        variance += squares[k];
    variance /= columns;

    for (int k = self; k < columns; k += GROUP)
        y[k] = (x[k] - mean) * rsqrt(variance + epsilon) * weight[k] + bias[k];
}
