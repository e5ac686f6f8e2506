// The jobs of `gpulit mutate`, in the slot's process. Each runs the test's own commands, with a %t
// of its own, so that the mutants of one test can run side by side.
#pragma once

#include "plan/plan.h"
#include "slot/lease.h"

// As job_run. JobEnd.mutation has a MutantSurvey if the test has passed unchanged. For a job with a
// trial it has a MutantOutcome and its cause, or nothing if the mutant could not be judged.
JobEnd mutant_job_run(Lease *lease, const Job *job);
