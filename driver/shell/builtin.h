// A command that runs inside the shell's own process.
#pragma once

#include "base/diag.h"
#include "base/env.h"
#include "model/verdict.h"
#include "script/nodes.h"

typedef struct ShellCall {
    Arena *arena;
    void *context; // the Shell; for a builtin that the hooks supply, their context
    Loc loc;       // the RUN line
    Words argv;
    Env env;
    const char *cwd;
    const Node *node; // the one that named this builtin, or NULL
    Str in;           // all of standard input, if the builtin reads it
    Buf out, err;     // the shell sends these on, and releases them
    // Any value but ENDED_PASSED or ENDED_FAILED stops the script with that ending, whatever `not`,
    // `||` or a pipe would make of the exit status.
    Ending ending;
    const char *reason; // see Ending
} ShellCall;

typedef struct Builtin {
    const char *name;
    int (*run)(ShellCall *call); // the exit status, or minus a signal
    bool reads_input;
    // The builtin only saves starting the program of that name. The real program runs if the
    // command has input, or after `ulimit` or `umask`.
    bool is_shortcut;
} Builtin;
