// Decides whether an attempt whose commands all passed has tested anything on its device. It has if
// a %{launch} or a %{run} ran, if a compiler's output for the device was checked, or if the test
// runs nothing on any device by design and had some command here.
#pragma once

#include "slot/attempt.h"

// Turns a pass that tested nothing into a skip.
void idle_judge(const Attempt *attempt, ShellResult *result);
