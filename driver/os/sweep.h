// Ending whole process trees. Orphans come to a subreaper, so not even setsid escapes.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct Sweep {
    int killed;    // processes that were still running
    char name[16]; // the first of them
    bool stuck;    // one outlived KILL and a bounded wait
} Sweep;

// Makes this process the parent of its descendants' orphans.
void sweep_adopt_orphans(void);
// Kills and reaps every descendant, but for the children that `spare` (or NULL) accepts.
// Safe in a signal handler, and one system call when there is no child.
Sweep sweep_descendants(bool (*spare)(void *context, pid_t child), void *context);
// The warning about a sweep that killed a test's processes.
const char *sweep_describe(Arena *arena, Sweep sweep);
// Lets the remaining children run on, and returns false if there are none. Otherwise the kernel
// reaps each as it ends, so that others see it gone, and this process can never wait for a child
// again.
bool sweep_keep_children(void);
