#include "coordinator/loop.h"

#include "base/bounds.h"
#include "os/clock.h"
#include "os/host_memory.h"
#include "os/linger.h"
#include "os/parallel.h"
#include "os/process.h"
#include "os/signals.h"

#include <errno.h>
#include <poll.h>

static void start_job(const Loop *loop, Arena *arena, int job) {
    Slot *slot = slots_find_idle(loop->slots);
    if (!slot) {
        status_stop(
            loop->status,
            str_printf(arena, "no process could be started: %s; try a lower -j", strerror(errno)));
        scheduler_finish(loop->scheduler, job);
        return;
    }
    // The start is in the journal before the test runs, in case the test takes the machine down.
    ledger_start(loop->ledger, job, slot->number);
    reporter_flush(loop->status->reporter);
    slot_order_job(loop->slots, slot, job);
}

static void deny_cards(const Loop *loop, int job) {
    ledger_deny(loop->ledger, job);
    slot_deny(slots_find_job(loop->slots, job));
}

// The job that waits for the card which this slot holds for a launch, or NONE. A small launch takes
// less time than waking two processes, so if enough cores are idle, they poll for the handover.
static int awaited_by(const Loop *loop, const Slot *slot) {
    enum { WATCHERS = 3 }; // the worker, the coordinator and the next slot
    return slot->holding && slot->wants_worker && scheduler_free_jobs(loop->scheduler) >= WATCHERS
               ? scheduler_successor(loop->scheduler, slot->job)
               : NONE;
}

static void grant_cards(const Loop *loop, Arena *arena, int job) {
    Slot *slot = slots_find_job(loop->slots, job);
    // A job that broke a card gets no other for a retry or a repeat, or it would break that too.
    if (ledger_is_blamed(loop->ledger, job)) {
        admission_leave(loop->admission, slot);
        scheduler_release(loop->scheduler, job);
        deny_cards(loop, job);
        return;
    }
    if (!admission_ask(loop->admission, slot))
        return;
    Devices devices = cards_granted(loop->cards, arena, job);
    ledger_hold(loop->ledger, job, devices);
    cards_hand_over(loop->cards, slot, devices);
    slot_grant(loop->slots, slot, devices);
    int successor = awaited_by(loop, slot);
    if (successor != NONE)
        slot_alert(slots_find_job(loop->slots, successor));
}

// Tries again to grant the cards that another run was holding.
static void grant_again(const Loop *loop, Arena *arena) {
    double deadline = admission_deadline(loop->admission);
    if (deadline == NO_DEADLINE || deadline > clock_now())
        return;
    VEC_EACH (each, &loop->slots->all) {
        Slot *slot = *each;
        if (!admission_is_pending(loop->admission, slot))
            continue;
        if (slot->interrupted || loop->status->stopped ||
            scheduler_withdraw(loop->scheduler, slot->job))
            admission_leave(loop->admission, slot);
        else
            grant_cards(loop, arena, slot->job);
    }
}

static void carry_out(const Loop *loop, Arena *arena, Decision decision) {
    int job = decision.unit;
    switch (decision.kind) {
    case DECIDE_START:
        start_job(loop, arena, job);
        break;
    case DECIDE_GRANT:
        grant_cards(loop, arena, job);
        break;
    case DECIDE_DENY:
        deny_cards(loop, job);
        break;
    case DECIDE_RESUME:
        slot_resume(slots_find_job(loop->slots, job));
        break;
    case DECIDE_ABANDON:
        ledger_skip(loop->ledger, job, "its card was set aside, and no twin is left");
        break;
    }
}

static void release_cards(const Loop *loop, Slot *slot, Suspicion suspicion) {
    if (!slot->holding)
        return;
    // What happens to a test that we interrupt says nothing about its card.
    if (slot->interrupted)
        suspicion = SUSPECT_NOTHING;
    slot_release(slot);
    scheduler_release(loop->scheduler, slot->job);
    ledger_release(loop->ledger, slot->job, suspicion != SUSPECT_NOTHING);
    cards_released(loop->cards, slot->job, suspicion);
    admission_leave(loop->admission, slot);
}

// False if the slot was interrupted, in which case it is denied at once.
static bool begin_wait(Slot *slot) {
    slot_wait(slot);
    if (slot->interrupted)
        slot_deny(slot);
    return !slot->interrupted;
}

static void hear_acquire(const Loop *loop, Slot *slot, Message *message) {
    // While its card is being checked, a job waits for that card and not for a twin. Otherwise its
    // retry could break the twin before the check has shown what the job does.
    bool same = message_take_int(message) || ledger_is_held_back(loop->ledger, slot->job);
    slot_note_wish(slot, message);
    if (begin_wait(slot))
        scheduler_acquire(loop->scheduler, slot->job, same);
}

