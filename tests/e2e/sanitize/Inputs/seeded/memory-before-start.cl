// BUFFER: x int[64] = i
// BUFFER: y int[64]
// LAUNCH: difference(y, x) global=64
// EXPECT: y == (i > 0)
kernel void difference(global int *y, global const int *x) {
    int i = get_global_id(0);
    int last = x[i - 1]; // the fault
    y[i] = (x[i] - last) * min(i, 1);
}
