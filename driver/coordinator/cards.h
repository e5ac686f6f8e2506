// The health of each card. After a test faults, hangs or fails on a card, no test gets the card
// until a real kernel has run there in a fresh worker, if necessary after the suite's recovery
// command. A card that still fails is set aside. gpulit itself never resets a card.
#pragma once

#include "coordinator/admission.h"
#include "coordinator/ledger.h"

typedef struct Cards Cards;

// Adds the run's cards and lanes to a new scheduler. `aside` has the cards that an earlier batch
// set aside.
void cards_add_to_scheduler(Arena *arena, const Run *run, Numbers aside, Scheduler *scheduler);
Cards *cards_new(Arena *arena, Status *status, Scheduler *scheduler, Ledger *ledger, Slots *slots,
                 Admission *admission);

// The devices of the job's last grant.
Devices cards_granted(const Cards *cards, Arena *arena, int job);
// Call it just before the slot gets these devices. It removes idle workers from each card that
// allows only one process at a time.
void cards_hand_over(Cards *cards, const Slot *slot, Devices devices);
// Call it when the job has released its cards. Any suspicion starts a check of them.
void cards_released(Cards *cards, int job, Suspicion suspicion);
// Call it when a slot has ended its job, and so has no worker left.
void cards_slot_left(Cards *cards);
// A check has ended. `fault` is what it found, or NULL.
void cards_checked(Cards *cards, int card, const char *fault);
// A process of the job outlived KILL. Its cards are set aside with no check, which might hang too.
void cards_stuck(Cards *cards, int job);
// The cards that this batch has set aside.
Numbers cards_set_aside(const Cards *cards);
