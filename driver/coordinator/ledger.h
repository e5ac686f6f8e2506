// From the ends of jobs to the results of tests: each plan is reported exactly once.
#pragma once

#include "coordinator/loop.h"

// Hands a result to the reporter, and stops the run at --max-failures.
void ledger_report(Run *run, Test *test, TestResult *result);

void ledger_start(Round *round, int job, int slot);
void ledger_hold(Round *round, int job, Devices devices);
void ledger_release(Round *round, int job);
// Takes the end of a job that the scheduler has finished.
void ledger_end(Round *round, int job, const JobEnd *end);
// A card failed after the suspect did `what`, while the witnesses held it. Any of those may be the
// real cause, so the blame waits for their second go, and moves to one that fails a card again.
void ledger_condemn(Round *round, int suspect, Numbers witnesses, const char *what);
// Once it has ended and no card of its is in doubt, its result stands or it is queued again.
void ledger_settle(Round *round, int job);
// A job that will not start.
void ledger_skip(Round *round, int job, const char *reason);
// Reports all that is left, with the jobs that never ended as not run.
void ledger_close(Round *round);
