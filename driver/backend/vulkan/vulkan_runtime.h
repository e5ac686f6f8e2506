// Launches shaders.
#pragma once

#include "launch/runtime.h"

extern const Runtime vulkan_runtime;
