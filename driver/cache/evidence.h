// Gathers the files and settings that a test's result depends on, for --resume and for bundles.
// Evidence is a sequence of premises (see cache/premise.h). A process gathers for one test at a
// time. A worker and a wrapped launch send theirs to the slot. These functions do nothing except
// between evidence_begin and evidence_end.
#pragma once

#include "cache/premise.h"

// Starts gathering, which includes all that this process reads and runs (os/witness.h).
// `read_command`, which may be NULL, is given each command that is about to start.
void evidence_begin(void (*read_command)(Words argv, const char *cwd));
bool evidence_is_wanted(void);
// The evidence so far. It is valid until more is added.
Str evidence_so_far(void);
Str evidence_end(Arena *arena);

// Leaves out a file, or all below a folder, because the test itself writes it. The path is
// absolute.
void evidence_ignore(const char *path);
void evidence_add(Str evidence);
void evidence_add_inputs(Inputs inputs);
void evidence_add_setting(const char *name, Hash state);
void evidence_add_unknown(const char *why);
// Adds a file, or the names in a folder, even if evidence_ignore has left it out.
void evidence_insist_on(const char *path);
// Notes a path that a command names, and so may read. A file is added unless the test changes it. A
// folder is added with all below it.
void evidence_suspect(const char *path);
