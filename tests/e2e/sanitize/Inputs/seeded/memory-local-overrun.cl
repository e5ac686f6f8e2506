// BUFFER: y int[32]
// LAUNCH: next(y, local(128)) global=32 local=32
// EXPECT: y == (i + 1) % 32
kernel void next(global int *y, local int *tile) {
    int i = get_local_id(0);
    tile[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = tile[i + 1] * min(31 - i, 1); // the fault
}
