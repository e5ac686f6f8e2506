// What has become of each job of a batch. It decides whether a job's result stands or the job runs
// again, and reports each test exactly once, when the last of its jobs is closed.
#pragma once

#include "coordinator/campaign.h"
#include "coordinator/listings.h"
#include "coordinator/scheduler.h"
#include "coordinator/status.h"
#include "slot/orders.h"

typedef struct Ledger Ledger;

// The campaign may be NULL.
Ledger *ledger_new(Arena *arena, Status *status, Listings *listings, Campaign *campaign,
                   Scheduler *scheduler);
// Keeps a copy of the plan, and queues its jobs with the scheduler, whose units have the same
// numbers. With `alone`, nothing else runs while one of them does.
void ledger_add(Ledger *ledger, const Plan *plan, bool alone);
// By number.
Jobs ledger_jobs(const Ledger *ledger);
bool ledger_all_closed(const Ledger *ledger);

// Lets the scheduler start the tests that no longer wait for other tests. Closes those whose set-up
// has failed.
void ledger_admit(Ledger *ledger);
void ledger_start(Ledger *ledger, int job, int slot);
// The seconds since ledger_start.
double ledger_elapsed(const Ledger *ledger, int job);
void ledger_hold(Ledger *ledger, int job, Devices devices);
// The job releases its devices. `suspicious` means that their cards need a check.
void ledger_release(Ledger *ledger, int job, bool suspicious);
// Records that launches used the devices that the job last released, and how long their copies and
// kernels took.
void ledger_count_launch(Ledger *ledger, int job, double device_seconds);
// The job was refused the cards that it asked for, so this run of it does not count.
void ledger_deny(Ledger *ledger, int job);
bool ledger_was_denied(const Ledger *ledger, int job);
// Records how a job ended. Call it after scheduler_finish.
void ledger_end(Ledger *ledger, int job, const JobEnd *end);
// Closes a job that will not start.
void ledger_skip(Ledger *ledger, int job, const char *reason);

// Between these two calls a card that the job used is being checked, and its result is held back.
void ledger_await_check(Ledger *ledger, int job);
void ledger_end_check(Ledger *ledger, int job);
bool ledger_is_held_back(const Ledger *ledger, int job);
// A card failed its check after the suspect used it, and `what` says so. The witnesses held the
// card at the same time. Any of them may be the real cause, so the suspect's result is held back
// until they have run again, and the blame moves to one that then breaks a card.
void ledger_blame(Ledger *ledger, int suspect, Numbers witnesses, const char *what);
bool ledger_is_blamed(const Ledger *ledger, int job);

// Reports all the tests that are left. Jobs that never ended are skipped.
void ledger_close(Ledger *ledger);
