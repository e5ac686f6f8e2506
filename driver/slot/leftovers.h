// In a suite with a back end, each attempt starts with no %t files, so that it cannot pass on what
// another device, an earlier attempt or an earlier run wrote. lit leaves them, and so does a plain
// suite.
#pragma once

#include "os/folder_index.h"
#include "suite/source.h"

// What a slot knows of the Output folders. No other run writes its tests' files there.
typedef struct Leftovers {
    FolderIndex *index;
    bool test_has_run; // in this run, so it may have made files since its folder was listed
    Words removed;     // for the current attempt
} Leftovers;

Leftovers leftovers_make(Arena *arena);
// Removes the test's files before an attempt; for a case, only those of %{case-temp}. With a NULL
// Diag a failure is silent.
bool leftovers_remove(Leftovers *leftovers, Arena *arena, const Source *source, Diag *diag);
// The log of a failed attempt, with a note if the test may have counted on a file that was removed.
Str leftovers_explain(const Leftovers *leftovers, Arena *arena, Str log, bool is_retry);
