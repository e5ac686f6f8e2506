// Looks at a finished pipeline for a skip, by a marker in its output or by an exit status, and for
// signs that something the test needs is missing.
#pragma once

#include "shell/pump.h"

// Automake's tests exit with this to skip themselves. It is not a skip by default, since a program
// may exit with its count of mismatches.
enum { SKIP_USUAL_STATUS = 77 };

// It may stop the script.
void skip_judge(Shell *shell, Stages stages);
