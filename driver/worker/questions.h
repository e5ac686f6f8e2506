// What a worker is asked, and what it answers. One question is open at a time.
#pragma once

#include "base/diag.h"
#include "model/device.h"
#include "os/message.h"

typedef enum WorkerMessage {
    // Brings the next question's standard output. The question itself brings its standard error.
    ASK_OUTPUT,
    ASK_PROBE,   // a back end; gives a count and the devices
    ASK_COMPILE, // a task and the index of a build; gives a program
    // A task and a program for each build; gives whether the script began, and the programs to
    // cache.
    ASK_RUN,
    ANSWER_DONE, // an ending, a reason, whether it faulted and a Diag, then what the question gives
    ANSWER_CRASHED, // a signal
} WorkerMessage;

// Features that are not probed yet stay behind.
void protocol_put_device(Buf *body, const Device *device);
Device *protocol_take_device(Arena *arena, Message *message);
void protocol_put_diag(Buf *body, const Diag *diag);
Diag protocol_take_diag(Message *message);
