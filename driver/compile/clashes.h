// Places where the user's code seems to use a FOR's name for something of its own, which the FOR's
// macro would replace.
#pragma once

#include "compile/survey.h"

typedef enum ClashKind {
    CLASH_TEMPLATE_PARAMETER,
    CLASH_PARAMETER,
    CLASH_MACRO,
    CLASH_NAME,      // unless the value is a name too
    CLASH_AFTER_WORD // as in `unsigned N`; only if the value is a number
} ClashKind;

typedef struct Clash {
    const char *name;
    ClashKind kind;
    Loc loc;
    const char *definition; // of a CLASH_MACRO
    bool is_certain;        // the macro is surely defined where the compiler reads this
} Clash;
typedef VEC(Clash) Clashes;

Clashes clashes_find(const Survey *survey, Words names);
// Whether the FOR's macro breaks the code there with this value. Unless the clash is certain, the
// compiler's log must have a message about that line.
bool clash_applies(Arena *arena, const Clash *clash, const char *value, Str log);
// "a template parameter"
const char *clash_describe(const Clash *clash);
