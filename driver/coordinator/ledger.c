#include "coordinator/ledger.h"

#include "base/path.h"
#include "coordinator/demands.h"
#include "coordinator/precedence.h"
#include "report/paste.h"
#include "slot/cases.h"
#include "suite/test_case.h"

// Without a bound, a card that fails and recovers each time would rerun a test for ever.
enum { MAX_RERUNS = 3 };

// What is known of a job from its start until its test is reported. It lives in its own arena, so
// that a long run holds the logs of only a few tests at a time.
typedef struct StartedJob {
    Arena arena;
    DeviceResult result;
    Ending ending;
    Str cases;    // what its program listed
    Str mutation; // see JobEnd
    bool ended;
    bool denied;       // it was refused a card, since that was set aside
    bool bystander;    // a card that it shared failed, and another test got the blame
    bool suspicious;   // it gave cause for a card's check itself
    int awaited;       // how many checks and reruns of bystanders hold back its result
    int reruns;        // so far
    const char *blame; // what it did to a card, or NULL
    int accused;       // the job that got the blame and awaits this one's rerun, or NONE
} StartedJob;

typedef struct JobEntry {
    StartedJob *started;
    int test;
    bool closed; // its result is final
} JobEntry;

typedef struct TestEntry {
    const Plan *plan;
    int first_job, open_jobs;
    bool started;
} TestEntry;

struct Ledger {
    Arena *arena;
    Status *status;
    Listings *listings;
    Campaign *campaign;
    Scheduler *scheduler;
    VEC(TestEntry) tests;
    int next_in_turn; // the tests before this one are reported, or have jobs
    Jobs jobs;
    VEC(JobEntry) entries; // one for each job
    size_t open_jobs;
    Demands demands;
    Precedence *precedence;
};

Ledger *ledger_new(Arena *arena, Status *status, Listings *listings, Campaign *campaign,
                   Scheduler *scheduler) {
    Ledger *ledger = ARENA_NEW(arena, Ledger);
    *ledger = (Ledger){arena,
                       status,
                       listings,
                       campaign,
                       scheduler,
                       .demands = {arena, status->run, scheduler},
                       .precedence = precedence_new(arena)};
    return ledger;
}

Jobs ledger_jobs(const Ledger *ledger) {
    return ledger->jobs;
}

bool ledger_all_closed(const Ledger *ledger) {
    return !ledger->open_jobs;
}

static StartedJob *started_job(const Ledger *ledger, int job) {
    return ledger->entries.items[job].started;
}

static void report_test(Ledger *ledger, const TestEntry *entry) {
    const Plan *plan = entry->plan;
    Arena arena = {0};
    TestResult result = plan_blank_result(&arena, plan->test);
    result.text_hash = plan->text_hash;
    result.foreign = plan->foreign;
    VEC_APPEND(&arena, &result.devices, &plan->cells);
    Str *listed = ARENA_ARRAY(&arena, Str, (size_t)plan->job_count);
    double elapsed = 0;
    for (int i = 0; i < plan->job_count; i++) {
        const StartedJob *job = started_job(ledger, entry->first_job + i);
        result.devices.items[plan->jobs[i].cell] = job->result;
        listed[i] = job->blame ? STR("") : job->cases;
        elapsed += job->result.elapsed;
        if (ledger->campaign)
            campaign_take(ledger->campaign, &plan->jobs[i], &job->result, job->mutation);
    }
    if (listings_take(ledger->listings, ledger->status->run, plan, &result, listed))
        status_replace_source(ledger->status, plan->test, &result, elapsed);
    else if (!plan->job_count || !plan->jobs->trial)
        status_report(ledger->status, plan->test, &result);
    arena_release(&arena);
    for (int job = entry->first_job; job < entry->first_job + plan->job_count; job++) {
        Arena own = started_job(ledger, job)->arena;
        arena_release(&own);
        ledger->entries.items[job].started = NULL;
    }
}

