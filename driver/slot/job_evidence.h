// Gathers a job's evidence in the slot's process (see cache/evidence.h). It knows which files are
// the test's own work, and what the words of a command say about the files that it will read.
#pragma once

#include "plan/plan.h"
#include "shell/shell_job.h"

void job_evidence_begin(Arena *arena, const Run *run, const Job *job, const Source *source);
// For an external shell, whose commands cannot be seen as they start: all of them, or some steps.
void job_evidence_read_tree(const Tree *tree);
void job_evidence_read_steps(PipelineList steps);
Str job_evidence_end(Arena *arena);
