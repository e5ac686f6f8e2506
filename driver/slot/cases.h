// Catch2 and GoogleTest files, in the slot's process. The job of a source builds it and lists its
// cases, which then take its place and run in the coordinator's next batch. suite/cases.h has the
// rest.
#pragma once

#include "plan/phases.h"
#include "slot/attempt.h"

// Gives a source a %t for each kind of device, since all its builds must last for the second batch.
void cases_place_build(Arena *arena, Source *source, const Device *device);
// Whether the test is a case or a prebuilt program, which has nothing left to build.
bool cases_is_built(const Test *test);
// Runs the run phase of a built test, or all of a prebuilt one.
ShellResult cases_run_one(Attempt *attempt);
// Runs the run phase of a source just far enough to set `attempt->cases`.
ShellResult cases_list(Attempt *attempt, const Phases *phases);
