#include "slot/case_run.h"

#include "base/capture.h"
#include "base/path.h"
#include "os/file.h"
#include "slot/case_commands.h"
#include "slot/case_verdict.h"
#include "slot/split.h"
#include "suite/disabled_lists.h"
#include "suite/frameworks.h"

#include <errno.h>

typedef struct CaseJob {
    Attempt *attempt;
    Arena *arena;
    Config *config; // the attempt's
    const Protocol *protocol;
    const TestCase *test_case;
    Phases phases;
    CaseUses uses;
    const char *folder; // has a subfolder for each report
    int folder_count;
} CaseJob;

static void sort_commands(CaseJob *job) {
    const Attempt *attempt = job->attempt;
    job->phases = phases_sort(job->arena, job->config, &attempt->tree, STATUSES_LOST);
    if (job->test_case->prebuilt)
        VEC_EACH (piece, &job->phases.pieces)
            piece->phase = PHASE_RUN;
    job->uses = case_uses(job->arena, attempt->source, &attempt->tree);
}

// If the framework can write only one report and the command uses it itself, then the command runs
// unchanged, after a copy that writes gpulit's report.
static bool needs_copy(const CaseJob *job, const Pipeline *pipeline) {
    const Protocol *protocol = job->protocol;
    bool needed = false;
    VEC_EACH (use, &job->uses)
        if (use->pipeline == pipeline)
            needed |=
                use->report_options.count || (protocol->replaces_console && use->output_is_read) ||
                case_uses_setting(job->config, &job->attempt->tree, protocol->report_variables);
    return needed && protocol->has_one_report;
}

// Has the use's command write a report, and says where.
static ReportPlace request_report(CaseJob *job, const CaseUse *use, bool stops_at_failure) {
    Attempt *attempt = job->attempt;
    const Protocol *protocol = job->protocol;
    const char *folder = str_printf(job->arena, "%s/%d", job->folder, ++job->folder_count);
    folder_make(folder, NULL);
    ReportPlace place = {folder, str_printf(job->arena, "%s.txt", folder)};
    CaseRequest request = {needs_copy(job, use->pipeline) ? case_commands_copied_node(use->node)
                                                          : use->node,
                           attempt->case_words};
    Words asking = protocol->ask_for_report(job->arena, place, use->report_options);
    VEC_APPEND(job->arena, &request.words, &asking);
    // Otherwise the next iteration's report would replace the one with the failure.
    if (stops_at_failure || (!use->expects_failure && case_uses_setting(job->config, &attempt->tree,
                                                                        protocol->repeat_settings)))
        VEC_PUSH(job->arena, &request.words, protocol->stop_option);
    VEC_PUSH(job->arena, &attempt->case_requests, request);
    return place;
}

static bool any_outcome(const CaseRun *run, CaseOutcome outcome) {
    VEC_EACH (each, &run->evidence)
        if (each->report.outcome == outcome)
            return true;
    return false;
}

// The program exited while it was running cases. If every command has a report, the exit was in a
// later pass of the last command, which the earlier pass's report does not cover.
static void note_early_exit(CaseRun *run) {
    BUG_UNLESS(run->evidence.items);
    CaseReport *last = &VEC_LAST(&run->evidence)->report;
    if (!any_outcome(run, CASE_UNREPORTED) && last->outcome < CASE_UNFINISHED)
        last->outcome = CASE_UNFINISHED;
    VEC_EACH (each, &run->evidence)
        if (each->report.outcome == CASE_UNREPORTED)
            each->report.outcome = CASE_UNFINISHED;
}

static Phases phases_with_reports(const CaseJob *job) {
    Phases phases = job->phases;
    VEC_OWN(job->arena, &phases.pieces);
    VEC_EACH (piece, &phases.pieces) {
        if (needs_copy(job, piece->pipeline))
            piece->prelude =
                case_commands_copy(job->arena, job->config, job->uses, piece->pipeline);
        else
            piece->pipeline =
                case_commands_reporting(job->arena, job->config, job->uses, piece->pipeline);
    }
    return phases;
}

