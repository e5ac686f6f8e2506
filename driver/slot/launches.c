#include "slot/launches.h"

#include "base/path.h"
#include "cache/evidence.h"
#include "os/file.h"
#include "os/process.h"
#include "plan/commands.h"
#include "plan/plan.h"
#include "slot/failed_expects.h"

#include <ctype.h>
#include <limits.h>
#include <signal.h>

// A name as one component of a path, without the characters that break shells and CI uploads.
static const char *plain_name(Arena *arena, const char *name) {
    char *plain = str_dup(arena, str_of(name));
    for (char *at = plain; *at; at++)
        if (!isalnum((unsigned char)*at) && (*at != '.' || at == plain))
            *at = '-';
    // A changed name gets a hash, so that two names stay distinct.
    return strcmp(plain, name) == 0
               ? plain
               : str_printf(arena, "%.48s-%.4s", plain, hash_hex(hash_of(str_of(name))).text);
}

// DIR/SUITE/FILE[/CASE]/DEVICE. It names the kind of device, since any twin may get the test.
static const char *save_folder_of_job(const Launches *launches) {
    Arena *arena = launches->lease->arena;
    const RunOptions *options = launches->lease->run->options;
    const Test *test = launches->source->test;
    const Device *device = launches->device;
    if (!options->debug.save_folder || !device)
        return NULL;
    Words parts =
        WORDS(options->debug.save_folder, plain_name(arena, test->config->suite->name), test->file);
    if (test->test_case)
        VEC_PUSH(arena, &parts, plain_name(arena, test->path + strlen(test->file) + 1));
    VEC_PUSH(arena, &parts, plain_name(arena, options->each_device ? device->id : device->kind));
    return words_join(arena, parts, "/");
}

void launches_begin(Launches *launches, const Tree *tree) {
    Arena *arena = launches->lease->arena;
    launches->uses = launch_uses(arena, launches->source->test->config, tree);
    launches->states = ARENA_ARRAY(arena, LaunchState, launches->uses.count);
    const char *folder = save_folder_of_job(launches);
    for (size_t i = 0; folder && i < launches->uses.count; i++)
        launches->states[i].save_folder = str_printf(arena, "%s/launch-%zu", folder, i + 1);
}

static LaunchState *state_of(const Launches *launches, const LaunchUse *use) {
    return &launches->states[use - launches->uses.items];
}

const LaunchState *launches_state(const Launches *launches, const LaunchUse *use) {
    return state_of(launches, use);
}

bool launches_any_ran(const Launches *launches) {
    // A launch that was cut off has checked nothing, unless the test expects it to fail.
    VEC_EACH (use, &launches->uses)
        if (state_of(launches, use)->begun && launch_is_negated(use))
            return true;
    return launches->last_run_line > 0;
}

static bool only_builds(const Launches *launches) {
    return launches->lease->run->options->mode == MODE_BUILD_ONLY;
}

// A substitution that is not defined stays in the path, where the error about the file shows it.
static const char *source_path(const Launches *launches, const LaunchUse *use,
                               const Device *device) {
    Arena *arena = launches->lease->arena;
    Clause path = launches->source->launch_source;
    if (!path.text.len || !device)
        return NULL;
    Loc run_line = use->line->source.loc;
    if (strcmp(run_line.file, path.loc.file) == 0)
        path.loc.line = run_line.line;
    Diag unheard = {0};
    commands_expand_text(arena, launches->source, &(Target){device->backend, device}, &path,
                         &unheard);
    diag_release(&unheard);
    return str_dup(arena, path.text);
}

bool launches_read_temp(const Launches *launches, const LaunchUse *use) {
    Str folder = str_of(path_folder(launches->lease->arena, launches->source->paths.temp));
    bool reads = str_has(str_of(source_path(launches, use, launches->device)), folder);
    VEC_EACH (option, &use->options)
        reads |= str_has(str_of(*option), folder);
    return reads;
}

