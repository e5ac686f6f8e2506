#include "coordinator/slots.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/parallel.h"
#include "os/process.h"
#include "os/sweep.h"
#include "slot/cases.h"
#include "slot/job.h"
#include "slot/serve.h"

#include <unistd.h>

// Longer than a slot itself waits for a process that outlives KILL.
enum { GRACE_SECONDS = 8 };

Slots slots_make(Arena *arena, const Run *run, Jobs jobs, WorkerPool *workers, Reporter *reporter) {
    // If a slot dies, its processes become ours to end.
    sweep_adopt_orphans();
    parallel_share_cores();
    return (Slots){arena, run, jobs, workers, reporter, ARENA_ARRAY(arena, bool, jobs.count)};
}

// It takes the lowest number that no living slot has.
static Slot *add_slot(Slots *slots, pid_t pid, int socket) {
    size_t number = 0;
    while (number < slots->all.count && slots->all.items[number]->socket >= 0)
        number++;
    Slot *slot = ARENA_NEW(slots->arena, Slot);
    *slot = (Slot){(int)number, pid, socket, .job = NONE, .card = NONE};
    if (number == slots->all.count)
        VEC_PUSH(slots->arena, &slots->all, slot);
    return slots->all.items[number] = slot;
}

static Slot *fork_slot(Slots *slots) {
    int pair[2];
    if (!message_pair(pair))
        return NULL;
    reporter_flush(slots->reporter);
    pid_t coordinator = getpid(), pid = fork();
    if (pid == 0) {
        file_close(&pair[0]);
        VEC_EACH (other, &slots->all)
            file_close(&(*other)->socket);
        worker_pool_forget(slots->workers);
        slot_serve(slots->run, slots->jobs, pair[1], coordinator);
    }
    file_close(&pair[1]);
    if (pid < 0) {
        file_close(&pair[0]);
        return NULL;
    }
    return add_slot(slots, pid, pair[0]);
}

Slot *slots_find_idle(Slots *slots) {
    VEC_EACH (slot, &slots->all)
        if ((*slot)->socket >= 0 && (*slot)->job == NONE && !(*slot)->retired)
            return *slot;
    return fork_slot(slots);
}

Slot *slots_find_job(const Slots *slots, int job) {
    VEC_EACH (slot, &slots->all)
        if ((*slot)->job == job && (*slot)->card == NONE)
            return *slot;
    BUG("no slot runs the job");
}

bool slots_any_busy(const Slots *slots) {
    VEC_EACH (slot, &slots->all)
        if ((*slot)->job != NONE)
            return true;
    return false;
}

// All the sockets are closed first, so that the slots end at the same time.
void slots_end(Slots *slots) {
    VEC_EACH (slot, &slots->all)
        file_close(&(*slot)->socket);
    VEC_EACH (slot, &slots->all)
        if ((*slot)->pid)
            slot_reap(*slot, slots->arena);
}

// Sends a message, and releases `body`.
static void tell(const Slot *slot, Say what, Buf *body, int descriptor) {
    message_send(slot->socket, what, buf_str(body), descriptor);
    buf_release(body);
}

static void allow(Slot *slot, double seconds) {
    slot->backstop = clock_now() + seconds + GRACE_SECONDS;
}

// Called after each exchange with a slot that runs a job. The delay before the exchange may have
// been the coordinator's, since a pager that does not read our output can block it for any time.
void slot_renew_backstop(Slot *slot) {
    if (slot->card == NONE)
        allow(slot, slot->interrupted ? 0 : slot->timeout > 0 ? slot->timeout : NO_DEADLINE);
}

double slot_backstop(const Slot *slot) {
    return slot->job == NONE || slot->waiting ? NO_DEADLINE : slot->backstop;
}

void slot_order_job(const Slots *slots, Slot *slot, int job) {
    slot->job = job;
    const Plan *plan = slots->jobs.items[job]->plan;
    slot->timeout = job_longest_attempt(slots->run, plan->test);
    slot_renew_backstop(slot);
    bool *has_run = &slots->has_run[job - (slots->jobs.items[job] - plan->jobs)];
    Buf body = {0};
    message_put_int(&body, job);
    // Each case that is named on the command line builds its source again.
    message_put_int(&body,
                    *has_run || (plan->test->config->framework && !cases_is_built(plan->test)));
    *has_run = true;
    tell(slot, SAY_JOB, &body, -1);
}

void slot_order_check(const Slots *slots, Slot *slot, int job, const Device *device, Check check) {
    slot->job = job;
    slot->card = device->card;
    allow(slot, slots->run->options->check_timeout +
                    (check == CHECK_AFTER_RECOVERY ? JOB_RECOVERY_SECONDS : 0));
    Buf body = {0};
    message_put_int(&body, job);
    message_put_int(&body, device->index);
    message_put_int(&body, check);
    tell(slot, SAY_CHECK, &body, -1);
}

void slot_finish(Slot *slot) {
    slot->job = slot->card = NONE;
    slot->waiting = slot->stuck_worker = false;
    arena_release(&slot->wish_arena);
}

void slot_retire(Slot *slot) {
    slot->retired = true;
}

void slot_wait(Slot *slot) {
    slot->waiting = true;
}

void slot_note_wish(Slot *slot, Message *request) {
    arena_release(&slot->wish_arena);
    slot->wants_worker = message_take_int(request);
    if (!slot->wants_worker)
        return;
    slot->wants_fresh = message_take_int(request);
    slot->wanted_checks = (Sanitize)message_take_int(request);
    Message kept = {.rest = str_copy(&slot->wish_arena, request->rest)};
    slot->wanted_env.entries = message_take_words(&slot->wish_arena, &kept);
}

