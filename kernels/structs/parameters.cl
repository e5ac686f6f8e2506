// A struct as an argument, with padding, an array and another struct in it. It describes a window
// of a matrix, and a line to put its values through.
//
// RUN: %{launch}
//
// STRUCT: Line { float slope; float bias; }
// STRUCT: Window { uchar mirrored; long stride; int corner[2]; Line line; }
// EACH: MIRRORED in 0, 1
// BUFFER: x float[300][500] = normal(0, 1)
// BUFFER: y float[200][256]
// LAUNCH: crop(y, x, Window{.mirrored = MIRRORED, .stride = 500, .corner = {7, 33}, \
//                           .line.slope = 1.5, .line.bias = -2}) global=256,200 local=16,4
// EXPECT: y == 1.5 * x[7 + i0][33 + (MIRRORED ? 255 - i1 : i1)] - 2 close

typedef struct {
    float slope, bias;
} Line;

typedef struct {
    uchar mirrored;
    long stride;
    int corner[2];
    Line line;
} Window;

kernel void crop(global float *y, global const float *x, Window window) {
    int column = get_global_id(0), row = get_global_id(1), width = get_global_size(0);
    int from = window.corner[1] + (window.mirrored ? width - 1 - column : column);
    float value = x[(window.corner[0] + row) * window.stride + from];
    y[row * width + column] = window.line.slope * value + window.line.bias;
}
