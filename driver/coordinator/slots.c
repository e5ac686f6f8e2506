#include "coordinator/slots.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/sweep.h"
#include "slot/job.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

// The grace covers the bounded wait for a process that outlives KILL.
enum { ABORT_SIGNAL = SIGUSR1, GRACE_SECONDS = 8 };

static void abort_with_descendants(int number) {
    sweep_descendants(NULL, NULL);
    _exit(128 + number);
}

static bool serve(const Run *run, Jobs jobs, int socket, Arena *arena) {
    Message order;
    if (message_receive(arena, socket, NO_DEADLINE, &order) != RECEIVED)
        return false;
    Lease lease = {run, arena, socket};
    const Job *job = jobs.items[message_take_int(&order)];
    Buf body = {0};
    if (order.type == SAY_JOB) {
        JobEnd end = job_run(&lease, job);
        protocol_put_end(&body, &end);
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

// A test that used the terminal from a background group would stop the whole group, its slot too.
// setsid would do as well, but each session gets a share of the CPU of its own, whatever `nice`
// says.
static void leave_terminal(void) {
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (terminal >= 0)
        ioctl(terminal, TIOCNOTTY);
    file_close(&terminal);
}

// In a group of its own, a slot outlives a KILL of the coordinator's group, and cleans up.
static _Noreturn void live(const Run *run, Jobs jobs, int socket, pid_t coordinator) {
    setpgid(0, 0);
    leave_terminal();
    sweep_adopt_orphans();
    signals_watch_anew();
    signals_set(ABORT_SIGNAL, abort_with_descendants);
    prctl(PR_SET_PDEATHSIG, ABORT_SIGNAL);
    for (bool serving = getppid() == coordinator; serving;) {
        Arena arena = {0};
        serving = serve(run, jobs, socket, &arena);
        arena_release(&arena);
    }
    _exit(0);
}

Slot *slot_start(Run *run, Jobs jobs, Slots *slots) {
    int pair[2];
    if (!message_pair(pair))
        return NULL;
    reporter_flush(run->reporter);
    pid_t coordinator = getpid(), pid = fork();
    if (pid == 0) {
        file_close(&pair[0]);
        VEC_EACH (other, slots)
            file_close(&(*other)->socket);
        worker_pool_forget(run->workers);
        live(run, jobs, pair[1], coordinator);
    }
    int cause = errno;
    file_close(&pair[1]);
    if (pid < 0) {
        file_close(&pair[0]);
        errno = cause;
        return NULL;
    }
    Slot *slot = ARENA_NEW(run->arena, Slot);
    *slot = (Slot){.pid = pid, .socket = pair[0], .job = NONE, .card = NONE};
    while ((size_t)slot->number < slots->count && slots->items[slot->number]->socket >= 0)
        slot->number++;
    if ((size_t)slot->number == slots->count)
        VEC_PUSH(run->arena, slots, slot);
    return slots->items[slot->number] = slot;
}

void slot_tell(const Slot *slot, Say what, Buf *body) {
    message_send(slot->socket, what, buf_str(body), -1);
    buf_release(body);
}

void slot_allow(Slot *slot, double seconds) {
    slot->backstop = clock_now() + seconds + GRACE_SECONDS;
}

void slot_lend_worker(Run *run, Arena *arena, Slot *slot, Message *request) {
    WorkerWish wish = {.role = (WorkerRole)message_take_int(request)};
    wish.device = run->devices.items[message_take_int(request)];
    wish.fresh = message_take_int(request);
    wish.env.entries = message_take_words(arena, request);
    Worker worker = {.socket = -1};
    Diag diag = {0};
    bool lent = worker_pool_take(run->workers, &wish, &worker, &diag);
    if (lent)
        VEC_PUSH(run->arena, &slot->loans, worker.id);
    Buf body = {0};
    message_put_name(&body, lent ? NULL : buf_str(&diag.text).ptr);
    message_put_int(&body, worker.id);
    message_put_int(&body, worker.pid);
    message_put_int(&body, worker.uses);
    message_send(slot->socket, SAY_WORKER, buf_str(&body), lent ? worker.socket : -1);
    buf_release(&body);
    diag_release(&diag);
}

static void end_loan(Run *run, Slot *slot, int *loan, bool reusable) {
    if (!worker_pool_put(run->workers, *loan, reusable) && slot->holding)
        slot->stuck_worker = true;
    *loan = slot->loans.items[--slot->loans.count];
}

void slot_return_worker(Run *run, Slot *slot, Message *request) {
    int worker = (int)message_take_int(request);
    VEC_EACH (loan, &slot->loans)
        if (*loan == worker)
            end_loan(run, slot, loan, message_take_int(request));
}

void slot_recall_workers(Run *run, Slot *slot) {
    while (slot->loans.count)
        end_loan(run, slot, slot->loans.items, false);
}

void slot_interrupt(Slot *slot) {
    slot->interrupted = true;
    kill(slot->pid, SIGTERM);
}

void slot_abort(Slot *slot) {
    kill(slot->pid, slot->overdue ? SIGKILL : ABORT_SIGNAL);
    slot->overdue = true;
    slot_allow(slot, 0);
}

const char *slot_reap(Arena *arena, Slot *slot) {
    file_close(&slot->socket);
    Exit exit = process_wait(slot->pid, clock_now() + GRACE_SECONDS);
    if (exit.timed_out)
        process_kill(slot->pid);
    slot->pid = 0;
    return process_describe(arena, exit);
}

void slots_end(Arena *arena, Slots slots) {
    VEC_EACH (slot, &slots)
        file_close(&(*slot)->socket);
    VEC_EACH (slot, &slots)
        if ((*slot)->pid)
            slot_reap(arena, *slot);
}
