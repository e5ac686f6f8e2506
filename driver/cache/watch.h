// Runs a command and sees each file that it or any descendant names, by seccomp notification.
// A thread of the slot's process does the watching.
#pragma once

#include "cache/syscalls.h"
#include "os/process.h"

// As process_run, for a Spawn with no `prepare`. The observer is called on another thread, which
// has ended on return. Where the system does not allow watching, the command runs unwatched and
// `refusal` gets the errno; otherwise 0.
bool watch_run(Arena *arena, Spawn spawn, double deadline, const Observer *observer, Ran *ran,
               int *refusal);