// Reports each test that has no job at its place in the order, so that the order under -j1 is
// lit's.
static void report_jobless_tests(Ledger *ledger, int until) {
    for (; ledger->next_in_turn < until; ledger->next_in_turn++)
        if (!ledger->tests.items[ledger->next_in_turn].plan->job_count)
            report_test(ledger, &ledger->tests.items[ledger->next_in_turn]);
}

// Whether a set-up with this result has left its fixture unfit for use.
static bool spoils_fixture(const DeviceResult *result) {
    Verdict verdict = device_result_verdict(result);
    return verdict == VERDICT_XFAIL || (verdict >= VERDICT_SKIPPED && verdict != VERDICT_XPASS);
}

void ledger_add(Ledger *ledger, const Plan *draft, bool alone) {
    if (!draft->job_count)
        precedence_end(ledger->precedence, draft->test, spoils_fixture(draft->cells.items));
    if (!draft->job_count && !ledger->tests.count) {
        report_test(ledger, &(TestEntry){draft});
        return;
    }
    const Plan *plan = plan_keep(ledger->arena, draft);
    int test = (int)ledger->tests.count;
    VEC_PUSH(ledger->arena, &ledger->tests,
             (TestEntry){plan, (int)ledger->jobs.count, plan->job_count});
    precedence_add(ledger->precedence, plan->test, test);
    for (int i = 0; i < plan->job_count; i++) {
        const Job *job = &plan->jobs[i];
        VEC_PUSH(ledger->arena, &ledger->jobs, job);
        VEC_PUSH(ledger->arena, &ledger->entries, (JobEntry){.test = test});
        ledger->open_jobs++;
        Work work = demands_of(&ledger->demands, job, test);
        work.alone |= alone;
        scheduler_add_unit(ledger->scheduler, work);
    }
}

// Makes the job's record, unless an earlier run of it has.
static StartedJob *open_job(Ledger *ledger, int number) {
    JobEntry *entry = &ledger->entries.items[number];
    if (!entry->started) {
        const Job *job = ledger->jobs.items[number];
        Arena arena = {0};
        entry->started = ARENA_NEW(&arena, StartedJob);
        *entry->started = (StartedJob){arena, job->plan->cells.items[job->cell], .accused = NONE};
    }
    return entry->started;
}

void ledger_start(Ledger *ledger, int number, int slot) {
    int turn = ledger->entries.items[number].test;
    report_jobless_tests(ledger, turn);
    TestEntry *entry = &ledger->tests.items[turn];
    const Test *test = entry->plan->test;
    if (!entry->started && !entry->plan->jobs->trial)
        reporter_start(ledger->status->reporter, test->config->suite->name, test->path);
    entry->started = true;
    StartedJob *job = open_job(ledger, number);
    if (job->bystander)
        words_add_once(&job->arena, &job->result.warnings,
                       "it was run again, since its card failed under another test");
    job->ended = job->denied = job->bystander = job->suspicious = false;
    job->result.start = status_elapsed(ledger->status);
    job->result.slot = slot;
}

double ledger_elapsed(const Ledger *ledger, int job) {
    return status_elapsed(ledger->status) - started_job(ledger, job)->result.start;
}

void ledger_hold(Ledger *ledger, int number, Devices devices) {
    StartedJob *job = started_job(ledger, number);
    job->result.id = devices.items[0]->id;
    VEC_EACH (device, &devices)
        VEC_PUSH(&job->arena, &job->result.held,
                 (Span){(*device)->id, status_elapsed(ledger->status), -1});
}

void ledger_release(Ledger *ledger, int number, bool suspicious) {
    StartedJob *job = started_job(ledger, number);
    job->suspicious |= suspicious;
    DeviceResult *result = &job->result;
    for (size_t i = result->held.count; i > 0 && result->held.items[i - 1].end < 0; i--)
        result->held.items[i - 1].end = status_elapsed(ledger->status);
}

