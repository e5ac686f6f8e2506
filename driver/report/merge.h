// Joins the -o files of shards and machines, and proves that no test is lost or counted twice.
#pragma once

#include "base/diag.h"
#include "report/outcome.h"

typedef struct Merged {
    Runs runs;    // by name, then by shard
    RunMode mode; // that all the runs share, or else MODE_FULL
    Map tests;    // from a name to its TestResult, which has the devices of all the runs
    Words notices;
    Words incomplete; // what stands in the way of the proof
    Words ran_nowhere;
    Words expected; // by this merge, or by one that wrote an input
} Merged;

// `expected` names the runs that must be there. A file that cannot be read is reported, and makes
// the merge incomplete. If none is left there are no runs. False if one is lit's own.
bool merge_files(Arena *arena, Words paths, Words expected, Merged *merged, Diag *diag);
