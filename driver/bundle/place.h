// Where a pipeline stands in a test. The machine that builds and the one that runs agree on it,
// even where `%if` gives them different run commands.
#pragma once

#include <stdbool.h>

typedef struct Place {
    int command; // the RunLine's number
    // How many build pipelines that line has up to and including this one. Under STATUSES_LOST (see
    // plan/phases.h), how often the line has gone from running back to building.
    int part;
} Place;

static inline bool place_is_before(Place a, Place b) {
    return a.command != b.command ? a.command < b.command : a.part < b.part;
}
