#include "slot/attempt.h"

#include "base/bounds.h"
#include "base/path.h"
#include "cache/command.h"
#include "os/clock.h"
#include "os/file.h"
#include "plan/commands.h"
#include "slot/job.h"

#include <errno.h>

static const Run *run_of(const Attempt *attempt) {
    return attempt->lease->run;
}

static Suspicion suspicion_of(const LaunchReport *outcome) {
    if (outcome->ending == ENDED_TIMED_OUT)
        return SUSPECT_TIMEOUT;
    if (outcome->ending == ENDED_DEVICE_LOST)
        return SUSPECT_LOSS;
    return outcome->faulted ? SUSPECT_FAULT : SUSPECT_NOTHING;
}

// A compile error may be what a test expects, so a bundle carries it like any other outcome.
static LaunchReport launch_or_replay(Arena *arena, const LaunchRequest *request, Lease *lease) {
    const char *error_file = str_printf(arena, "%s.error", request->artifact);
    LaunchReport outcome = {.ending = ENDED_FAILED};
    if (request->mode == MODE_RUN_ONLY &&
        file_read(arena, error_file, MAX_DATA_BYTES, &outcome.err, NULL))
        return outcome;
    Lender lender = lease_lender(lease);
    outcome = launcher_run(arena, request, &lender);
    if (request->mode == MODE_BUILD_ONLY && outcome.ending == ENDED_FAILED)
        file_publish(error_file, outcome.err, NULL);
    return outcome;
}

static int launch_builtin(ShellCall *call) {
    Attempt *attempt = call->context;
    Lease *lease = attempt->lease;
    const Run *run = run_of(attempt);
    LaunchRequest request = {
        .path = attempt->source->paths.source,
        .format = attempt->source->test->config->launch_format,
        .options = words_from(call->argv, 1),
        .env = call->env,
        .cwd = call->cwd,
        .device = attempt->device,
        .deadline = &lease->deadline,
        .cache = run->cache,
        .isolate = run->options->isolate,
        .mode = run->options->mode,
        .artifact =
            str_printf(call->arena, "%s/launch-%d", attempt->artifacts, ++attempt->launches),
    };
    LaunchReport outcome = launch_or_replay(call->arena, &request, lease);
    lease_release(lease, suspicion_of(&outcome));
    buf_add(&call->out, outcome.out);
    buf_add(&call->err, outcome.err);
    Words warnings = words_copy(lease->arena, outcome.warnings);
    VEC_APPEND(lease->arena, &attempt->warnings, &warnings);
    attempt->launch_line = call->loc.line;
    attempt->line = outcome.line;
    if (outcome.ending == ENDED_NOT_BUILT) {
        attempt->not_built = true;
        return 0;
    }
    call->ending = lease->denied ? ENDED_INTERRUPTED : outcome.ending;
    call->reason = outcome.reason;
    return outcome.signal ? -outcome.signal : outcome.ending != ENDED_PASSED;
}

static int cached_builtin(ShellCall *call) {
    Attempt *attempt = call->context;
    Spawn spawn = {.argv = call->argv, .env = call->env, .cwd = call->cwd, .own_group = true};
    Ran ran;
    bool hit;
    Diag diag = {0};
    bool started = cache_run_command(run_of(attempt)->cache, call->arena, spawn,
                                     attempt->lease->deadline, &ran, &hit, &diag);
    int cause = errno;
    plan_add_warnings(attempt->lease->arena, &diag, &attempt->warnings);
    diag_release(&diag);
    if (!started) {
        buf_printf(&call->err, "'%s': %s\n", call->argv.items[0],
                   cause == ENOENT ? "command not found" : strerror(cause));
        call->ending = ENDED_TOOL_MISSING;
        return 127;
    }
    buf_add(&call->out, ran.out);
    buf_add(&call->err, ran.err);
    if (ran.exit.timed_out)
        call->ending = ENDED_TIMED_OUT;
    return ran.exit.status;
}

static const Builtin *find_builtin(void *context, Words argv) {
    static const Builtin launch = {MARK_LAUNCH, launch_builtin};
    static const Builtin cached = {"cached compiler", cached_builtin, .is_shortcut = true};
    const Attempt *attempt = context;
    if (strcmp(argv.items[0], MARK_LAUNCH) == 0)
        return &launch;
    if (run_of(attempt)->cache &&
        words_has(attempt->source->test->config->cached_programs, path_base(argv.items[0])))
        return &cached;
    return NULL;
}

// What a marker stands for once the cards are held.
static Words marker_words(const Attempt *attempt, Arena *arena, const char *marker) {
    const Test *test = attempt->source->test;
    Devices devices = attempt->lease->devices;
    if (strcmp(marker, MARK_LAUNCH) == 0) {
        Words words = words_copy(
            arena, WORDS(process_self(arena), "launch", "--device", devices.items[0]->id));
        if (test->config->launch_format)
            VEC_PUSH(arena, &words, str_printf(arena, "--format=%s", test->config->launch_format));
        VEC_PUSH(arena, &words, attempt->source->paths.source);
        VEC_PUSH(arena, &words, "--");
        return words;
    }
    Words words = words_copy(arena, WORDS("env"));
    Words pin = commands_pin(arena, test, attempt->device->backend,
                             strcmp(marker, MARK_RUN) == 0 ? devices : (Devices){0});
    VEC_APPEND(arena, &words, &pin);
    return words;
}