// Beside %t and not starting with it, so that it does not travel in a bundle.
static const char *scratch_for(const Launches *launches, const LaunchUse *use) {
    const char *temp = launches->source->paths.temp;
    return str_printf(launches->lease->arena, "%.*s.launch-%d-%d",
                      (int)(strlen(temp) - strlen(path_suffix(temp))), temp, use->node.command,
                      use->node.number);
}

static ScriptOptions script_options(const Launches *launches, const LaunchUse *use,
                                    const Device *device) {
    const DebugOptions *debug = &launches->lease->run->options->debug;
    ScriptOptions options = {
        .with = debug->with,
        .with_may_miss = true,
        .save_folder = state_of(launches, use)->save_folder,
        .update_golden = debug->update_golden && launches->may_update && !launch_is_negated(use),
    };
    Loc run_line = use->line->source.loc;
    bool is_own = strcmp(run_line.file, launches->source->paths.source) == 0;
    if (device)
        options.files = commands_expand_files(launches->lease->arena, launches->source,
                                              &(Target){device->backend, device},
                                              is_own ? run_line.line : INT_MAX);
    return options;
}

// `artifact` is NULL for a launch that is built and run at once.
static LaunchRequest request_for(const Launches *launches, const LaunchUse *use,
                                 const LaunchCall *call, const char *artifact) {
    Lease *lease = launches->lease;
    const Run *run = lease->run;
    const Device *device = lease->holding ? lease->devices.items[0] : launches->device;
    LaunchRequest request = {
        .path = launches->source->paths.source,
        .format = launches->source->launch_format,
        .source = source_path(launches, use, device),
        .options = call->options,
        .compilers = launches->source->test->config->compilers,
        .script_options = script_options(launches, use, device),
        .env = call->env,
        .cwd = call->cwd,
        .device = device,
        .scratch = scratch_for(launches, use),
        .deadline = &lease->deadline,
        .cache = run->cache,
        .must_check = !launch_is_negated(use) && !use->output_read,
        .is_strict = source_is_strict(run, launches->source->test),
        .isolate = run->options->isolate,
        .sanitize = launches->sanitize,
        .mode = artifact ? run->options->mode : MODE_FULL,
        .artifact = artifact,
    };
    if (lease->mutant_run)
        mutant_run_prepare(lease->mutant_run, use, launches->uses, &request);
    return request;
}

// The launch's place in the bundle, if the run has one.
static bool find_build(const Launches *launches, Arena *arena, const LaunchUse *use,
                       BuiltLaunch *built, Diag *diag) {
    *built = (BuiltLaunch){0};
    if (only_builds(launches))
        built->artifact = bundle_artifact(arena, launches->build, use);
    else if (launches->build)
        return bundle_find_launch(arena, launches->build, use, built, diag);
    return true;
}

static LaunchReport malformed(Arena *arena, Diag *diag) {
    return (LaunchReport){ENDED_MALFORMED, .err = buf_finish(&diag->text, arena)};
}

static LaunchReport launch_with_workers(Launches *launches, Arena *arena, const LaunchUse *use,
                                        const LaunchCall *call) {
    Diag diag = {0};
    BuiltLaunch built;
    if (!find_build(launches, arena, use, &built, &diag))
        return malformed(arena, &diag);
    if (built.failed)
        return built.report;
    LaunchRequest request = request_for(launches, use, call, built.artifact);
    Lender lender = lease_lender(launches->lease);
    LaunchReport report = launcher_run(arena, &request, &lender);
    if (only_builds(launches) &&
        !bundle_store_launch(arena, launches->build, use, call->cwd, &report, &diag))
        return malformed(arena, &diag);
    return report;
}

static Suspicion suspicion_of(const LaunchReport *report) {
    if (report->ending == ENDED_TIMED_OUT)
        return SUSPECT_TIMEOUT;
    if (report->ending == ENDED_DEVICE_LOST)
        return SUSPECT_LOSS;
    return report->faulted ? SUSPECT_FAULT : SUSPECT_NOTHING;
}

