// The code that the compiler sees in one build, with the user's headers and with macros replaced.
// Where the branch of an #if depends on the device, as with `__CUDA_ARCH__`, all are kept.
#pragma once

#include "base/map.h"
#include "compile/includes.h"
#include "mutate/read/dialect.h"
#include "mutate/read/lexemes.h"

typedef struct SourceFile {
    const char *path;
    Lexemes lexemes;
} SourceFile;

// What all builds of a source share.
typedef struct SourceFiles {
    const Dialect *dialect;
    Str text;
    VEC(SourceFile) all; // the source, and then its headers
} SourceFiles;

typedef struct Preprocessed {
    Lexemes lexemes;
    Map unread_names;   // the words of code that the compiler may see, and that is not here
    bool is_incomplete; // it grew beyond our limits
} Preprocessed;

SourceFiles preprocess_files(Arena *arena, const Dialect *dialect, const char *path, Str text,
                             const Includes *includes);
Preprocessed preprocess(Arena *arena, const SourceFiles *files, const KernelBuild *build);
