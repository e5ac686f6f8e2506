// Takes tests through planning and the slots to the reporter.
#pragma once

#include "plan/run.h"

// Whether no more tests may start. Notices an interrupt, and the end of --max-time.
bool run_is_stopped(Run *run);
// Plans and runs the tests, and hands each one's result to the reporter.
void run_tests(Run *run, Tests tests);
// Reports tests that a filter left out.
void run_exclude(Run *run, Tests tests);
