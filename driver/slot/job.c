#include "slot/job.h"

#include "base/path.h"
#include "bundle/bundle.h"
#include "os/clock.h"
#include "os/file.h"
#include "plan/commands.h"
#include "plan/phases.h"
#include "plan/unfiltered.h"
#include "slot/attempt.h"
#include "slot/built_for.h"
#include "slot/cases.h"
#include "slot/health.h"
#include "slot/idle.h"
#include "slot/job_evidence.h"
#include "slot/sanitizing.h"
#include "slot/split.h"
#include "suite/cases.h"
#include "suite/ctest/entry.h"

typedef struct Runner {
    Arena *arena;
    const Run *run;
    const Job *job;
    Lease *lease;
    Source source;
    Target target;
    bool has_run_lines;
    Diag diag;
    Words warnings; // of this run and its retries
    Words updated;  // of this run and its retries; see LaunchDetails
    Words fixed;    // the files that --update-tests rewrote in this run and its retries
} Runner;

// The seconds that one attempt may take; 0 is no limit.
static double job_timeout(const Run *run, const Test *test) {
    const CtestEntry *entry = test_entry(test);
    if (entry && entry->timeout >= 0)
        return entry->timeout;
    // A suite's limit is meant for kernels at full speed.
    enum { SANITIZER_SLOWDOWN = 10 };
    int factor = test->config->suite->sanitize ? SANITIZER_SLOWDOWN : 1;
    return run->options->timeout >= 0 ? run->options->timeout : factor * test->config->timeout;
}

double job_longest_attempt(const Run *run, const Test *test) {
    double timeout = job_timeout(run, test);
    return timeout && test_entry(test) ? timeout + test_entry(test)->timeout_after_match : timeout;
}

static Devices twins_of(const Run *run, const Job *job) {
    return job->lane == NONE ? (Devices){0} : run->lanes.items[job->lane].devices;
}

static Target target_of(const Run *run, Arena *arena, const Job *job) {
    if (job->lane == NONE)
        return (Target){0};
    const Device *device = twins_of(run, job).items[0];
    Target target = {device->backend, device};
    for (int i = 0; i < job->plan->job_count; i++)
        VEC_PUSH(arena, &target.all, run->lanes.items[job->plan->jobs[i].lane].devices.items[0]);
    return target;
}

// Whether the commands name something, such as %{device.id}, in which twins differ.
static bool differ_by_twin(Runner *runner, RunLines commands) {
    Devices twins = twins_of(runner->run, runner->job);
    if (twins.count < 2 || runner->run->options->mode == MODE_BUILD_ONLY)
        return false;
    Target other = runner->target;
    other.device = *VEC_LAST(&twins);
    RunLines others;
    Diag repeated = {0};
    bool differ = !commands_expand(runner->arena, &runner->source, &other, &others, &repeated) ||
                  others.count != commands.count;
    diag_release(&repeated);
    for (size_t i = 0; !differ && i < commands.count; i++)
        differ = !str_eq(commands.items[i].text, others.items[i].text);
    return differ;
}

// A twin is chosen as late as possible: when a command first needs it, or here if the commands
// differ between twins.
static bool expand(Runner *runner, RunLines *commands) {
    diag_release(&runner->diag);
    runner->diag = (Diag){.strict = source_is_strict(runner->run, runner->source.test)};
    if (!commands_expand(runner->arena, &runner->source, &runner->target, commands, &runner->diag))
        return false;
    if (!differ_by_twin(runner, *commands) || !lease_acquire(runner->lease))
        return !runner->diag.errors;
    lease_release(runner->lease, SUSPECT_NOTHING);
    Target bound = runner->target;
    bound.device = runner->lease->devices.items[0];
    return commands_expand(runner->arena, &runner->source, &bound, commands, &runner->diag);
}

// In a read-only tree, the tests that write nothing there can still run.
static bool make_output_folder(Runner *runner, RunLines commands) {
    const Config *config = runner->source.test->config;
    const char *folder = path_folder(runner->arena, runner->source.paths.temp);
    bool needed = config->shell || !file_is_folder(runner->source.paths.folder);
    VEC_EACH (command, &commands)
        needed |= str_has(command->text, STR("Output"));
    Diag *diag = needed ? &runner->diag : NULL;
    if ((leftovers_remove(runner->lease->leftovers, runner->arena, &runner->source, diag) &&
         folder_make(folder, diag)) ||
        !needed)
        return true;
    diag_hint(&runner->diag, "%%t lies there; `exec_root:` in lit.yml can name another place");
    return false;
}

