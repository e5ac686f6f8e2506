// The little that stays in memory about each result: enough for the summary and to find its record.
#pragma once

#include "report/mutant_results.h"
#include "report/outcome.h"
#include "report/spool.h"

typedef struct Entry {
    const char *name;  // "suite :: path"
    const char *shown; // what the summary calls it
    Extent record;     // in the journal
    float elapsed;
    Verdict verdict;
    bool fails_run;
    uint32_t suite_size;              // the length of the suite's name
    uint32_t cases, failures, passes; // its devices: all, those that fail the run, those that pass
} Entry;

// The lists that the summary prints besides lit's.
typedef enum Listing {
    LISTING_RAN_NOWHERE,
    LISTING_NOW_SUPPORTED,
    LISTING_UPDATED_FILES,
    LISTING_FLAKY,
    LISTING_QUARANTINED_PASSES,
    LISTING_QUARANTINED_FAILURES,
    LISTING_KNOWN_FAILURES,
    LISTING_FIXED,
    LISTING_GONE,
    LISTING_NO_LONGER_RUN,
    LISTING_REGRESSIONS,
    LISTING_COUNT,
} Listing;

typedef struct KindCounts {
    size_t verdicts[VERDICT_COUNT];
} KindCounts;

typedef struct Tally {
    Arena *arena;
    Runs runs;
    bool relative_paths;
    VEC(Entry *) entries;
    size_t verdicts[VERDICT_COUNT];
    size_t reported;  // all but the excluded
    size_t failing;   // those that fail the run
    bool any_tried;   // some test ran or failed, on some device
    size_t lost;      // those with a TestResult.lost
    size_t cut_short; // those that are SKIPPED on some device
    Map kinds;        // to KindCounts
    Map missing;      // from a feature to the size_t count of skips that it decided
    Words listings[LISTING_COUNT];
    Words notices, incomplete;
    Words expected;         // the names of the runs that a merge must have
    MutantResults *mutants; // NULL but for `gpulit mutate`
    MutantScores scores;
} Tally;

Entry *tally_add(Tally *tally, const TestResult *result);
// "name on kind", or just the name if the kind is NULL or "host".
const char *tally_line(Arena *arena, const char *name, const char *kind);
// Adds that line to a listing.
void tally_list(Tally *tally, Listing listing, const char *name, const char *kind);
// Orders the entries by name, and so by suite.
void tally_sort(Tally *tally);
const char *tally_listing_title(Listing listing);
