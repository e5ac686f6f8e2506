#include "slot/attempt.h"

#include "backend/sanitizer.h"
#include "base/path.h"
#include "cache/command.h"
#include "model/ties.h"
#include "os/clock.h"
#include "plan/commands.h"
#include "shell/output_scan.h"
#include "slot/job_evidence.h"
#include "slot/sanitized_program.h"
#include "suite/ctest/execution.h"
#include "suite/test_case.h"

#include <errno.h>

static const Run *run_of(const Attempt *attempt) {
    return attempt->lease->run;
}

void attempt_set_tree(Attempt *attempt, Tree tree) {
    attempt->tree = tree;
    attempt->launches = (Launches){attempt->lease, attempt->source, attempt->device,
                                   attempt->may_update, attempt->sanitize};
    launches_begin(&attempt->launches, &attempt->tree);
}

static int launch_builtin(ShellCall *call) {
    return launches_builtin(&((Attempt *)call->context)->launches, call);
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
        call->reason = lack_of_program(call->arena, call->argv.items[0]).what;
        return 127;
    }
    buf_add(&call->out, ran.out);
    buf_add(&call->err, ran.err);
    if (ran.exit.timed_out)
        call->ending = ENDED_TIMED_OUT;
    return ran.exit.status;
}

static const Builtin *find_builtin(void *context, Words argv) {
    static const Builtin cached = {"cached compiler", cached_builtin, .is_shortcut = true};
    const Attempt *attempt = context;
    if (run_of(attempt)->cache &&
        words_has(attempt->source->test->config->cached_programs, path_base(argv.items[0])))
        return &cached;
    return NULL;
}

// What %{run} and %{run-unfiltered-devices} stand for, once the cards are held.
static Words pinning_prefix(Attempt *attempt, Shell *shell, const Node *node) {
    Lease *lease = attempt->lease;
    if (!lease_acquire(lease)) {
        shell_end(shell, ENDED_INTERRUPTED, 0, NULL);
        return (Words){0};
    }
    Words words = words_copy(lease->arena, WORDS("env"));
    Words pin = commands_pin(lease->arena, attempt->source, attempt->device->backend,
                             node->kind == NODE_RUN ? lease->devices : (Devices){0});
    VEC_APPEND(lease->arena, &words, &pin);
    return words;
}

// What goes in front of a program that uses the device. A log that cannot be made fails the test
// later, when it cannot be read.
static Words sanitizer_wrapper(Attempt *attempt) {
    Arena *arena = attempt->lease->arena;
    if (!attempt->sanitize || run_of(attempt)->options->mode == MODE_BUILD_ONLY)
        return (Words){0};
    if (!attempt->programs_log)
        attempt->programs_log = sanitizer_make_log(arena);
    if (!attempt->programs_log)
        attempt->programs_log = "";
    return sanitized_program_prefix(arena, attempt->device->backend, attempt->sanitize,
                                    attempt->programs_log);
}

static NodeMeaning meaning_of(void *context, Shell *shell, const Node *node) {
    static const Builtin launch = {"launch", launch_builtin};
    Attempt *attempt = context;
    switch (node->kind) {
    case NODE_RUN:
    case NODE_UNFILTERED:
        return (NodeMeaning){pinning_prefix(attempt, shell, node),
                             .wrapper = sanitizer_wrapper(attempt)};
    case NODE_CASE:
        VEC_EACH (request, &attempt->case_requests)
            if (node_is(&request->node, node))
                return (NodeMeaning){request->words};
        return (NodeMeaning){attempt->case_words};
    case NODE_LAUNCH:
        if (launches_is_builtin(&attempt->launches, node))
            return (NodeMeaning){.builtin = &launch};
        return (NodeMeaning){launches_command(&attempt->launches, shell, node)};
    default:
        return (NodeMeaning){0};
    }
}

static void reach(void *context, const Node *node) {
    Attempt *attempt = context;
    VEC_PUSH(attempt->lease->arena, &attempt->reached, *node);
}

static bool enter(void *context) {
    return lease_compute(((Attempt *)context)->lease);
}

