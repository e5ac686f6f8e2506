// What the shell is asked to do, and what comes of it.
#pragma once

#include "shell/builtin.h"
#include "shell/tree.h"

typedef struct Shell Shell;

// What a node becomes when its command is about to run.
typedef struct NodeMeaning {
    Words words;
    const Builtin *builtin; // in place of words, for a node that names the command
    Words wrapper;          // a command that is to start the program which follows the node
} NodeMeaning;

// What the shell's caller adds to it. Any function may be NULL.
typedef struct ShellHooks {
    void *context;
    // Asked once `env`, `not` and the like are stripped, after the shell's own builtins.
    const Builtin *(*find_builtin)(void *context, Words argv);
    // It may block, or end the script. An external shell asks about every node before it starts.
    NodeMeaning (*meaning_of)(void *context, Shell *shell, const Node *node);
    // The command that holds the node has been started, as far as the shell can tell.
    void (*reach)(void *context, const Node *node);
    // Programs are about to start. It may block. False interrupts the script.
    bool (*enter)(void *context);
    // A pipeline has ended. `failed` is whether any command failed, before `not` inverts it. For an
    // external shell this is called only when it runs step by step.
    void (*leave)(void *context, Shell *shell, const Pipeline *pipeline, bool failed);
} ShellHooks;

typedef VEC(const Pipeline *) PipelineList;

typedef struct ShellJob {
    const Tree *tree;
    const Config *config; // shell, filecheck, pipefail and the ways of skipping
    Env env;
    const char *cwd;
    const char *script_file; // where an external shell's script is written, and files beside it
    const double *deadline;  // the caller moves it while it waits for a device
    double timeout;          // what the deadline was set from, for the log
    bool strict;             // a command that the shell refuses is malformed, and so never XFAIL
    const Device *device;    // any twin of the one that the test is for, or NULL
    ShellHooks hooks;
    bool update_tests;    // a diff that fails the script rewrites its expected file
    int64_t output_limit; // the log shows the first so many bytes of each output; 0: the default
} ShellJob;

typedef struct ShellResult {
    Ending ending;
    int line;           // of the command that ended the script; 0 if it passed
    Str log;            // as lit prints it, from "Exit Code:" on
    int status;         // that exit code, or minus a signal
    const char *reason; // see Ending
    Words warnings;     // such as a process left behind
    bool stuck;         // a process outlived KILL
    Words updated;      // the files that ShellJob.update_tests rewrote
} ShellResult;
