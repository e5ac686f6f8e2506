// Each work-group sorts a row in shared memory, whose size follows from a constant.
//
// RUN: %{launch}
// lavapipe 26.2 crashes on this shader once the validation layer has added its checks.
// UNSUPPORTED: lavapipe && sanitize-memory
//
// EACH: HALF in 1, 16, 128
// BUFFER: keys int[3][2 * HALF] = random(-1000, 1000)
// BUFFER: sorted int[3][2 * HALF]
// LAUNCH: main(sorted, keys) grid=3 block=HALF
// EXPECT: sorted == keys unordered=rows
// ASSERT: min(r, 0, 3, min(k, 1, 2 * HALF, sorted[r][k] - sorted[r][k - 1])) >= 0
#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Sorted { int sorted[]; };
layout(binding = 1) readonly buffer Keys { int keys[]; };
const uint LENGTH = 2 * gl_WorkGroupSize.x;
shared int row[LENGTH];

void main() {
    uint own = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * LENGTH;
    for (uint k = 2 * own; k < 2 * own + 2; k++)
        row[k] = keys[first + k];
    for (uint run = 2; run <= LENGTH; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier();
            uint low = own / gap * 2 * gap + own % gap;
            int a = row[low], b = row[low + gap];
            bool ascends = (low & run) == 0;
            row[low] = ascends ? min(a, b) : max(a, b);
            row[low + gap] = ascends ? max(a, b) : min(a, b);
        }
    }
    barrier();
    for (uint k = 2 * own; k < 2 * own + 2; k++)
        sorted[first + k] = row[k];
}
