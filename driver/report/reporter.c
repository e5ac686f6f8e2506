#include "report/reporter.h"

#include "base/escape.h"
#include "model/settings.h"
#include "os/clock.h"
#include "report/changes.h"
#include "report/console.h"
#include "report/merge.h"
#include "report/mutant_summary.h"
#include "report/quarantine.h"
#include "report/results_file.h"
#include "report/resume.h"
#include "report/step_summary.h"
#include "report/text.h"
#include "report/writer.h"

enum { MOST_DEATHS = 2 };

struct Reporter {
    const ReportOptions *options;
    bool is_merge;
    bool has_baseline; // false also if its file is empty
    Tally tally;
    Console console;
    Journal journal;
    Resumer resumer;
    Baseline baseline;
    Quarantine quarantine;
    Arena scratch;
};

static Reporter *reporter_new(Arena *arena, const ReportOptions *options, Runs runs, Diag *diag) {
    Reporter *reporter = ARENA_NEW(arena, Reporter);
    reporter->options = options;
    reporter->tally = (Tally){arena, runs, options->relative_paths};
    reporter->console = (Console){screen_open(options), options, &reporter->tally};
    reporter->has_baseline = options->baseline && !results_file_is_empty(options->baseline);
    bool ok = writer_check(arena, options, diag) &&
              (!reporter->has_baseline ||
               baseline_load(arena, &reporter->baseline, options->baseline, diag)) &&
              (!options->quarantine ||
               quarantine_load(arena, &reporter->quarantine, options->quarantine, diag));
    return ok ? reporter : NULL;
}

static void note(Reporter *reporter, const char *text) {
    if (!reporter->options->quiet)
        screen_message(&reporter->console.screen, "note", text);
}

static void warn(Reporter *reporter, const char *text) {
    if (!reporter->options->no_warnings)
        screen_message(&reporter->console.screen, "warning", text);
}

static bool open_journal(Reporter *reporter, const RunInfo *info, Diag *diag) {
    Arena *arena = reporter->tally.arena;
    Journal *journal = &reporter->journal;
    bool resume = reporter->options->resume || reporter->options->resume_passed;
    if (!resumer_init(&reporter->resumer, arena, journal, reporter->options, info->retries, diag))
        return false;
    if (info->mode == MODE_DRY_RUN || !info->state_folder)
        *journal = journal_temporary(arena);
    else if (!journal_open(arena, journal, info, resume, diag))
        return false;
    VEC_APPEND(arena, &reporter->tally.notices, &journal->notices);
    if (journal->resumed)
        note(reporter, str_printf(arena, "resuming from %s", journal->path));
    else if (resume)
        note(reporter, "no unfinished run has these tests, options and devices; all tests run");
    return true;
}

Reporter *reporter_open(Arena *arena, const ReportOptions *options, const RunInfo *info,
                        Diag *diag) {
    Runs runs = {0};
    VEC_PUSH(arena, &runs, (RunRecord){*info, outcome_hostname(arena)});
    Reporter *reporter = reporter_new(arena, options, runs, diag);
    if (!reporter || !open_journal(reporter, info, diag))
        return NULL;
    // A resumed run continues the time line of the runs before it.
    runs.items->info.started -= reporter->journal.elapsed;
    Console *console = &reporter->console;
    console->mode = info->mode;
    console->as_lit = !info->devices.count && info->mode == MODE_FULL;
    console->expected = info->selected;
    console->discovered = info->discovered;
    console_heading(console, info->workers);
    return reporter;
}

// Excuses failures by the quarantine list and the baseline. A merge keeps the excuses that its runs
// made, unless it is given its own list of that kind.
static void judge(Reporter *reporter, TestResult *result) {
    const ReportOptions *options = reporter->options;
    VEC_EACH (device, &result->devices) {
        bool known = str_is(str_of(device->excuse), EXCUSE_BASELINE);
        if (!reporter->is_merge || (known ? options->baseline : options->quarantine))
            device->excuse = NULL;
    }
    if (!reporter->is_merge || options->baseline)
        result->lost = (Words){0};
    if (options->quarantine)
        quarantine_judge(&reporter->quarantine, &reporter->scratch, result, &reporter->tally);
    if (reporter->has_baseline)
        changes_judge(&reporter->baseline, &reporter->scratch, result, &reporter->tally);
    quarantine_excuse_lost(&reporter->quarantine, &reporter->scratch, result, &reporter->tally);
}

