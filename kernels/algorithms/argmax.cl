// The places of each row's largest and smallest value. Values repeat, and the first place wins.
//
// RUN: %{launch}
//
// EACH: (R, C) in (1, 1), (33, 65), (8, 32003)
// BUFFER: x int[R][C] = random(-500, 500)
// BUFFER: largest int[R]
// BUFFER: smallest int[R]
// LAUNCH: find(largest, x, C, 1) grid=R block=64
// LAUNCH: find(smallest, x, C, -1) grid=R block=64
// EXPECT: largest == argmax(k, 0, C, x[i][k])
// EXPECT: smallest == argmin(k, 0, C, x[i][k])

#define GROUP 64

int better(global const int *row, int sign, int a, int b) {
    return row[a] == row[b] ? min(a, b) : sign * row[a] > sign * row[b] ? a : b;
}

kernel void find(global int *places, global const int *x, int columns, int sign) {
    local int best[GROUP];
    global const int *row = x + get_group_id(0) * columns;
    int self = get_local_id(0);
    best[self] = 0;
    for (int k = self; k < columns; k += GROUP)
        best[self] = better(row, sign, best[self], k);
    for (int width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (self < width)
            best[self] = better(row, sign, best[self], best[self + width]);
    }
    if (self == 0)
        places[get_group_id(0)] = best[self];
}
