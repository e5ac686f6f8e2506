#include "shell/pipeline.h"

#include "base/bounds.h"
#include "os/file.h"
#include "os/process.h"
#include "shell/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct Confinement {
    const Shell *shell;
    bool no_core;
} Confinement;

static int confine(void *context) {
    const Confinement *confinement = context;
    // What gpulit itself inherited, such as a CI system's pipe, is not the test's to hold open.
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
    if (confinement->shell->umask >= 0)
        umask((mode_t)confinement->shell->umask);
    if (confinement->no_core)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    VEC_EACH (limit, &confinement->shell->limits)
        if (setrlimit(limit->resource, &(struct rlimit){limit->value, limit->value}) != 0)
            return errno;
    return 0;
}

// Gives the writing end, or -1.
static int open_stream(Stream *stream) {
    int ends[2] = {-1, -1};
    if (pipe2(ends, O_CLOEXEC) == 0)
        stream->fd = ends[0];
    return ends[1];
}

// The descriptor that a program reads; 0 is /dev/null, and -1 a failure.
static int input_fd(const Stage *stage, Stage *previous) {
    if (stage->ports[0].kind == PORT_FILE)
        return stage->ports[0].fd;
    if (!previous || stage->ports[0].kind != PORT_PREVIOUS)
        return 0;
    Stream *link = &previous->streams[TO_NEXT];
    if (previous->handed.len) {
        previous->feed = open_stream(link);
        if (previous->feed < 0 || fcntl(previous->feed, F_SETFL, O_NONBLOCK) != 0)
            return -1;
    }
    return link->fd < 0 ? 0 : link->fd;
}

static void report_not_started(Shell *shell, Stage *stage) {
    int cause = errno;
    if (!file_is_folder(shell->cwd))
        buf_printf(&stage->problem, "the working folder %s does not exist\n", shell->cwd);
    else
        buf_printf(&stage->problem, "cannot start %s: %s\n", stage->program,
                   cause == ENOENT ? "its interpreter is missing" : strerror(cause));
    bool exhausted = cause == EMFILE || cause == ENFILE || cause == EAGAIN || cause == ENOMEM;
    shell_stop(shell, exhausted ? ENDED_MALFORMED : ENDED_FAILED);
}

static void start_program(Shell *shell, Stage *stage, Stage *previous) {
    Confinement confinement = {shell, negation_expects_crash(stage->negations)};
    // Not in a group of its own: as a group's leader `setsid false` would fork, and pass.
    Spawn spawn = {.program = stage->program,
                   .argv = stage->argv,
                   .env = stage->env,
                   .cwd = shell->cwd,
                   .fds = {input_fd(stage, previous)},
                   .die_with_parent = true,
                   .prepare = confine,
                   .context = &confinement};
    int ends[CHANNEL_COUNT] = {-1, -1, -1, -1};
    for (int fd = 1; fd < 3; fd++) {
        const Port *port = &stage->ports[fd];
        if (port->kind == PORT_CHANNEL && ends[port->channel] < 0)
            ends[port->channel] = open_stream(&stage->streams[port->channel]);
        spawn.fds[fd] = port->kind == PORT_CHANNEL ? ends[port->channel] : port->fd;
    }
    bool piped = spawn.fds[0] >= 0 && spawn.fds[1] >= 0 && spawn.fds[2] >= 0;
    stage->pid = piped ? process_spawn(&spawn) : -1;
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        file_close(&ends[channel]);
    if (stage->pid < 0) {
        report_not_started(shell, stage);
        return;
    }
    stage->state = STAGE_RUNNING;
    stage->exit_fd = process_exit_fd(stage->pid);
}

static bool gather_input(Shell *shell, Stages stages, Stage *stage, ShellCall *call) {
    call->in = STR("");
    if (stage->ports[0].kind == PORT_FILE) {
        Diag diag = {0};
        const char *name =
            str_printf(call->arena, "%s:%d: standard input", shell->loc.file, shell->loc.line);
        shell_begin_wait(shell);
        file_read_fd(call->arena, stage->ports[0].fd, name, MAX_DATA_BYTES, &call->in, &diag);
        shell_end_wait(shell);
        buf_add(&stage->problem, buf_str(&diag.text));
        if (diag.errors)
            shell_stop(shell, ENDED_MALFORMED);
        diag_release(&diag);
    } else if (stage->ports[0].kind == PORT_PREVIOUS && stage > stages.items) {
        pump_until(shell, stages, stage - 1);
        call->in = buf_str(&stage[-1].handed);
    }
    return !shell->stopped;
}

static void send_output(Shell *shell, Stage *stage, int fd, Buf *bytes) {
    const Port *port = &stage->ports[fd];
    if (bytes->len && port->kind == PORT_CHANNEL)
        pump_deliver(shell, stage, port->channel, buf_str(bytes));
    if (bytes->len && port->kind == PORT_FILE) {
        shell_begin_wait(shell);
        if (!file_write_fd(port->fd, buf_str(bytes))) {
            buf_printf(&stage->problem, "%s: write error: %s\n", stage->argv.items[0],
                       strerror(errno));
            stage->status = stage->status ? stage->status : 1;
        }
        shell_end_wait(shell);
    }
    buf_release(bytes);
}

