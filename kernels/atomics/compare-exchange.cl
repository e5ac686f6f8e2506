// A float sum built from compare-and-exchange. The terms are quarters, so any order is exact.
//
// RUN: %{launch}
//
// BUFFER: total float[1] = 0
// LAUNCH: accumulate(total) global=1024 local=32
// EXPECT: total == sum(k, 0, 1024, k % 7 * 0.25)

kernel void accumulate(global float *total) {
    volatile global uint *bits = (volatile global uint *)total;
    float term = get_global_id(0) % 7 * 0.25f;
    uint seen = atomic_add(bits, 0), expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected, as_uint(as_float(expected) + term));
    } while (seen != expected);
}
