// Which cases a Catch2 or GoogleTest source turned out to hold, on each kind of device. The
// coordinator records them, and the slots that it forks afterwards read them.
#pragma once

#include "model/result.h"
#include "suite/cases.h"

// What became of a source on one kind of device.
typedef struct CaseBuild {
    const char *kind;     // NULL for the host, whose build serves every device
    Map names;            // of the cases that it listed
    DeviceResult instead; // the result for a case that it did not list
} CaseBuild;

struct CaseSource {
    Test *test;
    VEC(CaseBuild) builds;
};

CaseSource *case_source_new(Arena *arena, Test *test);
// Records the cases that the source's job listed on a kind of device. If it listed none, the cases
// from other kinds all get that job's `result` on this one.
void case_source_add_build(Arena *arena, CaseSource *source, const char *kind, Tests cases,
                           const DeviceResult *result);

// The build of a case's source that serves the device, or NULL.
const CaseBuild *case_build_for(const Test *test, const Device *device);
// True if the case's source did not list it on this device. The case then does not run, and gets
// `result`.
bool case_is_missing(const Test *test, const Device *device, DeviceResult *result);
