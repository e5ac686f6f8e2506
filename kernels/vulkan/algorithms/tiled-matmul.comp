// A matrix product through tiles in shared memory, at sizes that the tiles do not divide. A
// row of NaN after each input spoils the result if it is read.
//
// RUN: %{launch}
//
// FOR: TILE in 4, 8
// EACH: (M, N, K) in (1, 1, 1), (33, 65, 17), (64, 32, 128)
// BUFFER: a float[M + 1][K] = i0 < M ? normal(0, 1) : nan
// BUFFER: b float[K + 1][N] = i0 < K ? normal(0, 1) : nan
// BUFFER: c float[M][N]
// LAUNCH: main(c, a, b, M, N, K) grid=ceil_div(N, TILE),ceil_div(M, TILE)
// EXPECT: c == sum(k, 0, K, a[i0][k] * b[k][i1]) atol=1e-4 rtol=1e-5
#version 450

layout(local_size_x = TILE, local_size_y = TILE) in;
layout(binding = 0) writeonly buffer C { float c[]; };
layout(binding = 1) readonly buffer A { float a[]; };
layout(binding = 2) readonly buffer B { float b[]; };
layout(push_constant) uniform Sizes { uint rows, columns, depth; };
shared float left[TILE][TILE], right[TILE][TILE];

void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    float sum = 0;
    for (uint start = 0; start < depth; start += TILE) {
        left[y][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
        right[y][x] = column < columns && start + y < depth ? b[(start + y) * columns + column] : 0;
        barrier();
        for (uint k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier();
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}
