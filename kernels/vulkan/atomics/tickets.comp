// Every invocation draws a ticket from a 64-bit counter that passes 2^32 on the way.
//
// RUN: %{launch}
//
// BUFFER: next ulong[1] = (1 << 32) - 1000
// BUFFER: tickets ulong[4096]
// LAUNCH: main(next, tickets) global=4096
// EXPECT: tickets == (1 << 32) - 1000 + i unordered
// EXPECT: next == (1 << 32) + 3096
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

layout(local_size_x = 128) in;
layout(binding = 0) buffer Next { uint64_t next; };
layout(binding = 1) writeonly buffer Tickets { uint64_t tickets[]; };

void main() {
    tickets[gl_GlobalInvocationID.x] = atomicAdd(next, 1ul);
}
