// The tool that checks a back end's kernels under --sanitize. Workers and tests' programs run under
// it, and it writes to a log, which the slot reads. These functions load no vendor's library.
#pragma once

#include "base/env.h"
#include "model/device.h"
#include "model/sanitize.h"
#include "model/verdict.h"

// Names the log to a tool that is a library in the worker's own process.
#define SANITIZER_LOG_VARIABLE "GPULIT_SANITIZER_LOG"

// The most reports that are waited for. It bounds a tool's log, and the time that it takes.
enum { SANITIZER_MOST_REPORTS = 1000 };

// What a piece of a tool's log says.
typedef struct SanitizerLog {
    SanitizerFindings findings;
    size_t count;           // of the reports behind those
    bool has_false_reports; // they use up the tool's limit too, so its process must not serve again
    bool is_full;        // it has all the reports that the tool will give, or that are waited for
    const char *refusal; // why the tool does not work here, or NULL
    const char *unsupported; // why it cannot run this kernel, or NULL
} SanitizerLog;

// One process under the tool.
typedef struct SanitizerUse {
    Sanitize checks; // those of one pass
    const char *log; // the file to write to
    bool is_worker;  // else it is a test's own program
} SanitizerUse;

typedef struct Sanitizer {
    const char *name;          // for messages
    const char *program;       // sought on the test's PATH; NULL if `options` is all that it takes
    const char *home_variable; // optional: names a folder whose bin/ is searched first
    const char *feature;       // optional: a device has it where the tool is installed
    const char *advice;        // what to install
    const char *sign; // if it cannot run under itself: a variable that it sets for its children
    // The sets of checks that it can make together. A test runs once for each that is asked for.
    VEC(Sanitize) passes;
    // It is a device of its own, which takes the place of all of the back end's.
    bool simulates;
    // The checks that give false alarms in a test's own program, where gpulit cannot avoid their
    // causes; and a clause that names those.
    Sanitize unsure_in_programs;
    const char *doubt;
    // It keeps a kernel's stray accesses from being made, so a crash under it says nothing of the
    // kernel.
    bool prevents_faults;
    // Optional. A variable that adds options to the toolchain's compiler, and the option that gives
    // programs line information.
    const char *build_variable, *line_option;
    // Gives the words between its program and the command, and may add to the environment.
    Words (*options)(Arena *arena, SanitizerUse use, Env *env);
    // `text` may end in the middle of a report, and does not outlast the call.
    void (*read_log)(Arena *arena, Str text, SanitizerLog *log);
} Sanitizer;

// Whether its program is there, if it has one.
bool sanitizer_is_installed(Arena *arena, const Sanitizer *sanitizer, Env env);
// Why the device cannot be checked, or NULL. `sanitizer` is NULL for a back end that has none.
const char *sanitizer_obstacle(Arena *arena, const Sanitizer *sanitizer, const Device *device,
                               Env env);
// The words that go in front of a command. It changes `env` to the one to run them in.
Words sanitizer_prefix(Arena *arena, const Sanitizer *sanitizer, SanitizerUse use, Env *env);
// Whether a process with this environment is under the tool already.
bool sanitizer_is_watching(const Sanitizer *sanitizer, Env env);
// Makes the compilers that a test runs add line information.
void sanitizer_prepare_builds(Arena *arena, const Sanitizer *sanitizer, Env *env);
SanitizerLog sanitizer_read(Arena *arena, const Sanitizer *sanitizer, Str text);
// ENDED_UNCHECKED or ENDED_SELF_SKIPPED, with a reason, if the log says so; else ENDED_PASSED.
Ending sanitizer_gave_up(Arena *arena, const Sanitizer *sanitizer, const SanitizerLog *log,
                         const char **reason);
// Makes an empty file for a log, among the temporary ones. NULL with errno.
const char *sanitizer_make_log(Arena *arena);