static CaseRun run_with_reports(CaseJob *job, bool stops_at_failure) {
    Attempt *attempt = job->attempt;
    Arena *arena = job->arena;
    ReportPlace *places = ARENA_ARRAY(arena, ReportPlace, job->uses.count);
    attempt->case_requests.count = 0;
    for (size_t i = 0; i < job->uses.count; i++)
        places[i] = request_report(job, &job->uses.items[i], stops_at_failure);
    const char *running = str_printf(arena, "%s.running", places[0].folder);
    if (job->protocol->running_variable)
        env_set(arena, &job->config->env, job->protocol->running_variable, running);

    Phases phases = phases_with_reports(job);
    CaseRun run = {job->protocol, job->test_case->name, split_run(attempt, &phases, NULL)};
    for (size_t i = 0; i < job->uses.count; i++)
        VEC_PUSH(arena, &run.evidence,
                 (Evidence){&job->uses.items[i],
                            framework_read_reports(arena, job->protocol, run.name, places[i])});
    if (file_exists(running))
        note_early_exit(&run);
    return run;
}

// A framework that reports only at its end cannot say whether an assertion failed before the
// program exited. Some versions also report a failed set-up as a skip.
static bool may_hide_failure(const CaseRun *run) {
    bool may = any_outcome(run, CASE_UNREPORTED) || any_outcome(run, CASE_UNFINISHED);
    VEC_EACH (each, &run->evidence)
        may |= each->report.may_hide_failure;
    return may;
}

// Such a skip is accepted only if it happens again in a run that stops at the first failure.
static CaseEnding confirm_skip(CaseJob *job, CaseRun *first, CaseEnding skip) {
    CaseRun second = run_with_reports(job, true);
    first->shell.stuck |= second.shell.stuck;
    Ending ending = case_verdict(job->arena, &second).ending;
    if (ending == ENDED_INTERRUPTED || ending == ENDED_TIMED_OUT) {
        *first = second;
        return (CaseEnding){ending};
    }
    bool same = ending == ENDED_SELF_SKIPPED;
    for (size_t i = 0; i < second.evidence.count; i++)
        same &= second.evidence.items[i].report.outcome == first->evidence.items[i].report.outcome;
    if (same)
        return skip;
    return (CaseEnding){ENDED_FAILED,
                        str_printf(job->arena,
                                   "something failed before the case was skipped, as a run with %s "
                                   "shows",
                                   job->protocol->stop_option),
                        first->evidence.items[0].use->line->source.loc.line};
}

// Adds to the log what only the report has.
static void add_report(Buf *log, const CaseJob *job, const CaseRun *run, const Evidence *evidence) {
    const CaseReport *report = &evidence->report;
    bool is_silent = job->protocol->replaces_console && !needs_copy(job, evidence->use->pipeline);
    bool is_unseen = report->failed_at && !str_has(run->shell.log, str_of(report->failed_at));
    if (report->account.len && (is_silent || is_unseen)) {
        Capture shown = {0};
        capture_add(&shown, report->account);
        buf_printf(log, "%s's Report:\n--\n", job->protocol->name);
        buf_add(log, capture_finish(&shown, job->arena));
        buf_end_line(log);
        buf_puts(log, "--\n");
    }
    if (needs_copy(job, evidence->use->pipeline))
        buf_puts(log, "# note: the case ran once for its report, and again as the command says\n");
    if (report->neighbour)
        buf_printf(log, "# note: its name also selects the case '%s', which failed\n",
                   report->neighbour);
    else if (report->outcome == CASE_PASSED && run->shell.ending == ENDED_FAILED)
        buf_puts(log, "# note: the case itself passed, and a command failed all the same\n");
    else if (report->outcome == CASE_FAILED_AS_TAGGED)
        buf_puts(log, "# note: the case failed, as its [!shouldfail] or [!mayfail] allows\n");
}

