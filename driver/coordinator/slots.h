// The coordinator's end of its slots: the forked processes that each run one job at a time.
// slot/serve.c is the other end. Other modules read these structs, and only this one changes them.
#pragma once

#include "coordinator/scheduler.h"
#include "plan/plan.h"
#include "report/reporter.h"
#include "slot/orders.h"
#include "worker/pool.h"

typedef struct Slot {
    int number;
    pid_t pid;
    int socket;        // -1 once it has gone
    int job;           // NONE if it is idle
    int card;          // the one that it is checking after that job, or NONE if it runs the job
    bool waiting;      // for an answer from the coordinator
    bool holding;      // it holds its job's cards
    bool interrupted;  // it ends after this job
    bool overdue;      // it was aborted, since it passed its backstop
    bool stuck_worker; // one of its device workers outlived KILL
    bool retired;      // it only keeps the processes that its last job left for other tests
    double timeout;    // of one attempt of its job; 0 is none
    double backstop;   // when to abort the slot if it has failed to enforce the timeout itself
    Numbers loans;     // the workers that it has borrowed
    bool wants_worker; // it wants a worker along with the cards that it waits for
    bool wants_fresh;
    Sanitize wanted_checks;
    Env wanted_env;
    Arena wish_arena;
} Slot;

typedef struct Slots {
    Arena *arena;
    const Run *run;
    Jobs jobs;
    WorkerPool *workers;
    Reporter *reporter;
    bool *has_run;   // whether each test has run, by the number of its first job
    VEC(Slot *) all; // by number
} Slots;

Slots slots_make(Arena *arena, const Run *run, Jobs jobs, WorkerPool *workers, Reporter *reporter);
// A slot with nothing to do, forked if need be. NULL with errno.
Slot *slots_find_idle(Slots *slots);
// The slot that is running the job.
Slot *slots_find_job(const Slots *slots, int job);
bool slots_any_busy(const Slots *slots);
// Ends and reaps all the slots, which must be idle.
void slots_end(Slots *slots);

// Orders for an idle slot. If it has died, that shows when its socket is next read.
void slot_order_job(const Slots *slots, Slot *slot, int job);
void slot_order_check(const Slots *slots, Slot *slot, int job, const Device *device, Check check);
// Marks the slot idle, after it has finished its order.
void slot_finish(Slot *slot);
// Gives the slot no more orders, since an order would end the processes that it keeps.
void slot_retire(Slot *slot);

// The slot has asked for cards or for a CPU job. Its backstop is suspended until the answer.
void slot_wait(Slot *slot);
// Keeps what a SAY_ACQUIRE says about a worker, for the grant.
void slot_note_wish(Slot *slot, Message *request);
// Wakes a slot that waits for cards ahead of its grant, since waking takes longer than a small
// launch.
void slot_alert(const Slot *slot);
// The answers to a waiting slot.
void slot_grant(const Slots *slots, Slot *slot, Devices devices);
void slot_deny(Slot *slot);
void slot_resume(Slot *slot);
// The slot no longer holds its cards.
void slot_release(Slot *slot);

// These answer SAY_TAKE_WORKER and SAY_PUT_WORKER.
void slot_lend_worker(const Slots *slots, Slot *slot, Arena *arena, Message *request);
void slot_return_worker(const Slots *slots, Slot *slot, Message *request);
// Returns a worker that the slot no longer needs to the pool.
void slot_put_worker(const Slots *slots, Slot *slot, int worker);
// Whether the slot has a worker with the card open. It may keep one after it releases the card.
bool slot_has_worker_on(const Slots *slots, const Slot *slot, int card);

// Restarts the slot's backstop with a whole timeout.
void slot_renew_backstop(Slot *slot);
// When to abort the slot, or NO_DEADLINE.
double slot_backstop(const Slot *slot);
// Tells the slot to end its job as interrupted. A waiting slot leaves the scheduler's queue and is
// denied.
void slot_interrupt(Slot *slot, Scheduler *scheduler);
// Tells the slot to end its processes and itself at once. A second call kills it.
void slot_abort(Slot *slot);
// Closes the slot's socket, which ends an idle slot, and reaps it. Returns how it ended.
const char *slot_reap(Slot *slot, Arena *arena);
// The same for a slot that has died, whose workers and orphaned processes are ended too.
const char *slot_reap_dead(Slots *slots, Slot *slot, Arena *arena);