static ShellResult malformed(Runner *runner) {
    Str log = str_copy(runner->arena, buf_str(&runner->diag.text));
    return (ShellResult){ENDED_MALFORMED, runner->diag.first_error_line, log};
}

// A framework's cases run in jobs of their own, which know nothing of how the build went.
static Phases sort_phases(Runner *runner, const Attempt *attempt, bool statuses_lost) {
    statuses_lost |= tree_find(&attempt->tree, NODE_BIT(NODE_CASE)) != NULL;
    return phases_sort(runner->arena, runner->source.test->config, &attempt->tree,
                       statuses_lost ? STATUSES_LOST : STATUSES_KEPT);
}

static ShellResult build_only(Runner *runner, Attempt *attempt) {
    Build *build = ARENA_NEW(runner->arena, Build);
    if (!bundle_begin(runner->run->options->bundle, runner->arena, &runner->source, attempt->device,
                      build, &runner->diag))
        return malformed(runner);
    Phases phases = sort_phases(runner, attempt, false);
    runner->has_run_lines = phases.runs;
    return split_build(attempt, &phases, build);
}

static ShellResult list_from_bundle(Runner *runner, Attempt *attempt, const Phases *phases,
                                    Build *build) {
    ShellResult built;
    if (!bundle_open(runner->arena, build, &built, &runner->diag) ||
        (built.ending == ENDED_PASSED &&
         !bundle_restore(runner->arena, build, NULL, &runner->diag)))
        return malformed(runner);
    return built.ending == ENDED_PASSED ? cases_list(attempt, phases) : built;
}

static ShellResult run_only(Runner *runner, Attempt *attempt, bool lists) {
    Phases phases = sort_phases(runner, attempt, false);
    // With `REQUIRES: run-mode` a test is never built, and has only run lines.
    if (attempt->tree.error.text.len ||
        (!phases.builds && runner->source.test->config->unmarked_lines_build))
        return attempt_run(attempt);
    Build *build = ARENA_NEW(runner->arena, Build);
    if (!bundle_find(runner->run->options->bundle, runner->arena, &runner->source, attempt->device,
                     build, &runner->diag))
        return malformed(runner);
    if (bundle_is_version_1(build)) {
        phases = sort_phases(runner, attempt, true);
        bundle_list_old_launches(runner->arena, build, attempt->launches.uses);
    }
    if (!built_for_check(runner->arena, build, runner->target, &runner->diag))
        return malformed(runner);
    return lists ? list_from_bundle(runner, attempt, &phases, build)
                 : split_run(attempt, &phases, build);
}

static ShellResult build_and_list(Runner *runner, Attempt *attempt) {
    Phases phases = sort_phases(runner, attempt, true);
    ShellResult built = split_build(attempt, &phases, NULL);
    return built.ending == ENDED_PASSED ? cases_list(attempt, &phases) : built;
}

// Whether this device can leave its unfiltered lines to the first device. It cannot if it is
// expected to fail, since the failure may be in such a line, or if `%if` keeps such a line from the
// first device.
static bool leaves_unfiltered_to_first(Runner *runner, const Tree *tree) {
    const Job *job = runner->job;
    if (job == job->plan->jobs || job->expected_to_fail ||
        !tree_find(tree, NODE_BIT(NODE_UNFILTERED)))
        return false;
    Target first = target_of(runner->run, runner->arena, job->plan->jobs);
    RunLines theirs;
    Diag unheard = {0};
    bool has_all = commands_expand(runner->arena, &runner->source, &first, &theirs, &unheard);
    diag_release(&unheard);
    for (size_t i = 0; has_all && i < tree->lines.count; i++)
        has_all = !nodes_find(tree->lines.items[i].source.nodes, NODE_BIT(NODE_UNFILTERED)) ||
                  nodes_find(theirs.items[i].nodes, NODE_BIT(NODE_UNFILTERED));
    return has_all;
}

