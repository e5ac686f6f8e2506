// BUFFER: scratch int[32]
// BUFFER: y int[32]
// LAUNCH: reverse(y, scratch) global=32 local=32
// EXPECT: y == 31 - i
kernel void reverse(global int *y, global int *scratch) {
    int i = get_local_id(0);
    scratch[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = scratch[31 - i]; // the fault
}
