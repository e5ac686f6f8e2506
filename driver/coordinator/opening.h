// Creates a card's first context ahead of the first launch. That takes 100 ms, during which the
// other tests are planned, and the first ones are built and make their inputs. No test gets the
// card meanwhile, since its launch would only wait.
#pragma once

#include "coordinator/scheduler.h"
#include "plan/plan.h"
#include "worker/pool.h"

typedef struct Opening {
    bool is_decided; // later plans are ignored
    int card;
    int fd; // readable once the context is made; -1 if none is awaited
    double deadline;
} Opening;

Opening opening_make(void);
// Call it for each plan in turn.
void opening_consider(Opening *opening, const Run *run, const Plan *plan, WorkerPool *workers,
                      Scheduler *scheduler);
// Lets tests have the card, once the descriptor is readable or the deadline has passed.
void opening_end(Opening *opening, Scheduler *scheduler);