static ShellResult make_attempt(void *context, Attempt *attempt) {
    Runner *runner = context;
    const Test *test = runner->source.test;
    lease_begin(runner->lease, attempt->timeout);
    const ShellResult no_launch = {ENDED_UNSUPPORTED, .reason = "it has no %{launch} to mutate"};
    if (test_entry(test))
        return runner->lease->mutant_run ? no_launch : attempt_run_listed(attempt);
    RunLines commands;
    if (!expand(runner, &commands) || !make_output_folder(runner, commands))
        return malformed(runner);
    plan_add_warnings(runner->arena, &runner->diag, &attempt->warnings);
    Tree tree = tree_parse(runner->arena, test->config, commands);
    if (leaves_unfiltered_to_first(runner, &tree))
        unfiltered_drop(runner->arena, &tree, runner->source.paths.temp);
    attempt_set_tree(attempt, tree);
    if (runner->lease->mutant_run && !attempt->launches.uses.count && !tree.error.text.len)
        return no_launch;
    RunMode mode = runner->run->options->mode;
    if (mode == MODE_BUILD_ONLY)
        return build_only(runner, attempt);
    if (cases_is_built(test))
        return cases_run_one(attempt);
    bool lists = tree_find(&tree, NODE_BIT(NODE_CASE)) != NULL;
    if (mode == MODE_RUN_ONLY)
        return run_only(runner, attempt, lists);
    return lists ? build_and_list(runner, attempt) : attempt_run(attempt);
}

static void add_warnings(Runner *runner, Words warnings) {
    VEC_EACH (warning, &warnings)
        words_add_once(runner->arena, &runner->warnings, *warning);
}

static int allowed_retries(const Runner *runner) {
    if (runner->source.script.retries >= 0)
        return runner->source.script.retries;
    int folder = runner->source.test->config->retries;
    return folder ? folder : runner->run->options->retries;
}

// Whether it failed because a program or a header was missing, and so never reached what it tests.
static bool is_for_want(const ShellResult *shell) {
    return shell->ending == ENDED_TOOL_MISSING || (shell->ending == ENDED_FAILED && shell->reason);
}

static Verdict judge(Runner *runner, const ShellResult *shell, bool retried) {
    Ending ending = shell->ending;
    // Under --build-only, a test with XFAIL that builds is no XPASS, since its run may still fail.
    bool unfinished = runner->run->options->mode == MODE_BUILD_ONLY && runner->has_run_lines;
    bool expected = runner->job->expected_to_fail && !(unfinished && ending == ENDED_PASSED);
    if (is_for_want(shell) && expected) {
        const char *warning =
            str_printf(runner->arena, "it is expected to fail, but failed only because %s, line %d",
                       shell->reason ? shell->reason : "a program was not found", shell->line);
        add_warnings(runner, WORDS(warning));
        ending = ENDED_TOOL_MISSING;
    }
    return verdict_of((Judgement){ending, expected, retried, runner->diag.strict,
                                  .updated = runner->updated.count > 0,
                                  .fixed = runner->fixed.count > 0});
}

// A command that lit.yml supplies has a line there, and none in the test's file.
static int own_line(const Runner *runner, int line) {
    bool supplied = false, own = false;
    VEC_EACH (step, &runner->source.script.steps) {
        bool in_file = strcmp(step->loc.file, runner->source.paths.source) == 0;
        own |= in_file && step->loc.line == line;
        supplied |= !in_file && step->loc.line == line;
    }
    return supplied && !own ? 0 : line;
}

// A test that passes may have had a launch that failed, as before `||`.
static LaunchDetails details_of(const Runner *runner, const Launches *launches, Ending ending) {
    LaunchDetails details = ending == ENDED_PASSED ? (LaunchDetails){0} : launches->details;
    details.updated = runner->updated;
    VEC_APPEND(runner->arena, &details.updated, &runner->fixed);
    return details;
}

