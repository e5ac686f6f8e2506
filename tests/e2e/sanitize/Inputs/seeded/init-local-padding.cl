// BUFFER: y int[32]
// LAUNCH: weigh(y, 20) global=32 local=32
// EXPECT: y == (i < 20 ? i : 0)
kernel void weigh(global int *y, int n) {
    volatile local int tile[32];
    int i = get_local_id(0);
    if (i < n)
        tile[i] = i;
    y[i] = tile[i] * clamp(n - i, 0, 1); // the fault
}
