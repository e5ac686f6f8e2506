// A compiler that is a command, as `compilers:` in lit.yml describes it.
#pragma once

#include "compile/compiler.h"

// An option that is added unless the command already has one of those in `unless`.
typedef struct DefaultOption {
    const char *word; // may hold places, as a word of the command does
    Words unless;
    bool for_registers; // only for a source whose bindings come from HLSL's register()
} DefaultOption;

// A language that takes more than running the command on the source's file.
struct Invoker;
typedef struct SourceLanguage {
    const char *name;
    Ending (*compile)(struct Invoker *, Program *);
    bool reads_c; // it has C's comments and preprocessor, and only #include brings in more code
    bool gives_spirv;
    bool has_registers; // it can bind a resource with register(t0)
    bool is_built;      // a source is a program already, so the recipe needs no command
} SourceLanguage;

typedef struct Recipe {
    Compiler compiler; // first, so that a described Compiler leads to its Recipe
    Words command;     // with places such as %{source}
    Words check;       // a command that fails if the program, which is its %{source}, is invalid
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
    PLACE_FOLDER,
    PLACE_KERNEL,
    PLACE_COUNT,
} Place;

// What the places stand for in one command. A word is written once for each value of its place, and
// so is left out if there is none.
typedef struct PlaceValues {
    Words of[PLACE_COUNT];
    const Device *device;
    bool has_registers; // see DefaultOption
} PlaceValues;

// Checks the places in a word of a command.
bool recipe_check_word(Arena *arena, const char *word, Loc loc, Diag *diag);
bool recipe_has_place(Arena *arena, const Recipe *recipe, Place place);
// False after a diagnostic, if the device lacks a property that the command names.
bool recipe_expand(Arena *arena, const Recipe *recipe, PlaceValues values, Words *argv, Diag *diag);
