// Starting programs and waiting for them. Every descriptor of ours is close-on-exec.
#pragma once

#include "base/env.h"

#include <sys/types.h>

typedef struct Spawn {
    const char *program; // a path; NULL looks argv[0] up in env's PATH
    Words argv;
    Env env;
    const char *cwd; // NULL: ours
    int fds[4];      // become the child's 0 to 3. 0 gives /dev/null, or for 3 nothing
    bool own_group;  // a process group of its own, out of the terminal's reach
    bool die_with_parent;
    // Closes every descriptor above standard error. A test must not hold open what gpulit itself
    // inherited, such as a CI system's pipe.
    bool closes_others;
    // Runs in the child just before exec, sharing our memory: system calls only. Gives an errno.
    int (*prepare)(void *context);
    void *context;
} Spawn;

// How a program ended.
typedef struct Exit {
    int status; // the exit status, or minus the signal
    bool timed_out;
} Exit;

typedef struct Ran {
    Exit exit;
    Str out, err; // whole up to MAX_SOURCE_BYTES each
} Ran;

// The path that a shell in `cwd` (or NULL) would run for `name`, or NULL.
const char *process_find(Arena *arena, const char *name, Env env, const char *cwd);
// This program's own file.
const char *process_self(Arena *arena);
// The cores that this process may use.
int process_core_count(void);
// Raises the limit on open descriptors towards `wanted`, and gives how many of those it allows.
size_t process_allow_descriptors(size_t wanted);

// The child's ID, or -1 with errno. It starts with default signals, none of them blocked.
pid_t process_spawn(const Spawn *spawn);
// A descriptor that is readable once the child has ended, or -1 on kernels before 5.3.
int process_exit_fd(pid_t pid);
// Reaps the child. At the deadline it gives up, with `timed_out`, and the child lives on.
Exit process_wait(pid_t pid, double deadline);
// The same, and it also gives up soon after an interrupt.
Exit process_wait_interruptibly(pid_t pid, double deadline);
// Kills the child and its group. False if it outlives a bounded wait, stuck in the kernel.
bool process_kill(pid_t pid);
// The same, and returns how it ended. A child that was already dying keeps its own status.
Exit process_end(pid_t pid);
// Runs a program to its end or the deadline, and collects its output. It always gets `own_group`
// and `die_with_parent`. False with errno if it could not start.
bool process_run(Arena *arena, Spawn spawn, double deadline, Ran *ran);
// "exited with status 3", "was ended by SIGSEGV", "timed out".
const char *process_describe(Arena *arena, Exit exit);
