// Lays a script's type out as a shader does. The shader's offsets and strides decide, so std140,
// std430 and scalar layouts need no rules of their own here.
#pragma once

#include "launch/type.h"

// `ours` with the places that it has in `block`: the same shape and members, with explicit strides
// and offsets. NULL if it does not fit, and then `cause` says why. The buffer may have more or
// fewer elements than the block.
const Type *fitting_place(Arena *arena, const Type *ours, const Type *block, const Layout *layout,
                          const char **cause);
// Whether two layouts of one type put every scalar in the same place.
bool fitting_agrees(const Type *a, const Type *b, const Layout *layout);
// The bytes up to the end of the last scalar. An array with no length counts as empty.
size_t fitting_reach(const Type *type, const Layout *layout);
// "float4[16]", or a struct's name.
const char *fitting_text(Arena *arena, const Type *type);
