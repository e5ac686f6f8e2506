#include "shell/listener.h"

#include "base/bounds.h"
#include "os/file.h"
#include "os/frames.h"
#include "os/process.h"
#include "os/signals.h"
#include "shell/prefixes.h"
#include "shell/tap.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_USAGE = 2, STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };
enum { OUTPUTS = 2, WAIT_WITHOUT_EXIT_FD_MS = 1 };

// Standard output or standard error.
typedef struct Output {
    Tap tap;
    int given;         // the descriptor that the program gets in its place, or -1
    off_t search_from; // for a file, where the program's output starts; else -1
} Output;

typedef struct Listener {
    Arena *arena;
    const char *file;
    ListenerOrder order;
    ListenerNote note;
    Depth depth;
    Words argv;
    Output outputs[OUTPUTS];
} Listener;

void listener_put_order(Buf *body, const ListenerOrder *order) {
    message_put_words(body, order->markers);
    message_put_name(body, order->arch);
}

static bool read_order(Listener *listener) {
    Str file;
    Message body;
    if (!file_read(listener->arena, listener->file, MAX_DATA_BYTES, &file, NULL) ||
        !frame_take(&file, &body))
        return false;
    listener->order.markers = message_take_words(listener->arena, &body);
    listener->order.arch = message_take_name(&body);
    return !body.broken;
}

static void add_note(const Listener *listener) {
    Buf body = {0};
    message_put_int(&body, (int64_t)listener->note.number);
    message_put_name(&body, listener->note.marker);
    message_put_int(&body, listener->note.lack.kind);
    message_put_name(&body, listener->note.lack.what);
    frame_append(listener->file, &body);
}

ListenerNote listener_take_note(Message *body) {
    ListenerNote note = {(size_t)message_take_int(body)};
    note.marker = message_take_name(body);
    note.lack.kind = (LackKind)message_take_int(body);
    note.lack.what = message_take_name(body);
    return note;
}

Words listener_words(Arena *arena, const char *file, size_t number, Depth depth) {
    return words_copy(arena,
                      WORDS(process_self(arena), LISTENER_COMMAND, file,
                            str_printf(arena, "%zu", number), str_printf(arena, "%d", (int)depth)));
}

