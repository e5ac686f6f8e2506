// What a merge shows on the page of a GitHub Actions run.
#pragma once

#include "report/journal.h"
#include "report/tally.h"

// Appends to the file that GITHUB_STEP_SUMMARY names, if any. The tally must be sorted, and the
// journal must have its failures. `caution` may be NULL. A file that cannot be written gives a
// warning.
void step_summary_write(const Tally *tally, const Journal *journal, const char *caution,
                        Diag *diag);