static JobEnd run_with_retries(Runner *runner) {
    StrList attempts = {0};
    ShellResult failure = {0};
    runner->warnings = runner->updated = runner->fixed = (Words){0};
    for (int retry = 0;; retry++) {
        Attempt attempt = {runner->lease,
                           &runner->source,
                           runner->target.device,
                           job_timeout(runner->run, runner->source.test),
                           runner->source.test->config,
                           .may_update = !runner->job->expected_to_fail && !runner->job->forced};
        ShellResult shell = sanitizing_run(&attempt, make_attempt, runner);
        if (!test_entry(runner->source.test))
            idle_judge(&attempt, &shell);
        add_warnings(runner, shell.warnings);
        add_warnings(runner, attempt.warnings);
        add_warnings(runner, attempt.launches.warnings);
        VEC_EACH (file, &attempt.launches.details.updated)
            words_add_once(runner->arena, &runner->updated, *file);
        VEC_EACH (file, &shell.updated)
            words_add_once(runner->arena, &runner->fixed, *file);
        if (runner->lease->denied)
            shell.ending = ENDED_INTERRUPTED;
        // A finding stands, though the next attempt might not show it.
        if (shell.ending == ENDED_FAILED && !attempt.launches.details.findings.count &&
            retry < allowed_retries(runner)) {
            VEC_PUSH(runner->arena, &attempts, shell.log);
            failure = shell;
            continue;
        }
        // The first attempt may have left the device in a state in which the program gives up.
        if (shell.ending == ENDED_SELF_SKIPPED && retry) {
            add_warnings(runner, WORDS(str_printf(runner->arena,
                                                  "its retry skipped itself, so the failure "
                                                  "stands: %s",
                                                  shell.reason)));
            failure.stuck |= shell.stuck;
            shell = failure;
            attempts.count--;
        }
        if (shell.ending == ENDED_FAILED || shell.ending == ENDED_TOOL_MISSING)
            shell.log =
                leftovers_explain(runner->lease->leftovers, runner->arena, shell.log, retry);
        const Launches *launches = &attempt.launches;
        bool launch_failed = launches->failed_line && launches->last_run_line == shell.line;
        Verdict verdict = judge(runner, &shell, retry > 0 || launches->retried);
        if (verdict == VERDICT_XFAIL && sanitizing_is_surprise(&attempt))
            verdict = verdict_of((Judgement){ENDED_FAILED});
        if (attempt.failed_as_tagged && shell.ending == ENDED_PASSED)
            verdict = verdict_of((Judgement){ENDED_FAILED, .expected_to_fail = true});
        return (JobEnd){.result = {.verdict = verdict,
                                   .attempts = attempts,
                                   .warnings = runner->warnings,
                                   .reason = is_for_want(&shell) ? NULL : shell.reason,
                                   .output = shell.log,
                                   .launches = details_of(runner, launches, shell.ending),
                                   .attempts_allowed = allowed_retries(runner) + 1,
                                   .line = launch_failed ? launches->failed_line
                                                         : own_line(runner, shell.line)},
                        .ending = shell.ending,
                        .stuck = shell.stuck,
                        .cases = attempt.cases};
    }
}

static void keep_remarks(Arena *arena, const DeviceResult *from, DeviceResult *kept) {
    enum { MOST = 10 };
    for (size_t i = 0; i < from->attempts.count && kept->attempts.count < MOST; i++)
        VEC_PUSH(arena, &kept->attempts, str_copy(arena, from->attempts.items[i]));
    for (size_t i = 0; i < from->warnings.count && kept->warnings.count < MOST; i++)
        if (!words_has(kept->warnings, from->warnings.items[i]))
            VEC_PUSH(arena, &kept->warnings, str_dup(arena, str_of(from->warnings.items[i])));
    VEC_EACH (file, &from->launches.updated)
        if (!words_has(kept->launches.updated, *file))
            VEC_PUSH(arena, &kept->launches.updated, str_dup(arena, str_of(*file)));
}