static const char *const markers[] = {MARK_RUN, MARK_UNFILTERED, MARK_LAUNCH};

static const char *marker_in(Str text) {
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (str_has(text, str_of(markers[i])))
            return markers[i];
    return NULL;
}

// For text that another shell will read.
static Str replace_markers(const Attempt *attempt, Arena *arena, Str text) {
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (str_has(text, str_of(markers[i])))
            text =
                str_replace(arena, text, str_of(markers[i]),
                            str_of(words_quote(arena, marker_words(attempt, arena, markers[i]))));
    return text;
}

// Whether the shell will hand this command to launch_builtin, rather than run a program, such as a
// sanitizer, that has %{launch} among its arguments.
static bool is_plain_launch(Words argv) {
    const char *previous = "";
    VEC_EACH (word, &argv) {
        if (strcmp(*word, MARK_LAUNCH) == 0)
            return true;
        if (!words_has(WORDS("env", "not", "!"), *word) && **word != '-' && !strchr(*word, '=') &&
            strcmp(previous, "-u") != 0)
            return false;
        previous = *word;
    }
    return false;
}

static Ending enter(void *context, Arena *arena, Words *argv) {
    Attempt *attempt = context;
    bool marked = false;
    VEC_EACH (word, argv)
        marked |= marker_in(str_of(*word)) != NULL;
    if (!marked || !attempt->device || is_plain_launch(*argv))
        return lease_compute(attempt->lease) ? ENDED_PASSED : ENDED_INTERRUPTED;
    if (!lease_acquire(attempt->lease))
        return ENDED_INTERRUPTED;
    Words rewritten = {0};
    VEC_EACH (word, argv) {
        const char *marker = marker_in(str_of(*word));
        Words words = marker && strcmp(marker, *word) == 0
                          ? marker_words(attempt, arena, marker)
                          : WORDS(str_dup(arena, replace_markers(attempt, arena, str_of(*word))));
        VEC_APPEND(arena, &rewritten, &words);
    }
    *argv = rewritten;
    return ENDED_PASSED;
}

// A CPU cannot be lost, so a failure there is not worth a check.
static void leave(void *context, bool failed) {
    Lease *lease = ((Attempt *)context)->lease;
    if (!lease->holding)
        return;
    failed &= strcmp(lease->devices.items[0]->type, "cpu") != 0;
    lease_release(lease, clock_now() >= lease->deadline ? SUSPECT_TIMEOUT
                         : failed                       ? SUSPECT_FAILURE
                                                        : SUSPECT_NOTHING);
}

// An external shell does not say which line it is at, so its whole script holds the cards.
static bool prepare_external(Attempt *attempt, Clauses *commands) {
    Arena *arena = attempt->lease->arena;
    Clauses replaced = {0};
    VEC_EACH (command, commands) {
        if (attempt->device && marker_in(command->text) && !lease_acquire(attempt->lease))
            return false;
        Str text = attempt->device ? replace_markers(attempt, arena, command->text) : command->text;
        VEC_PUSH(arena, &replaced, (Clause){text, command->loc});
    }
    *commands = replaced;
    return lease_compute(attempt->lease);
}

// Beside %t and not starting with it, as lit has it, so that `%t.*` does not match it.
static const char *script_file(Arena *arena, const Source *source) {
    const char *temp = source->paths.temp, *own = "";
    if (source->test->test_case)
        own = str_printf(arena, ".%.12s", hash_hex(hash_of(str_of(source->test->path))).text);
    return str_printf(arena, "%.*s%s.script", (int)(strlen(temp) - strlen(path_suffix(temp))), temp,
                      own);
}

ShellResult attempt_run(Attempt *attempt, Clauses commands) {
    Arena *arena = attempt->lease->arena;
    const Source *source = attempt->source;
    const Config *config = source->test->config;
    if (config->shell && !prepare_external(attempt, &commands))
        return (ShellResult){.ending = ENDED_INTERRUPTED};
    ShellJob job = {
        .commands = commands,
        .config = config,
        .env = config->env,
        .cwd = source->paths.folder,
        .script_file = script_file(arena, source),
        .deadline = &attempt->lease->deadline,
        .timeout = job_timeout(run_of(attempt), source->test),
        .strict = source_is_strict(run_of(attempt), source->test),
        .host = {attempt, find_builtin, enter, leave},
    };
    env_set(arena, &job.env, "LIT_CURRENT_TESTCASE", test_name(arena, source->test));
    if (run_of(attempt)->options->per_test_coverage)
        env_set(arena, &job.env, "LLVM_PROFILE_FILE",
                str_printf(arena, "%s-%%p-%%m.profraw", path_base(source->test->file)));
    ShellResult result = shell_run(arena, &job);
    leave(attempt, result.ending != ENDED_PASSED);
    result.log = commands_unmark_log(arena, result.log);
    return result;
}
