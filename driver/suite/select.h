// Which of the discovered tests this run takes, and in what order.
#pragma once

#include "base/map.h"
#include "model/result.h"
#include "model/test.h"
#include "suite/shards.h"

typedef enum Order { ORDER_SMART, ORDER_LEXICAL, ORDER_RANDOM } Order;

typedef struct SelectOptions {
    const char *filter, *filter_out;
    bool filter_failed;
    Words failed_in;            // files of results
    Map failed, failed_sources; // sets: the tests that fail there, and the sources of such cases
    bool failures_unknown;      // one of those files does not account for every test
    Words uses_features;
    const char *xfail, *xfail_not, *unsupported, *unsupported_not; // lists with semicolons
    int order;
    bool is_serial; // under -j1
    int max_tests;
    int shard_count, shard;
    const char *shard_times;
    Timings timings; // what that file holds
} SelectOptions;

typedef struct Filter Filter;

typedef struct Selection {
    const Filter *filter; // for select_cases
    Tests chosen;         // in the order to run them
    Tests excluded;       // to be reported so; other shards' tests are in neither list
    Hash list_hash;       // see RunInfo
    size_t list_count;
} Selection;

// An empty shard is fine; `list_count` is 0 if the filters left nothing. False after an error.
bool select_tests(Arena *arena, Tests tests, const SelectOptions *options, Selection *selection,
                  Diag *diag);
// The same for the cases that a chosen source turns out to have, which all stay in its shard.
Selection select_cases(Arena *arena, Tests cases, const Filter *filter, Diag *diag);
