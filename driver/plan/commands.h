// A test's commands on one lane. A substitution that needs a device stays in them as a node, which
// slot/attempt.c handles when the shell reaches it. shell/tree.h parses the commands, and
// shell/launch_uses.h answers questions about their launches. This runs in a slot's process, and in
// the coordinator's for lint.
#pragma once

#include "plan/run.h"
#include "shell/launch_uses.h"
#include "suite/source.h"

typedef struct Target {
    const char *backend;  // NULL for the host
    const Device *device; // NULL for the host; for lint, also where no such device is present
    Devices all;          // one of each kind that the test runs on
} Target;

bool commands_expand(Arena *arena, const Source *source, const Target *target, RunLines *lines,
                     Diag *diag);
// Expands the text of a directive, such as a path, with the substitutions that a RUN line in its
// place would have. Nothing is quoted.
bool commands_expand_text(Arena *arena, const Source *source, const Target *target, Clause *text,
                          Diag *diag);
// The names in the launch script's file("...") that have a `%`, each followed by its expansion, as
// ScriptOptions.files takes them. The definitions above `line` of the test's file count.
Words commands_expand_files(Arena *arena, const Source *source, const Target *target, int line);
// Every command that the test may have on a device of the back end: both branches of each %if are
// kept.
Tree commands_possible(Arena *arena, const Source *source, const char *backend);
// The launches in those commands.
LaunchUses commands_possible_launches(Arena *arena, const Source *source, const char *backend);
// What %{run} adds to the environment for these devices, which are held together. `devices` may be
// empty.
Words commands_pin(Arena *arena, const Source *source, const char *backend, Devices devices);
