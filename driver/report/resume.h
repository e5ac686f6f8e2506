// Records in the journal what each result depends on, and under --resume decides whether a result
// of an earlier sitting is still valid. In the coordinator's process.
#pragma once

#include "model/test.h"
#include "report/journal.h"
#include "report/options.h"

typedef struct Resumer {
    Arena *arena;
    Journal *journal;
    const ReportOptions *options;
    int retries;  // as in RunInfo
    double since; // results from before this time are dropped

    Map folders; // what is known of each Config, by its address
    Map builds;  // the PremiseRanges of each file that has turned into its cases, by its name

    // Counted since the last call of resume_account.
    Map causes; // from why results were dropped to how many
    size_t kept, dropped;
    size_t kept_by_time; // they come from a release that recorded no premises
} Resumer;

// False if the file of --resume-since cannot be read.
bool resumer_init(Resumer *resumer, Arena *arena, Journal *journal, const ReportOptions *options,
                  int retries, Diag *diag);

// Writes the premises of a new result that the journal lacks, and gives the numbers of all.
PremiseRanges resume_note(Resumer *resumer, Arena *scratch, const Test *test,
                          const TestResult *result);
// The same for the build of a file, which its cases will depend on.
void resume_note_build(Resumer *resumer, const Test *source, const TestResult *result);

// Gives the test's earlier result and its premises, if it is to be kept.
bool resume_recall(Resumer *resumer, Arena *scratch, const Test *test, const Past *past,
                   TestResult *result, PremiseRanges *premises);
// What the test's TestResult.text_hash would be now.
Hash resume_text_hash(Arena *scratch, const Test *test);
// Says how many results were kept and dropped since the last call, and why. NULL if none were.
const char *resume_account(Resumer *resumer);
