// What a run prints: the lines that lit prints, with gpulit's additions indented under them.
#pragma once

#include "report/screen.h"
#include "report/tally.h"

#define CONSOLE_STARS "********************"

typedef struct Console {
    Screen screen;
    const ReportOptions *options;
    const Tally *tally;
    RunMode mode;
    bool as_lit;     // a plain run with no device, which prints nothing that lit would not
    size_t expected; // how many results the whole run will have
    size_t unlisted; // tests for other back ends, which got no line
    Words unlisted_backends;
    size_t discovered; // with those that are excluded or in other shards
} Console;

void console_heading(Console *console, int workers);
// Before the mutants are tried. The progress bar starts again.
void console_mutants_heading(Console *console, size_t trials);
// The tally must hold the result already.
void console_result(Console *console, Arena *scratch, const TestResult *result, const Entry *entry);
// A note for the summary if tests did not really run, or NULL.
const char *console_what_did_not_run(const Console *console);
// The tally must be sorted.
void console_summary(Console *console, double elapsed);