// A CPU cannot be lost, so a failure there is not worth a check.
static void give_back_cards(Attempt *attempt, bool failed) {
    Lease *lease = attempt->lease;
    Suspicion reported = attempt->launches.suspicion;
    attempt->launches.suspicion = SUSPECT_NOTHING;
    if (!lease->holding)
        return;
    failed &= strcmp(lease->devices.items[0]->type, "cpu") != 0;
    Suspicion seen = clock_now() >= lease->deadline ? SUSPECT_TIMEOUT
                     : failed                       ? SUSPECT_FAILURE
                                                    : SUSPECT_NOTHING;
    lease_release(lease, reported > seen ? reported : seen);
}

// An external shell's script names its cards from the start, and so holds them to its end.
static void leave(void *context, Shell *shell, const Pipeline *pipeline, bool failed) {
    Attempt *attempt = context;
    launches_collect(&attempt->launches, shell, pipeline, failed);
    if (!attempt->source->test->config->shell)
        give_back_cards(attempt, failed);
}

// As in lit, the script is beside %t but does not start with it, so that `%t.*` does not match it.
static const char *script_file(Arena *arena, const Source *source) {
    const char *temp = source->paths.temp, *own = "";
    if (source->test->test_case)
        own = str_printf(arena, ".%.12s", hash_hex(hash_of(str_of(source->test->path))).text);
    return str_printf(arena, "%.*s%s.script", (int)(strlen(temp) - strlen(path_suffix(temp))), temp,
                      own);
}

static const ShellJob *shell_job(Attempt *attempt) {
    Arena *arena = attempt->lease->arena;
    const Source *source = attempt->source;
    const Config *config = attempt->config;
    ShellJob *job = ARENA_NEW(arena, ShellJob);
    *job = (ShellJob){
        .tree = &attempt->tree,
        .config = config,
        .env = config->env,
        .cwd = source->paths.folder,
        .script_file = script_file(arena, source),
        .deadline = &attempt->lease->deadline,
        .timeout = attempt->timeout,
        .strict = source_is_strict(run_of(attempt), source->test),
        .device = attempt->device,
        .hooks = {attempt, find_builtin, meaning_of, reach, enter, leave},
        .update_tests = run_of(attempt)->options->update_tests && attempt->may_update,
        .output_limit = run_of(attempt)->options->output_limit,
    };
    env_set(arena, &job->env, "LIT_CURRENT_TESTCASE", test_name(arena, source->test));
    if (run_of(attempt)->options->per_test_coverage) {
        Str name = str_replace(arena, str_of(source->test->file), STR("/"), STR("_"));
        env_set(arena, &job->env, "LLVM_PROFILE_FILE",
                str_printf(arena, "%.*s-%%p-%%m.profraw", STR_ARG(name)));
    }
    return job;
}

static ShellResult conclude(Attempt *attempt, ShellResult result) {
    launches_end(&attempt->launches);
    give_back_cards(attempt, result.ending != ENDED_PASSED);
    return result;
}

ShellResult attempt_run(Attempt *attempt) {
    job_evidence_read_tree(&attempt->tree);
    return conclude(attempt, shell_run(attempt->lease->arena, shell_job(attempt)));
}

ShellResult attempt_run_listed(Attempt *attempt) {
    Lease *lease = attempt->lease;
    const Test *test = attempt->source->test;
    CtestExecution *execution = ctest_prepare(lease->arena, test_entry(test), test->config);
    if (attempt->device ? !lease_acquire(lease) : !lease_compute(lease))
        return (ShellResult){ENDED_INTERRUPTED};
    CtestJob job = {lease->devices, .deadline = lease->deadline, .timeout = attempt->timeout,
                    .keeps_processes = test->ties->is_followed};
    if (attempt->device) {
        job.pin =
            commands_pin(lease->arena, attempt->source, attempt->device->backend, job.devices);
        job.wrapper = sanitizer_wrapper(attempt);
    }
    ShellResult result = ctest_execute(execution, &job);
    // A lost card may be the reason for an expected failure or a skip, so those count as failures
    // here.
    give_back_cards(attempt, result.status || (result.ending != ENDED_PASSED &&
                                               result.ending != ENDED_MALFORMED));
    return result;
}

Shell *attempt_begin_steps(Attempt *attempt, PipelineList steps) {
    job_evidence_read_steps(steps);
    return shell_begin(attempt->lease->arena, shell_job(attempt), steps);
}

ShellResult attempt_finish_steps(Attempt *attempt, Shell *shell, int status) {
    return conclude(attempt, shell_finish(shell, status));
}
