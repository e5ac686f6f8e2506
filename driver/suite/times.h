// A suite's record of how long its tests took, in lit's own file and form.
#pragma once

#include "model/test.h"

// Sets each test's `last_elapsed` and `last_failed`. A damaged record is a warning.
void times_recall(Tests tests, Diag *diag);
// Stores those two of the tests that ran, for the next smart order.
void times_record(Tests ran, Diag *diag);