static void keep_details(Launches *launches, const LaunchUse *use, const LaunchReport *report) {
    Arena *arena = launches->lease->arena;
    LaunchDetails *details = &launches->details;
    VEC_EACH (file, &report->updated)
        words_add_once(arena, &details->updated, path_clean(arena, *file));
    if (report->ending == ENDED_PASSED || launch_is_negated(use))
        return;
    failed_expects_keep(arena, report, details);
    const char *folder = state_of(launches, use)->save_folder;
    if (folder && report->ending == ENDED_FAILED && report->phase == LAUNCH_RUNNING &&
        file_is_folder(folder))
        details->saved = folder;
}

static void keep(Launches *launches, const LaunchUse *use, const LaunchReport *report) {
    Arena *arena = launches->lease->arena;
    LaunchState *state = state_of(launches, use);
    state->ending = report->ending;
    state->line = report->line;
    state->reason = str_dup_name(arena, report->reason);
    Words warnings = words_copy(arena, report->warnings);
    VEC_APPEND(arena, &launches->warnings, &warnings);
    if (report->ending == ENDED_FAILED && report->reason && launch_is_negated(use) &&
        !use->output_kept)
        words_add_once(arena, &launches->warnings,
                       str_printf(arena,
                                  "the launch under `not` failed only because %s, line %d; if that "
                                  "is meant, check its message with `2>&1 | FileCheck %%s`",
                                  report->reason, use->line->source.loc.line));
    keep_details(launches, use, report);
    sanitizer_findings_add_all(arena, &launches->findings, report->sanitized);
    if (launches->lease->mutant_run)
        mutant_run_note(launches->lease->mutant_run, use, launches->uses, report);
    launches->retried |= report->retried;
    launches->last_run_line = use->line->source.loc.line;
    launches->failed_line = report->line;
}

// Under --build-only the script goes on after a launch fails, since the run phase may never reach
// that launch.
static bool ends_script(const Launches *launches, Ending ending) {
    if (only_builds(launches))
        return ending == ENDED_TIMED_OUT || ending == ENDED_INTERRUPTED;
    return ending != ENDED_PASSED && ending != ENDED_FAILED;
}

bool launches_is_builtin(const Launches *launches, const Node *node) {
    const LaunchUse *use = launch_use_of(launches->uses, node);
    // --build-only runs a launch alone, without its wrappers.
    return !launches->source->test->config->shell && (!use->is_wrapped || only_builds(launches));
}

int launches_builtin(Launches *launches, ShellCall *call) {
    const LaunchUse *use = launch_use_of(launches->uses, call->node);
    LaunchReport report = launch_with_workers(
        launches, call->arena, use, &(LaunchCall){words_from(call->argv, 1), call->env, call->cwd});
    lease_release(launches->lease, suspicion_of(&report));
    keep(launches, use, &report);
    buf_add(&call->out, report.out);
    buf_add(&call->err, report.err);
    if (launches->lease->denied)
        call->ending = ENDED_INTERRUPTED;
    else if (ends_script(launches, report.ending))
        call->ending = report.ending;
    call->reason = report.reason;
    if (report.signal)
        return -report.signal;
    return report.ending != ENDED_PASSED && report.ending != ENDED_NOT_BUILT;
}

static void end_with_error(Shell *shell, const LaunchUse *use, Ending ending, Diag *diag) {
    shell_note(shell, buf_str(&diag->text));
    shell_end(shell, ending, use->line->source.loc.line, NULL);
    diag_release(diag);
}

static bool open_channel(Launches *launches, const LaunchUse *use, Diag *diag) {
    Arena *arena = launches->lease->arena;
    ChannelOrder order = {.is_wrapped = use->is_wrapped, .options = use->options};
    Diag lacking = {0};
    // A missing build is an error only if the script reaches this launch.
    if (!find_build(launches, arena, use, &order.built, &lacking))
        order = (ChannelOrder){.built = {.failed = true, .report = malformed(arena, &lacking)}};
    order.request = request_for(launches, use, &(LaunchCall){0}, order.built.artifact);
    return channel_open(arena, path_folder(arena, launches->source->paths.temp), &order,
                        &state_of(launches, use)->channel, diag);
}

