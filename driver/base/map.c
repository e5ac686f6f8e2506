#include "base/map.h"

#include "base/hash.h"

static uint32_t *find_bucket(const Map *map, Str key) {
    size_t mask = map->bucket_count - 1;
    size_t at = hash_of(key).low & mask;
    while (map->buckets[at] && !str_eq(map->entries.items[map->buckets[at] - 1].key, key))
        at = (at + 1) & mask;
    return &map->buckets[at];
}

void *map_get(const Map *map, Str key) {
    uint32_t found = map->bucket_count ? *find_bucket(map, key) : 0;
    return found ? map->entries.items[found - 1].value : NULL;
}

static void rehash(Arena *arena, Map *map) {
    if (map->entries.count * 2 >= map->bucket_count)
        map->bucket_count = map->bucket_count ? map->bucket_count * 2 : 16;
    map->buckets = ARENA_ARRAY(arena, uint32_t, map->bucket_count);
    for (size_t i = 0; i < map->entries.count; i++)
        *find_bucket(map, map->entries.items[i].key) = (uint32_t)i + 1;
}

void map_put(Arena *arena, Map *map, Str key, void *value) {
    if (!VEC_OWNS_ITEMS(&map->entries) || map->entries.count * 2 >= map->bucket_count)
        rehash(arena, map);
    VEC_OWN(arena, &map->entries);
    uint32_t *bucket = find_bucket(map, key);
    if (!*bucket) {
        VEC_PUSH(arena, &map->entries, (MapEntry){key, NULL});
        *bucket = (uint32_t)map->entries.count;
    }
    map->entries.items[*bucket - 1].value = value;
}
