// The child installs the filter just before exec, and passes the notification descriptor over a
// socket. A second thread answers the notifications, since the spawning thread is suspended until
// that exec has been let through.
#include "cache/watch.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/message.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// From the linux/seccomp.h of Linux 5.7, 5.19 and 6.6.
#define FILTER_TSYNC_ESRCH (1UL << 4)
#define FILTER_WAIT_KILLABLE (1UL << 5)
#define NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define NOTIF_SYNC_WAKE_UP 1UL

typedef struct Watch {
    const Observer *observer;
    SyscallFilter filter;
    int sockets[2]; // the thread's end, and the child's
    volatile int refusal;
    Arena arena;
    VEC(int) starting; // processes whose last call was an exec
} Watch;

static int add_filter(Watch *watch, unsigned long flags) {
    // TSYNC_ESRCH does nothing here, but is refused by kernels too old to let a call go on.
    flags |= SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW | FILTER_TSYNC_ESRCH;
    struct sock_fprog program = {watch->filter.count, watch->filter.steps};
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

static int prepare_child(void *context) {
    Watch *watch = context;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    int listener = add_filter(watch, FILTER_WAIT_KILLABLE);
    if (listener < 0)
        listener = add_filter(watch, 0);
    if (listener < 0) {
        watch->refusal = errno;
        return 0;
    }
    int error = message_send(watch->sockets[1], 0, STR(""), listener) ? 0 : errno;
    close(listener);
    return error;
}

static void notice_start(Watch *watch, int pid) {
    VEC_EACH (starting, &watch->starting) {
        if (*starting == pid) {
            *starting = watch->starting.items[--watch->starting.count];
            syscalls_explain_start(pid, watch->observer);
            return;
        }
    }
}

static bool answer_call(Watch *watch, int listener) {
    struct seccomp_notif call = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return errno == ENOENT || errno == EINTR; // the caller is gone
    notice_start(watch, (int)call.pid);
    if (syscalls_explain(&call, watch->observer))
        VEC_PUSH(&watch->arena, &watch->starting, (int)call.pid);
    struct seccomp_notif_resp answer = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    return TEMP_FAILURE_RETRY(ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer)) == 0 ||
           errno == ENOENT;
}

// Answers until the last watched process is gone, or the spawning thread closes its socket. Returns
// why the trace is incomplete, or NULL.
static const char *answer_calls(Watch *watch, int listener) {
    // Asks the kernel to switch directly between the caller and this thread. It is only for speed,
    // so a refusal is ignored.
    ioctl(listener, NOTIF_SET_FLAGS, NOTIF_SYNC_WAKE_UP);
    for (;;) {
        struct pollfd ends[2] = {{watch->sockets[0], POLLIN, 0}, {listener, POLLIN, 0}};
        if (poll(ends, 2, -1) < 0)
            continue;
        if (ends[1].revents & POLLHUP)
            return NULL;
        if (ends[0].revents)
            return "leaves a process running";
        if ((ends[1].revents & POLLIN) && !answer_call(watch, listener))
            return "could not be watched to its end";
    }
}

static void *serve(void *context) {
    Watch *watch = context;
    Message message;
    message_receive(&watch->arena, watch->sockets[0], NO_DEADLINE, &message);
    const char *lost = message.fd < 0 ? "cannot be watched" : answer_calls(watch, message.fd);
    if (lost)
        watch->observer->lost(watch->observer->context, lost);
    file_close(&message.fd);
    return NULL;
}

// Returns an errno. Signals are left to the calling thread.
static int start_thread(Watch *watch, pthread_t *thread) {
    if (!message_pair(watch->sockets))
        return errno;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(thread, NULL, serve, watch);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

bool watch_run(Arena *arena, Spawn spawn, double deadline, const Observer *observer, Ran *ran,
               int *refusal) {
    Watch watch = {observer, syscalls_filter(), {-1, -1}};
    pthread_t thread = {0};
    int error = start_thread(&watch, &thread);
    if (!error) {
        spawn.prepare = prepare_child;
        spawn.context = &watch;
    }
    bool started = process_run(arena, spawn, deadline, ran);
    int cause = errno;
    file_close(&watch.sockets[1]);
    if (!error)
        pthread_join(thread, NULL);
    file_close(&watch.sockets[0]);
    arena_release(&watch.arena);
    *refusal = error ? error : watch.refusal;
    errno = cause;
    return started;
}