Words launches_command(Launches *launches, Shell *shell, const Node *node) {
    Arena *arena = launches->lease->arena;
    const LaunchUse *use = launch_use_of(launches->uses, node);
    if (!use)
        return (Words){0};
    Diag diag = {0};
    if (!only_builds(launches) && !lease_acquire(launches->lease))
        shell_end(shell, ENDED_INTERRUPTED, use->line->source.loc.line, NULL);
    else if (!open_channel(launches, use, &diag))
        end_with_error(shell, use, ENDED_MALFORMED, &diag);
    else
        return words_copy(arena, WORDS(process_self(arena), CHANNEL_COMMAND,
                                       state_of(launches, use)->channel.path));
    return (Words){0};
}

// True if the note has ended the script.
static bool take_note(Launches *launches, Shell *shell, const LaunchUse *use, ChannelNote *note) {
    LaunchState *state = state_of(launches, use);
    ++*(note->ended ? &state->ended : &state->begun);
    if (only_builds(launches))
        note->report = launch_with_workers(launches, launches->lease->arena, use, &note->call);
    else if (!note->ended)
        return false;
    const LaunchReport *report = &note->report;
    evidence_add(note->evidence);
    keep(launches, use, report);
    if (suspicion_of(report) > launches->suspicion)
        launches->suspicion = suspicion_of(report);
    bool ends = ends_script(launches, report->ending);
    // The reason why the script ends goes in the log, even if the command's output was redirected.
    if (only_builds(launches) || (ends && (use->output_kept || use->is_hidden)))
        shell_note(shell, report->err);
    if (report->ending == ENDED_FAILED && report->reason)
        shell_note_missing_header(shell, report->reason, use->line->source.loc.line);
    if (ends)
        shell_end(shell, report->ending, use->line->source.loc.line, report->reason);
    return ends;
}

// Under `not`, a wrapper's failure counts as the launch's, unless the launch crashed or the wrapper
// never started it. A wrapper's success must also not hide a failure that nothing else can see.
static void check_wrapper(Shell *shell, const LaunchUse *use, const LaunchState *state,
                          bool failed) {
    Negations outer = use->negations;
    outer.count = use->outer_negations;
    const char *cause = NULL;
    if (outer.count && !state->begun && !use->is_hidden)
        cause = "the program in front of %{launch} ended without starting it";
    else if (state->ended < state->begun && negation_apply(outer, -SIGKILL) &&
             !negation_apply(outer, 1))
        cause = "%{launch} crashed or was killed, which `not` does not invert";
    else if (!failed && state->ending == ENDED_FAILED && use->failure_counts && !use->is_hidden &&
             !use->output_kept)
        cause = "%{launch} failed, though the program in front of it exited with 0; if that is "
                "meant, check its messages with `2>&1 | FileCheck %s`";
    if (!cause)
        return;
    Diag diag = {0};
    diag_report_error(&diag, use->line->source.loc, "%s", cause);
    end_with_error(shell, use, ENDED_FAILED, &diag);
}

static bool collect(Launches *launches, Shell *shell, const LaunchUse *use) {
    ChannelNotes notes = {0};
    Diag diag = {0};
    if (!channel_take_notes(launches->lease->arena, &state_of(launches, use)->channel, &notes,
                            &diag)) {
        end_with_error(shell, use, ENDED_MALFORMED, &diag);
        return true;
    }
    VEC_EACH (note, &notes)
        if (take_note(launches, shell, use, note))
            return true;
    return false;
}

void launches_end(const Launches *launches) {
    for (size_t i = 0; !only_builds(launches) && i < launches->uses.count; i++)
        if (launches->states[i].ended < launches->states[i].begun)
            evidence_add_unknown("a launch ended before it could say what it had read");
}

// Earlier channels are read too, since a launch may run in the background, or in a function of an
// external shell that a later line calls.
void launches_collect(Launches *launches, Shell *shell, const Pipeline *pipeline, bool failed) {
    VEC_EACH (use, &launches->uses) {
        const LaunchState *state = state_of(launches, use);
        if (!state->channel.path)
            continue;
        if (collect(launches, shell, use))
            return;
        if (use->pipeline == pipeline && !shell_has_ended(shell))
            check_wrapper(shell, use, state, failed || only_builds(launches));
    }
}
