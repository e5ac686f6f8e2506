// The coordinator's loop: carries out the scheduler's decisions, and hears what the slots say.
#include "coordinator/loop.h"

#include "coordinator/cards.h"
#include "coordinator/coordinator.h"
#include "coordinator/ledger.h"
#include "os/clock.h"
#include "os/signals.h"
#include "os/sweep.h"
#include "slot/job.h"

#include <errno.h>
#include <poll.h>

Slot *round_idle_slot(Round *round) {
    VEC_EACH (slot, &round->slots)
        if ((*slot)->socket >= 0 && (*slot)->job == NONE)
            return *slot;
    return slot_start(round->run, round->jobs, &round->slots);
}

// A slot that has just spoken or been answered is keeping its own time. Its backstop starts afresh,
// since the delay may have been ours: a pager can hold up the coordinator for any time.
static void allow_anew(const Round *round, Slot *slot) {
    double timeout = job_timeout(round->run, round->jobs.items[slot->job]->plan->test);
    if (slot->card == NONE)
        slot_allow(slot, slot->interrupted ? 0 : timeout > 0 ? timeout : NO_DEADLINE);
}

static void answer_wait(const Round *round, Slot *slot, Say what, Devices devices) {
    slot->waiting = false;
    allow_anew(round, slot);
    Buf body = {0};
    message_put_int(&body, (int64_t)devices.count);
    VEC_EACH (device, &devices)
        message_put_int(&body, (*device)->index);
    slot_tell(slot, what, &body);
}

void round_interrupt(Round *round, Slot *slot) {
    if (slot->interrupted)
        return;
    slot_interrupt(slot);
    if (slot->waiting) {
        scheduler_release(round->scheduler, slot->job);
        answer_wait(round, slot, SAY_GRANTED, (Devices){0});
    }
    slot_allow(slot, 0);
}

static void start_job(Round *round, int job) {
    Slot *slot = round_idle_slot(round);
    if (!slot) {
        round->run->stopped = str_printf(
            round->run->arena, "no process could be started: %s; try a lower -j", strerror(errno));
        scheduler_finish(round->scheduler, job);
        return;
    }
    slot->job = job;
    slot->card = NONE;
    round->jobs.items[job]->slot = slot;
    // The journal has the start before the test can do any harm.
    ledger_start(round, job, slot->number);
    reporter_flush(round->run->reporter);
    allow_anew(round, slot);
    Buf body = {0};
    message_put_int(&body, job);
    slot_tell(slot, SAY_JOB, &body);
}

static void carry_out(Round *round, Arena *arena, Decision decision) {
    Job *job = round->jobs.items[decision.unit];
    Devices devices = {0};
    // A culprit's retry or repeat would only take down a twin, or the card that was just recovered.
    if (decision.kind == DECIDE_GRANT && job->progress->condemned) {
        scheduler_release(round->scheduler, decision.unit);
        decision.kind = DECIDE_DENY;
    }
    switch (decision.kind) {
    case DECIDE_START:
        start_job(round, decision.unit);
        break;
    case DECIDE_GRANT:
        devices = cards_granted(round, arena, decision.unit);
        job->slot->holding = true;
        ledger_hold(round, decision.unit, devices);
        answer_wait(round, job->slot, SAY_GRANTED, devices);
        break;
    case DECIDE_DENY:
        job->progress->denied = true;
        answer_wait(round, job->slot, SAY_GRANTED, devices);
        break;
    case DECIDE_RESUME:
        answer_wait(round, job->slot, SAY_RESUMED, devices);
        break;
    case DECIDE_ABANDON:
        ledger_skip(round, decision.unit, "its card was set aside, and no twin is left");
        break;
    }
}

static void release_cards(Round *round, Slot *slot, Suspicion suspicion) {
    if (!slot->holding)
        return;
    slot->holding = false;
    scheduler_release(round->scheduler, slot->job);
    ledger_release(round, slot->job);
    cards_released(round, slot->job, slot->interrupted ? SUSPECT_NOTHING : suspicion);
}

// A retry stays with a card that is in doubt, until it is known whether it may run at all.
static void begin_wait(Round *round, Slot *slot, Message *message) {
    bool tied = round->jobs.items[slot->job]->progress->doubts;
    slot->waiting = true;
    if (slot->interrupted)
        answer_wait(round, slot, SAY_GRANTED, (Devices){0});
    else if (message->type == SAY_ACQUIRE)
        scheduler_acquire(round->scheduler, slot->job, message_take_int(message) || tied);
    else
        scheduler_resume(round->scheduler, slot->job);
}

static void end_job(Round *round, Slot *slot, const JobEnd *end, Suspicion suspicion) {
    int job = slot->job;
    release_cards(round, slot, suspicion);
    if (end->stuck || slot->stuck_worker)
        cards_stuck(round, job);
    slot->job = NONE;
    slot->waiting = slot->stuck_worker = false;
    scheduler_finish(round->scheduler, job);
    ledger_end(round, job, end);
}

static void end_check(Round *round, Slot *slot, const char *fault) {
    int card = slot->card;
    slot->job = slot->card = NONE;
    slot->stuck_worker = false;
    if (slot->overdue && slot->pid)
        slot_reap(&round->arena, slot);
    cards_checked(round, card, fault);
}

static bool is_ours(void *context, pid_t child) {
    const Round *round = context;
    VEC_EACH (slot, &round->slots)
        if ((*slot)->socket >= 0 && (*slot)->pid == child)
            return true;
    return worker_pool_owns(round->run->workers, child);
}

