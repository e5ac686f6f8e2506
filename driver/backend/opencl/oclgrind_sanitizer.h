// Oclgrind under --sanitize: its options, and the reading of its log.
#pragma once

#include "backend/sanitizer.h"
#include "launch/type.h"

extern const Sanitizer oclgrind_sanitizer;

// Why its search for uninitialised values would give false alarms for this kernel, or NULL.
const char *oclgrind_init_obstacle(Str source, Types params);