void slot_alert(const Slot *slot) {
    tell(slot, SAY_SOON, &(Buf){0}, -1);
}

static void answer(Slot *slot, Say what, Buf *body, int descriptor) {
    slot->waiting = false;
    slot_renew_backstop(slot);
    tell(slot, what, body, descriptor);
}

// Adds the fields of SAY_WORKER. Gives the worker's socket, or -1.
static int lend(const Slots *slots, Slot *slot, const WorkerWish *wish, Buf *body) {
    Worker worker = {.socket = -1};
    Diag diag = {0};
    bool lent = worker_pool_take(slots->workers, wish, &worker, &diag);
    if (lent)
        VEC_PUSH(slots->arena, &slot->loans, worker.id);
    message_put_name(body, lent ? NULL : buf_str(&diag.text).ptr);
    message_put_int(body, worker.id);
    message_put_int(body, worker.pid);
    message_put_int(body, worker.uses);
    message_put_name(body, worker.log);
    diag_release(&diag);
    return lent ? worker.socket : -1;
}

void slot_grant(const Slots *slots, Slot *slot, Devices devices) {
    slot->holding = true;
    Buf body = {0};
    message_put_int(&body, (int64_t)devices.count);
    VEC_EACH (device, &devices)
        message_put_int(&body, (*device)->index);
    WorkerWish wish = {WORKER_DEVICE, devices.items[0], slot->wanted_env, slot->wants_fresh,
                       .sanitize = slot->wanted_checks};
    answer(slot, SAY_GRANTED, &body, slot->wants_worker ? lend(slots, slot, &wish, &body) : -1);
}

void slot_deny(Slot *slot) {
    Buf body = {0};
    message_put_int(&body, 0);
    answer(slot, SAY_GRANTED, &body, -1);
}

void slot_resume(Slot *slot) {
    answer(slot, SAY_RESUMED, &(Buf){0}, -1);
}

void slot_release(Slot *slot) {
    slot->holding = false;
}

void slot_lend_worker(const Slots *slots, Slot *slot, Arena *arena, Message *request) {
    WorkerWish wish = {.role = (WorkerRole)message_take_int(request)};
    wish.device = slots->run->devices.items[message_take_int(request)];
    wish.fresh = message_take_int(request);
    wish.sanitize = (Sanitize)message_take_int(request);
    wish.env.entries = message_take_words(arena, request);
    Buf body = {0};
    answer(slot, SAY_WORKER, &body, lend(slots, slot, &wish, &body));
}

static Exit end_loan(const Slots *slots, Slot *slot, int *loan, bool reusable) {
    Exit exit = {0};
    if (reusable)
        worker_pool_put(slots->workers, *loan);
    else
        exit = worker_pool_end(slots->workers, *loan);
    slot->stuck_worker |= exit.timed_out && slot->holding;
    *loan = slot->loans.items[--slot->loans.count];
    return exit;
}

static Exit end_loan_of(const Slots *slots, Slot *slot, int worker, bool reusable) {
    VEC_EACH (loan, &slot->loans)
        if (*loan == worker)
            return end_loan(slots, slot, loan, reusable);
    return (Exit){0};
}

void slot_put_worker(const Slots *slots, Slot *slot, int worker) {
    end_loan_of(slots, slot, worker, true);
}

bool slot_has_worker_on(const Slots *slots, const Slot *slot, int card) {
    VEC_EACH (loan, &slot->loans)
        if (worker_pool_runs_on(slots->workers, *loan, card))
            return true;
    return false;
}

void slot_return_worker(const Slots *slots, Slot *slot, Message *request) {
    int worker = (int)message_take_int(request);
    Exit exit = end_loan_of(slots, slot, worker, message_take_int(request));
    if (request->type != SAY_BURY_WORKER)
        return;
    Buf body = {0};
    message_put_int(&body, exit.status);
    message_send(slot->socket, SAY_BURIED, buf_str(&body), -1);
    buf_release(&body);
}

void slot_interrupt(Slot *slot, Scheduler *scheduler) {
    if (slot->interrupted)
        return;
    slot->interrupted = true;
    kill(slot->pid, SIGTERM);
    if (slot->waiting) {
        scheduler_release(scheduler, slot->job);
        slot_deny(slot);
    }
    allow(slot, 0);
}

void slot_abort(Slot *slot) {
    kill(slot->pid, slot->overdue ? SIGKILL : SLOT_ABORT_SIGNAL);
    slot->overdue = true;
    allow(slot, 0);
}

const char *slot_reap(Slot *slot, Arena *arena) {
    file_close(&slot->socket);
    Exit exit = process_wait(slot->pid, clock_now() + GRACE_SECONDS);
    if (exit.timed_out)
        process_kill(slot->pid);
    parallel_reclaim_cores(slot->pid);
    slot->pid = 0;
    return process_describe(arena, exit);
}

static bool is_slot_or_worker(void *context, pid_t child) {
    const Slots *slots = context;
    VEC_EACH (slot, &slots->all)
        if ((*slot)->socket >= 0 && (*slot)->pid == child)
            return true;
    return worker_pool_owns(slots->workers, child);
}

const char *slot_reap_dead(Slots *slots, Slot *slot, Arena *arena) {
    const char *how = slot_reap(slot, arena);
    while (slot->loans.count)
        end_loan(slots, slot, slot->loans.items, false);
    sweep_descendants(is_slot_or_worker, slots);
    return how;
}
