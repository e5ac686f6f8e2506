// The subcommands. Each takes the arguments after its name and gives the exit status.
#pragma once

#include "base/words.h"
#include "model/verdict.h"

enum {
    EXIT_WELL = 0,
    EXIT_TEST_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_INCOMPLETE = 3,
    EXIT_UNSUPPORTED = 77, // Automake's status for a skip
};

// The exit status of a process that runs one launch script.
int exit_status_of_launch(Ending ending);

int command_run(Arena *arena, Words args);
int command_devices(Arena *arena, Words args);
int command_launch(Arena *arena, Words args);
int command_filecheck(Arena *arena, Words args);
int command_init(Arena *arena, Words args);
int command_import(Arena *arena, Words args);
int command_lint(Arena *arena, Words args);
int command_mutate(Arena *arena, Words args);
int command_merge(Arena *arena, Words args);
int command_slurm(Arena *arena, Words args);
int command_cache(Arena *arena, Words args);
// Started by a test's command, in place of %{launch}.
int command_wrapped_launch(Arena *arena, Words args);
// Started by gpulit itself, with a socket as descriptor 3.
int command_worker(Arena *arena, Words args);