static void hear_resume(const Loop *loop, Slot *slot) {
    if (begin_wait(slot))
        scheduler_resume(loop->scheduler, slot->job);
}

static void lend_jobs(const Loop *loop, const Slot *slot, Message *message) {
    int using = (int)message_take_int(message), wanted = (int)message_take_int(message);
    Buf body = {0};
    message_put_int(&body, slot->card == NONE
                               ? scheduler_lend_jobs(loop->scheduler, slot->job, using, wanted)
                               : 0);
    message_send(slot->socket, SAY_JOBS_LENT, buf_str(&body), -1);
    buf_release(&body);
}

static void hear_release(const Loop *loop, Slot *slot, Release release) {
    slot_put_worker(loop->slots, slot, release.worker);
    release_cards(loop, slot, release.suspicion);
    if (release.was_for_launch)
        ledger_count_launch(loop->ledger, slot->job, release.device_seconds);
    if (release.resumes)
        hear_resume(loop, slot);
}

// A quarter is left for workers, compilers, small tests and other programs.
static size_t memory_budget(const RunOptions *options) {
    return options->host_memory ? (size_t)options->host_memory * MIB
                                : host_memory_available("") / 4 * 3;
}

static void hear_reserve(const Loop *loop, Slot *slot, size_t bytes) {
    if (bytes && !begin_wait(slot))
        return;
    // The budget is measured only while nothing is reserved, since a test may not have touched its
    // reserved memory yet.
    if (!scheduler_reserved_memory(loop->scheduler))
        scheduler_set_memory(loop->scheduler, memory_budget(loop->status->run->options));
    if (scheduler_reserve(loop->scheduler, slot->job, bytes) && bytes)
        slot_resume(slot);
}

static void end_job(const Loop *loop, Slot *slot, const JobEnd *end, Suspicion suspicion) {
    int job = slot->job;
    release_cards(loop, slot, suspicion);
    admission_leave(loop->admission, slot);
    if (end->stuck || slot->stuck_worker)
        cards_stuck(loop->cards, job);
    slot_finish(slot);
    if (end->keeps_processes)
        slot_retire(slot);
    cards_slot_left(loop->cards);
    scheduler_finish(loop->scheduler, job);
    ledger_end(loop->ledger, job, end);
}

static void end_check(const Loop *loop, Arena *arena, Slot *slot, const char *fault) {
    int card = slot->card;
    slot_finish(slot);
    if (slot->overdue && slot->pid)
        slot_reap(slot, arena);
    cards_checked(loop->cards, card, fault);
}

// The slot was aborted, or a test killed it, or it crashed. Only its own job or check fails.
static void lose_slot(const Loop *loop, Arena *arena, Slot *slot) {
    const char *how = slot_reap_dead(loop->slots, slot, arena);
    if (slot->job == NONE)
        return;
    const char *story = slot->overdue ? "it did not stop at its time limit, and was ended"
                                      : str_printf(arena, "the gpulit process that ran it %s", how);
    if (slot->card != NONE) {
        end_check(loop, arena, slot, story);
        return;
    }
    Ending ending = slot->interrupted ? ENDED_INTERRUPTED
                    : slot->overdue   ? ENDED_TIMED_OUT
                                      : ENDED_LOST;
    JobEnd end = {.ending = ending,
                  .result = {.verdict = verdict_of((Judgement){ending}),
                             .output = str_of(str_printf(arena, "%s\n", story)),
                             .elapsed = ledger_elapsed(loop->ledger, slot->job)}};
    end_job(loop, slot, &end, slot->overdue ? SUSPECT_TIMEOUT : SUSPECT_CRASH);
}

static void hear_end(const Loop *loop, Arena *arena, Slot *slot, Message *message) {
    JobEnd end = job_end_take(arena, message);
    // Such a slot cannot be used again: it would keep its interrupt, or a child that outlived KILL.
    if (slot->interrupted || slot->overdue || end.ending == ENDED_INTERRUPTED || end.stuck)
        slot_reap(slot, arena);
    // If we neither interrupted the slot nor denied it a card, then the test signalled its parent.
    if (end.ending == ENDED_INTERRUPTED && !slot->interrupted &&
        !ledger_was_denied(loop->ledger, slot->job)) {
        end.ending = ENDED_LOST;
        end.result.verdict = verdict_of((Judgement){end.ending});
        VEC_PUSH(arena, &end.result.warnings, "the gpulit process that ran it was interrupted");
    }
    end_job(loop, slot, &end, SUSPECT_NOTHING);
}