// It was ended for being overdue, or a test killed it, or it crashed. Only that test pays.
static void lose_slot(Round *round, Arena *arena, Slot *slot) {
    const char *how = slot_reap(arena, slot);
    slot_recall_workers(round->run, slot);
    sweep_descendants(is_ours, round);
    if (slot->job == NONE)
        return;
    const char *story = slot->overdue ? "it did not stop at its time limit, and was ended"
                                      : str_printf(arena, "the gpulit process that ran it %s", how);
    if (slot->card != NONE) {
        end_check(round, slot, story);
        return;
    }
    Ending ending = slot->interrupted ? ENDED_INTERRUPTED
                    : slot->overdue   ? ENDED_TIMED_OUT
                                      : ENDED_MALFORMED;
    double start = round->run->started + round->jobs.items[slot->job]->progress->result.start;
    JobEnd end = {.ending = ending,
                  .result = {.verdict = verdict_of((Judgement){ending}),
                             .output = str_of(str_printf(arena, "%s\n", story)),
                             .elapsed = clock_now() - start}};
    end_job(round, slot, &end, slot->overdue ? SUSPECT_TIMEOUT : SUSPECT_CRASH);
}

static void hear_end(Round *round, Arena *arena, Slot *slot, Message *message) {
    JobEnd end = protocol_take_end(arena, message);
    // An interrupt stays with its process, and so does a child that cannot be killed.
    if (slot->interrupted || slot->overdue || end.ending == ENDED_INTERRUPTED || end.stuck)
        slot_reap(arena, slot);
    // Unless it was our doing, a test has signalled its parent.
    if (end.ending == ENDED_INTERRUPTED && !slot->interrupted &&
        !round->jobs.items[slot->job]->progress->denied) {
        end.ending = ENDED_MALFORMED;
        end.result.verdict = VERDICT_UNRESOLVED;
        VEC_PUSH(arena, &end.result.warnings, "the gpulit process that ran it was interrupted");
    }
    end_job(round, slot, &end, SUSPECT_NOTHING);
}

static void hear(Round *round, Arena *arena, Slot *slot) {
    Message message;
    if (message_receive(arena, slot->socket, NO_DEADLINE, &message) != RECEIVED) {
        lose_slot(round, arena, slot);
        return;
    }
    switch ((Say)message.type) {
    case SAY_ACQUIRE:
    case SAY_RESUME:
        begin_wait(round, slot, &message);
        break;
    case SAY_RELEASE:
        release_cards(round, slot, (Suspicion)message_take_int(&message));
        break;
    case SAY_TAKE_WORKER:
        slot_lend_worker(round->run, arena, slot, &message);
        allow_anew(round, slot);
        break;
    case SAY_PUT_WORKER:
        slot_return_worker(round->run, slot, &message);
        break;
    case SAY_ATTEMPT:
        allow_anew(round, slot);
        break;
    case SAY_RESULT:
        hear_end(round, arena, slot, &message);
        break;
    case SAY_CHECKED:
        end_check(round, slot, message_take_name(&message));
        break;
    default:
        BUG("a slot said something unknown");
    }
}

static double backstop_of(const Slot *slot) {
    return slot->job == NONE || slot->waiting ? NO_DEADLINE : slot->backstop;
}

static bool any_busy(const Round *round) {
    VEC_EACH (slot, &round->slots)
        if ((*slot)->job != NONE)
            return true;
    return false;
}

static void listen_once(Round *round, Arena *arena) {
    Run *run = round->run;
    double deadline = NO_DEADLINE;
    if (!run->stopped && run->options->max_time > 0)
        deadline = fmin(deadline, run->started + run->options->max_time);
    size_t count = round->slots.count;
    struct pollfd *polled = ARENA_ARRAY(arena, struct pollfd, count + 1);
    Slot **heard = ARENA_ARRAY(arena, Slot *, count);
    for (size_t i = 0; i < count; i++) {
        heard[i] = round->slots.items[i];
        polled[i] = (struct pollfd){heard[i]->socket, POLLIN};
        deadline = fmin(deadline, backstop_of(heard[i]));
    }
    polled[count] = (struct pollfd){run->stopped ? -1 : signals_watch_interrupts(), POLLIN};
    reporter_flush(run->reporter);
    double asked = clock_now();
    if (poll(polled, count + 1, clock_poll_timeout(deadline)) < 0)
        return;
    // Only a slot that was silent when asked, after its backstop, is overdue.
    for (size_t i = 0; i < count; i++) {
        if (polled[i].revents && heard[i]->socket >= 0)
            hear(round, arena, heard[i]);
        else if (backstop_of(heard[i]) <= asked)
            slot_abort(heard[i]);
    }
}

void round_run(Round *round) {
    Run *run = round->run;
    for (bool busy = round->unfinished > 0; busy;) {
        Arena arena = {0};
        for (Decision next; !run_is_stopped(run) && scheduler_next(round->scheduler, &next);)
            carry_out(round, &arena, next);
        VEC_EACH (slot, &round->slots)
            if (run->stopped && (*slot)->job != NONE)
                round_interrupt(round, *slot);
        busy = any_busy(round);
        if (busy)
            listen_once(round, &arena);
        arena_release(&arena);
    }
    BUG_UNLESS(run->stopped || !round->unfinished);
    ledger_close(round);
    slots_end(&round->arena, round->slots);
}
