// BUFFER: y int[32]
// LAUNCH: twice(y) global=32 local=32
// EXPECT: y == min(i + 1, 31)
kernel void twice(global int *y) {
    volatile local int tile[32];
    int i = get_local_id(0);
    tile[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = tile[min(i + 1, 31)];
    tile[i] = i; // the fault
}
