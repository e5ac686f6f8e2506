// An -o file, ours or lit's. It is read a test at a time: a tree of all of it would take far more
// memory.
#pragma once

#include "base/diag.h"
#include "report/mutant_results.h"
#include "report/outcome.h"

typedef struct ResultsFile {
    const char *path;
    // Gets each test, which lives only for the call. It may come before the file proves bad.
    void (*take)(void *context, const TestResult *result);
    void *context;
    Runs runs;                    // the result; none in a file of lit's
    bool outdated;                // see writer_outdate
    Words incomplete;             // why the run or the merge was incomplete
    Words expected;               // by the merge that wrote it, with --expect
    const MutantResults *mutants; // NULL unless `gpulit mutate` wrote it
} ResultsFile;

// An empty file means no results yet, as on the first run of a CI pipeline.
bool results_file_is_empty(const char *path);
bool results_file_read(Arena *arena, ResultsFile *file, Diag *diag);
// The same from the file's text.
bool results_file_parse(Arena *arena, ResultsFile *file, Str text, Diag *diag);
// Rewrites the file as outdated and incomplete, with one more test, which fails and which
// results_file_read leaves out. All its results stay. False if it cannot be read or written.
bool results_file_outdate(const char *path, const char *why);
