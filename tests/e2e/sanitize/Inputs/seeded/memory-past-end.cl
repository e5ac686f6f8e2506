// BUFFER: x int[64] = i
// BUFFER: y int[64]
// LAUNCH: difference(y, x, 64) global=64
// EXPECT: y == (i < 63)
kernel void difference(global int *y, global const int *x, int n) {
    int i = get_global_id(0);
    int next = x[i + 1]; // the fault
    y[i] = (next - x[i]) * min(n - 1 - i, 1);
}
