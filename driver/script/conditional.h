// `%if EXPR %{ text %} %else %{ text %}`
#pragma once

#include "base/diag.h"
#include "model/features.h"

// Takes the text up to the next condition, and that too. False if there is none.
bool conditional_take_condition(Str *rest, Str *condition);
// Replaces each conditional in the line by the branch that the features choose.
bool conditional_resolve(Arena *arena, Clause *line, FeatureView features, Diag *diag);
// Replaces each by both of its branches.
bool conditional_flatten(Arena *arena, Clause *line, Diag *diag);
