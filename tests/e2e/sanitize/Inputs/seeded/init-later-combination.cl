// The second combination's buffer must not pass for the first one's, which was written.
// EACH: HALF in 0, 1
// BUFFER: partial int[64]
// BUFFER: y int[64]
// LAUNCH: produce(partial) global=64>>HALF
// LAUNCH: consume(y, partial, 0) global=64
// EXPECT: y == 1
kernel void produce(global int *partial) { partial[get_global_id(0)] = 1; }

kernel void consume(global int *y, global const int *partial, int weight) {
    int i = get_global_id(0);
    y[i] = 1 + weight * partial[i]; // the fault
}
