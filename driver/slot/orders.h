// The messages between the coordinator and its slots; both processes use this file. Slots are
// forked after planning, so a message can name a job or a device by its number.
#pragma once

#include "base/numbers.h"
#include "model/result.h"
#include "os/message.h"

typedef enum Say {
    // To a slot.
    SAY_JOB,     // job, whether its test has run before in this batch
    SAY_CHECK,   // job, device, a Check
    SAY_GRANTED, // count, devices; none if it is denied. Then as SAY_WORKER, if one was wished for
    SAY_SOON,    // the card that it waits for is likely to come in a moment; the wait goes on
    SAY_RESUMED,
    SAY_WORKER,    // an error or NULL, id, pid, uses, log; with its socket
    SAY_BURIED,    // the worker's exit status, or minus its signal
    SAY_JOBS_LENT, // how many
    // From a slot. Those that have an answer name it.
    SAY_ACQUIRE,     // whether it needs the same twins as before, whether it wishes for a worker on
                     // the first, and if so fresh, checks and environment -> SAY_GRANTED
    SAY_RELEASE,     // a Release -> SAY_RESUMED, if it resumes
    SAY_RESUME,      // -> SAY_RESUMED
    SAY_BORROW_JOBS, // using, wanted -> SAY_JOBS_LENT
    SAY_RESERVE,     // bytes of host memory -> SAY_RESUMED, unless they are 0
    SAY_TAKE_WORKER, // role, device, fresh, checks, environment -> SAY_WORKER
    SAY_PUT_WORKER,  // id, reusable
    SAY_BURY_WORKER, // the same, for one that has died -> SAY_BURIED
    SAY_ATTEMPT,     // a retry or repeat begins, with a whole timeout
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

// A slot gives back its cards.
typedef struct Release {
    Suspicion suspicion;
    bool resumes;          // it goes on computing, and waits for a CPU job
    int worker;            // one that it gives back too, for another to use; or NONE
    bool was_for_launch;   // a launch in the slot's own process had the cards
    double device_seconds; // of that one's copies and kernels
} Release;

// How a card is checked.
typedef enum Check {
    CHECK_IF_POSSIBLE, // a device that cannot build the kernel passes
    CHECK_STRICTLY,
    CHECK_AFTER_RECOVERY, // strictly, after the suite's recovery command
} Check;

typedef struct JobEnd {
    DeviceResult result; // the coordinator adds the device, the slot and the spans
    Ending ending;
    bool stuck;           // a process outlived KILL
    bool keeps_processes; // the test has left some for others, and they last as long as the slot
    Str cases;            // see slot/cases.h
    Str mutation;         // see slot/mutant_job.h
} JobEnd;

void release_put(Buf *body, Release release);
Release release_take(Message *message);

void job_end_put(Buf *body, const JobEnd *end);
// The result's text points into the message.
JobEnd job_end_take(Arena *arena, Message *message);
