// What a worker is asked, and what it answers. One question is open at a time.
#pragma once

#include "base/diag.h"
#include "model/device.h"
#include "os/message.h"

typedef enum WorkerMessage {
    // These get no answer.
    TELL_OUTPUT, // brings the descriptor that is its standard output from now on
    TELL_ERRORS, // and its standard error
    TELL_CALLS,  // as ASK_CALLS, for calls that cannot fail
    TELL_OPEN,   // a device to open ahead of its first task; then it closes the descriptor

    ASK_PROBE,   // a back end; gives a count and the devices
    ASK_COMPILE, // a device and a task of one build; gives a program
    ASK_LOAD,    // a device, a task and a program for each build; see worker/tenancy.c
    ASK_RELOAD,  // the same, for programs that each wait for a CALL_LOAD; gives nothing
    ASK_CALLS,   // for the task that is loaded; see worker/calls.h

    // An ending, a reason, a fault, the seconds of copies and kernels, a Diag and evidence. Then
    // comes what the question gives.
    ANSWER_DONE,
} WorkerMessage;

// Features that are not probed yet are not sent.
void protocol_put_device(Buf *body, const Device *device);
Device *protocol_take_device(Arena *arena, Message *message);
// A count, and as many devices.
Devices protocol_take_devices(Arena *arena, Message *message);
void protocol_put_diag(Buf *body, const Diag *diag);
Diag protocol_take_diag(Message *message);
