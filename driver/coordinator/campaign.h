// The coordinator's side of `gpulit mutate`. It keeps the surveys of the first batch, plans a job
// for each chosen mutant, and gathers the outcomes of those.
#pragma once

#include "coordinator/status.h"
#include "plan/plan.h"

typedef struct Campaign Campaign;

Campaign *campaign_new(Status *status);
// Takes the final result of a job, with its JobEnd.mutation.
void campaign_take(Campaign *campaign, const Job *job, const DeviceResult *result, Str told);
// After the first batch. Gives the number of trials.
size_t campaign_choose(Campaign *campaign);
// The plan of one of them.
Plan campaign_plan(const Campaign *campaign, Arena *arena, size_t trial);
// Hands the results to the reporter.
void campaign_end(Campaign *campaign);
