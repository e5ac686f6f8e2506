// Local memory that the host sizes: two such arguments and a static array do not overlap, and the
// second is aligned although the first has an odd size.
//
// REQUIRES: local-mem >= 16K
// RUN: %{launch}
//
// BUFFER: out long[4][63]
// LAUNCH: combine(out, local(63), local(63 * 8)) global=63*4 local=63
// EXPECT: out == ((i1 + 1) % 63 + 1) * 10000001001

kernel void combine(global long *out, local char *narrow, local long *wide) {
    local int fixed[63];
    int self = get_local_id(0), next = (self + 1) % 63;
    narrow[self] = self + 1;
    fixed[self] = (self + 1) * 1000;
    wide[self] = (self + 1) * 10000000000;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = wide[next] + fixed[next] + narrow[next];
}
