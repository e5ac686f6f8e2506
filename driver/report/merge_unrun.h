// The tests of a merge that ran on no device.
#pragma once

#include "report/merger.h"

// Lists those tests, and makes the merge incomplete if a test that was only built would count as
// run.
void merge_check_unrun(Merger *merger);
