// Parses the values after `=` in a declaration, and the arguments of a launch. Each can contain the
// other: a struct argument has values, and a pointer among values is written like an argument.
#pragma once

#include "launch/directives/reader.h"

// The values for elements of this kind. `record` is their struct, if they are one.
bool operands_read_values(Reader *reader, ItemKind kind, const StructPlan *record, Values *values);
bool operands_read_argument(Reader *reader, Operand *operand);
// `x` or `&x[k]`, for a buffer in the device's memory.
bool operands_read_address(Reader *reader, Operand *operand);
