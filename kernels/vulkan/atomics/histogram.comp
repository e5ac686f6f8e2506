// Each work-group counts in shared memory, and then adds its counts to the totals.
//
// RUN: %{launch}
//
// BUFFER: keys uint[8192] = random(0, 64)
// BUFFER: totals uint[64] = 0
// LAUNCH: main(totals, keys) global=8192
// EXPECT: totals == sum(k, 0, 8192, keys[k] == i)
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) buffer Totals { uint totals[64]; };
layout(binding = 1) readonly buffer Keys { uint keys[]; };
shared uint counts[64];

void main() {
    uint own = gl_LocalInvocationID.x;
    counts[own] = 0;
    barrier();
    atomicAdd(counts[keys[gl_GlobalInvocationID.x]], 1);
    barrier();
    atomicAdd(totals[own], counts[own]);
}
