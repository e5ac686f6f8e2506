// A profile describes a machine's devices in YAML, for planning and building without that machine.
#pragma once

#include "base/diag.h"
#include "model/device.h"

#define PROFILE_VERSION 1

// Appends the devices of a file, or of a profile in config/profiles/. False after a diagnostic.
bool profile_load(Arena *arena, const char *name_or_file, Devices *devices, Diag *diag);
// The same from text. Each device is numbered after those of its back end that are there already.
bool profile_parse(Arena *arena, const char *file, Str text, Devices *devices, Diag *diag);
void profile_write(Arena *arena, Devices devices, Buf *out);
