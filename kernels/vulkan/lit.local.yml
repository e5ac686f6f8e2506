# A machine may well have a Vulkan driver and no compiler for shaders.
requires: [glslc]