static bool needs_record(const Reporter *reporter, const TestResult *result) {
    return result->verdict != VERDICT_EXCLUDED &&
           (writer_has_files(reporter->options) ||
            (reporter->is_merge && verdict_is_failure(result->verdict)) ||
            journal_is_for_resuming(&reporter->journal, result));
}

// Changes the result's devices, and releases the scratch arena. True if the result fails the run.
static bool take_result(Reporter *reporter, TestResult *result, PremiseRanges premises) {
    Tally *tally = &reporter->tally;
    judge(reporter, result);
    Entry *entry = tally_add(tally, result);
    if (needs_record(reporter, result))
        entry->record = journal_add_result(&reporter->journal, &reporter->scratch, result,
                                           tally->runs, premises);
    if (result->verdict != VERDICT_EXCLUDED && !result->unreached)
        console_result(&reporter->console, &reporter->scratch, result, entry);
    Progress progress = {tally->reported, reporter->console.expected, tally->failing};
    if (screen_advance(&reporter->console.screen, progress))
        reporter_flush(reporter);
    arena_release(&reporter->scratch);
    return entry->fails_run;
}

bool reporter_result(Reporter *reporter, const Test *test, const TestResult *result) {
    PremiseRanges premises = resume_note(&reporter->resumer, &reporter->scratch, test, result);
    TestResult copy = test_result_copy(&reporter->scratch, result);
    double earlier = reporter->journal.elapsed;
    Hash config = settings_text_hash(test->config);
    VEC_EACH (device, &copy.devices) {
        device->config_hash = config;
        device->start += earlier;
        VEC_EACH (span, &device->held)
            *span = (Span){span->device, span->start + earlier, span->end + earlier};
    }
    return take_result(reporter, &copy, premises);
}

static const char *name_of(Reporter *reporter, const char *suite, const char *path) {
    return outcome_name(&reporter->scratch, &(TestResult){suite, path});
}

static TestResult result_of_killer(Arena *arena, const Test *test) {
    const char *why = "gpulit: error: the run died twice while this test was running, so it was "
                      "not tried again\n";
    TestResult result = {.verdict = verdict_of((Judgement){ENDED_LOST}),
                         .text_hash = resume_text_hash(arena, test)};
    VEC_PUSH(arena, &result.devices,
             (DeviceResult){.verdict = result.verdict, .output = str_of(why)});
    return result;
}

bool reporter_resume(Reporter *reporter, const Test *test, bool *alone) {
    *alone = false;
    if (!reporter->journal.resumed)
        return false;
    Arena *scratch = &reporter->scratch;
    arena_release(scratch);
    const char *suite = test->config->suite->name;
    const char *stored = escape_utf8(scratch, name_of(reporter, suite, test->path));
    const Past *past = map_get(&reporter->journal.past, str_of(stored));
    if (!past)
        return false;
    TestResult result;
    PremiseRanges premises;
    if (!resume_recall(&reporter->resumer, scratch, test, past, &result, &premises)) {
        *alone = past->deaths > 0;
        if (past->deaths < MOST_DEATHS)
            return false;
        result = result_of_killer(scratch, test);
        premises = resume_note(&reporter->resumer, scratch, test, &result);
    }
    result.suite = suite;
    result.path = test->path;
    take_result(reporter, &result, premises);
    return true;
}

void reporter_account_for_resuming(Reporter *reporter) {
    const char *account = resume_account(&reporter->resumer);
    if (account)
        note(reporter, account);
}

void reporter_start(Reporter *reporter, const char *suite, const char *path) {
    journal_add_start(&reporter->journal, name_of(reporter, suite, path));
}

void reporter_stop(Reporter *reporter, const Test *test, const TestResult *build) {
    resume_note_build(&reporter->resumer, test, build);
    journal_add_stop(&reporter->journal, name_of(reporter, test->config->suite->name, test->path));
}

void reporter_expect(Reporter *reporter, long more, long discovered) {
    reporter->console.expected += (size_t)more;
    reporter->console.discovered += (size_t)discovered;
}

