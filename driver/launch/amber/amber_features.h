// The names that DEVICE_FEATURE and DEVICE_PROPERTY take.
#pragma once

#include "launch/amber/amber_reader.h"

// A mistyped name is an error, since no device would have it and the script would never run.
bool amber_check_feature(AmberReader *reader, const char *name);
bool amber_check_property(AmberReader *reader, const char *name);
