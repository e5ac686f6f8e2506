// Which of a test's commands build it and which run it, for --build-only and --run-only.
#pragma once

#include "model/config.h"

// Build commands, and the run commands before the next build, which may overwrite their files.
// Each list starts a shell of its own. Places count the script's pieces, and are the same on both
// machines.
typedef struct Leg {
    Clauses build, run;
    int build_place, run_place; // of the first of each
} Leg;

typedef struct Phases {
    Clauses whole; // for a full run
    Clauses build; // its launches are cut down to the command that builds the kernel
    Clauses run;
    VEC(Leg) legs; // those two again, in one or more parts
} Phases;

// Whether any command runs a program on a device.
bool phases_use_device(Clauses commands);
// Without `unfiltered`, such lines have run on an earlier device and are left out, but for those
// after an `rm`, which may have taken what they made.
Phases phases_split(Arena *arena, const Config *config, Clauses commands, bool unfiltered);
// For a test with nothing that marks a command as one that runs.
Phases phases_of_build(Arena *arena, Clauses commands);