static void run_builtin(Shell *shell, Arena *arena, Stages stages, Stage *stage) {
    ShellCall call = {arena,      stage->context, shell->loc, stage->argv,
                      stage->env, shell->cwd,     stage->node};
    if (stage->builtin->reads_input && !gather_input(shell, stages, stage, &call))
        return;
    // The caller's builtins keep to the deadline themselves, and may move it.
    bool is_own = stage->context == shell;
    if (is_own)
        shell_begin_wait(shell);
    stage->status = stage->builtin->run(&call);
    if (is_own)
        shell_end_wait(shell);
    stage->state = STAGE_DONE;
    if (call.ending != ENDED_PASSED && call.ending != ENDED_FAILED) {
        shell_stop(shell, call.ending);
        shell->result.reason = call.reason ? str_dup(shell->arena, str_of(call.reason)) : NULL;
    }
    // Why the script ends belongs in the log, wherever the command's output was meant to go.
    if (shell->stopped) {
        stage->ports[1] = (Port){PORT_CHANNEL, TO_OUT};
        stage->ports[2] = (Port){PORT_CHANNEL, TO_ERR};
    }
    send_output(shell, stage, 1, &call.out);
    send_output(shell, stage, 2, &call.err);
}

static const char *marker_of(Shell *shell, Stage *stage) {
    VEC_EACH (file, &stage->files)
        if (file->search_from >= 0)
            marker_scan_file(&stage->streams[TO_NOWHERE].scan, shell->job->config->skip_markers,
                             file->path, file->search_from);
    const char *reason = NULL;
    for (Channel channel = 0; !reason && channel < CHANNEL_COUNT; channel++)
        reason = marker_scan_reason(shell->arena, &stage->streams[channel].scan,
                                    shell->job->config->skip_markers);
    return reason;
}

static Str said_by(const Stage *stage) {
    for (Channel channel = TO_OUT; channel <= TO_ERR; channel++) {
        const Capture *capture = &stage->streams[channel].capture;
        if (capture->total)
            return buf_str(capture->tail.len ? &capture->tail : &capture->head);
    }
    return buf_str(&stage->handed);
}

// A skip by status excuses the commands after it in the pipeline, which got no input to check.
static void note_skips(Shell *shell, Stages stages) {
    VEC_EACH (stage, &stages) {
        const char *marker = marker_of(shell, stage);
        shell->marker = shell->marker ? shell->marker : marker;
        bool is_program = stage->context != shell && !stage->node;
        if (is_program && skip_has_status(shell->job->config, stage->status)) {
            shell_stop(shell, ENDED_SELF_SKIPPED);
            shell->result.reason = marker ? marker
                                          : skip_status_reason(shell->arena, stage->argv.items[0],
                                                               stage->status, said_by(stage));
            return;
        }
        shell->met_skip_status |= stage->status == SKIP_USUAL_STATUS;
        if (negation_apply(stage->negations, stage->status) && shell->job->config->pipefail)
            return;
    }
}

void pipeline_start(Shell *shell, Arena *arena, Stages stages) {
    VEC_EACH (stage, &stages) {
        if (!shell_goes_on(shell) ||
            !stage_redirect(shell, arena, stage, stage == VEC_LAST(&stages)))
            break;
        if (stage->builtin)
            run_builtin(shell, arena, stages, stage);
        else
            start_program(shell, stage, stage > stages.items ? stage - 1 : NULL);
        stage_close_files(stage);
    }
}

void pipeline_finish(Shell *shell, Stages stages) {
    if (!pump_until(shell, stages, NULL)) {
        pump_abandon(shell, stages);
        return;
    }
    VEC_EACH (stage, &stages)
        if (stage->cut_off && stage->status == -SIGPIPE)
            stage->status = 0;
    note_skips(shell, stages);
}

static bool prepare(Shell *shell, Arena *arena, Stages stages) {
    VEC_EACH (stage, &stages)
        if (!stage_expand(shell, arena, stage))
            return false;
    if (!shell_enter(shell))
        return false;
    VEC_EACH (stage, &stages)
        if (!stage_resolve(shell, arena, stage))
            return false;
    return true;
}

int pipeline_run(Shell *shell, const Pipeline *pipeline) {
    Arena arena = {0};
    Stages stages = {ARENA_ARRAY(&arena, Stage, pipeline->commands.count),
                     pipeline->commands.count};
    for (size_t i = 0; i < stages.count; i++) {
        stages.items[i] = stage_of(&pipeline->commands.items[i]);
        stages.items[i].piped = stages.count > 1;
        stages.items[i].has_input = i > 0;
        VEC_EACH (redirect, &pipeline->commands.items[i].redirects)
            stages.items[i].has_input |= redirect->fd == 0;
    }
    if (prepare(shell, &arena, stages)) {
        pipeline_start(shell, &arena, stages);
        pipeline_finish(shell, stages);
    }
    bool failed = false;
    VEC_EACH (stage, &stages)
        failed |= stage->state == STAGE_DONE && stage->status != 0;
    shell_leave(shell, pipeline, failed);
    int status = 0;
    VEC_EACH (stage, &stages) {
        bool ran = stage->state == STAGE_DONE;
        int own = !ran             ? STATUS_REFUSED
                  : shell->stopped ? stage->status
                                   : negation_apply(stage->negations, stage->status);
        if (ran || stage->problem.len) {
            trace_stage(shell, &arena, stage, own);
            status = own || !shell->job->config->pipefail ? own : status;
        }
        stage_release(stage);
    }
    arena_release(&arena);
    return status;
}