// False if the list has it already.
static bool add_remark(Reporter *reporter, Words *remarks, const char *text) {
    if (words_has(*remarks, text))
        return false;
    VEC_PUSH(reporter->tally.arena, remarks, str_dup(reporter->tally.arena, str_of(text)));
    return true;
}

void reporter_notice(Reporter *reporter, const char *text) {
    if (add_remark(reporter, &reporter->tally.notices, text))
        journal_add_notice(&reporter->journal, text);
    warn(reporter, text);
}

void reporter_incomplete(Reporter *reporter, const char *why) {
    if (add_remark(reporter, &reporter->tally.incomplete, why))
        warn(reporter, why);
}

void reporter_expect_mutants(Reporter *reporter, size_t trials) {
    console_mutants_heading(&reporter->console, trials);
}

void reporter_advance_mutants(Reporter *reporter, size_t done, size_t trials) {
    if (screen_advance(&reporter->console.screen, (Progress){done, trials}))
        reporter_flush(reporter);
}

void reporter_mutants(Reporter *reporter, MutantResults *results, bool allows_none) {
    Tally *tally = &reporter->tally;
    tally->mutants = results;
    tally->scores = mutant_results_score(tally->arena, results);
    if (tally->failing && !reporter->is_merge)
        add_remark(reporter, &tally->incomplete,
                   str_printf(tally->arena, "%zu test%s failed unchanged, and met no mutant",
                              tally->failing, text_plural(tally->failing)));
    if (!mutant_score_count(&tally->scores.total) && !allows_none)
        add_remark(reporter, &tally->incomplete, "no mutant counts, so nothing was measured");
}

void reporter_flush(Reporter *reporter) {
    screen_flush(&reporter->console.screen);
}

// Fills in the run's record. True if tests remain for --resume.
static bool end_own_run(Reporter *reporter) {
    Tally *tally = &reporter->tally;
    RunRecord *run = tally->runs.items;
    size_t expected = reporter->console.expected;
    size_t left = expected > tally->reported ? expected - tally->reported : 0;
    if (run->info.mode != MODE_BUILD_ONLY)
        left += tally->cut_short;
    if (left)
        add_remark(reporter, &tally->incomplete,
                   str_printf(tally->arena, "%zu test%s did not run where %s should have", left,
                              text_plural(left), left == 1 ? "it" : "they"));
    run->elapsed = clock_wall() - run->info.started;
    run->reported = tally->reported;
    run->notices = tally->notices;
    run->incomplete = tally->incomplete;
    return left || (tally->cut_short && tally->incomplete.count);
}

// Warns of quarantine lines that matched nothing, but only after a run of all the tests. In a shard
// or a filtered run, such a line may be about a test that was left out.
static void check_quarantine(const Reporter *reporter, Diag *diag) {
    const Tally *tally = &reporter->tally;
    if (tally->reported >= reporter->console.discovered && !tally->incomplete.count &&
        !reporter->options->no_warnings)
        quarantine_check_use(&reporter->quarantine, diag);
}

// Whether every discovered test is in the tally. A run reports even the tests that it excludes, but
// its results file lacks them, and a shard does not know the other shards' cases.
static bool has_every_test(const Reporter *reporter) {
    const Tally *tally = &reporter->tally;
    if (!reporter->is_merge)
        return !tally->runs.items->info.shard_count;
    VEC_EACH (run, &tally->runs)
        if (run->info.filtered && !run->info.rerun)
            return false;
    return !tally->incomplete.count;
}

static void finish_baseline(Reporter *reporter) {
    Tally *tally = &reporter->tally;
    Words absent = baseline_absent_kinds(&reporter->baseline, tally->arena, tally);
    if (absent.count)
        note(reporter, str_printf(tally->arena, "the baseline also ran on %s, and this run did not",
                                  words_join(tally->arena, absent, ", ")));
    Words doubts = changes_doubts(&reporter->baseline, tally);
    VEC_EACH (doubt, &doubts)
        warn(reporter, *doubt);
    if (has_every_test(reporter))
        baseline_list_gone(&reporter->baseline, tally);
    const char *only_built = changes_describe_only_built(&reporter->baseline, tally);
    if (reporter->is_merge && only_built)
        add_remark(reporter, &tally->incomplete, only_built);
}

