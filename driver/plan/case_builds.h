// Which cases a Catch2 or GoogleTest source turned out to hold, on each kind of device.
#pragma once

#include "model/result.h"
#include "suite/cases.h"

// What became of a source on one kind of device.
typedef struct CaseBuild {
    const char *kind;     // NULL for the host, whose build serves every device
    Map names;            // of the cases that it listed
    DeviceResult instead; // for any other case
} CaseBuild;

struct CaseSource {
    Test *test;
    VEC(CaseBuild) builds;
};

// The build of a case's source that serves the device, or NULL.
const CaseBuild *case_build_for(const Test *test, const Device *device);
// The result of a case on a device where its source gave no such case, or else NULL.
const DeviceResult *cases_obstacle(const Test *test, const Device *device);
