// Probing from the outside: each back end in a worker of its own, all at once, with a deadline.
#pragma once

#include "worker/pool.h"

// A probe that hangs or crashes is a warning that names the library. The workers that found devices
// go to the pool, if there is one, to be the first warm ones.
void survey_backends(Arena *arena, WorkerPool *pool, Words backends, Env env, Devices *devices,
                     Diag *diag);
// How long a probe may take.
double survey_seconds(Diag *diag);
