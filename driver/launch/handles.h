// What only the device can give: the addresses of buffers, texture objects and tensor maps.
#pragma once

#include "launch/execution.h"

// Puts the whole buffers that a launch can reach on the device, unless they are there.
bool handles_upload(Execution *execution, const LaunchPlan *launch);
// The functions below need handles_upload to have run.

// Writes each link's bytes at its place.
bool handles_link(Execution *execution, Links links, char *bytes);
bool handles_image(Execution *execution, size_t place, RuntimeMemory **memory);
bool handles_sampler(Execution *execution, const SamplerShape *shape, RuntimeMemory **memory);
// For a kernel that takes the map through a pointer.
bool handles_store_tensor_map(Execution *execution, const Operand *map, RuntimeMemory **memory);