// Under --repeat the worst run stands, and the logs of other failed ones are kept, up to a bound.
// Each run has an arena of its own, so that memory stays flat.
static JobEnd run_repeats(Runner *runner) {
    Arena *arena = runner->arena;
    DeviceResult kept = {0};
    JobEnd worst = {0};
    int runs = 0, failures = 0;
    for (bool again = true; again && runs < runner->run->options->repeat; runs++) {
        Arena scratch = {0};
        runner->arena = runner->lease->arena = &scratch;
        JobEnd each = run_with_retries(runner);
        bool failed = verdict_is_failure(each.result.verdict);
        bool is_worst = !runs || each.result.verdict > worst.result.verdict;
        failures += failed;
        if (failed && !is_worst)
            VEC_PUSH(&scratch, &each.result.attempts, each.result.output);
        keep_remarks(arena, &each.result, &kept);
        if (is_worst)
            worst = (JobEnd){device_result_copy(arena, &each.result), each.ending,
                             .cases = str_copy(arena, each.cases)};
        worst.stuck |= each.stuck;
        again = (each.ending == ENDED_PASSED || each.ending == ENDED_FAILED) && !each.cases.len &&
                !each.stuck;
        runner->arena = runner->lease->arena = arena;
        arena_release(&scratch);
    }
    if (failures && runs > 1)
        VEC_PUSH(arena, &kept.warnings,
                 str_printf(arena, "%sit failed in %d of %d runs", failures < runs ? "flaky: " : "",
                            failures, runs));
    worst.result.attempts = kept.attempts;
    worst.result.attempts_allowed = 0;
    worst.result.warnings = kept.warnings;
    worst.result.launches.updated = kept.launches.updated;
    return worst;
}

JobEnd job_run(Lease *lease, const Job *job) {
    double start = clock_now();
    Runner runner = {lease->arena, lease->run, job, lease};
    runner.target = target_of(runner.run, runner.arena, job);
    JobEnd end = {{.verdict = verdict_of((Judgement){ENDED_MALFORMED})}, ENDED_MALFORMED};
    if (source_load(runner.arena, job->plan->test, &runner.source, &runner.diag)) {
        job_evidence_begin(runner.arena, runner.run, job, &runner.source);
        cases_place_build(runner.arena, &runner.source, runner.target.device);
        if (runner.run->options->mode == MODE_RUN_ONLY)
            bundle_host_features(runner.run->options->bundle, runner.arena, &runner.source);
        end = runner.run->options->repeat > 1 ? run_repeats(&runner) : run_with_retries(&runner);
        end.result.evidence = job_evidence_end(runner.arena);
    } else {
        end.result.output = malformed(&runner).log;
    }
    diag_release(&runner.diag);
    end.result.elapsed = clock_now() - start - lease->waited;
    return end;
}

// The command finds the card in %{device.NAME}, and in GPULIT_DEVICE, _UUID and _PCI.
static const char *run_recovery(Lease *lease, const Test *test, const Device *device) {
    Arena *arena = lease->arena;
    Source source = {test, test_paths(arena, test), .suffix = path_suffix(test->file)};
    Clause command = test->config->recover;
    VEC_PUSH(arena, &source.script.steps, (Step){STEP_RUN, command.loc, .text = command.text});
    RunLines commands;
    Diag diag = {0};
    commands_expand(arena, &source, &(Target){device->backend, device}, &commands, &diag);
    diag_release(&diag);
    double deadline = clock_now() + JOB_RECOVERY_SECONDS;
    Tree tree = tree_parse(arena, test->config, commands);
    ShellJob job = {&tree,
                    test->config,
                    test->config->env,
                    test->config->suite->source_root,
                    str_printf(arena, "%s/%s.recover", path_folder(arena, source.paths.temp),
                               path_base(test->file)),
                    .deadline = &deadline};
    env_set(arena, &job.env, "GPULIT_DEVICE", device->id);
    env_set(arena, &job.env, "GPULIT_DEVICE_UUID", device->uuid ? device->uuid : "");
    env_set(arena, &job.env, "GPULIT_DEVICE_PCI", device->pci ? device->pci : "");
    ShellResult result = shell_run(arena, &job);
    if (result.ending == ENDED_PASSED)
        return NULL;
    return str_printf(arena, "the recovery command failed:\n%.*s", STR_ARG(str_trim(result.log)));
}

const char *job_check_card(Lease *lease, const Job *job, const Device *device, Check check) {
    const Test *test = job->plan->test;
    const char *fault = check == CHECK_AFTER_RECOVERY ? run_recovery(lease, test, device) : NULL;
    Lender lender = lease_lender(lease);
    // The check must not ask for the card, since the scheduler grants no card that is being
    // checked.
    lender.take_card = NULL;
    lender.reserve = NULL;
    Diag diag = {0};
    if (!fault && !health_check(lease->arena, device, test->config->env, &lender,
                                clock_now() + lease->run->options->check_timeout,
                                check == CHECK_IF_POSSIBLE, &diag))
        fault = str_dup(lease->arena, str_trim(buf_str(&diag.text)));
    diag_release(&diag);
    return fault;
}
