// BUFFER: y int[32] = 0
// LAUNCH: number(y, 32) global=8 local=8
// LAUNCH: number(y, 28) global=8 local=8
// EXPECT: y == i
kernel void number(global int *y, int n) {
    for (int i = get_local_id(0); i < n; i += 8) {
        y[i] = i;
        barrier(CLK_GLOBAL_MEM_FENCE); // the fault
    }
}
