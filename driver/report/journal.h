// The append-only record of a run: a line of JSON for each start and each result. Reports are made
// from it, and --resume goes on from it. It is removed once the run is whole and reported.
// Reading ignores a torn last line, and warns of a damaged one. The lines are:
//
//   {"format":"gpulit-journal","version":1,"began":TIME,"host":NAME}   the first
//   {"began":TIME,"host":NAME}     the run was resumed
//   {"start":NAME}                 a test is about to run, and any earlier result of it is void
//   {"first":N,"premises":[...]}   files and settings, numbered from N; see report/premise_list.h
//   {"result":TEST,"rests_on":[N,COUNT,...]}
//                                  it has ended. TEST is as in an -o file, and the list has ranges
//                                  of premises. The last result for a name stands
//   {"stop":NAME}                  it has no result of its own, as when a file turns into cases
//   {"notice":TEXT}                something happened to the run
//   {"ended":TIME}                 the run stopped in good order, with work left
#pragma once

#include "base/diag.h"
#include "report/outcome.h"
#include "report/premise_list.h"
#include "report/spool.h"

// What earlier sittings of the run recorded about one test. Each --resume starts a new sitting.
typedef struct Past {
    Extent record;   // of its result since it last started, or empty
    double recorded; // clock_wall when that sitting began
    int deaths;      // how often the run died while it was running
    bool running;
} Past;

typedef struct Journal {
    Arena *arena;
    Spool spool;
    const char *path; // NULL if it is only a temporary file
    double synced;    // clock_now
    PremiseList premises;

    // From earlier sittings.
    bool resumed;
    Map past; // from a name, as stored, to its Past
    Words notices;
    double elapsed;
} Journal;

// A journal that only holds results for the reports.
Journal journal_temporary(Arena *arena);
// Opens and locks a journal for this run's tests, settings and kinds of device that no live run is
// using: an empty one, or with `resume` one that was left behind. If none can be written, it warns
// and uses a temporary one. False if one was left behind and cannot be read.
bool journal_open(Arena *arena, Journal *journal, const RunInfo *info, bool resume, Diag *diag);
// Reads the text of earlier sittings. `whole` is its length without an incomplete last line.
bool journal_parse(Journal *journal, Str text, size_t *whole, Diag *diag);

// The record is written before this returns, since the test may end this process or the machine.
void journal_add_start(Journal *journal, const char *name);
void journal_add_stop(Journal *journal, const char *name);
void journal_add_notice(Journal *journal, const char *text);
// Whether the result is worth keeping for --resume. A skip that took no time is quick to find
// again.
bool journal_is_for_resuming(const Journal *journal, const TestResult *result);
// Writes the premises in `evidence` that are new, and appends the numbers of all of them to
// `ranges`.
void journal_add_premises(Journal *journal, Str evidence, Arena *arena, PremiseRanges *ranges);
Extent journal_add_result(Journal *journal, Arena *scratch, const TestResult *result, Runs runs,
                          PremiseRanges premises);

// A result's JSON object, or the result itself. False if the file has been damaged since.
bool journal_read_text(const Journal *journal, Arena *arena, Extent record, Str *object);
bool journal_read_result(const Journal *journal, Arena *arena, Extent record, TestResult *result);
// The premises that a result depends on. A result that an older gpulit wrote has none.
bool journal_read_premises(const Journal *journal, Arena *arena, Extent record,
                           PremiseRanges *premises);

// Removes the file, or with `keep` notes an orderly end and leaves it for --resume.
void journal_release(Journal *journal, bool keep);
