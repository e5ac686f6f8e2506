// A test's commands on one lane. What needs a device stays in them as a marker word, which
// slot/attempt.c acts on when the shell gets there.
#pragma once

#include "plan/plan.h"

#define MARK_RUN "gpulit:run"
#define MARK_UNFILTERED "gpulit:unfiltered"
#define MARK_AUX "gpulit:aux"
#define MARK_CASE "gpulit:case"
#define MARK_LAUNCH "gpulit:launch"

typedef struct Target {
    const char *backend;  // NULL for the host
    const Device *device; // NULL for the host; for lint, also where no such device is present
    Devices all;          // one of each kind that the test runs on
} Target;

bool commands_expand(Arena *arena, const Source *source, const Target *target, Clauses *commands,
                     Diag *diag);
// A shell's log, with the substitutions that the user wrote in place of the markers.
Str commands_unmark_log(Arena *arena, Str log);
// What %{run} adds to the environment on these devices, which are held together; or on none.
Words commands_pin(Arena *arena, const Test *test, const char *backend, Devices devices);
