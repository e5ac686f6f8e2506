#include "base/vec.h"

void *vec_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t size) {
    *capacity = count ? count * 2 : size > 64 ? 1 : 4;
    void *grown = arena_array(arena, *capacity, size);
    return count ? memcpy(grown, items, count * size) : grown;
}
