#include "coordinator/status.h"

#include "os/clock.h"
#include "os/signals.h"
#include "plan/case_builds.h"

Status status_begin(const Run *run, Reporter *reporter) {
    return (Status){run, reporter, clock_now()};
}

double status_elapsed(const Status *status) {
    return clock_now() - status->started;
}

void status_stop(Status *status, const char *why) {
    if (!status->stopped)
        status->stopped = str_dup(status->run->arena, str_of(why));
}

double status_deadline(const Status *status) {
    double limit = status->run->options->max_time;
    return limit > 0 && !status->stopped ? status->started + limit : NO_DEADLINE;
}

bool status_check_stop(Status *status) {
    const Run *run = status->run;
    if (signals_interrupt())
        status_stop(status, "the run was interrupted");
    if (run->options->max_time > 0 && clock_now() >= status_deadline(status))
        status_stop(status,
                    str_printf(run->arena, "--max-time=%g was reached", run->options->max_time));
    return status->stopped;
}

static void record_time(Status *status, Test *test, double elapsed, bool failed) {
    test->last_elapsed = (float)elapsed;
    test->last_failed = failed;
    VEC_PUSH(status->run->arena, &status->ran, test);
}

void status_report(Status *status, Test *test, TestResult *result) {
    test_result_settle(result);
    result->unreached =
        status->stopped && result->verdict == VERDICT_SKIPPED && result->elapsed == 0;
    bool failed = verdict_is_failure(result->verdict);
    if (failed || verdict_ran(result->verdict))
        record_time(status, test, result->elapsed, failed);
    VEC_EACH (cell, &result->devices)
        status->cut_short |= cell->verdict == VERDICT_SKIPPED;
    // --exclude-xfail leaves out a test that the reporter already expects.
    if (result->verdict == VERDICT_EXCLUDED && result->devices.count)
        reporter_expect(status->reporter, -1, -1);
    status->failures += reporter_result(status->reporter, test, result);
    int limit = status->run->options->max_failures;
    if (limit && status->failures >= limit && !status->stopped)
        status_stop(status, str_printf(status->run->arena, "--max-failures=%d was reached", limit));
}

void status_replace_source(Status *status, Test *source, const TestResult *build, double elapsed) {
    record_time(status, source, elapsed, false);
    reporter_stop(status->reporter, source, build);
    reporter_expect(status->reporter, -1, -1);
}

void status_fold_cases(Tests cases) {
    VEC_EACH (test, &cases)
        (*test)->test_case->source->test->last_failed |= (*test)->last_failed;
}

void status_end(const Status *status) {
    if (status->stopped && status->cut_short)
        reporter_incomplete(status->reporter, status->stopped);
}
