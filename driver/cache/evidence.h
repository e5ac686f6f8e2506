// Gathers what a test's result rests on, for --resume and for bundles: a row of premises (see
// cache/premise.h). A process gathers for one test at a time. A worker and a wrapped launch send
// theirs to the slot. Outside evidence_begin and evidence_end, nothing here has any effect.
#pragma once

#include "cache/premise.h"

// From here on it also hears of what this process reads and runs (os/witness.h). `read_command`,
// which may be NULL, is given each command that is about to start.
void evidence_begin(void (*read_command)(Words argv, const char *cwd));
bool evidence_is_wanted(void);
// All so far, until the next change.
Str evidence_so_far(void);
Str evidence_end(Arena *arena);

// Leaves out a file or all below a folder, as the test's own work. The path is absolute.
void evidence_ignore(const char *path);
void evidence_add(Str evidence);
void evidence_add_inputs(Inputs inputs);
void evidence_add_setting(const char *name, Hash state);
void evidence_add_unknown(const char *why);
// Adds a file, or the names in a folder, even if it is among the test's own work.
void evidence_insist_on(const char *path);
// A command names this, and may read it. If it is a file that the test does not change, it counts.
// If it is a folder, all below it counts.
void evidence_suspect(const char *path);
