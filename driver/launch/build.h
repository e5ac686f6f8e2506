// One compilation that a launch script needs: a combination of FOR values, at one register file
// size.
#pragma once

#include "base/words.h"

typedef struct Macro {
    const char *name, *text;
} Macro;
typedef VEC(Macro) Macros;

// A STRUCT, whose layout the compiler is to report if the source has a type of that name.
typedef struct StructQuery {
    const char *name;
    Words members;
} StructQuery;
typedef VEC(StructQuery) StructQueries;

typedef struct KernelBuild {
    Str source;
    const char *path; // of the source, for messages and includes
    Words options;    // the script's own
    Words kernels;    // the names that are launched, as written
    int grf;          // 0: the compiler's choice
    bool must_fail;   // the test is that it does not compile
    Macros macros;    // the FOR values
    Words variables;  // what SYMBOL lines name, as written
    StructQueries structs;
    // For a script that holds several shaders, each a build with its own source.
    const char *suffix; // picks the compiler in place of the path's: ".comp"; or NULL
} KernelBuild;
typedef VEC(KernelBuild) KernelBuilds;
