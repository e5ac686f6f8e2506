// The cases that Catch2 and GoogleTest sources have listed. They take their sources' place, and
// run in a second batch.
#pragma once

#include "plan/plan.h"

// A zeroed Listings is empty.
typedef struct Listings {
    Map cases; // each Test once, however many kinds of device listed it
} Listings;

// Takes the cases that a test's jobs listed. `listed` has a JobEnd.cases for each job, and `result`
// has their cells. False if no job listed any.
bool listings_take(Listings *listings, const Run *run, const Plan *plan, const TestResult *result,
                   const Str *listed);
// In the order in which they were first listed.
Tests listings_cases(const Listings *listings, Arena *arena);
