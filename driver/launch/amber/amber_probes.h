// Carries out AmberScript's EXPECT, whose comparisons are not those of a launch script.
#pragma once

#include "launch/amber/amber_buffers.h"

typedef enum Comparator {
    PROBE_EQ,
    PROBE_NE,
    PROBE_LT,
    PROBE_LE,
    PROBE_GT,
    PROBE_GE,
    PROBE_RGB,
    PROBE_RGBA,
    PROBE_BUFFER,
    PROBE_RMSE,
    PROBE_HISTOGRAM,
    COMPARATOR_COUNT,
} Comparator;
extern const char *amber_comparator_names[COMPARATOR_COUNT];

typedef struct AmberProbeTolerance {
    double bound;
    bool is_percent;
} AmberProbeTolerance;

// The details of a CheckPlan.
typedef struct AmberProbe {
    Comparator comparator;
    const AmberBuffer *buffer, *other;
    size_t x, y, width, height; // of pixels; or in `x`, the byte at which the values start
    VEC(Cell) values;           // reals for real fields and for colours, else bits
    AmberProbeTolerance tolerances[4];
    size_t tolerance_count;
} AmberProbe;

// ScriptFormat.check.
bool amber_probe(struct Execution *execution, const CheckPlan *check);
