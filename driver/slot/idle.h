// Whether an attempt whose commands all passed has shown anything about its device. It has if a
// %{launch} or a %{run} was carried out, if a compiler's output for the device was checked, or if
// the test is not meant to run anything on any device and had some command here.
#pragma once

#include "slot/attempt.h"

// Makes a pass that has shown nothing a skip.
void idle_judge(const Attempt *attempt, ShellResult *result);
