// How the run stands: what has gone to the reporter, and whether more tests may start.
#pragma once

#include "plan/run.h"
#include "report/reporter.h"

typedef struct Status {
    const Run *run;
    Reporter *reporter;
    double started;      // clock_now
    const char *stopped; // why no more tests start, or NULL
    int failures;        // how many were not excused
    bool cut_short;      // a test was not run, or not to its end
    Tests ran;           // each has its new time in last_elapsed
} Status;

Status status_begin(const Run *run, Reporter *reporter);
// The seconds since status_begin.
double status_elapsed(const Status *status);

// No more tests start. The first reason is the one that is reported.
void status_stop(Status *status, const char *why);
// Stops the run after an interrupt, or once --max-time has passed. True if it is stopped.
bool status_check_stop(Status *status);
// When --max-time will stop the run, or NO_DEADLINE.
double status_deadline(const Status *status);

// Gives the result its verdict and hands it to the reporter. Stops the run at --max-failures.
void status_report(Status *status, Test *test, TestResult *result);
// A source gets no result, since the cases that it listed take its place.
void status_replace_source(Status *status, Test *source, const TestResult *build, double elapsed);
// Marks a source as failed if one of its cases failed, which decides the order of the next run.
void status_fold_cases(Tests cases);
// Tells the reporter if stopping left tests undone.
void status_end(const Status *status);
