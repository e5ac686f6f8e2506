// Runs one phase of a test, in the slot's process. Both phases follow the whole tree's `&&`, `||`
// and `;`, and use a recorded or assumed status for each pipeline that belongs to the other phase.
#pragma once

#include "plan/phases.h"
#include "slot/attempt.h"

// Builds the test and its launches, and stores all that in the bundle. With no `build` it runs only
// the build commands, and leaves their files in place.
ShellResult split_build(Attempt *attempt, const Phases *phases, Build *build);
// Runs the run commands, with the files and statuses that the build had at their places. With no
// `build` the files are in place, and every build command counts as passed.
ShellResult split_run(Attempt *attempt, const Phases *phases, Build *build);
