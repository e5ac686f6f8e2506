// A command that runs inside the shell's own process.
#pragma once

#include "base/diag.h"
#include "base/env.h"
#include "model/verdict.h"
#include "script/nodes.h"

typedef struct ShellCall {
    Arena *arena;
    void *context; // the Shell, or for a builtin of the shell's caller that of its hooks
    Loc loc;       // the RUN line
    Words argv;
    Env env;
    const char *cwd;
    const Node *node; // the one that named this builtin, or NULL
    Str in;           // all of standard input, if the builtin reads it
    Buf out, err;     // the shell sends these on, and releases them
    // Set this to anything but ENDED_PASSED or ENDED_FAILED to end the script so, whatever `not`,
    // `||` or a pipe would make of the status.
    Ending ending;
    const char *reason; // see Ending
} ShellCall;

typedef struct Builtin {
    const char *name;
    int (*run)(ShellCall *call); // the exit status, or minus a signal
    bool reads_input;
    // For a program of that name, which runs instead if it has input, or under `ulimit` or `umask`.
    bool is_shortcut;
} Builtin;
