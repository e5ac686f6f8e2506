#include "shell/pipeline.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "os/process.h"
#include "shell/listeners.h"
#include "shell/skip.h"
#include "shell/trace.h"
#include "shell/update.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Confinement {
    const Shell *shell;
    bool no_core;
} Confinement;

static int confine(void *context) {
    const Confinement *confinement = context;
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
    bool has_folder = file_is_folder(shell->cwd);
    if (has_folder && cause == ENOENT)
        shell->result.reason =
            str_printf(shell->arena, "the interpreter of %s was not found", stage->argv.items[0]);
    if (!has_folder)
        buf_printf(&stage->problem, "the working folder %s does not exist\n", shell->cwd);
    else
        buf_printf(&stage->problem, "cannot start %s: %s\n", stage->program,
                   cause == ENOENT ? "its interpreter is missing" : strerror(cause));
    bool exhausted = cause == EMFILE || cause == ENFILE || cause == EAGAIN || cause == ENOMEM;
    shell_stop(shell, exhausted ? ENDED_MALFORMED : ENDED_FAILED);
}

// Returns the descriptor that the program should write to: a tap in front of `fd`, or `fd` itself
// if it is a file, which is scanned afterwards.
static int tap_output(Tap *tap, const Port *port, int fd) {
    struct stat file;
    bool is_file = port->kind == PORT_FILE && fstat(fd, &file) == 0;
    if (port->kind == PORT_NOTHING || (is_file && tap_is_drain(&file)))
        return tap_open(tap, -1);
    if (port->kind == PORT_FILE && !(is_file && S_ISFIFO(file.st_mode)))
        return fd;
    int to = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    return to >= 0 && fcntl(to, F_SETFL, O_NONBLOCK) == 0 ? tap_open(tap, to) : -1;
}

static bool is_unseen(const Stage *stage, const Port *port) {
    return port->kind != PORT_CHANNEL || (port->outlet == TO_NEXT && !stage[1].builtin);
}

// Gives the program its two outputs, and lists in `opened` what is to be closed once it has them.
static void join_outputs(const Shell *shell, Stage *stage, int fds[3],
                         int opened[2 * OUTPUT_COUNT]) {
    const Config *config = shell->job->config;
    bool hears_all =
        config->skip_markers.count ||
        (shell->job->device && words_has(config->cached_programs, path_base(stage->argv.items[0])));
    const Port *first = &stage->ports[1];
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        const Port *port = &first[i];
        if (i && port->kind == first->kind && port->outlet == first->outlet &&
            port->fd == first->fd) {
            fds[2] = fds[1];
            return;
        }
        int fd = port->fd;
        if (port->kind == PORT_CHANNEL)
            fd = opened[i] = open_stream(&stage->streams[port->outlet]);
        fds[1 + i] = fd;
        if (fd >= 0 && hears_all && is_unseen(stage, port))
            fds[1 + i] = tap_output(&stage->taps[i], port, fd);
        opened[OUTPUT_COUNT + i] = fds[1 + i] == fd ? -1 : fds[1 + i];
    }
}

static void start_program(Shell *shell, Stage *stage, Stage *previous) {
    Confinement confinement = {shell, negation_expects_crash(stage->negations)};
    // The program gets no process group of its own. As a group's leader, `setsid false` would fork
    // and so pass.
    Spawn spawn = {.program = stage->program,
                   .argv = stage->argv,
                   .env = stage->env,
                   .cwd = shell->cwd,
                   .fds = {input_fd(stage, previous)},
                   .die_with_parent = true,
                   .closes_others = true,
                   .prepare = confine,
                   .context = &confinement};
    if (stage->wrapper.count) {
        Words arguments = words_from(stage->argv, 1);
        spawn.argv = words_copy(shell->arena, stage->wrapper);
        spawn.program = spawn.argv.items[0];
        VEC_PUSH(shell->arena, &spawn.argv, stage->program);
        VEC_APPEND(shell->arena, &spawn.argv, &arguments);
    }
    int opened[2 * OUTPUT_COUNT] = {-1, -1, -1, -1};
    join_outputs(shell, stage, spawn.fds, opened);
    bool piped = spawn.fds[0] >= 0 && spawn.fds[1] >= 0 && spawn.fds[2] >= 0;
    stage->pid = piped ? process_spawn(&spawn) : -1;
    for (size_t i = 0; i < COUNT_OF(opened); i++)
        file_close(&opened[i]);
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
        pump_deliver(shell, stage, port->outlet, buf_str(bytes));
    // Scan only the caller's builtins for skip markers. The shell's own just copy text, as when
    // `echo` writes a script that has a marker.
    if (port->kind != PORT_CHANNEL && stage->context != shell)
        output_scan_add(&stage->filed, shell->job->config->skip_markers, buf_str(bytes));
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
    // The caller's builtins watch the deadline themselves, and may move it.
    bool is_own = stage->context == shell;
    if (is_own)
        shell_begin_wait(shell);
    stage->status = stage->builtin->run(&call);
    if (is_own)
        shell_end_wait(shell);
    stage->state = STAGE_DONE;
    if (call.ending != ENDED_PASSED && call.ending != ENDED_FAILED) {
        shell_stop(shell, call.ending);
        shell->result.reason = str_dup_name(shell->arena, call.reason);
    } else if (stage->status && call.reason) {
        shell_note_lack(shell, (Lack){LACK_HEADER, call.reason}, shell->loc.line, false);
    }
    // If the script stops here, send the output to the log despite any redirection: it says why.
    if (shell->stopped) {
        stage->ports[1] = (Port){PORT_CHANNEL, TO_OUT};
        stage->ports[2] = (Port){PORT_CHANNEL, TO_ERR};
    }
    send_output(shell, stage, 1, &call.out);
    send_output(shell, stage, 2, &call.err);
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
    skip_judge(shell, stages);
    listeners_collect(shell);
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
    listeners_assume_reached(shell, pipeline->nodes);
    shell_leave(shell, pipeline, failed);
    int status = 0;
    shell->failed_diff = (Words){0};
    VEC_EACH (stage, &stages) {
        bool ran = stage->state == STAGE_DONE;
        int own = !ran             ? STATUS_REFUSED
                  : shell->stopped ? stage->status
                                   : negation_apply(stage->negations, stage->status);
        if (ran)
            update_note_stage(shell, stage);
        if (ran || stage->problem.len) {
            trace_stage(shell, &arena, stage, own);
            status = own || !shell->job->config->pipefail ? own : status;
        }
        stage_release(stage);
    }
    arena_release(&arena);
    return status;
}
