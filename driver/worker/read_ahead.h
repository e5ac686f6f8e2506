// A script reads back every buffer that a kernel was given, if only to check its guards. Each read
// would be an exchange with the worker while the card is idle, so the first read fetches the others
// too.
#pragma once

#include "worker/calls.h"

// What a slot holds in place of a worker's memory.
typedef struct MemoryHandle {
    Handle handle;
    size_t size, guard; // zeros for what is not a plain buffer
    bool is_expected;
} MemoryHandle;

typedef struct Extent {
    const MemoryHandle *memory;
    size_t offset, size;
    const char *bytes; // once they have come
} Extent;
typedef VEC(Extent) Extents;

// A zeroed ReadAhead is ready to use.
typedef struct ReadAhead {
    Arena arena;
    VEC(MemoryHandle *) expected; // the buffers given to a launch since they were last read
    Arena fetched_arena;
    Extents fetched;
} ReadAhead;

void read_ahead_note_launch(ReadAhead *ahead, const Dispatch *dispatch);
// Call it before the device's memory changes.
void read_ahead_forget(ReadAhead *ahead);
// The bytes, if they have been fetched; else NULL.
const char *read_ahead_find(const ReadAhead *ahead, Extent wanted);
// What to read along with `wanted`.
Extents read_ahead_plan(ReadAhead *ahead, Arena *arena, Extent wanted);
// Keeps a copy of the bytes of those extents, which come one after another.
void read_ahead_keep(ReadAhead *ahead, Extents extents, Str bytes);
// Leaves it zeroed.
void read_ahead_release(ReadAhead *ahead);
