// Memory that is freed all at once. A zeroed Arena is ready for use.
#pragma once

#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *blocks;
    struct ArenaCleanup *cleanups;
    char *next, *end;
    size_t block_size; // the size of the last block that small allocations share
} Arena;

// Zeroed memory, aligned for any type. Never NULL.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
// The same for `count` items, safe against overflow.
void *arena_array(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
// Calls `cleanup(item)` when the arena is released, latest first.
void arena_defer(Arena *arena, void (*cleanup)(void *), void *item);
// Frees everything, and leaves the arena empty and usable.
void arena_release(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_array(arena, count, sizeof(Type)))
