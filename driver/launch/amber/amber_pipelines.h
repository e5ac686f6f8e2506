// AmberScript's compute pipelines. Each becomes a launch that only lacks its grid.
#pragma once

#include "launch/amber/amber_reader.h"

// Each comes after its keyword.
bool amber_read_pipeline(AmberReader *reader);
bool amber_read_derived_pipeline(AmberReader *reader);
// Takes a pipeline's name.
bool amber_find_launch(AmberReader *reader, LaunchPlan *launch);
