// A matrix of halves times a vector. The matrix is read through an image over its buffer, four
// values at a time, which needs no support for half arithmetic.
//
// REQUIRES: images
// RUN: %{launch}
//
// BUFFER: w half[256][512] = normal(0, 1)
// IMAGE: pixels rgba16f over w
// BUFFER: x float[512] = normal(0, 1)
// BUFFER: y float[256]
// LAUNCH: multiply(y, pixels, x, 512 / 4) global=256 local=64
// EXPECT: y == sum(k, 0, 512, w[i][k] * x[k]) nmse=1e-10

kernel void multiply(global float *y, read_only image1d_buffer_t w, global const float *x,
                     int width) {
    int row = get_global_id(0);
    float total = 0;
    for (int k = 0; k < width; k++)
        total += dot(read_imagef(w, row * width + k), vload4(k, x));
    y[row] = total;
}
