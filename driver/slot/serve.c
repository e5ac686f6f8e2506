#include "slot/serve.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/signals.h"
#include "os/sweep.h"
#include "slot/job.h"
#include "slot/mutant_job.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

static void abort_with_descendants(int number) {
    sweep_descendants(NULL, NULL);
    _exit(128 + number);
}

// False once the coordinator has closed the socket.
static bool serve_order(const Run *run, Jobs jobs, int socket, Leftovers *leftovers, Arena *arena) {
    Message order;
    if (message_receive(arena, socket, NO_DEADLINE, &order) != RECEIVED)
        return false;
    Lease lease = {run, arena, socket, leftovers};
    const Job *job = jobs.items[message_take_int(&order)];
    Buf body = {0};
    if (order.type == SAY_JOB) {
        leftovers->test_has_run = message_take_int(&order);
        JobEnd end = (run->options->mutation ? mutant_job_run : job_run)(&lease, job);
        end.keeps_processes = job->plan->test->ties && sweep_keep_children();
        job_end_put(&body, &end);
    } else {
        const Device *device = run->devices.items[message_take_int(&order)];
        Check check = (Check)message_take_int(&order);
        message_put_name(&body, job_check_card(&lease, job, device, check));
    }
    bool sent =
        message_send(socket, order.type == SAY_JOB ? SAY_RESULT : SAY_CHECKED, buf_str(&body), -1);
    buf_release(&body);
    return sent;
}

// A slot's process group is in the background, so a test that used the terminal would stop the
// whole group, the slot included. setsid would prevent that too, but Linux's autogroups would then
// give each slot an equal share of the CPU, whatever `nice` says.
static void leave_terminal(void) {
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (terminal >= 0)
        ioctl(terminal, TIOCNOTTY);
    file_close(&terminal);
}

_Noreturn void slot_serve(const Run *run, Jobs jobs, int socket, pid_t coordinator) {
    // In a group of its own, a slot survives a KILL of the coordinator's group, and can clean up.
    setpgid(0, 0);
    leave_terminal();
    sweep_adopt_orphans();
    signals_watch_anew();
    signals_set(SLOT_ABORT_SIGNAL, abort_with_descendants);
    prctl(PR_SET_PDEATHSIG, SLOT_ABORT_SIGNAL);
    Leftovers leftovers = leftovers_make(run->arena);
    // The coordinator may have died before that signal was asked for.
    for (bool serving = getppid() == coordinator; serving;) {
        Arena arena = {0};
        serving = serve_order(run, jobs, socket, &leftovers, &arena);
        arena_release(&arena);
    }
    sweep_descendants(NULL, NULL);
    _exit(0);
}
