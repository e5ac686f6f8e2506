// The result of a merge, and what its steps share. merge.c reads and joins the files, and calls the
// rest.
#pragma once

#include "base/map.h"
#include "report/mutant_results.h"
#include "report/outcome.h"

typedef struct Merged {
    Runs runs;    // by name, then by shard, and then the reruns
    RunMode mode; // that all the runs share, or else MODE_FULL
    Map tests;    // from a name to its TestResult, which has the devices of all the runs
    Words notices;
    Words incomplete; // why the merge is incomplete
    Words ran_nowhere;
    Words expected;         // by this merge, or by one that wrote an input
    MutantResults *mutants; // NULL unless the runs are of `gpulit mutate`
} Merged;

// One run of one file.
typedef struct Part {
    RunRecord run;
    const char *file;
    size_t order;      // its position in the order of reading
    size_t found;      // how many tests have a result from it
    bool uses_devices; // one of those is on a device
    size_t edited;     // how many tests have a different text in an earlier file
    const char *first_edited, *other_file;
    size_t *position; // where to store its position once the parts are sorted
} Part;
typedef VEC(Part) Parts;

// The text of a test in the first file that has it.
typedef struct TestText {
    Hash hash;
    const char *file;
    bool differs; // in a later one
} TestText;

typedef struct Merger {
    Arena *arena;
    Merged *merged;
    Parts parts;      // once joined, in the order of Merged.runs
    Words used_kinds; // on which some test ran, before any rerun
    Map texts;        // from a test's name to its TestText
} Merger;

// Adds a reason why the merge is incomplete.
void merger_object(Merger *merger, const char *format, ...) PRINTF_LIKE(2, 3);
// Its --run-name, or "".
const char *part_name(const Part *part);
// " of run 'NAME'", or nothing.
const char *part_of_run(Arena *arena, const Part *part);
// "shard 2 of 4 of run 'NAME'"
const char *part_describe(Arena *arena, const Part *part);
// How the two differ in -D or in the options that decide verdicts, or NULL.
const char *part_compare_options(Arena *arena, const Part *one, const Part *other);
