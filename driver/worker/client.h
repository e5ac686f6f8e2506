// Asking a worker one question, and collecting what it prints meanwhile.
#pragma once

#include "model/verdict.h"
#include "worker/questions.h"

// A question that is open.
typedef struct Question {
    int socket;
    int streams[2]; // the worker's standard output and error
    int error;      // the errno for which it could not be asked
} Question;

typedef struct Answer {
    Ending ending;
    const char *reason;
    bool answered; // otherwise the worker died, or is still at it
    bool faulted;  // the worker cannot be trusted again
    int signal;    // that ended the worker, if known
    Str out, err;
    Message rest; // what the question gives
} Answer;

// Releases the body.
Question client_ask(int socket, WorkerMessage type, Buf *body);
// Waits until the deadline, or until `interrupt` (or -1) is readable. The worker's own messages go
// to the Diag.
Answer client_await(Arena *arena, Question *question, double deadline, int interrupt, Diag *diag);
// "timed out", "was ended by signal 11 (Segmentation fault)": why there was no answer.
const char *client_silence(Arena *arena, const Answer *answer);
