// What `gpulit mutate` found, as plain data, and the scores that follow from it.
#pragma once

#include "base/words.h"

// Where several tests have the same mutant, the last of these that any of them has stands.
typedef enum MutantOutcome {
    MUTANT_NOT_BUILT,
    MUTANT_IDENTICAL,
    MUTANT_SURVIVED,
    MUTANT_KILLED,
    MUTANT_OUTCOME_COUNT,
} MutantOutcome;
extern const char *const mutant_outcome_names[MUTANT_OUTCOME_COUNT];

// One mutant under one test, on one kind of device.
typedef struct MutantResult {
    const char *test, *device;
    const char *file; // from the folder in which the run began
    int line, column;
    const char *kind; // its operator
    Str from, to;
    MutantOutcome outcome;
    const char *cause; // of a kill: "check", "sanitizer", "fault" or "timeout"
} MutantResult;

typedef struct MutatedFile {
    const char *path; // as in MutantResult
    Str text;
} MutatedFile;

typedef struct MutantResults {
    VEC(MutantResult) all;
    VEC(MutatedFile) files;
    Words unmutated;     // a line for each test that has no mutant, with the reason
    size_t withheld;     // not run on a GPU, for their risk
    size_t never_on_gpu; // those of them that no --max-risk allows
    size_t unchosen;     // left out by --max-mutants
} MutantResults;

typedef struct MutantScore {
    const MutatedFile *file;             // NULL for the sum of all
    size_t counts[MUTANT_OUTCOME_COUNT]; // of distinct mutants
    VEC(const MutantResult *) survivors; // in the order of the file
} MutantScore;

typedef struct MutantScores {
    VEC(MutantScore) files;
    MutantScore total;
} MutantScores;

// Sorts the results by their place in the source, and then by test.
MutantScores mutant_results_score(Arena *arena, MutantResults *results);
// Adds the results of another run. A file of the same name and text is the same file, wherever that
// run had it.
void mutant_results_join(Arena *arena, MutantResults *results, const MutantResults *more);

// The mutants that were killed or have survived.
size_t mutant_score_count(const MutantScore *score);
// The share of those that were killed, rounded down to a tenth of a percent. 0 if none counts.
double mutant_score_percent(const MutantScore *score);
// On one line, with single blanks, and shortened if it is long.
const char *mutant_text(Arena *arena, Str code);
