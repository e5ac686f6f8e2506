// A pipe between a program and where its output is meant to go, so that the output can be scanned.
#pragma once

#include "shell/output_scan.h"

#include <poll.h>
#include <sys/stat.h>

typedef struct Tap {
    int from;    // our end of the program's pipe, or -1
    int to;      // or -1
    bool drops;  // the output is meant to go nowhere
    Buf pending; // read, and not yet written
    size_t sent; // of that
    OutputScan scan;
} Tap;

#define TAP_CLOSED ((Tap){-1, -1})

// Whether the file is /dev/null or /dev/zero, under whatever name.
bool tap_is_drain(const struct stat *file);
// Takes over `to`, or with -1 drops the output. Gives the program's end, or -1.
int tap_open(Tap *tap, int to);
// What to poll for. The descriptor is -1 once the tap has nothing more to do.
struct pollfd tap_watch(const Tap *tap);
// Reads or writes once, after poll has found that it can.
void tap_serve(Tap *tap, Words markers);
// Takes in only what is in the pipe now, since a process in the background may write on for ever.
void tap_take_waiting(Tap *tap, Words markers);
// The same, and then it takes no more.
void tap_shut(Tap *tap, Words markers);
void tap_release(Tap *tap);
