// What the user asked to see and to have written.
#pragma once

#include "base/words.h"
#include "model/verdict.h"

// For which tests something is printed.
typedef enum Shown {
    SHOWN_DEFAULT,
    SHOWN_NONE,
    SHOWN_FAILED,
    SHOWN_FAILED_OR_FLAKY,
    SHOWN_ALL
} Shown;

typedef enum BarChoice { BAR_ON_TERMINAL, BAR_ALWAYS, BAR_NEVER } BarChoice;
typedef enum ColorChoice { COLOR_ON_TERMINAL, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

// Zeroed, it gives the defaults.
typedef struct ReportOptions {
    const char *json, *junit, *html, *time_trace, *resultdb;
    bool failures_only, unique_names;
    const char *baseline, *quarantine;
    bool resume, resume_passed;
    const char *resume_since; // a file
    double min_score;         // of mutants, in percent

    Shown results; // result lines; by default all
    Shown outputs; // by default none
    BarChoice bar;
    double bar_interval; // the least time between two drawings of it
    int color;           // a ColorChoice
    bool quiet;          // notes are not shown
    bool no_warnings;    // nor are warnings
    bool terse, relative_paths;
    int64_t slowest;            // how many tests --time-tests lists; 0 without it
    bool listed[VERDICT_COUNT]; // in the summary, besides the failures
} ReportOptions;
