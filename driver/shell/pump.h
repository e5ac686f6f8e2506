// Moves the bytes of a running pipeline, and reaps its programs, within the test's time.
#pragma once

#include "shell/stage.h"

typedef struct Stages {
    Stage *items;
    size_t count;
} Stages;

// Appends to a stage's output on one of its outlets.
void pump_deliver(const Shell *shell, Stage *stage, Outlet outlet, Str bytes);
// Pumps until `awaited` has ended or paused and its output has been read. With NULL, waits for
// every stage. False once the script is stopped.
bool pump_until(Shell *shell, Stages stages, const Stage *awaited);
// Kills the programs that still run and every other descendant, and takes in what they wrote.
void pump_abandon(Shell *shell, Stages stages);
