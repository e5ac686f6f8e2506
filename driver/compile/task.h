// One %{launch} as plain data, from which every process works out the same builds.
#pragma once

#include "launch/launch_script.h"
#include "os/message.h"

typedef struct Task {
    const char *path; // absolute
    Str text;
    const char *format;
    Words options;
    const char *cwd;
    const char *folder; // where its includes are sought, if not beside it
    const Device *device;
    bool caching; // whether what is compiled will be kept

    // Set by task_plan. The builds have the task's options before their own.
    LaunchScript *script;
    KernelBuilds builds;
} Task;

// ENDED_SELF_SKIPPED sets `reason`.
Ending task_plan(Arena *arena, Task *task, const char **reason, Diag *diag);
// The folder in which a build's own includes are sought.
const char *task_folder(Arena *arena, const Task *task, const KernelBuild *build);
// Adds a #define for each FOR value, if there are any. As options they would reach the compiler's
// own headers, and break those that use the same names.
bool task_define_macros(Buf *source, const KernelBuild *build);
void task_put(Buf *body, const Task *task);
// The task is not planned yet.
Task task_take(Arena *arena, Message *message);
