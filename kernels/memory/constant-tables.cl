// Constant memory, as an argument and at program scope, read at divergent indices.
//
// RUN: %{launch}
//
// BUFFER: primes int[8] = {2, 3, 5, 7, 11, 13, 17, 19}
// BUFFER: weights int[32] = random(-100, 100)
// BUFFER: out int[256]
// LAUNCH: look_up(out, weights) global=256 local=16
// EXPECT: out == primes[i % 8] * weights[i * 7 % 32]

constant int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

kernel void look_up(global int *out, constant int *weights) {
    size_t i = get_global_id(0);
    out[i] = primes[i % 8] * weights[i * 7 % 32];
}
