// The variables that ctest gives a test.
#pragma once

#include "base/env.h"
#include "model/device.h"
#include "suite/ctest/entry.h"

// The variables that pin the test, plus those that say which device each of its RESOURCE_GROUPS
// has. `unpinned` is the environment in which the devices were found.
Words ctest_environment_pin(Arena *arena, const CtestEntry *entry, Devices devices, Words pin,
                            Env unpinned);
// Applies the pin, ENVIRONMENT and ENVIRONMENT_MODIFICATION. False if a modification is malformed.
bool ctest_environment_apply(Arena *arena, const CtestEntry *entry, Words pin, Env *env,
                             Diag *diag);
