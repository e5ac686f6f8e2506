#include "suite/shards.h"

#include "base/map.h"

#include <math.h>

// The time of the test with this name or, for a case, of the source that it belongs to.
static int64_t *find_time(const Map *places, Str name) {
    for (;;) {
        int64_t *time = map_get(places, name);
        const char *slash = name.len ? memrchr(name.ptr, '/', name.len) : NULL;
        if (time || !slash)
            return time;
        name.len = (size_t)(slash - name.ptr);
    }
}

int64_t *shards_match_times(Arena *arena, Timings earlier, Words names) {
    // Keeps every sum within 64 bits.
    const double most = 1e12;
    int64_t *times = ARENA_ARRAY(arena, int64_t, names.count);
    Map places = {0};
    for (size_t i = 0; i < names.count; i++) {
        times[i] = SHARD_TIME_UNKNOWN;
        map_put(arena, &places, str_of(names.items[i]), &times[i]);
    }
    VEC_EACH (timing, &earlier) {
        int64_t *time = find_time(&places, str_of(timing->name));
        if (!time)
            continue;
        int64_t added = (int64_t)fmin(fmax(timing->seconds, 0) * 1e6, most);
        *time = (int64_t)fmin((double)((*time > 0 ? *time : 0) + added), most);
    }
    return times;
}

typedef struct Item {
    int64_t time;
    size_t index;
    int shard;
} Item;

typedef struct Split {
    Item *items; // the longest first
    size_t count;
    int64_t *loads;
    int shard_count;
} Split;

static int compare_items(const void *left, const void *right) {
    const Item *a = left, *b = right;
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

// Each time gets 1 added, so that tests that take no time are spread over the shards too.
static Item *sorted_items(Arena *arena, const int64_t *times, size_t count) {
    int64_t total = 0, known = 0;
    for (size_t i = 0; i < count; i++) {
        total += times[i] == SHARD_TIME_UNKNOWN ? 0 : times[i];
        known += times[i] != SHARD_TIME_UNKNOWN;
    }
    int64_t average = known ? total / known : 0;
    Item *items = ARENA_ARRAY(arena, Item, count);
    for (size_t i = 0; i < count; i++)
        items[i] = (Item){1 + (times[i] == SHARD_TIME_UNKNOWN ? average : times[i]), i};
    qsort(items, count, sizeof(Item), compare_items);
    return items;
}

// The first shard with the least load, or with a `sign` of -1 the most.
static int extreme_shard(const Split *split, int sign) {
    int best = 0;
    for (int shard = 1; shard < split->shard_count; shard++)
        if (sign * split->loads[shard] < sign * split->loads[best])
            best = shard;
    return best;
}

static void move_item(Split *split, Item *item, int shard) {
    split->loads[item->shard] -= item->time;
    split->loads[shard] += item->time;
    item->shard = shard;
}

// Makes the exchange of two tests that most shortens the longest shard. False if none does.
static bool exchange(Split *split, int longest, size_t *steps) {
    Item *given = NULL, *taken = NULL, *end = split->items + split->count;
    int64_t best = split->loads[longest];
    for (Item *mine = split->items; mine < end; mine++) {
        for (Item *other = mine + 1; mine->shard == longest && other < end; other++, ++*steps) {
            int64_t gain = mine->time - other->time;
            int64_t left = split->loads[longest] - gain, right = split->loads[other->shard] + gain;
            int64_t worse = left > right ? left : right;
            if (worse < best) {
                best = worse;
                given = mine;
                taken = other;
            }
        }
    }
    if (!given)
        return false;
    move_item(split, given, taken->shard);
    move_item(split, taken, longest);
    return true;
}

// Gives each test, longest first, to the least loaded shard, and then improves that by exchanges.
// The first step falls short only where shards hold few tests, and there exchanges are cheap.
int *shards_balance(Arena *arena, const int64_t *times, size_t count, int shard_count) {
    enum { MAX_STEPS = 50000000 };
    int used = (size_t)shard_count < count ? shard_count : (int)count;
    Split split = {sorted_items(arena, times, count), count, ARENA_ARRAY(arena, int64_t, used),
                   used};
    int64_t total = 0;
    for (Item *item = split.items; item < split.items + count; item++) {
        item->shard = extreme_shard(&split, 1);
        split.loads[item->shard] += item->time;
        total += item->time;
    }
    for (size_t steps = 0; used && steps < MAX_STEPS; steps += count) {
        int longest = extreme_shard(&split, -1);
        int64_t mean = total / used;
        if (split.loads[longest] <= mean + mean / 200 || !exchange(&split, longest, &steps))
            break;
    }
    int *shards = ARENA_ARRAY(arena, int, count);
    for (size_t i = 0; i < count; i++)
        shards[split.items[i].index] = split.items[i].shard;
    return shards;
}
