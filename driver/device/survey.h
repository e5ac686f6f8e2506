// Probes back ends for their devices: each in a worker of its own, all at once, with a deadline.
#pragma once

#include "worker/pool.h"

// What is found of some back ends.
typedef struct Survey {
    Devices devices;
    Outages outages;
} Survey;

// Adds to `found`. A probe that fails, hangs or crashes is an outage, with a warning that names the
// library. Workers that found devices are kept in the pool, if there is one, for the first
// launches.
void survey_backends(Arena *arena, WorkerPool *pool, Words backends, Env env, Survey *found,
                     Diag *diag);
// The same for the device that a back end's sanitizer simulates.
void survey_simulator(Arena *arena, const char *backend, Env env, Survey *found, Diag *diag);
// How long a probe may take.
double survey_seconds(Diag *diag);
