// What the coordinator and its slots say to each other. Slots are forked after planning, so
// numbers stand for jobs and devices.
#pragma once

#include "model/result.h"
#include "os/message.h"

typedef enum Say {
    // To a slot.
    SAY_JOB,     // job
    SAY_CHECK,   // job, device, a Check
    SAY_GRANTED, // count, devices; none if it is denied
    SAY_RESUMED,
    SAY_WORKER, // an error or NULL, id, pid, uses; with its socket
    // From a slot. Those that have an answer name it.
    SAY_ACQUIRE,     // same twin -> SAY_GRANTED
    SAY_RELEASE,     // a Suspicion
    SAY_RESUME,      // -> SAY_RESUMED
    SAY_TAKE_WORKER, // role, device, fresh, environment -> SAY_WORKER
    SAY_PUT_WORKER,  // id, reusable
    SAY_ATTEMPT,     // another one begins, with a whole timeout
    SAY_RESULT,      // a JobEnd
    SAY_CHECKED,     // what is wrong with the card, or NULL
} Say;

// Why a card should be checked before anyone else gets it.
typedef enum Suspicion {
    SUSPECT_NOTHING,
    SUSPECT_FAILURE, // a program failed on it, which is all that a program shows of a lost card
    SUSPECT_FAULT,
    SUSPECT_LOSS,
    SUSPECT_TIMEOUT,
    SUSPECT_CRASH,
    SUSPECT_HANG,
} Suspicion;

// What is asked of a card in doubt.
typedef enum Check {
    CHECK_IF_POSSIBLE, // a device that cannot build the kernel passes
    CHECK_STRICTLY,
    CHECK_AFTER_RECOVERY,
} Check;

typedef struct JobEnd {
    DeviceResult result; // but for what the coordinator knows: devices, slot and spans
    Ending ending;
    bool stuck; // a process outlived KILL
    Str cases;  // see slot/cases.h
} JobEnd;

void protocol_put_end(Buf *body, const JobEnd *end);
// The text stays in the message.
JobEnd protocol_take_end(Arena *arena, Message *message);
