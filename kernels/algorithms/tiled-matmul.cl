// A product through tiles in local memory, at sizes that fill the tiles and sizes that do not.
// A row of NaN follows each input, and spoils the result if a tile takes it in.
//
// RUN: %{launch}
//
// EACH: (M, K, N) in (1, 1, 1), (37, 29, 43), (64, 64, 64)
// BUFFER: a float[M + 1][K] = i0 < M ? random(-1, 1) : nan
// BUFFER: b float[K + 1][N] = i0 < K ? random(-1, 1) : nan
// BUFFER: c float[M][N]
// LAUNCH: matmul(a, b, c, M, K, N) grid=ceil_div(N, 8),ceil_div(M, 8) block=8,8
// EXPECT: c == sum(k, 0, K, a[i0][k] * b[k][i1]) close

#define TILE 8

kernel void matmul(global const float *a, global const float *b, global float *c, int rows,
                   int inner, int columns) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float total = 0;
    for (int start = 0; start < inner; start += TILE) {
        a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
        b_tile[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            total += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns)
        c[row * columns + column] = total;
}
