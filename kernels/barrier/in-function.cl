// A barrier inside a called function, under a condition that is the same for a whole work-group.
//
// RUN: %{launch}
//
// BUFFER: out int[4][32]
// LAUNCH: maybe_swap(out) global=32*4 local=32
// EXPECT: out == i0 % 2 ? i ^ 31 : i

int swap_with_opposite(local int *tile, int value) {
    tile[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return tile[get_local_id(0) ^ 31];
}

kernel void maybe_swap(global int *out) {
    local int tile[32];
    int value = get_global_id(0);
    if (get_group_id(0) % 2 == 1)
        value = swap_with_opposite(tile, value);
    out[get_global_id(0)] = value;
}
