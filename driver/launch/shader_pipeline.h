// The arguments of a launch whose script says where each goes, by set, binding and id.
#pragma once

#include "launch/execution.h"

// Checks that each binding of the shader gets what it takes.
bool shader_pipeline_check(Execution *execution, const Geometry *geometry);
// Adds what comes before the dispatch's sizes: its constants and its choice of sub-groups.
bool shader_pipeline_specialise(Execution *execution, Geometry *geometry);
// Adds the other arguments, once the buffers are on the device.
bool shader_pipeline_bind(Execution *execution, Geometry *geometry);
