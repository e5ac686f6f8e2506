// Which of a test's pipelines build it and which run it, for --build-only and --run-only. This runs
// in a slot's process, and slot/split.c carries the phases out.
#pragma once

#include "bundle/place.h"
#include "shell/tree.h"

typedef enum Phase { PHASE_BUILD, PHASE_RUN } Phase;

// One pipeline of the tree.
typedef struct Piece {
    const CommandLine *line;
    const Pipeline *pipeline;
    Phase phase;
    Place place;
    bool sets_up;    // it changes the shell itself, as `cd` does, so the other phase repeats it
    bool starts_leg; // it builds again after a run, and may overwrite the files of that run
    bool is_late;    // it depends on how an earlier run ends, so it cannot be built ahead
    const Pipeline *prelude; // runs just before it, and its status is dropped; or NULL
} Piece;

// Whether the run phase will know the exit status of each build pipeline. It will not for a
// framework's cases, or with a bundle of version 1. A line with `||` is then not split between the
// phases.
typedef enum Statuses { STATUSES_KEPT, STATUSES_LOST } Statuses;

typedef struct Phases {
    VEC(Piece) pieces; // in the order of the text
    Statuses statuses;
    bool builds, runs; // whether there is anything to do in each phase
    int late_line;     // of the first build pipeline that is left to the run phase, or 0
} Phases;

Phases phases_sort(Arena *arena, const Config *config, const Tree *tree, Statuses statuses);