// Prints the summary and writes the reports. False if a report could not be written, or the console
// could not and there is no report.
static bool deliver(Reporter *reporter, double elapsed, Diag *diag) {
    Screen *screen = &reporter->console.screen;
    const ReportOptions *options = reporter->options;
    console_summary(&reporter->console, elapsed);
    reporter_flush(reporter);
    bool ok = writer_write_all(options, &reporter->tally, &reporter->journal, elapsed, diag);
    if (screen->error && writer_has_files(options))
        diag_warning(diag, NOWHERE, "cannot write to standard output: %s", strerror(screen->error));
    else if (screen->error)
        ok = diag_error(diag, NOWHERE, "cannot write to standard output: %s",
                        strerror(screen->error));
    return ok;
}

// Whether --with matched nothing, so that a typo in a name or a value does not look like a fixed
// test. A single shard may rightly have no match.
static bool is_narrowed_to_nothing(const Reporter *reporter) {
    const RunInfo *info = &reporter->tally.runs.items->info;
    return info->with.count && outcome_run_executes(info) && !reporter->tally.any_tried &&
           (reporter->is_merge || !info->shard_count);
}

RunEnd reporter_finish(Reporter *reporter, Diag *diag) {
    Tally *tally = &reporter->tally;
    Journal *journal = &reporter->journal;
    bool unfinished = !reporter->is_merge && end_own_run(reporter);
    double elapsed = 0;
    VEC_EACH (run, &tally->runs) {
        elapsed = fmax(elapsed, run->elapsed);
        run->failures_only |= reporter->options->failures_only;
    }
    check_quarantine(reporter, diag);
    if (reporter->has_baseline)
        finish_baseline(reporter);
    else if (reporter->options->baseline)
        note(reporter,
             str_printf(tally->arena,
                        "%s is empty, so there is no baseline yet and every failure counts",
                        reporter->options->baseline));
    // This remark is not stored in a run's record, since a merge makes it again or uses its own
    // baseline.
    if (tally->lost)
        add_remark(reporter, &tally->incomplete, changes_describe_lost(tally));
    if (is_narrowed_to_nothing(reporter))
        add_remark(reporter, &tally->incomplete,
                   "no test has a combination with the values of --with");
    tally_sort(tally);
    spool_flush(&journal->spool);
    bool delivered = deliver(reporter, elapsed, diag);
    if (!delivered)
        add_remark(reporter, &tally->incomplete, "a report could not be written");
    if (reporter->is_merge)
        step_summary_write(tally, journal, console_what_did_not_run(&reporter->console), diag);

    bool keep = unfinished || !delivered;
    if (journal->path && journal->spool.error)
        diag_warning(diag, (Loc){journal->path, 0}, "the journal is not whole: cannot write: %s",
                     strerror(journal->spool.error));
    else if (journal->path && !delivered)
        diag_hint(diag, "the results are kept: the same command with --resume reports them");
    else if (journal->path && keep)
        note(reporter, "the same command with --resume runs the rest");
    journal_release(journal, keep);
    buf_release(&reporter->console.screen.pending);
    arena_release(&reporter->scratch);
    bool failed = tally->mutants ? mutant_summary_falls_short(reporter->options, &tally->scores)
                                 : tally->failing > 0;
    return (RunEnd){failed, tally->incomplete.count > 0};
}

bool reporter_merge(Arena *arena, const ReportOptions *options, const Merged *merged, RunEnd *end,
                    Diag *diag) {
    Reporter *reporter = reporter_new(arena, options, merged->runs, diag);
    if (!reporter)
        return false;
    reporter->is_merge = true;
    reporter->journal = journal_temporary(arena);
    reporter->tally.notices = merged->notices;
    reporter->tally.incomplete = merged->incomplete;
    reporter->tally.expected = merged->expected;
    reporter->tally.listings[LISTING_RAN_NOWHERE] = merged->ran_nowhere;
    Console *console = &reporter->console;
    console->mode = merged->mode;
    console->expected = console->discovered = merged->tests.entries.count;
    VEC_EACH (test, &merged->tests.entries)
        take_result(reporter, test->value, (PremiseRanges){0});
    if (merged->mutants)
        reporter_mutants(reporter, merged->mutants, false);
    *end = reporter_finish(reporter, diag);
    return true;
}
