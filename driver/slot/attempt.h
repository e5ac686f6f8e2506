// One attempt of a job, in the slot's process. It supplies what gpulit adds to the shell: the
// nodes, and caching for compilers.
#pragma once

#include "plan/plan.h"
#include "slot/launches.h"

// The words for one %{case} that also asks for a report.
typedef struct CaseRequest {
    Node node;
    Words words;
} CaseRequest;

typedef struct Attempt {
    Lease *lease;
    const Source *source;
    const Device *device; // any twin of the lane, or NULL
    double timeout;       // 0: none
    const Config *config; // the shell's: the test's own, unless a case has changed a copy

    bool may_update;          // see Launches
    Sanitize sanitize;        // the checks of this pass
    const char *programs_log; // the sanitizer's, once %{run} has started a program under it

    Tree tree;
    Launches launches;
    Nodes reached;    // those whose commands have been started
    Words case_words; // the words for each %{case} that is not in case_requests
    VEC(CaseRequest) case_requests;
    bool failed_as_tagged; // its commands passed, with a failure that the case's own tag allows
    Words warnings;
    Str cases; // see slot/cases.h
} Attempt;

// Sets the attempt's commands.
void attempt_set_tree(Attempt *attempt, Tree tree);
// Runs all the commands in the test's folder, in the shell that its suite asks for.
ShellResult attempt_run(Attempt *attempt);
// Runs a test that ctest lists, which has one command and no tree.
ShellResult attempt_run_listed(Attempt *attempt);
// The same as shell_begin and shell_finish, for a caller that picks the pipelines.
Shell *attempt_begin_steps(Attempt *attempt, PipelineList steps);
ShellResult attempt_finish_steps(Attempt *attempt, Shell *shell, int status);
