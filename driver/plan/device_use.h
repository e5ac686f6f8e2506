// Whether a test needs a device at all, and which back ends its file can run on. This runs
// in the coordinator's process and in a slot's.
#pragma once

#include "plan/run.h"
#include "suite/source.h"

// True if it uses a device's substitution, or its conditions mention a device's feature.
bool device_needed(Run *run, Arena *arena, const Source *source);
// Whether the test could have run on a device that the outage has left out.
bool device_outage_matters(Run *run, Arena *arena, const Test *test, const Outage *outage);
// The back ends whose toolchains name Source.suffix; if none does, all of the suite's.
Words device_backends(Arena *arena, const Source *source);
// Whether the toolchain applies to this file on this back end.
bool device_toolchain_fits(const Toolchain *toolchain, const Source *source, const char *backend);
