#include "shell/pump.h"

#include "base/bounds.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

// An interrupt that comes just before poll is seen after the longest wait.
static const double LONGEST_WAIT = 0.25, WAIT_WITHOUT_EXIT_FD = 0.001;
// How long a process that a command left behind may keep the next command waiting for input.
static const double LEFTOVER_GRACE = 1;

// The descriptors of a stage in the list given to poll: its streams, then these.
enum {
    WATCH_FEED = OUTLET_COUNT,
    WATCH_EXIT,
    WATCH_PAUSE,
    WATCH_TAPS,
    WATCH_COUNT = WATCH_TAPS + OUTPUT_COUNT
};
enum { READ_BYTES = 65536 };

// Whether the next command is a builtin that will read all of this one's output at once.
static bool is_gathered(const Stage *stage) {
    const Stage *next = stage + 1;
    return next->builtin && next->builtin->reads_input && next->state == STAGE_WAITING;
}

// Whether the next command is a program that reads this one's pipe, or may yet.
static bool is_taken(const Stage *stage) {
    const Stage *next = stage + 1;
    return !next->builtin && next->state != STAGE_DONE;
}

static bool goes_to_next(const Stage *stage, int output) {
    const Port *port = &stage->ports[1 + output];
    return port->kind == PORT_CHANNEL && port->outlet == TO_NEXT;
}

void pump_deliver(const Shell *shell, Stage *stage, Outlet outlet, Str bytes) {
    output_scan_add(&stage->streams[outlet].scan, shell->job->config->skip_markers, bytes);
    if (outlet == TO_NEXT && (is_gathered(stage) || is_taken(stage)))
        buf_add(&stage->handed, bytes);
    else
        capture_add(&stage->streams[outlet == TO_NEXT ? TO_OUT : outlet].capture, bytes);
}

// Gives the count of bytes read.
static size_t read_some(Shell *shell, Stage *stage, Outlet outlet) {
    char bytes[READ_BYTES];
    int *fd = &stage->streams[outlet].fd;
    ssize_t got = TEMP_FAILURE_RETRY(read(*fd, bytes, sizeof(bytes)));
    if (got <= 0) {
        file_close(fd);
        return 0;
    }
    pump_deliver(shell, stage, outlet, (Str){bytes, (size_t)got});
    if (stage->handed.len > MAX_DATA_BYTES) {
        shell_refuse(shell, &stage->problem,
                     "the output passes the limit on a builtin's input (%zu MiB)",
                     MAX_DATA_BYTES / MIB);
        file_close(fd);
    } else if (outlet == TO_NEXT && stage->streams[TO_OUT].capture.total > MAX_UNREAD_BYTES) {
        // As in lit, output that the next command leaves unread is drained, so that `grep -q`
        // causes no SIGPIPE. The limit keeps `yes | head` from running for ever.
        stage->cut_off = true;
        file_close(fd);
    }
    return (size_t)got;
}

// Takes only what is in the pipe now, since a process in the background may write on for ever.
static void read_waiting(Shell *shell, Stage *stage, Outlet outlet) {
    int *fd = &stage->streams[outlet].fd, waiting = 0;
    if (*fd >= 0)
        ioctl(*fd, FIONREAD, &waiting);
    while (*fd >= 0 && waiting > 0)
        waiting -= (int)read_some(shell, stage, outlet);
}

static void read_rest(Shell *shell, Stage *stage, Outlet outlet) {
    read_waiting(shell, stage, outlet);
    file_close(&stage->streams[outlet].fd);
}

static void feed_some(Stage *stage) {
    Str rest = str_from(buf_str(&stage->handed), stage->fed);
    ssize_t wrote = rest.len ? write(stage->feed, rest.ptr, rest.len) : 0;
    stage->fed += wrote > 0 ? (size_t)wrote : 0;
    if (stage->fed == stage->handed.len || (wrote < 0 && errno != EAGAIN && errno != EINTR))
        file_close(&stage->feed);
}

static void finish(Stage *stage, int status) {
    stage->state = STAGE_DONE;
    stage->status = status;
    stage->ended_at = stage->streams[TO_NEXT].fd >= 0 ? clock_now() : 0;
    file_close(&stage->exit_fd);
}

static bool is_running_stage(void *context, pid_t child) {
    VEC_EACH (stage, (Stages *)context)
        if (stage->state == STAGE_RUNNING && stage->pid == child)
            return true;
    return false;
}

static void end_leftovers(Shell *shell, Stages stages, Stage *stage) {
    if (!stage->ended_at || clock_now() < stage->ended_at + LEFTOVER_GRACE)
        return;
    stage->ended_at = 0;
    struct pollfd pipe = {stage->streams[TO_NEXT].fd, POLLIN, 0};
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (goes_to_next(stage, i) && stage->taps[i].to >= 0)
            pipe.fd = stage->taps[i].from;
    if (pipe.fd >= 0 && poll(&pipe, 1, 0) >= 0 && !(pipe.revents & POLLHUP))
        shell_sweep(shell, is_running_stage, &stages);
}

