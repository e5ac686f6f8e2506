// BUFFER: x int[30] = 1
// BUFFER: y int[8]
// LAUNCH: add_fours(y, x, 30) global=8
// EXPECT: y == (i < 7 ? 4 : 2)
kernel void add_fours(global int *y, global const int *x, int n) {
    int i = get_global_id(0);
    int4 four = vload4(i, x); // the fault
    four &= 4 * i + (int4)(0, 1, 2, 3) < n;
    y[i] = four.x + four.y + four.z + four.w;
}