void ledger_count_launch(Ledger *ledger, int job, double device_seconds) {
    DeviceResult *result = &started_job(ledger, job)->result;
    const Span *last = VEC_LAST(&result->held);
    result->card_seconds += last->end - last->start;
    result->device_seconds += device_seconds;
}

void ledger_deny(Ledger *ledger, int job) {
    started_job(ledger, job)->denied = true;
}

bool ledger_was_denied(const Ledger *ledger, int job) {
    return started_job(ledger, job)->denied;
}

static const char *reproduce_command(const Run *run, const Job *job, StartedJob *started) {
    Arena *arena = &started->arena;
    const Test *test = job->plan->test;
    Words words = words_copy(arena, run->options->reproduce);
    // A test of several devices needs its twins.
    const char *device = job->plan->devices == 1 ? started->result.id : started->result.kind;
    if (job->lane != NONE && run->options->mode != MODE_BUILD_ONLY)
        VEC_PUSH(arena, &words, str_printf(arena, "--device=%s", device));
    const Suite *suite = test->config->suite;
    // A fixture that several shards run has a different name in each.
    VEC_PUSH(arena, &words,
             str_printf(arena, "%s/%s", path_folder(arena, suite->file),
                        test_entry(test) ? test->file : test->path));
    return paste_command(arena, words);
}

static void settle(Ledger *ledger, int number);

// Call it when a bystander's rerun is over: the job that was blamed stops waiting for it.
// `acquitted` means that the rerun broke a card too, so the blamed job runs again as a bystander.
static void release_accused(Ledger *ledger, StartedJob *job, bool acquitted) {
    int number = job->accused;
    if (number == NONE)
        return;
    job->accused = NONE;
    StartedJob *accused = started_job(ledger, number);
    if (acquitted) {
        accused->blame = NULL;
        accused->bystander = true;
    }
    accused->awaited--;
    settle(ledger, number);
}

static void close_job(Ledger *ledger, int number) {
    JobEntry *entry = &ledger->entries.items[number];
    release_accused(ledger, entry->started, false);
    entry->closed = true;
    ledger->open_jobs--;
    TestEntry *test = &ledger->tests.items[entry->test];
    if (--test->open_jobs)
        return;
    // A fixture has only one job.
    precedence_end(ledger->precedence, test->plan->test, spoils_fixture(&entry->started->result));
    report_test(ledger, test);
}

// Whether a bad card has made this run of the job worthless. Keep a pass from a bad card only if no
// command failed there: `not` or a retry could have hidden the card's fault.
static bool is_void(const StartedJob *job) {
    return job->denied || (job->bystander && (job->ending != ENDED_PASSED || job->suspicious));
}

// Once a job has ended and nothing holds back its result, it is closed or queued again.
static void settle(Ledger *ledger, int number) {
    StartedJob *job = started_job(ledger, number);
    DeviceResult *result = &job->result;
    const char *stopped = ledger->status->stopped;
    if (!job->ended || job->awaited)
        return;
    if (!job->blame && is_void(job) && !stopped && job->reruns < MAX_RERUNS) {
        job->reruns++;
        job->ended = false;
        scheduler_requeue(ledger->scheduler, number, job->bystander);
        return;
    }
    if (job->blame) {
        words_add_once(&job->arena, &result->warnings, job->blame);
        result->reason = result->forced ? result->reason : NULL;
        result->verdict = verdict_of((Judgement){job->ending, .broke_card = true});
    } else if (job->ending == ENDED_INTERRUPTED || is_void(job)) {
        result->verdict = verdict_of((Judgement){ENDED_NOT_REACHED});
        result->reason = stopped ? stopped : "its card kept failing";
    }
    if (verdict_is_failure(result->verdict))
        result->reproduce = reproduce_command(ledger->status->run, ledger->jobs.items[number], job);
    close_job(ledger, number);
}

