// Locks that the runs on one machine share, so that an EXCLUSIVE test has its card to itself among
// all of them. Tests that are not exclusive never wait for each other. No function here blocks, and
// a run's locks are released when its processes end.
#pragma once

#include "base/numbers.h"
#include "model/device.h"

#include <sys/types.h>

// Names a file for the locks. Runs see each other only if they use the same one.
#define CARD_LOCKS_VARIABLE "GPULIT_CARD_LOCKS"

typedef struct CardLocks CardLocks;
typedef VEC(int64_t) Offsets;

// One test's request for cards. The caller sets the first three fields, and zeroes the rest once.
typedef struct CardRequest {
    Numbers cards;
    pid_t slot;
    bool exclusive;
    int64_t ticket;       // its place in the queue, or 0
    Offsets held, queued; // the offsets of its locks
} CardRequest;

typedef enum CardAnswer {
    CARDS_TAKEN,
    // Taken for an exclusive test, but this run is itself inside a test that is not exclusive.
    CARDS_TAKEN_WITHIN_TEST,
    CARDS_BUSY,
    CARDS_UNLOCKABLE, // errno says why
} CardAnswer;

// `file` is NULL for the default, which all users share. Call this before the slots are forked: if
// the coordinator is killed, they then keep the locks until they have ended their tests.
CardLocks *card_locks_open(Arena *arena, Devices devices, const char *file);

// Takes all the cards or none. Requests that have waited longer go first.
CardAnswer card_locks_take(CardLocks *locks, CardRequest *request);
// Queues a request that found its cards busy, unless it is queued already.
void card_locks_queue(CardLocks *locks, CardRequest *request);
// Releases the request's cards and its place in the queue.
void card_locks_leave(CardLocks *locks, CardRequest *request);
// Starts or stops keeping other runs' exclusive tests off a card that this run holds. The
// reservation outlasts the test that holds the card.
void card_locks_reserve(CardLocks *locks, int card, bool reserved);
