// The arguments of a launch of a shader: descriptors, push constants and specialisation constants.
#pragma once

#include "launch/execution.h"

// The buffer's type as the first shader that takes it lays it out. Where none does, or it does not
// fit, `type` comes back as it is; the launch reports the latter. It needs no device.
const Type *shader_arguments_place_buffer(Execution *execution, const BufferPlan *plan,
                                          const Type *type);
// Checks all that can be known before any buffer exists.
bool shader_arguments_check(Execution *execution, const Geometry *geometry);
// Adds the specialisation constants to the dispatch. They come before its sizes.
bool shader_arguments_make_constants(Execution *execution, Geometry *geometry);
// Adds the others, once the buffers are on the device.
bool shader_arguments_make(Execution *execution, Geometry *geometry);
