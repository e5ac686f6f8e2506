// Decides what starts next and which unit gets a card. It uses no clock, process or file.
//
// A unit of work holds one CPU job while it computes or uses a card, and none while it waits for a
// card or for host memory. Releasing a card gives up the CPU job too, so that the next waiter can
// start at once.
#pragma once

#include "base/numbers.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Scheduler Scheduler;

typedef struct Work {
    int test;       // the units of one test run one at a time, since they share its files
    int lane;       // the cards that it may use, or NONE
    int group;      // or NONE
    int cards;      // how many at once
    bool exclusive; // no other unit may use its cards meanwhile
    bool alone;     // nothing else runs at all
    bool held;      // it does not start until it is admitted
    int extra_jobs; // CPU jobs beside its own, which it keeps from its start to its end
    Numbers locks;  // more groups that it is in
} Work;

typedef enum DecisionKind {
    DECIDE_START,
    DECIDE_GRANT,   // it has the cards that it asked for
    DECIDE_DENY,    // it will never get its cards, because one was dropped
    DECIDE_RESUME,  // it has a CPU job again, and the memory that it asked for
    DECIDE_ABANDON, // it will not start, because too few cards are left
} DecisionKind;

typedef struct Decision {
    DecisionKind kind;
    int unit;
} Decision;

typedef enum CardUse { CARD_OPEN, CARD_PAUSED, CARD_DROPPED } CardUse;

// Each `add` gives the next number from 0, and comes before the first event. Units start in the
// order they were added.
Scheduler *scheduler_new(Arena *arena, int jobs);
// A card has a seat for each unit that may hold it at once.
int scheduler_add_card(Scheduler *scheduler, int seats);
int scheduler_add_lane(Scheduler *scheduler, Numbers cards);
int scheduler_add_group(Scheduler *scheduler, int limit);
int scheduler_add_unit(Scheduler *scheduler, Work work);

// Call it until it is false, after every event.
bool scheduler_next(Scheduler *scheduler, Decision *decision);
// The unit that has waited longest for a card of this unit's lane, or NONE.
int scheduler_successor(const Scheduler *scheduler, int unit);
// The cards of the unit's last grant.
Numbers scheduler_cards(const Scheduler *scheduler, int unit);

// Events. With `same`, a unit that has had cards waits for those again.
void scheduler_acquire(Scheduler *scheduler, int unit, bool same);
void scheduler_release(Scheduler *scheduler, int unit);
// For a unit that has been granted cards and has yet to use them. If one has been paused or dropped
// since, the unit waits again, and this is true.
bool scheduler_withdraw(Scheduler *scheduler, int unit);
// For a unit that has been granted one card and has not used it yet: whether it could have this
// other card of its lane instead, and the move itself.
bool scheduler_may_move(const Scheduler *scheduler, int unit, int card);
void scheduler_move(Scheduler *scheduler, int unit, int card);
// A computing unit asks for `wanted` extra CPU jobs. `using` is how many of its extra jobs are
// busy. Returns how many it has now, which exceeds `using` only while no other unit can use them.
// The unit's next event takes them back.
int scheduler_lend_jobs(Scheduler *scheduler, int unit, int using, int wanted);
// The CPU jobs that no unit has.
int scheduler_free_jobs(const Scheduler *scheduler);
void scheduler_resume(Scheduler *scheduler, int unit);
// Sets the unit's total need of host memory. True if it may go on; otherwise it keeps what it has
// and waits. A unit that holds cards never waits, since the units that have the memory may be
// waiting for its cards.
bool scheduler_reserve(Scheduler *scheduler, int unit, size_t bytes);
// The host memory that all units together may reserve; at first there is no limit.
void scheduler_set_memory(Scheduler *scheduler, size_t bytes);
size_t scheduler_reserved_memory(const Scheduler *scheduler);
// Ends a unit, which may be in any state once it has started.
void scheduler_finish(Scheduler *scheduler, int unit);
// Lets a held unit start, in its original order among the units that have not started.
void scheduler_admit(Scheduler *scheduler, int unit);
// A finished unit goes back to the front. With `exclusive` it shares no card from now on.
void scheduler_requeue(Scheduler *scheduler, int unit, bool exclusive);
void scheduler_set_card(Scheduler *scheduler, int card, CardUse use);
