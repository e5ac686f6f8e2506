// A vendor's compilers and one device, kept open from task to task. It loads their libraries into
// this process, so only a worker or `gpulit launch` may have one.
#pragma once

#include "backend/backend.h"

// To initialise it, zero it and set the arena in `libraries`. That arena must outlive every task.
typedef struct Session {
    Libraries libraries;
    Map compiler_states; // by name
    bool long_lived;     // it will serve many tasks
    bool has_opened;     // the device is open, so its driver is among the libraries
    const Backend *backend;
    void *state;       // the back end's
    const char *fault; // why nothing more can run in this process, or NULL

    // The current task.
    Arena *arena;
    const Task *task;
    Diag *diag;
    const char *reason;      // see Ending
    Program *programs;       // one for each build
    bool *is_put_off;        // for each build, or NULL: it is not needed yet
    VEC(KernelInfo) kernels; // those of each program in turn
    Runtime runtime;
    bool gave_variable; // the script was given a variable, and may have written it
    bool may_print;     // one of the loaded programs may print
    Loc last_launch;
    int launches_pending; // since the last wait
    int real_output;      // standard output, while it is muted
} Session;

Ending session_begin(Session *session, const Backend *backend, Arena *arena, const Task *task,
                     Diag *diag);
// Compiles one build to a binary. A failure's log goes to the Diag.
Ending session_compile(Session *session, const KernelBuild *build, Program *program);
// Opens the device, compiles the programs that have no binary, and loads them all. Those that then
// have inputs were compiled here, and may be cached.
Ending session_load(Session *session, Program *programs);
// The same for programs that were loaded before, in any process. Each waits for session_load_build.
Ending session_load_later(Session *session, Program *programs);
Ending session_load_build(Session *session, size_t build);
// Fetches the binaries of the programs that were compiled here. Call it after the launches, since
// only then does a CPU runtime have the machine code for their sizes.
void session_save(Session *session);
void session_end(Session *session);

// For back ends.

static inline Session *session_of(Runtime *runtime) {
    return runtime->state;
}
// What a compiler in this session's driver is handed.
Compilation session_compilation(Session *session, const KernelBuild *build);
const KernelInfo *session_kernel_info(const Session *session, const RuntimeKernel *kernel);
// Drops this process's standard output, through which drivers print for a kernel, or restores it.
void session_mute(Session *session, bool on);
void session_note_launch(Session *session);
// Gives ENDED_SELF_SKIPPED, with what the API or the device lacks as the reason.
Ending session_lacks(Session *session, const char *format, ...) PRINTF_LIKE(2, 3);
// Reports a mistake in the current directive, and gives ENDED_MALFORMED.
Ending session_malformed(Session *session, const char *format, ...) PRINTF_LIKE(2, 3);
// Reports a launch beyond the device's limits, unless an earlier one turns out to have faulted.
Ending session_refuse_launch(Session *session, const char *cause);
// Reports an error after which this process cannot go on, at the launch that probably caused it.
Ending session_fault(Session *session, bool device_lost, const char *error);
