// The cases that sources listed, which take their place and run in a second round.
#pragma once

#include "coordinator/loop.h"

// Adds the cases that a plan's jobs listed to `run->cases`. False if they listed none.
bool cases_take(Run *run, const Plan *plan);
// Runs those that `chosen` holds, and notes of each source whether any of its cases failed.
void cases_run_round(Run *run, Tests chosen);
