// How Catch2 2 and 3 and GoogleTest list their cases, run one, and say how it went.
#pragma once

#include "model/verdict.h"
#include "suite/test_case.h"

// Runs the program with more arguments. The status says little, since Catch2 2 exits with its
// count of cases, so this is false only if the program did not run to its end.
typedef struct Lister {
    void *context;
    bool (*run)(void *context, Words args, Str *out);
} Lister;

// The values of the key `framework`, in the order of Framework.
Words framework_keys(Arena *arena);
// The functions below take any framework but FRAMEWORK_NONE.
// Each name once. False if the program gave no list; a list may be empty.
bool framework_list(Arena *arena, const Config *config, Lister lister, TestCases *cases);
const char *framework_name(Framework framework);
// The arguments that run one case.
Words framework_select(Arena *arena, Framework framework, const char *name);
// Corrects how a case ended by what its program printed. A change comes with a reason. `logged`
// says that the log is sure to hold its standard output.
Ending framework_judge(Arena *arena, Framework framework, Ending ending, Str log, bool logged,
                       const char **reason);
