// Gathers a job's evidence in the slot's process (see cache/evidence.h). It tells the files that
// the test made from its inputs, and guesses from a command's words which files the command will
// read.
#pragma once

#include "plan/plan.h"
#include "shell/shell_job.h"

void job_evidence_begin(Arena *arena, const Run *run, const Job *job, const Source *source);
// For an external shell, whose commands cannot be seen as they start: all of them, or some steps.
void job_evidence_read_tree(const Tree *tree);
void job_evidence_read_steps(PipelineList steps);
Str job_evidence_end(Arena *arena);
