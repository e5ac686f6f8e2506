// Takes tests through planning and the slots to the reporter, in batches. A batch is planned whole
// before its slots are forked. The first has the tests that were found, and the second the cases
// that those listed, or their mutants.
#pragma once

#include "plan/run.h"
#include "report/reporter.h"
#include "worker/pool.h"

typedef struct Coordinator Coordinator;

// The run's clock starts here.
Coordinator *coordinator_new(Run *run, Reporter *reporter, WorkerPool *workers);
// Reports the tests that a filter left out, and then runs and reports the chosen ones.
void coordinator_run(Coordinator *coordinator, Tests chosen, Tests excluded);
// The cases that Catch2 and GoogleTest sources listed in that run.
Tests coordinator_listed_cases(const Coordinator *coordinator);
// As coordinator_run, for those cases.
void coordinator_run_cases(Coordinator *coordinator, Tests chosen, Tests excluded);
// Under `gpulit mutate`: runs the tests that have passed against their mutants, and reports those.
void coordinator_run_mutants(Coordinator *coordinator);
// Tells the reporter if the run was cut short. Returns the tests whose time was measured.
Tests coordinator_finish(Coordinator *coordinator);
