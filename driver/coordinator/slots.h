// A forked process that runs one job at a time, and ends all that the job leaves behind.
#pragma once

#include "plan/plan.h"
#include "slot/orders.h"

typedef VEC(Job *) Jobs;

// The coordinator's view of one.
typedef struct Slot {
    int number;
    pid_t pid;
    int socket; // -1 once it has gone
    int job;    // NONE if it is idle
    int card;   // that it checks on the job's behalf, or NONE if it runs the job
    bool waiting, holding;
    bool interrupted;  // it ends after this job
    bool overdue;      // it was ended for outstaying the backstop
    bool stuck_worker; // a device's worker that it had outlived KILL
    double backstop;   // when the coordinator stops trusting it to keep its own deadline
    Numbers loans;     // workers
} Slot;
typedef VEC(Slot *) Slots;

// Forks a slot, and adds it to the list. NULL with errno.
Slot *slot_start(Run *run, Jobs jobs, Slots *slots);
// Releases the body. A slot that has gone is noticed when its socket is read.
void slot_tell(const Slot *slot, Say what, Buf *body);
// Sets the backstop to some grace after this many seconds.
void slot_allow(Slot *slot, double seconds);

// These answer SAY_TAKE_WORKER and SAY_PUT_WORKER.
void slot_lend_worker(Run *run, Arena *arena, Slot *slot, Message *request);
void slot_return_worker(Run *run, Slot *slot, Message *request);
// Ends the workers that a lost slot had.
void slot_recall_workers(Run *run, Slot *slot);

// Has it wind up its job as interrupted.
void slot_interrupt(Slot *slot);
// Has it end its processes and itself at once, whatever it is doing. A second call kills it.
void slot_abort(Slot *slot);
// Closes its socket, which ends an idle slot, and reaps it. Says how it ended.
const char *slot_reap(Arena *arena, Slot *slot);
// Ends and reaps idle slots, all at once.
void slots_end(Arena *arena, Slots slots);
