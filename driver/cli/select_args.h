// The parts of test selection that read files. The options' table is in option_tables.h.
#pragma once

#include "suite/select.h"

// Reads what --shard-times and --failed-in name. `run_name` may be NULL. False after a diagnostic.
bool select_args_read_files(Arena *arena, SelectOptions *options, const char *run_name, Diag *diag);
// Warns of the failures of --failed-in that are not among the discovered tests.
void select_args_check_failures(const SelectOptions *options, Tests tests, Diag *diag);
