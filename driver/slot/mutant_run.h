// One run of a test's commands under `gpulit mutate`: what its launches are to do, and what became
// of them. Launches are known by their place in the test's text.
#pragma once

#include "launch/report.h"
#include "shell/launch_uses.h"
#include "slot/request.h"

typedef struct LaunchNote {
    int launch;
    Ending ending;
    LaunchPhase phase;
    bool fails_test; // it failed, and nothing in its command turns that into a success
    bool has_faulted;
    MutantSurvey survey;
} LaunchNote;

typedef struct MutantRun {
    Arena *arena;
    LaunchMutation mutation;
    Numbers launches;      // those that get it; the others run unchanged
    VEC(LaunchNote) notes; // one for each time that a launch has ended
} MutantRun;

// `use` is one of `all`.
void mutant_run_prepare(const MutantRun *run, const LaunchUse *use, LaunchUses all,
                        LaunchRequest *request);
void mutant_run_note(MutantRun *run, const LaunchUse *use, LaunchUses all,
                     const LaunchReport *report);
// Whether any launch has a changed kernel. The run may be NULL.
bool mutant_run_changes_any(const MutantRun *run);
bool mutant_run_changes(const MutantRun *run, int launch);
