// Joins the -o files of shards and machines, and proves that no test is lost or counted twice.
#pragma once

#include "base/diag.h"
#include "report/merger.h"

typedef struct MergeInputs {
    Words paths;
    Words reruns;   // more files, whose runs are all treated as reruns
    Words expected; // the names of the runs that must be there
} MergeInputs;

// A file that cannot be read is reported, and makes the merge incomplete. If none can be read,
// `merged` has no runs. False if a file was written by lit.
bool merge_files(Arena *arena, MergeInputs inputs, Merged *merged, Diag *diag);
