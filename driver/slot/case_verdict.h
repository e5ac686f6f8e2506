// How a case ended, from how its commands did and from what its framework reported.
#pragma once

#include "shell/shell_job.h"
#include "slot/case_uses.h"
#include "suite/protocol.h"

// The report of one %{case}.
typedef struct Evidence {
    const CaseUse *use;
    CaseReport report;
} Evidence;

// One run of a case's commands.
typedef struct CaseRun {
    const Protocol *protocol;
    const char *name;
    ShellResult shell;
    VEC(Evidence) evidence; // in the order of the text
} CaseRun;

typedef struct CaseEnding {
    Ending ending;
    const char *cause; // of a failure or a skip, where the shell does not know it; or NULL
    int line;          // of the command that the cause is about
    bool failed_as_tagged;
} CaseEnding;

CaseEnding case_verdict(Arena *arena, const CaseRun *run);
