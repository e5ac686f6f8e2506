// What the runs on one machine tell each other about their cards, so that an EXCLUSIVE test has its
// card to itself among all of them. Tests that are not exclusive never keep each other waiting.
// Nothing here blocks, and all that a run holds goes when its processes end.
#pragma once

#include "base/numbers.h"
#include "model/device.h"

#include <sys/types.h>

// Names a file for the locks. Runs see each other only if they use the same one.
#define CARD_LOCKS_VARIABLE "GPULIT_CARD_LOCKS"

typedef struct CardLocks CardLocks;
typedef VEC(int64_t) Offsets;

// One test's wish for cards. The caller sets the first three fields, and zeroes the rest once.
typedef struct CardRequest {
    Numbers cards;
    pid_t slot;
    bool exclusive;
    int64_t ticket;       // its place among those who wait, or 0
    Offsets held, queued; // of its locks
} CardRequest;

typedef enum CardAnswer {
    CARDS_TAKEN,
    // Taken for an exclusive test, but this whole run is part of a test that shares them.
    CARDS_TAKEN_WITHIN_TEST,
    CARDS_BUSY,
    CARDS_UNLOCKABLE, // errno says why
} CardAnswer;

// `file` is NULL for the one that all users have. Call this before the slots are forked: they then
// keep the locks until they have ended their tests, should the coordinator be killed.
CardLocks *card_locks_open(Arena *arena, Devices devices, const char *file);

// Takes all the cards or none. It yields to those who have waited longer.
CardAnswer card_locks_take(CardLocks *locks, CardRequest *request);
// Gives a request that found its cards busy a place in their queues, unless it has one.
void card_locks_queue(CardLocks *locks, CardRequest *request);
// Gives up its cards, and its place.
void card_locks_leave(CardLocks *locks, CardRequest *request);
// Keeps exclusive tests off a card that this run holds, also after its holder leaves; or stops to.
void card_locks_reserve(CardLocks *locks, int card, bool reserved);
