// config/tables/feature_hints.yml: other spellings of features, and which back ends can have them.
#pragma once

#include "base/words.h"

// A name that devices have a number for.
typedef struct ValueHint {
    const char *name;
    const char *form; // a regex that a sensible bound matches
    const char *example;
} ValueHint;

// Whether two names differ only in case and punctuation.
bool feature_hints_alike(Str a, Str b);
// The value with exactly this name, or NULL.
const ValueHint *feature_hints_value(const char *name);
// The value for which `name` is another spelling, or NULL.
const ValueHint *feature_hints_value_called(Str name);
// The entry of the table's section `synonyms` or `numbered` that lists this spelling, or NULL.
const char *feature_hints_lookup(const char *section, Str name);
// The section `missing`, `needless` or `members`.
Words feature_hints_beginnings(Arena *arena, const char *section);
// Whether a device of one of these back ends can have the feature or value.
bool feature_hints_possible(Words backends, const char *name);
