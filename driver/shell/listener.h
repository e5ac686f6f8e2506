// A listener is `gpulit --listen FILE NUMBER DEPTH COMMAND...`, put in front of a program that
// another shell starts. It runs the command, passes its output on unchanged, and notes in FILE what
// the internal shell would have seen. shell/listeners.h places listeners and reads their notes.
#pragma once

#include "os/message.h"
#include "shell/output_scan.h"

#define LISTENER_COMMAND "--listen"

typedef enum Depth {
    DEPTH_START, // notes that the command starts, and then execs it
    DEPTH_PIPES, // also scans the output that goes to pipes and files
    DEPTH_ALL,   // also scans what goes to /dev/null, by putting a pipe in its place
} Depth;

// The first frame of the file: what listeners are to look for.
typedef struct ListenerOrder {
    Words markers;
    const char *arch; // of the test's device, or NULL
} ListenerOrder;

// Every later frame. A listener writes one as its command starts, and another if the output had a
// skip marker or showed that something is missing.
typedef struct ListenerNote {
    size_t number;
    const char *marker;
    Lack lack;
} ListenerNote;

void listener_put_order(Buf *body, const ListenerOrder *order);
// The note's strings point into the message.
ListenerNote listener_take_note(Message *body);
// The words that go in front of a command.
Words listener_words(Arena *arena, const char *file, size_t number, Depth depth);
// Takes the arguments after LISTENER_COMMAND, and ends as the command does.
int listener_main(Arena *arena, Words args);
