// A 2048x2048x2048 product, with a 4x4 piece of the result in each thread's registers. A plain
// kernel in double is the reference, and the host checks some rows of that in turn.
//
// The race check takes minutes at this size; tiled-matmul.cu has the same barriers.
// UNSUPPORTED: sanitize-race
// RUN: %{launch}
//
// LET: N = 2048
// BUFFER: a float[N][N] = normal(0, 1)
// BUFFER: b float[N][N] = normal(0, 1)
// BUFFER: c float[N][N]
// BUFFER: wanted double[N][N]
// LAUNCH: reference(wanted, a, b, N) global=N,N block=32,8
// EXPECT: wanted[0:N:255][:] == sum(k, 0, N, a[i0][k] * b[k][i1]) close
// LAUNCH: matmul(c, a, b, N) grid=N / 64,N / 64 block=16,16
// EXPECT: c == wanted atol=1e-3 rtol=1e-5

__global__ void reference(double *c, const float *a, const float *b, int size) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    double dot = 0;
    for (int k = 0; k < size; k++)
        dot += double(a[row * size + k]) * b[k * size + column];
    c[row * size + column] = dot;
}

__global__ void matmul(float *c, const float *a, const float *b, int size) {
    __shared__ float left[64][16], right[16][64];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * 64 + x, row = blockIdx.y * 64 + y;
    float dots[4][4] = {};
    for (int start = 0; start < size; start += 16) {
        for (int m = 0; m < 4; m++) {
            left[y + 16 * m][x] = a[(row + 16 * m) * size + start + x];
            right[y][x + 16 * m] = b[(start + y) * size + column + 16 * m];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int m = 0; m < 4; m++)
                for (int n = 0; n < 4; n++)
                    dots[m][n] += left[y + 16 * m][k] * right[k][x + 16 * n];
        __syncthreads();
    }
    for (int m = 0; m < 4; m++)
        for (int n = 0; n < 4; n++)
            c[(row + 16 * m) * size + column + 16 * n] = dots[m][n];
}
