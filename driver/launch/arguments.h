// Matches a launch's arguments with the kernel's parameters, and makes their bytes.
#pragma once

#include "launch/execution.h"

// The check needs no buffer, so it can come before any launch.
bool arguments_check(Execution *execution, const Geometry *geometry);
bool arguments_make(Execution *execution, Geometry *geometry);

// The bits of one component of a value. A single value stands for every component.
bool arguments_encode(Scope *scope, const Operand *operand, size_t component, Scalar type,
                      const char *label, uint64_t *bits);
// Puts the members of a struct argument among its zeroed bytes.
bool arguments_fill_struct(Execution *execution, const Operand *operand, const Type *type,
                           char *bytes);
