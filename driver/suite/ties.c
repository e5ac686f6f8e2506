#include "suite/ties.h"

#include "base/map.h"

// A set of tests is a map from their addresses.
static void *find(const Map *set, const Test *test) {
    return map_get(set, (Str){(const char *)&test, sizeof(void *)});
}

static void put(Arena *arena, Map *set, const Test *test, void *value) {
    map_put(arena, set, str_copy(arena, (Str){(const char *)&test, sizeof(void *)}), value);
}

// Only a test with ties can be another's fixture, so a suite with none pays nothing.
static Map set_of(Arena *arena, Tests tests) {
    Map set = {0};
    VEC_EACH (test, &tests)
        if ((*test)->ties)
            put(arena, &set, *test, *test);
    return set;
}

// Adds the fixtures that these tests need, and the tests of `listed` that they depend on, and so on
// until nothing is missing.
static void complete(Arena *arena, Tests *tests, const Map *listed) {
    Arena scratch = {0};
    Map present = set_of(&scratch, *tests);
    for (size_t i = 0; i < tests->count; i++) {
        const Ties *ties = tests->items[i]->ties;
        if (!ties)
            continue;
        Tests wanted = ties->fixtures;
        VEC_EACH (other, &ties->follows)
            if (find(listed, *other))
                VEC_PUSH(&scratch, &wanted, *other);
        VEC_EACH (other, &wanted) {
            if (find(&present, *other))
                continue;
            put(&scratch, &present, *other, *other);
            VEC_PUSH(arena, tests, *other);
        }
    }
    arena_release(&scratch);
}

void ties_add_fixtures(Arena *arena, Tests *tests) {
    complete(arena, tests, &(Map){0});
}

void ties_recall_fixtures(Arena *arena, Tests *chosen, Tests *excluded) {
    size_t before = chosen->count, kept = 0;
    ties_add_fixtures(arena, chosen);
    if (chosen->count == before)
        return;
    Arena scratch = {0};
    Map added = set_of(&scratch, (Tests){chosen->items + before, chosen->count - before});
    VEC_EACH (test, excluded)
        if (!find(&added, *test))
            excluded->items[kept++] = *test;
    excluded->count = kept;
    arena_release(&scratch);
}

Str ties_name_in_no_shard(Str name) {
    return str_slice(name, 0, str_find(name, STR(TIES_SHARD_MARK)));
}

// A node of the union-find structure that groups tests into lots.
typedef struct Member {
    struct Member *parent; // NULL for a root
    size_t lot;            // of a root, from 1; 0 until it has one
    int first;             // the place of that lot's first test
} Member;

static Member *root_of(Member *member) {
    for (; member->parent; member = member->parent)
        if (member->parent->parent)
            member->parent = member->parent->parent;
    return member;
}

// The fixtures that are needed by some test that is not itself a fixture.
static Map shared_fixtures(Arena *arena, Tests tests) {
    Tests users = {0};
    VEC_EACH (test, &tests)
        if ((*test)->ties && !(*test)->ties->is_fixture)
            VEC_PUSH(arena, &users, *test);
    size_t count = users.count;
    ties_add_fixtures(arena, &users);
    return count ? set_of(arena, (Tests){users.items + count, users.count - count}) : (Map){0};
}

Lots ties_make_lots(Arena *arena, Tests tests) {
    Map shared = shared_fixtures(arena, tests), tied = {0};
    Member *members = ARENA_ARRAY(arena, Member, tests.count);
    for (size_t i = 0; i < tests.count; i++)
        if (tests.items[i]->ties && !find(&shared, tests.items[i]))
            put(arena, &tied, tests.items[i], &members[i]);
    for (size_t i = 0; i < tests.count; i++) {
        if (!find(&tied, tests.items[i]))
            continue;
        VEC_EACH (other, &tests.items[i]->ties->follows) {
            Member *theirs = find(&tied, *other), *own = root_of(&members[i]);
            if (theirs && root_of(theirs) != own)
                own->parent = root_of(theirs);
        }
    }
    Lots lots = {0};
    for (size_t i = 0; i < tests.count; i++) {
        Member *root = root_of(&members[i]);
        if (find(&shared, tests.items[i]))
            continue;
        if (root->lot) {
            BUG_UNLESS(lots.items);
            VEC_PUSH(arena, &lots.items[root->lot - 1], (int)i);
        } else {
            root->first = (int)i;
            VEC_PUSH(arena, &lots, (Numbers){&root->first, 1});
            root->lot = lots.count;
        }
    }
    return lots;
}

Tests ties_fill_shard(Arena *arena, Tests tests, Lots lots, const int *shards, int wanted,
                      size_t *total) {
    Arena scratch = {0};
    Map listed = set_of(&scratch, tests), placed = {0};
    // Shards beyond the number of lots are empty.
    Tests *contents = ARENA_ARRAY(&scratch, Tests, lots.count), own = {0};
    for (size_t i = 0; i < lots.count; i++)
        VEC_EACH (place, &lots.items[i])
            VEC_PUSH(&scratch, &contents[shards[i]], tests.items[*place]);
    *total = 0;
    for (int shard = 0; shard < (int)lots.count; shard++) {
        Tests *content = &contents[shard];
        complete(&scratch, content, &listed);
        *total += content->count;
        if (shard == wanted)
            VEC_APPEND(arena, &own, content);
        VEC_EACH (test, content) {
            if (shard == wanted && find(&placed, *test))
                (*test)->path =
                    str_printf(arena, "%s" TIES_SHARD_MARK "%d]", (*test)->path, shard + 1);
            else if (shard < wanted && (*test)->ties)
                put(&scratch, &placed, *test, *test);
        }
    }
    arena_release(&scratch);
    return own;
}
