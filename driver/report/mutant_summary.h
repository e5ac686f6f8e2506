// The survivors and the scores of `gpulit mutate`, on the console.
#pragma once

#include "report/mutant_results.h"
#include "report/options.h"
#include "report/screen.h"

void mutant_summary_print(Screen *screen, const ReportOptions *options,
                          const MutantResults *results, const MutantScores *scores);
// Whether some mutant counts, and the score is under --min-score.
bool mutant_summary_falls_short(const ReportOptions *options, const MutantScores *scores);
