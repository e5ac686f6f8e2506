// The work of `gpulit merge` after its options are read. `gpulit slurm` also ends with it.
#pragma once

#include "report/merge.h"
#include "report/reporter.h"

// Prints a usage error and returns false if the inputs cannot be merged.
bool merge_and_report(Arena *arena, const ReportOptions *options, MergeInputs inputs, RunEnd *end);
// Like writer_outdate, but leaves alone a results file that is also one of the merge's inputs.
void merge_outdate_reports(Arena *arena, ReportOptions options, Words inputs);
int merge_status(RunEnd end);
