// BUFFER: y int[32]
// LAUNCH: broadcast(y, 7) global=32 local=32
// EXPECT: y == 7
kernel void broadcast(global int *y, int value) {
    volatile local int shared;
    if (get_local_id(0) == 0)
        shared = value;
    y[get_global_id(0)] = shared; // the fault
}
