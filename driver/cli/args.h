// Parses a command line from tables of options. As in lit, it accepts `-sv`, `-j4`, `--name=value`,
// unambiguous prefixes, and `@FILE`, a file with one argument on each line.
#pragma once

#include "base/diag.h"
#include "base/words.h"

typedef enum ArgKind {
    ARG_FLAG,         // bool: true
    ARG_CLEAR,        // bool: false
    ARG_TEXT,         // const char *
    ARG_LIST,         // Words: appends
    ARG_COUNT,        // int, 1 or more
    ARG_NUMBER,       // int, 0 or more
    ARG_SECONDS,      // double, 0 or more
    ARG_CHOICE,       // int: the position in `meta`, "a|b|c"
    ARG_CALL,         // calls `apply`, with a value if there is a `meta`
    ARG_CALL_OR_BARE, // calls it with the value after `=`, or with NULL where there is none
} ArgKind;

typedef struct Arg {
    const char *names; // "-j --threads --workers"
    ArgKind kind;
    size_t offset;        // of the field in the group's target
    const char *meta;     // the value's name in the help
    const char *help;     // NULL hides the option from the help
    const char *variable; // an environment variable, read before the arguments
    bool (*apply)(void *target, const char *value, Diag *diag);
} Arg;

typedef struct ArgGroup {
    const char *title;
    const Arg *args; // ends with a zeroed one
    void *target;
} ArgGroup;

typedef struct Usage {
    const char *command;    // "gpulit merge"
    const char *intro;      // what --help prints above the options
    const ArgGroup *groups; // ends with a zeroed one
} Usage;

// True if the command should go on. Otherwise help or an error was printed, and `status` is set.
bool args_parse(Arena *arena, const Usage *usage, Words args, Words *positional, int *status);
