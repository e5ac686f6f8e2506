// The headers that a build may read. Neither NVRTC nor OpenCL lists them, so the text is scanned.
// Conditions are not evaluated and every folder is tried, which gives a superset.
#pragma once

#include "base/env.h"
#include "cache/inputs.h"
#include "compile/task.h"

typedef struct Header {
    const char *path;
    Str text;      // without a byte-order mark
    bool has_mark; // the file has one
} Header;

typedef struct HeaderName {
    const char *name;
    bool is_users; // a file of that name was found outside the compiler's folders
} HeaderName;

typedef struct Includes {
    Inputs inputs;         // every place that was tried, with or without a file
    VEC(Header) headers;   // those found, but for the system's
    VEC(HeaderName) names; // as the source and those headers write them
    Inputs toolkit;        // those of the inputs that the system's headers lead to
    bool is_shadowed;      // one of the system's headers may include one of the user's
    const char *obstacle;  // why the list may be incomplete, or NULL
    bool is_dated;         // the build depends on the clock
} Includes;

// `system_folders` are the compiler's own folders, whose headers may use macros in #include. The
// headers that those lead to are kept in the task's cache. The inputs also become evidence; see
// cache/evidence.h.
Includes includes_trace(Arena *arena, const Task *task, const KernelBuild *build,
                        Words system_folders);
// The options, with `root` before each absolute path of a header or a folder of them.
Words includes_move_options(Arena *arena, Words options, const char *root);

// The options that compilers take from variables such as POCL_EXTRA_BUILD_FLAGS, NVCC_APPEND_FLAGS
// and CPATH.
Words includes_options_in(Arena *arena, Env env);
// Takes `-include` and similar options out, and gives the equivalent #include lines. Placed after
// the FOR macros, those lines let such headers see the macros, as other headers do.
Str includes_take_forced(Arena *arena, const char *cwd, Words *options);

typedef enum OptionKind { NAMES_FOLDER, NAMES_HEADER, NAMES_OTHER_FILE } OptionKind;

typedef struct PathOption {
    OptionKind kind;
    size_t word, offset; // where among the options its path starts
} PathOption;

// Finds the next option from `*at` on that names a path, and moves past it.
bool includes_next_option(Words options, size_t *at, PathOption *option);
