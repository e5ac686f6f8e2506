// The event loop of a batch: it carries out the scheduler's decisions and handles the slots'
// messages. It has no state of its own.
#pragma once

#include "coordinator/cards.h"
#include "coordinator/opening.h"

typedef struct Loop {
    Status *status;
    Scheduler *scheduler;
    Ledger *ledger;
    Slots *slots;
    Cards *cards;
    Admission *admission;
    Opening *opening;
} Loop;

// Returns when every job is closed, or the run is stopped and every slot is idle.
void loop_run(const Loop *loop);
