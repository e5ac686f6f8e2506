// AmberScript's SHADER and VIRTUAL_FILE. Each shader that a pipeline uses becomes a build.
#pragma once

#include "launch/amber/amber_reader.h"

typedef struct AmberShader {
    const char *name;
    bool is_multi; // it may hold entry points of several stages
    KernelBuild build;
    size_t place; // among the script's builds, counted from 1; 0 while no pipeline uses it
} AmberShader;

// Each comes after its keyword.
bool amber_read_shader(AmberReader *reader);
bool amber_read_virtual_file(AmberReader *reader);
// The place of the shader's build, which must have this entry point.
size_t amber_build_shader(AmberReader *reader, AmberShader *shader, const char *entry_point);
