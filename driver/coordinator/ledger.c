#include "coordinator/ledger.h"

#include "base/path.h"
#include "coordinator/listings.h"
#include "os/clock.h"

// A card that recovers each time must not keep a test going round for ever.
enum { MAX_REQUEUES = 3 };

void ledger_report(Run *run, Test *test, TestResult *result) {
    test_result_settle(result);
    result->unreached = run->stopped && result->verdict == VERDICT_SKIPPED && result->elapsed == 0;
    if (verdict_ran(result->verdict) || verdict_is_failure(result->verdict)) {
        test->last_elapsed = (float)result->elapsed;
        test->last_failed = verdict_is_failure(result->verdict);
        VEC_PUSH(run->arena, &run->ran, test);
    }
    VEC_EACH (cell, &result->devices)
        run->cut_short |= cell->verdict == VERDICT_SKIPPED;
    // --exclude-xfail leaves out a test that was counted.
    if (result->verdict == VERDICT_EXCLUDED && result->devices.count)
        reporter_expect(run->reporter, -1, -1);
    run->failures += reporter_result(run->reporter, result);
    int limit = run->options->max_failures;
    if (limit && run->failures >= limit && !run->stopped)
        run->stopped = str_printf(run->arena, "--max-failures=%d was reached", limit);
}

static void report_plan(Round *round, Plan *plan) {
    Arena arena = {0};
    TestResult result = plan_blank_result(&arena, plan->test);
    VEC_APPEND(&arena, &result.devices, &plan->result.devices);
    if (!cases_take(round->run, plan))
        ledger_report(round->run, plan->test, &result);
    arena_release(&arena);
    for (int i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].progress)
            arena_release(&plan->jobs[i].progress->arena);
}

// Tests that need no job are reported in their turn, so that with one job the order is lit's.
static void report_settled(Round *round, size_t until) {
    for (; round->shown < until; round->shown++)
        if (!round->plans.items[round->shown]->job_count)
            report_plan(round, round->plans.items[round->shown]);
}

static double run_time(const Round *round) {
    return clock_now() - round->run->started;
}

// It lives in its own arena, which goes once the test is reported.
static Progress *progress_of(Job *job) {
    if (!job->progress) {
        Arena arena = {0};
        job->progress = ARENA_NEW(&arena, Progress);
        job->progress->arena = arena;
        job->progress->result = job->plan->result.devices.items[job->cell];
    }
    return job->progress;
}

void ledger_start(Round *round, int number, int slot) {
    Job *job = round->jobs.items[number];
    Plan *plan = job->plan;
    report_settled(round, plan->number);
    if (!plan->started)
        reporter_start(round->run->reporter, plan->test->config->suite->name, plan->test->path);
    plan->started = true;
    Progress *progress = progress_of(job);
    if (progress->bystander)
        words_add_once(&progress->arena, &progress->result.warnings,
                       "it was run again, since its card failed under another test");
    progress->ended = progress->denied = progress->bystander = progress->suspicious = false;
    progress->result.start = run_time(round);
    progress->result.slot = slot;
}

void ledger_hold(Round *round, int number, Devices devices) {
    Progress *progress = round->jobs.items[number]->progress;
    progress->result.id = devices.items[0]->id;
    VEC_EACH (device, &devices)
        VEC_PUSH(&progress->arena, &progress->result.held,
                 (Span){(*device)->id, run_time(round), -1});
}

void ledger_release(Round *round, int number) {
    DeviceResult *result = &round->jobs.items[number]->progress->result;
    for (size_t i = result->held.count; i > 0 && result->held.items[i - 1].end < 0; i--)
        result->held.items[i - 1].end = run_time(round);
}

void ledger_end(Round *round, int number, const JobEnd *end) {
    Job *job = round->jobs.items[number];
    Progress *progress = job->progress;
    DeviceResult *result = &progress->result;
    DeviceResult told = device_result_copy(&progress->arena, &end->result);
    result->verdict = told.verdict;
    result->output = told.output;
    result->attempts = told.attempts;
    result->attempts_allowed = told.attempts_allowed;
    result->line = told.line;
    result->elapsed = told.elapsed;
    if (told.reason)
        result->reason = told.reason;
    VEC_EACH (warning, &told.warnings)
        words_add_once(&progress->arena, &result->warnings, *warning);
    progress->ending = end->ending;
    progress->cases = end->cases.len ? str_copy(&progress->arena, end->cases) : end->cases;
    progress->ended = true;
    ledger_settle(round, number);
}

