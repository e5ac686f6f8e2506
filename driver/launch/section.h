// Carries out one section in one combination: makes the inputs, drives the device, and checks.
#pragma once

#include "launch/execution.h"

// A check that must pass after the inputs are made and before the first launch.
typedef struct Gate {
    void *context;
    Ending (*pass)(void *context);
} Gate;

// Checks its structs, and its launches' names and arguments, against the programs.
Ending section_match(const Execution *blank);
Ending section_run(const Execution *blank, const Gate *gate);
