// Any and all, in work-groups whose last sub-group is partial at most sizes. A lane that does not
// exist must have no say, so the votes on `lane < 12` and `lane == 15` depend on the real size.
//
// PoCL 5 and 6 offer sub-groups, but lack some of their functions and misreport their size.
// UNSUPPORTED: pocl
// REQUIRES: sub-groups, cl_intel_required_subgroup_size
// RUN: %{launch}
//
// FOR: SIZE in device.sub_group_sizes
// FOR: GROUP in 80, 12, 13, 256
// BUFFER: x int[3 * GROUP] = random(0, 40)
// BUFFER: lanes int[3 * GROUP]
// BUFFER: any int2[3 * GROUP]
// BUFFER: all int2[3 * GROUP]
// LAUNCH: vote(x, lanes, any, all) global=3*GROUP local=GROUP sub_group=SIZE
// EXPECT: lanes == min(SIZE, GROUP - i % GROUP / SIZE * SIZE)
// LET: top[3 * GROUP] = max(k, 0, lanes[i], x[i - i % GROUP % SIZE + k])
// EXPECT: any == i1 ? lanes[i0] > 15 : top[i0] > 38
// EXPECT: all == i1 ? lanes[i0] <= 12 : top[i0] < 38

__attribute__((intel_reqd_sub_group_size(SIZE)))
kernel void vote(global const int *x, global int *lanes, global int2 *any, global int2 *all) {
    size_t i = get_global_id(0);
    uint lane = get_sub_group_local_id();
    lanes[i] = get_sub_group_size();
    any[i] = (int2)(sub_group_any(x[i] > 38) != 0, sub_group_any(lane == 15) != 0);
    all[i] = (int2)(sub_group_all(x[i] < 38) != 0, sub_group_all(lane < 12) != 0);
}
