// Matches the checks against the input.
#pragma once

#include "match/findings.h"

// True if all hold. After a failure it goes on from the next CHECK-LABEL.
bool verify_input(Findings *findings, Variables *variables, Checks checks, Str input);
