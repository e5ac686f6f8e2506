// Every work-item of a three-dimensional range gets its own IDs, and they agree with each other.
//
// RUN: %{launch}
//
// BUFFER: global_ids int4[10][6][12]
// BUFFER: local_ids int4[10][6][12]
// BUFFER: group_ids int4[10][6][12]
// LAUNCH: ids(global_ids, local_ids, group_ids) global=12,6,10 local=4,3,2
// LET: group_size[3] = {4, 3, 2}
// EXPECT: global_ids[:][:][:][0] == i2
// EXPECT: global_ids[:][:][:][1] == i1
// EXPECT: global_ids[:][:][:][2] == i0
// EXPECT: global_ids[:][:][:][3] == 3
// EXPECT: local_ids == i3 == 3 ? 24 : global_ids % group_size[i3]
// EXPECT: group_ids == i3 == 3 ? 30 : global_ids / group_size[i3]

kernel void ids(global int *global_ids, global int *local_ids, global int *group_ids) {
    size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    size_t at = 4 * (row * get_global_size(0) + get_global_id(0));
    for (int d = 0; d < 3; d++) {
        global_ids[at + d] = get_global_id(d);
        local_ids[at + d] = get_local_id(d);
        group_ids[at + d] = get_group_id(d);
    }
    global_ids[at + 3] = get_work_dim();
    local_ids[at + 3] = get_local_size(0) * get_local_size(1) * get_local_size(2);
    group_ids[at + 3] = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
}