static void hear(const Loop *loop, Arena *arena, Slot *slot) {
    Message message;
    if (message_receive(arena, slot->socket, NO_DEADLINE, &message) != RECEIVED) {
        lose_slot(loop, arena, slot);
        return;
    }
    switch ((Say)message.type) {
    case SAY_ACQUIRE:
        hear_acquire(loop, slot, &message);
        break;
    case SAY_RESUME:
        hear_resume(loop, slot);
        break;
    case SAY_RESERVE:
        hear_reserve(loop, slot, (size_t)message_take_int(&message));
        break;
    case SAY_RELEASE:
        hear_release(loop, slot, release_take(&message));
        break;
    case SAY_BORROW_JOBS:
        lend_jobs(loop, slot, &message);
        break;
    case SAY_TAKE_WORKER:
        slot_lend_worker(loop->slots, slot, arena, &message);
        break;
    case SAY_PUT_WORKER:
    case SAY_BURY_WORKER:
        slot_return_worker(loop->slots, slot, &message);
        break;
    case SAY_ATTEMPT:
        slot_renew_backstop(slot);
        break;
    case SAY_RESULT:
        hear_end(loop, arena, slot, &message);
        break;
    case SAY_CHECKED:
        end_check(loop, arena, slot, message_take_name(&message));
        break;
    default:
        BUG("a slot said something unknown");
    }
}

// Waits for a message, an interrupt or a deadline.
static void listen_once(const Loop *loop, Arena *arena) {
    const Status *status = loop->status;
    double deadline = fmin(status_deadline(status), admission_deadline(loop->admission));
    deadline = fmin(deadline, loop->opening->deadline);
    // Handling one slot's message may fork another slot, so this works on a copy of the list.
    size_t count = loop->slots->all.count;
    struct pollfd *polled = ARENA_ARRAY(arena, struct pollfd, count + 2);
    Slot **heard = ARENA_ARRAY(arena, Slot *, count);
    bool expects_handover = false;
    for (size_t i = 0; i < count; i++) {
        heard[i] = loop->slots->all.items[i];
        polled[i] = (struct pollfd){heard[i]->socket, POLLIN};
        deadline = fmin(deadline, slot_backstop(heard[i]));
        expects_handover |= awaited_by(loop, heard[i]) != NONE;
    }
    polled[count] = (struct pollfd){status->stopped ? -1 : signals_watch_interrupts(), POLLIN};
    polled[count + 1] = (struct pollfd){loop->opening->fd, POLLIN};
    reporter_flush(status->reporter);
    if (expects_handover)
        linger_on(polled, count + 2);
    double asked = clock_now();
    if (poll(polled, count + 2, clock_poll_timeout(deadline)) < 0)
        return;
    if (polled[count + 1].revents || loop->opening->deadline <= asked)
        opening_end(loop->opening, loop->scheduler);
    // A slot is overdue only if its backstop passed before the poll, and the poll found no message
    // from it.
    for (size_t i = 0; i < count; i++) {
        if (polled[i].revents && heard[i]->socket >= 0)
            hear(loop, arena, heard[i]);
        else if (slot_backstop(heard[i]) <= asked)
            slot_abort(heard[i]);
    }
}

static bool decide(const Loop *loop, Decision *decision) {
    if (!status_check_stop(loop->status))
        ledger_admit(loop->ledger);
    return !loop->status->stopped && scheduler_next(loop->scheduler, decision);
}

void loop_run(const Loop *loop) {
    // Running jobs may use the cores of CPU jobs that are free.
    int jobs_without_cores = loop->slots->run->options->jobs - process_core_count();
    jobs_without_cores = jobs_without_cores > 0 ? jobs_without_cores : 0;
    for (bool busy = !ledger_all_closed(loop->ledger); busy;) {
        Arena arena = {0};
        Decision next;
        grant_again(loop, &arena);
        while (decide(loop, &next))
            carry_out(loop, &arena, next);
        VEC_EACH (slot, &loop->slots->all)
            if (loop->status->stopped && (*slot)->job != NONE)
                slot_interrupt(*slot, loop->scheduler);
        parallel_set_spare_cores(scheduler_free_jobs(loop->scheduler) - jobs_without_cores);
        busy = slots_any_busy(loop->slots);
        if (busy)
            listen_once(loop, &arena);
        arena_release(&arena);
    }
    BUG_UNLESS(loop->status->stopped || ledger_all_closed(loop->ledger));
}
