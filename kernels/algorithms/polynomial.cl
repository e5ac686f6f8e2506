// A polynomial from its roots, at counts on both sides of a whole work-group. The kernel leaves the
// places of negative inputs as they were, and so too the place after the last.
//
// RUN: %{launch}
//
// EACH: N in range(62, 67)
// EACH: DEGREE in range(1, 8, 3)
// BUFFER: roots float[DEGREE] = random(-2, 2)
// BUFFER: x float[N + 1] = i % N ? random(-1, 2) : 0
// BUFFER: y float[N + 1] = 1000
// LAUNCH: evaluate(y, x, N, roots, DEGREE) grid=ceil_div(N, 64) block=64
// EXPECT: y == prod(k, 0, DEGREE, x - roots[k]) where i < N && x >= 0 close
// EXPECT: y == 1000 where i == N || x < 0

kernel void evaluate(global float *y, global const float *x, int count, global const float *roots,
                     int degree) {
    int at = get_global_id(0);
    if (at >= count || x[at] < 0)
        return;
    float product = 1;
    for (int k = 0; k < degree; k++)
        product *= x[at] - roots[k];
    y[at] = product;
}
