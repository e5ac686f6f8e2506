// A slot's side of the protocol: borrowing cards, CPU jobs and workers from the coordinator.
#pragma once

#include "plan/run.h"
#include "slot/launcher.h"
#include "slot/leftovers.h"
#include "slot/mutant_run.h"
#include "slot/orders.h"

typedef struct Lease {
    const Run *run;
    Arena *arena;
    int socket;
    Leftovers *leftovers;  // the slot's, which outlast a job
    MutantRun *mutant_run; // under `gpulit mutate`; else NULL
    double deadline;       // is extended by the time spent waiting
    double waited;
    Devices devices; // the twins of this attempt, once granted
    bool holding;
    bool is_for_launch;    // a launch in this process has used the cards that are held
    double device_seconds; // of its copies and kernels
    bool is_bound;         // it must use those twins for the rest of the attempt
    bool lacks_job;        // it has had no CPU job since the last release
    bool denied;           // no card will come, and the attempt counts for nothing
} Lease;

// Starts an attempt, which may get other twins than the last. A timeout of 0 is none.
void lease_begin(Lease *lease, double timeout);
// Waits for the cards, unless they are held. False if they are denied or the run is interrupted.
bool lease_acquire(Lease *lease);
// Gives back the cards, if they are held, and the CPU job with them.
void lease_release(Lease *lease, Suspicion suspicion);
// Waits for a CPU job, unless one is held. False if the run is interrupted.
bool lease_compute(Lease *lease);
// A lender for one launch. The caller releases the cards if they are still held afterwards. They
// are if they were held before the launch, or if it gave cause for suspicion.
Lender lease_lender(Lease *lease);
