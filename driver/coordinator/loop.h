// A list of tests on its way through the slots: what the coordinator's parts share.
#pragma once

#include "coordinator/slots.h"
#include "slot/orders.h"

// What is known of a job between its start and its verdict.
typedef struct Progress {
    Arena arena;
    DeviceResult result;
    Ending ending;
    Str cases; // what its program listed
    bool ended;
    bool denied;           // it was refused a card, since that was set aside
    int doubts;            // checks under way of cards that it used
    bool bystander;        // such a card failed, through another test
    bool suspicious;       // it left a card in doubt itself
    const char *condemned; // what it did to a card
    Job *accused;          // was blamed while this one shared its card, and awaits its second go
} Progress;

typedef struct Round {
    Run *run;
    Arena arena;
    VEC(Plan *) plans; // in the order of the tests
    size_t shown;      // the plans before this one are reported, or have started
    Jobs jobs;         // numbered as the scheduler's units
    Scheduler *scheduler;
    Slots slots;
    struct CardWatch *cards; // by Device.card
    size_t unfinished;       // jobs
} Round;

// Runs the plans' jobs, and reports every plan.
void round_run(Round *round);
// A slot with nothing to do, started if need be. NULL with errno.
Slot *round_idle_slot(Round *round);
// Makes the slot wind up its job, and answers it if it waits.
void round_interrupt(Round *round, Slot *slot);
