// A hash table from text to pointers that remembers the order of insertion. Zeroed is empty.
// As with a vector, a copy by value may be changed; the original must not change while it is
// shared.
#pragma once

#include "base/str.h"

typedef struct MapEntry {
    Str key;
    void *value;
} MapEntry;

typedef struct Map {
    VEC(MapEntry) entries;
    uint32_t *buckets; // 1 + an index into entries, or 0
    size_t bucket_count;
} Map;

// The value under `key`, or NULL.
void *map_get(const Map *map, Str key);
// Adds or replaces. The key's bytes are not copied, and must live as long as the map.
void map_put(Arena *arena, Map *map, Str key, void *value);