static ShellResult conclude(CaseJob *job, const CaseRun *run, CaseEnding end) {
    ShellResult result = run->shell;
    Buf log = {0};
    buf_add(&log, result.log);
    buf_end_line(&log);
    VEC_EACH (each, &run->evidence)
        add_report(&log, job, run, each);
    if (end.cause) {
        bool is_error = end.ending == ENDED_FAILED || end.ending == ENDED_MALFORMED;
        if (is_error)
            buf_printf(&log, "%s: error: %s\n", job->attempt->source->paths.source, end.cause);
        result.reason = end.ending == ENDED_SELF_SKIPPED ? end.cause : NULL;
        result.line = end.ending == ENDED_PASSED ? 0 : end.line;
    }
    result.ending = end.ending;
    result.log = buf_finish(&log, job->arena);
    job->attempt->failed_as_tagged = end.failed_as_tagged;
    return result;
}

// Some failures show only as a line on the console, not in the report. That line is added as a skip
// marker, because the shell finds markers wherever output goes and quotes them in the log.
// case_verdict then sees the line and overrules the skip.
static void watch_console(CaseJob *job) {
    bool is_kept = false, is_expected = false;
    VEC_EACH (use, &job->uses) {
        is_kept |= use->output_is_kept;
        is_expected |= use->expects_failure;
    }
    if (!job->protocol->unreported_failure || !is_kept || is_expected)
        return;
    const char *line = job->protocol->unreported_failure(job->arena, job->test_case->name);
    VEC_PUSH(job->arena, &job->config->skip_markers, line);
}

// Tries a case that a list of disabled ones names, with that name as the only argument. True if the
// program skips it, or the job has to stop.
static bool is_disabled(CaseJob *job, ShellResult *result) {
    const TestPaths *paths = &job->attempt->source->paths;
    const char *program = job->test_case->prebuilt ? paths->source : paths->temp;
    if (!disabled_lists_name(job->config, path_folder(job->arena, program), job->test_case->name))
        return false;
    *result = split_run(job->attempt, &job->phases, NULL);
    return (result->ending == ENDED_SELF_SKIPPED && !result->status) || result->stuck ||
           result->ending == ENDED_INTERRUPTED || result->ending == ENDED_TIMED_OUT;
}

static ShellResult run_and_judge(CaseJob *job) {
    ShellResult skipped;
    if (is_disabled(job, &skipped))
        return skipped;
    CaseRun run = run_with_reports(job, false);
    CaseEnding end = case_verdict(job->arena, &run);
    if (end.ending == ENDED_SELF_SKIPPED && job->protocol->stop_option && may_hide_failure(&run))
        end = confirm_skip(job, &run, end);
    return conclude(job, &run, end);
}

ShellResult case_run(Attempt *attempt, const TestCase *test_case) {
    const Source *source = attempt->source;
    Arena *arena = attempt->lease->arena;
    Config *config = framework_config(arena, source->test->config);
    attempt->config = config;
    const Protocol *protocol = framework_protocol(config->framework);
    CaseJob job = {attempt, arena, config, test_case->is_older ? protocol->older : protocol,
                   test_case};
    sort_commands(&job);
    RunLines renamed;
    if (case_commands_own_files(arena, source, &attempt->tree, &job.phases, &renamed)) {
        attempt_set_tree(attempt, tree_parse(arena, config, renamed));
        sort_commands(&job);
    }
    if (attempt->tree.error.text.len)
        return attempt_run(attempt);
    job.folder = framework_make_folder(arena, path_folder(arena, source->paths.temp));
    if (!job.folder || !job.uses.count) {
        const char *cause =
            job.folder
                ? "its commands have no %{case} on this device"
                : str_printf(arena, "cannot make a folder for its report: %s", strerror(errno));
        return conclude(&job, &(CaseRun){0}, (CaseEnding){ENDED_MALFORMED, cause});
    }
    watch_console(&job);
    attempt->case_words = job.protocol->select(arena, test_case->name);
    return run_and_judge(&job);
}
