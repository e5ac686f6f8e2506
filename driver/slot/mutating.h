// A launch under `gpulit mutate`: it builds a changed text in place of its source, and tells what
// that compiled to. For a request with no mutation, all of these do nothing.
#pragma once

#include "slot/launch.h"

// Once the builds are planned. False after a diagnostic.
bool mutating_apply(Launch *launch, const LaunchScript *script);
// Whether the kernel may have written over something that its worker needs.
bool mutating_taints_worker(const Launch *launch);
// Once the launch has ended. Gives LaunchReport.mutation: a MutantSurvey with one code.
Str mutating_report(Launch *launch, Ending ending);
