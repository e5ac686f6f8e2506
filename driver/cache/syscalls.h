// Which system calls name a file, and what each does to it. For cache/watch.c, in a slot.
#pragma once

#include "cache/fingerprint.h"

#include <linux/filter.h>
#include <linux/seccomp.h>

// Is told of each use of a file before it happens. A path is absolute, with its `..` and links left
// in. When the dynamic loader opens its cache, that is reported as USE_ENTRY.
typedef struct Observer {
    void (*used)(void *context, const char *path, Use use);
    // The command does something whose effect cannot be told from paths.
    void (*lost)(void *context, const char *reason);
    void *context;
} Observer;

typedef struct SyscallFilter {
    struct sock_filter steps[160];
    unsigned short count; // 0 on a processor that has no table
} SyscallFilter;

// A seccomp program that reports these calls and lets all others pass.
SyscallFilter syscalls_filter(void);
// Tells the observer what a reported call is about to do. True if it starts another program.
bool syscalls_explain(const struct seccomp_notif *call, const Observer *observer);
// Tells of the files that the kernel loaded to start a process: its interpreter and its loader.
void syscalls_explain_start(int pid, const Observer *observer);
