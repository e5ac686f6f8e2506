// Results and runs as JSON objects of one line, the same in the journal and in -o files.
// In the coordinator's process, or that of `gpulit merge`.
#pragma once

#include "report/fields.h"
#include "report/outcome.h"

#define RESULTS_FORMAT "gpulit-results"
// How an -o file begins. Its flag is at a fixed offset, so that a later run can set it in place.
#define RESULTS_OPENING "{\"outdated\":false"
#define RESULTS_OPENING_OUTDATED "{\"outdated\":true "
enum { RESULTS_VERSION = 1 };
// A made-up test that fails in an incomplete report, for programs that look only at tests.
#define COMPLETENESS_SUITE "gpulit"
#define COMPLETENESS_PATH "the run is complete"
#define COMPLETENESS_NAME COMPLETENESS_SUITE " :: " COMPLETENESS_PATH

// Each appends the object's members, without its braces.
void record_add_result(Buf *out, Arena *scratch, const TestResult *result, Runs runs);
void record_add_run(Buf *out, const RunRecord *run);

// Each result is valid only if `fields->bad` stays NULL. A test from one of lit's own files is read
// as one that ran on the host.
TestResult record_read_result(Fields *fields, const json_t *object);
RunRecord record_read_run(Fields *fields, const json_t *object);

const char *record_mode_name(RunMode mode);
