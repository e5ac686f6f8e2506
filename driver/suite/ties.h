// How the ties between tests, such as fixtures and order, affect selection and shards.
#pragma once

#include "base/numbers.h"
#include "model/ties.h"

// Appends the fixtures that these tests need and the list lacks.
void ties_add_fixtures(Arena *arena, Tests *tests);
// Moves to `chosen` the fixtures that it needs, out of `excluded` if they are there.
void ties_recall_fixtures(Arena *arena, Tests *chosen, Tests *excluded);

// A test that an earlier shard runs too has this after its name, and then the shard's number.
#define TIES_SHARD_MARK " [shard "
// The name without that ending.
Str ties_name_in_no_shard(Str name);

// A lot is a group of tests that must go to the same shard, given as their indices in a list.
// Shared fixtures are in no lot.
typedef VEC(Numbers) Lots;
// In the order of their first tests.
Lots ties_make_lots(Arena *arena, Tests tests);
// The tests of shard `wanted`, given each lot's shard. Every shard gets the fixtures that it needs.
// One that an earlier shard has too is renamed here, so that a name has one result. `*total` is the
// number of tests that all shards run.
Tests ties_fill_shard(Arena *arena, Tests tests, Lots lots, const int *shards, int wanted,
                      size_t *total);