// Execs the command. A plain `env` in front is carried out here, so that a missing program can be
// told from a failure of `env`.
static _Noreturn void become_command(Listener *listener) {
    Arena *arena = listener->arena;
    Words argv = listener->argv;
    Env env = env_of_process();
    while (argv.count && strcmp(argv.items[0], "env") == 0)
        prefix_take(arena, &argv, &env, &(Negations){0});
    if (argv.count && argv.items[0][0] != '-')
        environ = words_argv(arena, env.entries);
    else
        argv = listener->argv;
    execvp(argv.items[0], words_argv(arena, argv));
    int cause = errno;
    fprintf(stderr, "'%s': %s\n", argv.items[0],
            cause == ENOENT ? "command not found" : strerror(cause));
    listener->note.lack = lack_of_program(arena, argv.items[0]);
    add_note(listener);
    _exit(cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

// Two outputs that go to one place share a pipe, which keeps their order.
static void prepare_outputs(Listener *listener) {
    struct stat places[OUTPUTS] = {0};
    for (int i = 0; i < OUTPUTS; i++) {
        Output *output = &listener->outputs[i];
        int fd = STDOUT_FILENO + i;
        *output = (Output){TAP_CLOSED, -1, -1};
        if (fstat(fd, &places[i]) != 0)
            continue;
        if (i && places[i].st_dev == places[0].st_dev && places[i].st_ino == places[0].st_ino)
            output->given = listener->outputs[0].given;
        else if (S_ISREG(places[i].st_mode))
            output->search_from =
                fcntl(fd, F_GETFL) & O_APPEND ? places[i].st_size : lseek(fd, 0, SEEK_CUR);
        else if (S_ISFIFO(places[i].st_mode))
            output->given = tap_open(&output->tap, fcntl(fd, F_DUPFD_CLOEXEC, 0));
        else if (listener->depth == DEPTH_ALL && tap_is_drain(&places[i]))
            output->given = tap_open(&output->tap, -1);
    }
}

static pid_t child;

static void forward(int number) {
    int cause = errno;
    kill(child, number);
    errno = cause;
}

static bool start(Listener *listener) {
    static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    prepare_outputs(listener);
    signals_set(SIGCHLD, SIG_DFL);
    child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (int i = 0; i < OUTPUTS; i++)
            if (listener->outputs[i].given >= 0)
                dup2(listener->outputs[i].given, STDOUT_FILENO + i);
        become_command(listener);
    }
    if (child < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(forwarded); i++)
        signals_set(forwarded[i], forward);
    signals_set(SIGPIPE, SIG_IGN);
    if (listener->outputs[1].given != listener->outputs[0].given)
        close(listener->outputs[1].given);
    close(listener->outputs[0].given);
    // Close our copies, so that the other end of a pipe notices when the program closes it.
    close(STDIN_FILENO);
    for (int i = 0; i < OUTPUTS; i++)
        if (listener->outputs[i].given >= 0)
            close(STDOUT_FILENO + i);
    return true;
}

// Serves the taps once, or waits for `other`. False if neither tap has anything more to do.
static bool serve(Listener *listener, int other, int timeout) {
    struct pollfd watched[OUTPUTS + 1] = {tap_watch(&listener->outputs[0].tap),
                                          tap_watch(&listener->outputs[1].tap),
                                          {other, POLLIN, 0}};
    bool open = watched[0].fd >= 0 || watched[1].fd >= 0;
    if (open && poll(watched, OUTPUTS + 1, timeout) > 0)
        for (int i = 0; i < OUTPUTS; i++)
            if (watched[i].revents)
                tap_serve(&listener->outputs[i].tap, listener->order.markers);
    return open;
}

// Gives the program's status, or minus its signal.
static int relay(Listener *listener) {
    int exit_fd = process_exit_fd(child), raw = 0;
    for (bool open = true; waitpid(child, &raw, open ? WNOHANG : 0) != child;)
        open = serve(listener, exit_fd, exit_fd < 0 ? WAIT_WITHOUT_EXIT_FD_MS : -1);
    for (int i = 0; i < OUTPUTS; i++) {
        Tap *tap = &listener->outputs[i].tap;
        tap_take_waiting(tap, listener->order.markers);
        while (tap->pending.len)
            tap_serve(tap, listener->order.markers);
    }
    return WIFSIGNALED(raw) ? -WTERMSIG(raw) : WEXITSTATUS(raw);
}

static void tell(Listener *listener, int status) {
    ListenerNote *note = &listener->note;
    Words markers = listener->order.markers;
    for (int i = 0; i < OUTPUTS; i++) {
        Output *output = &listener->outputs[i];
        OutputScan *scan = &output->tap.scan;
        if (output->search_from >= 0)
            output_scan_file(scan, markers,
                             str_printf(listener->arena, "/proc/self/fd/%d", STDOUT_FILENO + i),
                             output->search_from);
        if (!note->marker)
            note->marker = output_scan_marker(listener->arena, scan, markers);
        lack_find(listener->arena, buf_str(&scan->recent), status, listener->order.arch,
                  &note->lack);
    }
    if (note->marker || note->lack.kind)
        add_note(listener);
}

// A child that the program left running may still write, so fork a process to relay its output.
static void serve_leftovers(Listener *listener) {
    bool held = false;
    for (int i = 0; i < OUTPUTS; i++) {
        struct pollfd pipe = tap_watch(&listener->outputs[i].tap);
        held |= pipe.fd >= 0 && poll(&pipe, 1, 0) >= 0 && pipe.revents != POLLHUP;
    }
    if (!held || fork() != 0)
        return;
    while (serve(listener, -1, -1))
        continue;
    _exit(0);
}

int listener_main(Arena *arena, Words args) {
    int64_t number, depth;
    if (args.count < 4 || !str_to_int(str_of(args.items[1]), &number) ||
        !str_to_int(str_of(args.items[2]), &depth)) {
        fputs("gpulit: error: " LISTENER_COMMAND " is for gpulit's own use\n", stderr);
        return STATUS_USAGE;
    }
    Listener listener = {arena, args.items[0], .note = {(size_t)number}, (Depth)depth,
                         words_from(args, 3)};
    // The file is gone where someone runs the script by hand.
    if (!read_order(&listener))
        become_command(&listener);
    add_note(&listener);
    if (listener.depth == DEPTH_START)
        become_command(&listener);
    if (!start(&listener)) {
        fprintf(stderr, "gpulit: error: cannot start a process: %s\n", strerror(errno));
        _exit(STATUS_NOT_FOUND);
    }
    int status = relay(&listener);
    tell(&listener, status);
    serve_leftovers(&listener);
    if (status >= 0)
        _exit(status);
    // Die by the program's signal, but leave no second core file.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signals_die(-status);
}