// Closes the pipes of commands that have ended, except one that the next program is still reading.
static void settle(Shell *shell, Stages stages) {
    VEC_EACH (stage, &stages) {
        if (stage->state != STAGE_DONE)
            continue;
        read_rest(shell, stage, TO_OUT);
        read_rest(shell, stage, TO_ERR);
        for (int i = 0; i < OUTPUT_COUNT; i++)
            if (!goes_to_next(stage, i))
                tap_shut(&stage->taps[i], shell->job->config->skip_markers);
        if (stage->streams[TO_NEXT].fd >= 0 && is_taken(stage)) {
            end_leftovers(shell, stages, stage);
            continue;
        }
        file_close(&stage->feed);
        read_rest(shell, stage, TO_NEXT);
    }
}

static void watch(const Stage *stage, struct pollfd watched[WATCH_COUNT]) {
    for (Outlet outlet = 0; outlet < OUTLET_COUNT; outlet++)
        watched[outlet] = (struct pollfd){stage->streams[outlet].fd, POLLIN, 0};
    if (watched[TO_NEXT].fd >= 0 && is_taken(stage))
        watched[TO_NEXT].fd = -1;
    watched[WATCH_FEED] = (struct pollfd){stage->feed, POLLOUT, 0};
    watched[WATCH_EXIT] = (struct pollfd){stage->exit_fd, POLLIN, 0};
    watched[WATCH_PAUSE] = (struct pollfd){stage->pause_fd, POLLIN, 0};
    for (int i = 0; i < OUTPUT_COUNT; i++)
        watched[WATCH_TAPS + i] = tap_watch(&stage->taps[i]);
}

static void serve(Shell *shell, Stage *stage, const struct pollfd watched[WATCH_COUNT]) {
    for (Outlet outlet = 0; outlet < OUTLET_COUNT; outlet++) {
        if (watched[outlet].revents & POLLIN)
            read_some(shell, stage, outlet);
        else if (watched[outlet].revents)
            file_close(&stage->streams[outlet].fd);
    }
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (watched[WATCH_TAPS + i].revents)
            tap_serve(&stage->taps[i], shell->job->config->skip_markers);
    if (watched[WATCH_FEED].revents)
        feed_some(stage);
    if (watched[WATCH_PAUSE].revents) {
        stage->paused = true;
        read_waiting(shell, stage, TO_OUT);
        read_waiting(shell, stage, TO_ERR);
    }
    if (stage->state == STAGE_RUNNING && (watched[WATCH_EXIT].revents || stage->exit_fd < 0)) {
        Exit exit = process_wait(stage->pid, 0);
        if (!exit.timed_out)
            finish(stage, exit.status);
    }
}

static bool is_awaited_running(Stages stages, const Stage *awaited) {
    VEC_EACH (stage, &stages) {
        if (stage->state == STAGE_RUNNING && !stage->paused && (!awaited || stage == awaited))
            return true;
        if (!awaited && (stage->taps[0].pending.len || stage->taps[1].pending.len))
            return true;
    }
    return false;
}

// poll refuses a list longer than the limit on open files, even if most of it is unused.
static void poll_open(struct pollfd *watched, size_t count, double deadline) {
    struct pollfd open[MAX_PIPELINE_COMMANDS * WATCH_COUNT];
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (watched[i].fd >= 0)
            open[used++] = watched[i];
    if (poll(open, used, clock_poll_timeout(deadline)) <= 0)
        return;
    while (used)
        if (watched[--count].fd >= 0)
            watched[count].revents = open[--used].revents;
}

bool pump_until(Shell *shell, Stages stages, const Stage *awaited) {
    struct pollfd watched[MAX_PIPELINE_COMMANDS * WATCH_COUNT];
    for (settle(shell, stages); is_awaited_running(stages, awaited) && shell_goes_on(shell);
         settle(shell, stages)) {
        double wait = LONGEST_WAIT;
        for (size_t i = 0; i < stages.count; i++) {
            watch(&stages.items[i], &watched[i * WATCH_COUNT]);
            if (stages.items[i].state == STAGE_RUNNING && stages.items[i].exit_fd < 0)
                wait = WAIT_WITHOUT_EXIT_FD;
        }
        poll_open(watched, stages.count * WATCH_COUNT,
                  fmin(clock_now() + wait, *shell->job->deadline));
        for (size_t i = 0; i < stages.count; i++)
            serve(shell, &stages.items[i], &watched[i * WATCH_COUNT]);
    }
    return !shell->stopped;
}

void pump_abandon(Shell *shell, Stages stages) {
    // Stop all before killing any, so that none sees the end of its input and acts on it.
    VEC_EACH (stage, &stages)
        if (stage->state == STAGE_RUNNING)
            kill(stage->pid, SIGSTOP);
    VEC_EACH (stage, &stages) {
        if (stage->state == STAGE_RUNNING) {
            shell->result.stuck |= !process_kill(stage->pid);
            finish(stage, -SIGKILL);
        }
    }
    // Kill their children now, so that none is still on the device when the card is given back.
    shell_sweep(shell, NULL, NULL);
    settle(shell, stages);
}
