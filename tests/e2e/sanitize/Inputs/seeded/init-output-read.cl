// BUFFER: x int[64] = i
// BUFFER: y int[64]
// LAUNCH: axpby(y, x, 2, 0) global=64
// EXPECT: y == 2 * i
kernel void axpby(global int *y, global const int *x, int a, int b) {
    int i = get_global_id(0);
    y[i] = a * x[i] + b * y[i]; // the fault
}
