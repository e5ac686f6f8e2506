// A run, for the commands that parse its options.
#pragma once

#include "cli/run_args.h"

// `parsed` and `status` are as run_args_parse left them. Gives the exit status.
int run_carry_out(Arena *arena, const RunRequest *given, bool parsed, int status);