void ledger_end(Ledger *ledger, int number, const JobEnd *end) {
    StartedJob *job = started_job(ledger, number);
    DeviceResult *result = &job->result;
    DeviceResult told = device_result_copy(&job->arena, &end->result);
    // A job that runs again must still report the files that its first run rewrote.
    VEC_EACH (file, &result->launches.updated)
        words_add_once(&job->arena, &told.launches.updated, *file);
    bool is_update =
        told.launches.updated.count && end->ending == ENDED_PASSED && told.verdict != VERDICT_FIXED;
    result->verdict =
        is_update ? verdict_of((Judgement){ENDED_PASSED, .updated = true}) : told.verdict;
    result->output = told.output;
    result->evidence = told.evidence;
    result->attempts = told.attempts;
    result->attempts_allowed = told.attempts_allowed;
    result->line = told.line;
    result->launches = told.launches;
    result->elapsed = told.elapsed;
    if (told.reason)
        result->reason = told.reason;
    VEC_EACH (warning, &told.warnings)
        words_add_once(&job->arena, &result->warnings, *warning);
    job->ending = end->ending;
    job->cases = end->cases.len ? str_copy(&job->arena, end->cases) : end->cases;
    job->mutation = end->mutation.len ? str_copy(&job->arena, end->mutation) : end->mutation;
    job->ended = true;
    settle(ledger, number);
}

void ledger_skip(Ledger *ledger, int number, const char *reason) {
    DeviceResult *result = &open_job(ledger, number)->result;
    result->verdict = verdict_of((Judgement){ENDED_NOT_REACHED});
    result->reason = reason;
    close_job(ledger, number);
}

static void refuse(Ledger *ledger, int number, const Test *set_up) {
    StartedJob *job = open_job(ledger, number);
    job->result.verdict = verdict_of((Judgement){ENDED_MALFORMED});
    job->result.output = str_of(
        str_printf(&job->arena, "It was not run, since its fixture's set-up did not pass: %s\n",
                   set_up->path));
    job->result.reproduce = reproduce_command(ledger->status->run, ledger->jobs.items[number], job);
    close_job(ledger, number);
}

void ledger_admit(Ledger *ledger) {
    const Test *lack;
    for (int number; precedence_next(ledger->precedence, &number, &lack);) {
        const TestEntry *test = &ledger->tests.items[number];
        for (int job = test->first_job; job < test->first_job + test->plan->job_count; job++) {
            if (lack)
                refuse(ledger, job, lack);
            else
                scheduler_admit(ledger->scheduler, job);
        }
    }
}

void ledger_await_check(Ledger *ledger, int job) {
    started_job(ledger, job)->awaited++;
}

void ledger_end_check(Ledger *ledger, int job) {
    started_job(ledger, job)->awaited--;
    settle(ledger, job);
}

bool ledger_is_held_back(const Ledger *ledger, int job) {
    return started_job(ledger, job)->awaited > 0;
}

void ledger_blame(Ledger *ledger, int number, Numbers witnesses, const char *what) {
    StartedJob *suspect = started_job(ledger, number);
    release_accused(ledger, suspect, true);
    suspect->blame = str_dup(&suspect->arena, str_of(what));
    VEC_EACH (each, &witnesses) {
        StartedJob *witness = started_job(ledger, *each);
        witness->bystander = witness != suspect;
        if (!witness->blame && witness->accused == NONE) {
            witness->accused = number;
            suspect->awaited++;
        }
    }
}

bool ledger_is_blamed(const Ledger *ledger, int job) {
    return started_job(ledger, job)->blame;
}

void ledger_close(Ledger *ledger) {
    VEC_EACH (entry, &ledger->entries)
        if (!entry->closed && entry->started)
            release_accused(ledger, entry->started, false);
    for (int job = 0; job < (int)ledger->entries.count; job++) {
        const JobEntry *entry = &ledger->entries.items[job];
        if (entry->closed)
            continue;
        report_jobless_tests(ledger, entry->test);
        ledger_skip(ledger, job, ledger->status->stopped);
    }
    report_jobless_tests(ledger, (int)ledger->tests.count);
}
