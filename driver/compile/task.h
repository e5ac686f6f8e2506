// What one %{launch} has to compile, as plain data that can go to a worker.
#pragma once

#include "cache/store.h"
#include "launch/build.h"
#include "model/device.h"
#include "model/sanitize.h"

// What a compiler gives, and a back end loads.
typedef enum Format {
    FORMAT_DEVICE_BINARY, // whatever the driver's own compiler makes
    FORMAT_PTX,
    FORMAT_CUBIN,
    FORMAT_FATBIN,
    FORMAT_SPIRV,
    FORMAT_COUNT,
} Format;
// The formats' names, as in `gives:` and as file suffixes. NULL for the device's binary.
extern const char *format_names[FORMAT_COUNT];

typedef struct Task {
    const char *path;     // of the launch script; absolute
    const char *compiler; // its name
    Format format;        // of the programs
    bool is_prebuilt;     // the source is a program already
    Words options;        // those of the RUN line
    const char *cwd;
    const char *folder; // where its includes are sought, if not beside the source
    const Device *device;
    Cache *cache;        // where what is compiled will be kept, or NULL
    bool lingers;        // both ends of its worker stay awake between calls; see os/linger.h
    Sanitize sanitize;   // the checks of the tool that its device's worker runs under
    KernelBuilds builds; // of one source, unless they have suffixes; each has the task's options
                         // before its own
} Task;

// The folder in which a build's own includes are sought.
const char *task_folder(Arena *arena, const Task *task, const KernelBuild *build);
// Adds a #define for each FOR value, if there are any. As options they would reach the compiler's
// own headers, and break those that use the same names.
bool task_define_macros(Buf *source, const KernelBuild *build);
// Adds a build's own options and its macros to a hash of its source.
Hash task_variant(const Task *task, const KernelBuild *build, Hash source);
// Replaces the RUN line's options in the task and in each of its builds.
void task_set_options(Arena *arena, Task *task, Words options);

// The device is left out.
void task_put(Buf *body, const Task *task);
Task task_take(Arena *arena, Message *message);