static const char *reproduce_command(const Run *run, Arena *arena, const Job *job) {
    const Test *test = job->plan->test;
    Words words = words_copy(arena, run->options->reproduce);
    // A test of several devices needs its twins.
    const DeviceResult *result = &job->progress->result;
    const char *device = job->plan->devices == 1 ? result->id : result->kind;
    if (job->lane != NONE && run->options->mode != MODE_BUILD_ONLY)
        VEC_PUSH(arena, &words, str_printf(arena, "--device=%s", device));
    const Suite *suite = test->config->suite;
    VEC_PUSH(arena, &words, path_join(arena, path_folder(arena, suite->file), test->path));
    return words_quote(arena, words);
}

static void settle(Round *round, Job *job);

// The job has had its second go, so the one that was blamed in its place waits no longer.
static void release_accused(Round *round, Job *job, bool acquitted) {
    Job *accused = job->progress->accused;
    if (!accused)
        return;
    job->progress->accused = NULL;
    if (acquitted) {
        accused->progress->condemned = NULL;
        accused->progress->bystander = true;
    }
    accused->progress->doubts--;
    settle(round, accused);
}

void ledger_condemn(Round *round, int number, Numbers witnesses, const char *what) {
    Job *suspect = round->jobs.items[number];
    release_accused(round, suspect, true);
    suspect->progress->condemned = what;
    VEC_EACH (witness, &witnesses) {
        Progress *progress = round->jobs.items[*witness]->progress;
        progress->bystander = *witness != number;
        if (!progress->condemned && !progress->accused) {
            progress->accused = suspect;
            suspect->progress->doubts++;
        }
    }
}

static void close_job(Round *round, Job *job) {
    Plan *plan = job->plan;
    release_accused(round, job, false);
    plan->result.devices.items[job->cell] = job->progress->result;
    job->closed = true;
    round->unfinished--;
    if (++plan->closed_jobs == plan->job_count)
        report_plan(round, plan);
}

// A pass stands, unless `not` or a retry made it of a failure on the bad card.
static bool is_void(const Progress *progress) {
    return progress->denied ||
           (progress->bystander && (progress->ending != ENDED_PASSED || progress->suspicious));
}

static bool deserves_another_go(const Round *round, const Job *job) {
    const Progress *progress = job->progress;
    return !progress->condemned && is_void(progress) && !round->run->stopped &&
           job->requeues < MAX_REQUEUES;
}

static void settle(Round *round, Job *job) {
    Progress *progress = job->progress;
    DeviceResult *result = &progress->result;
    if (!progress->ended || progress->doubts)
        return;
    if (deserves_another_go(round, job)) {
        job->requeues++;
        progress->ended = false;
        scheduler_requeue(round->scheduler, job->number, progress->bystander);
        return;
    }
    if (progress->condemned) {
        words_add_once(&progress->arena, &result->warnings, progress->condemned);
        result->reason = result->forced ? result->reason : NULL;
        if (result->verdict < VERDICT_FAIL)
            result->verdict = VERDICT_FAIL;
    } else if (progress->ending == ENDED_INTERRUPTED || is_void(progress)) {
        result->verdict = VERDICT_SKIPPED;
        result->reason = round->run->stopped ? round->run->stopped : "its card kept failing";
    }
    if (verdict_is_failure(result->verdict))
        result->reproduce = reproduce_command(round->run, &progress->arena, job);
    close_job(round, job);
}

void ledger_settle(Round *round, int number) {
    settle(round, round->jobs.items[number]);
}

void ledger_skip(Round *round, int number, const char *reason) {
    Job *job = round->jobs.items[number];
    DeviceResult *result = &progress_of(job)->result;
    result->verdict = VERDICT_SKIPPED;
    result->reason = reason;
    close_job(round, job);
}

void ledger_close(Round *round) {
    VEC_EACH (job, &round->jobs)
        if (!(*job)->closed && (*job)->progress)
            release_accused(round, *job, false);
    for (size_t i = 0; i < round->jobs.count; i++) {
        const Job *job = round->jobs.items[i];
        if (job->closed)
            continue;
        report_settled(round, job->plan->number);
        ledger_skip(round, (int)i, round->run->stopped);
    }
    report_settled(round, round->plans.count);
}
