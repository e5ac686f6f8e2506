// Runs one case of a Catch2 or GoogleTest program, in the slot's process, and judges it by the
// report that the program is asked to write.
#pragma once

#include "slot/attempt.h"

// Runs the run phase of a source's case, or all commands of a prebuilt program's. `test_case` is
// the case as the program that is to run listed it.
ShellResult case_run(Attempt *attempt, const TestCase *test_case);
