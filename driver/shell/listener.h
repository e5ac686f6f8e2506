// `gpulit --listen FILE NUMBER DEPTH COMMAND...`: gpulit in front of a program that another shell
// starts. It runs the command, passes its output on unchanged, and notes in the file what the
// internal shell would have seen. shell/listeners.h is the slot's end.
#pragma once

#include "os/message.h"
#include "shell/output_scan.h"

#define LISTENER_COMMAND "--listen"

typedef enum Depth {
    DEPTH_START, // it notes that the command starts, and leaves its place to it
    DEPTH_PIPES, // it also scans what goes to pipes and files
    DEPTH_ALL,   // and what goes to /dev/null, for which the program gets a pipe
} Depth;

// The file's first frame.
typedef struct ListenerOrder {
    Words markers;
    const char *arch; // of the test's device, or NULL
} ListenerOrder;

// Each of the others. A command has one as it starts, and another if there is more to tell.
typedef struct ListenerNote {
    size_t number;
    const char *marker;
    Lack lack;
} ListenerNote;

void listener_put_order(Buf *body, const ListenerOrder *order);
// Its text stays in the message.
ListenerNote listener_take_note(Message *body);
// The words that go in front of a command.
Words listener_words(Arena *arena, const char *file, size_t number, Depth depth);
// Takes the arguments after LISTENER_COMMAND, and ends as the command does.
int listener_main(Arena *arena, Words args);
