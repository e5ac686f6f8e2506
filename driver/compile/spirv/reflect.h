// What an entry point takes: the resources of a shader, or the parameters of an OpenCL kernel.
#pragma once

#include "compile/spirv/module.h"
#include "launch/runtime.h"

// With a dispatch, sizes are as its specialisation constants make them.
const Shader *spirv_reflect_shader(Arena *arena, const SpirvModule *module, const EntryPoint *entry,
                                   const Dispatch *dispatch);
Types spirv_reflect_params(Arena *arena, const SpirvModule *module, const EntryPoint *entry);
// NULL unless the binary is SPIR-V, and has a compute shader of that name.
const Shader *spirv_find_shader(Arena *arena, Str binary, const char *name);
