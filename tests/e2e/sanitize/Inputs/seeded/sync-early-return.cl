// BUFFER: y int[32] = 0
// LAUNCH: number(y, 20) global=32 local=32
// EXPECT: y[1:20] == i
kernel void number(global int *y, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    y[i] = i;
    barrier(CLK_GLOBAL_MEM_FENCE); // the fault
}
