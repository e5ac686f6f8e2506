// A vendor's compiler and one device, kept open from task to task. It loads their libraries into
// this process, so only workers and `gpulit launch` may have one.
#pragma once

#include "backend/backend.h"

// Zeroed, with the arena in `libraries` set, it is ready. That arena must outlive every task.
struct Session {
    Libraries libraries;
    bool long_lived; // it will serve many tasks
    bool unguarded;  // so that a sanitizer sees where buffers end
    const Backend *backend;
    void *state;  // the back end's
    bool faulted; // nothing more can run in this process

    // The task at work.
    Arena *arena;
    const Task *task;
    Diag *diag;
    const char *reason; // for ENDED_SELF_SKIPPED
    Program *programs;  // one for each build
    Runtime runtime;
    bool started; // every build is loaded, and the script has begun
    Loc last_launch;
    int launches_pending; // since the last wait
    int real_output;      // standard output, while it is muted
};

// Starts on a planned task.
Ending session_begin(Session *session, Arena *arena, const Task *task, Diag *diag);
// Compiles one build to a binary. Its log goes to the Diag.
Ending session_compile(Session *session, const KernelBuild *build, Program *program);
// Compiles the programs that have no binary, and carries out the script. Afterwards, the programs
// with inputs are the ones that were compiled here and may be cached.
Ending session_run(Session *session, Program *programs);
// Unloads what session_run loaded. It is apart, so that the result need not wait for it.
void session_end(Session *session);

// For back ends.
static inline Session *session_of(Runtime *runtime) {
    return runtime->state;
}
// The kernel as compiled, or NULL after a diagnostic.
const ProgramKernel *session_find_kernel(Session *session, size_t build, const char *name);
Ending session_lacks_kernel(Session *session, const char *name);
void session_note_launch(Session *session);
// Reports an error that ruins the process, at the launch that is likely to have caused it.
Ending session_fault(Session *session, bool device_lost, const char *error);
