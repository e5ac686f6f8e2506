// Gets a launch's programs before it asks for a card: from the cache, or from their compiler.
#pragma once

#include "slot/launch.h"

// The compiler that the script names, or else the first that takes the suffix of its source.
// ENDED_SELF_SKIPPED if the device cannot load what that one gives.
Ending programs_choose_compiler(Launch *launch, const LaunchScript *script);
// Once the builds are listed: gives the task its compiler. A build's own suffix overrules the
// choice.
Ending programs_settle_compiler(Launch *launch);
// Fills in the programs, except those that the device's worker will compile itself.
Ending programs_obtain(Launch *launch);
// Caches those that this worker compiled.
void programs_keep(Launch *launch, const Program *programs);
// Takes the logs of the programs as a device's worker has loaded them, which is NULL if it failed
// to. `said` has what that worker has reported so far.
void programs_note_loading(Launch *launch, const Program *loaded, Diag *said);
// The compilers' logs to print before the messages of a launch with this ending: all of them if it
// passed, and otherwise those of the builds that a failing combination used.
Str programs_logs(const Launch *launch, Ending ending);
