// A compiler that is a command, as `compilers:` in lit.yml describes it.
#pragma once

#include "compile/compiler.h"

// An option that is added unless the command has one of some others already.
typedef struct DefaultOption {
    const char *word; // may hold places, as a word of the command does
    Words unless;
} DefaultOption;

// A language in which a binary alone does not tell which kernel a LAUNCH means.
struct Invoker;
typedef struct SourceLanguage {
    const char *name;
    Ending (*compile)(struct Invoker *, Program *);
} SourceLanguage;

typedef struct Recipe {
    Compiler compiler;              // first, so that a described Compiler leads to its Recipe
    Words command;                  // with places such as %{source}
    VEC(DefaultOption) defaults;    // they go before the options
    const SourceLanguage *language; // NULL: the command gets the source as it is
    const char *advice;             // for when its program is missing, or NULL
    Loc loc;                        // of the command
} Recipe;

typedef enum Place {
    PLACE_SOURCE,
    PLACE_OUTPUT,
    PLACE_OPTIONS,
    PLACE_MACROS,
    PLACE_GRF,
    PLACE_COUNT,
} Place;

// What the places stand for in one command. A word is written once for each value of its place, and
// so is left out if there is none.
typedef struct PlaceValues {
    Words of[PLACE_COUNT];
    const Device *device;
} PlaceValues;

// Checks the places in a word of a command.
bool recipe_check_word(Arena *arena, const char *word, Loc loc, Diag *diag);
bool recipe_has_place(Arena *arena, const Recipe *recipe, Place place);
// False after a diagnostic, if the device lacks a property that the command names.
bool recipe_expand(Arena *arena, const Recipe *recipe, PlaceValues values, Words *argv, Diag *diag);
