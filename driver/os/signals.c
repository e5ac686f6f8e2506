#include "os/signals.h"

#include "base/bug.h"
#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/time.h>
#include <unistd.h>

// This state is global, since signal dispositions are.
static sigset_t changed;
static bool surveyed;
static int wake_pipe[2] = {-1, -1};
static volatile sig_atomic_t interrupt;
static bool waits_limited;
static double wait_deadline;

const sigset_t *signals_changed(void) {
    for (int number = 1; !surveyed && number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&changed, number);
    }
    surveyed = true;
    return &changed;
}

void signals_set(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
    if (handler == SIG_DFL)
        sigdelset(&changed, number);
    else
        sigaddset(&changed, number);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}

static void note_interrupt(int number) {
    int cause = errno;
    if (!interrupt)
        interrupt = number;
    (void)!write(wake_pipe[1], "", 1);
    errno = cause;
}

int signals_watch_interrupts(void) {
    if (wake_pipe[0] >= 0)
        return wake_pipe[0];
    BUG_UNLESS(pipe2(wake_pipe, O_CLOEXEC | O_NONBLOCK) == 0);
    if (!sigismember(signals_changed(), SIGHUP))
        signals_set(SIGHUP, note_interrupt);
    signals_set(SIGINT, note_interrupt);
    signals_set(SIGTERM, note_interrupt);
    return wake_pipe[0];
}

void signals_watch_anew(void) {
    for (int end = 0; end < 2 && wake_pipe[end] >= 0; end++) {
        close(wake_pipe[end]);
        wake_pipe[end] = -1;
    }
    signals_watch_interrupts();
}

int signals_interrupt(void) {
    return interrupt;
}

static void end_wait(int number) {
    (void)number;
}

void signals_limit_waits(double deadline) {
    waits_limited = true;
    wait_deadline = deadline;
    if (isinf(deadline))
        return;
    signals_set(SIGALRM, end_wait);
    long first = clock_poll_timeout(deadline) + 1L;
    // The timer repeats, since a signal that arrives between two system calls interrupts neither.
    struct itimerval timer = {{0, 100000}, {first / 1000, first % 1000 * 1000}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

void signals_unlimit_waits(void) {
    waits_limited = false;
    if (!isinf(wait_deadline))
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

bool signals_wait_is_over(void) {
    return waits_limited && (interrupt || clock_now() >= wait_deadline);
}

void signals_die(int number) {
    signals_set(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}
