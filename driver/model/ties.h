// How a test depends on other tests of its suite, as in CTest. Most tests have no ties.
#pragma once

#include "model/test.h"

// `after` forms no cycle.
struct Ties {
    Tests after;    // it starts when those of these that are in the run have ended
    Tests follows;  // those of `after` that it names itself; they go in its shard
    Tests set_ups;  // those of `after` that must succeed for it to run
    Tests fixtures; // its set-ups and their clean-ups, which run whenever it does
    Words locks;    // no two tests with the same one run at once
    int place;      // its position in declaration order, moved behind its `after`
    int jobs;       // how many of the -j jobs it takes
    bool alone;     // nothing else runs meanwhile
    bool is_fixture;
    bool is_followed; // another test follows it, and may need a process that it leaves running
};
