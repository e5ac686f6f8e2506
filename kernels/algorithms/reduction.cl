// A sum in two launches of one tree reduction, over a count that is no multiple of the work-group.
//
// RUN: %{launch}
//
// LET: N = 4001
// LET: GROUPS = ceil_div(N, 64)
// BUFFER: in int[N] = random(-10000, 10000)
// BUFFER: partial int[GROUPS]
// BUFFER: total int[1]
// LAUNCH: reduce(in, N, partial, local(64 * sizeof(int))) grid=GROUPS block=64
// LAUNCH: reduce(partial, GROUPS, total, local(64 * sizeof(int))) grid=1 block=64
// EXPECT: total == sum(k, 0, N, in[k])

kernel void reduce(global const int *in, uint count, global int *out, local int *tree) {
    size_t self = get_local_id(0), i = get_global_id(0);
    tree[self] = i < count ? in[i] : 0;
    for (size_t width = get_local_size(0) / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (self < width)
            tree[self] += tree[self + width];
    }
    if (self == 0)
        out[get_group_id(0)] = tree[self];
}
