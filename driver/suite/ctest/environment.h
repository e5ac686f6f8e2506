// The variables that ctest gives a test.
#pragma once

#include "base/env.h"
#include "model/device.h"
#include "suite/ctest/entry.h"

// Some tests set a mask such as CUDA_VISIBLE_DEVICES themselves, from their resource groups. RAPIDS
// puts such a script before each test.
typedef struct CtestMask {
    const char *variable; // the mask's name; NULL if the command sets none
    bool is_sure;         // false for a compiled program, which may only read the variable
} CtestMask;

// Reads the programs of a test that has RESOURCE_GROUPS, which takes a while if they are large.
CtestMask ctest_environment_find_mask(Arena *arena, const CtestEntry *entry, Env env);
// The variables that pin the test, plus those that say which device each of its RESOURCE_GROUPS
// has. `unpinned` is the environment in which the devices were found.
Words ctest_environment_pin(Arena *arena, const CtestEntry *entry, CtestMask mask, Devices devices,
                            Words pin, Env unpinned);
// Applies the pin, ENVIRONMENT and ENVIRONMENT_MODIFICATION. False if a modification is malformed.
bool ctest_environment_apply(Arena *arena, const CtestEntry *entry, Words pin, Env *env,
                             Diag *diag);
