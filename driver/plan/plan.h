// Where each test will run, and why not elsewhere. Runs nothing.
#pragma once

#include "coordinator/scheduler.h"
#include "plan/run.h"
#include "suite/source.h"

// A test on one lane, or on the host.
typedef struct Job {
    struct Plan *plan;
    int lane;    // or NONE
    size_t cell; // its place among the result's devices
    bool expected_to_fail;
    bool forced;

    // The coordinator's.
    int number; // among the round's
    bool closed;
    int requeues;
    struct Slot *slot;
    struct Progress *progress;
} Job;

typedef struct Plan {
    Test *test;
    TestResult result; // a cell for each lane; those that no job will fill are final
    Job *jobs;
    int job_count;
    int devices; // as in Script
    bool exclusive;
    bool alone;

    // The coordinator's.
    bool started;
    int closed_jobs;
    size_t number;
} Plan;

// Whether slips are errors for this test.
bool source_is_strict(const Run *run, const Test *test);

// A result with the test's names and nothing else.
TestResult plan_blank_result(Arena *arena, const Test *test);
// The plan lives in `arena`, among much that only planning needed.
Plan plan_test(Run *run, Arena *arena, Test *test);
// A lean copy, whose jobs point back to it. Its result has only the cells.
Plan *plan_keep(Arena *arena, const Plan *plan);
// The Diag's messages, one for each with its hints, for DeviceResult.warnings.
void plan_add_warnings(Arena *arena, const Diag *diag, Words *warnings);
