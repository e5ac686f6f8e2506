// What the commands of an ended pipeline have said of the test: that it is skipped, by a marker in
// their output or by an exit status, or that something it needs is missing.
#pragma once

#include "shell/pump.h"

// What Automake's tests exit with to skip themselves. It may as well be a count of mismatches.
enum { SKIP_USUAL_STATUS = 77 };

// It may stop the script.
void skip_judge(Shell *shell, Stages stages);
