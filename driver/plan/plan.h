// Where each test will run, and why not elsewhere. The coordinator plans tests before it forks the
// slots, so both see the same plans, and neither changes them.
#pragma once

#include "plan/run.h"
#include "suite/source.h"

// A test on one lane, or on the host.
typedef struct Job {
    const struct Plan *plan;
    int lane; // or NONE
    int cell; // its place among the plan's cells
    bool expected_to_fail;
    bool forced;                     // by --run-unsupported
    const struct MutantTrial *trial; // see plan/mutation.h; NULL for the test as it is
} Job;
typedef VEC(const Job *) Jobs;

typedef struct Plan {
    Test *test;
    // The test's result on each lane. A job's cell starts as "not reached", and the other cells are
    // final.
    VEC(DeviceResult) cells;
    Job *jobs;
    int job_count;
    int devices; // as in Script
    bool exclusive;
    bool opens_with_launch; // its first command is %{launch}
    const char *foreign;    // as in TestResult
    Hash text_hash;         // as in TestResult
} Plan;

// Whether mistakes that are otherwise warnings are errors for this test.
bool source_is_strict(const Run *run, const Test *test);

// A result with the test's names and nothing else.
TestResult plan_blank_result(Arena *arena, const Test *test);
// Runs nothing. It leaves scratch data in `arena`, and the jobs' `plan` is not set: see plan_keep.
Plan plan_test(Run *run, Arena *arena, Test *test);
// A copy that can outlive that arena, with jobs that point back to it.
const Plan *plan_keep(Arena *arena, const Plan *plan);
// Adds each of the Diag's messages, with its hints, as one of DeviceResult.warnings.
void plan_add_warnings(Arena *arena, const Diag *diag, Words *warnings);
