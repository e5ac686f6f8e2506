// Finds the launch directives among the lines of a kernel file.
#pragma once

#include "base/diag.h"

typedef enum Keyword {
    KEYWORD_BUFFER,
    KEYWORD_LAUNCH,
    KEYWORD_EXPECT,
    KEYWORD_FOR,
    KEYWORD_SOURCE,
    KEYWORD_COMPILER,
    KEYWORD_COUNT,
} Keyword;

typedef struct DirectiveLine {
    Keyword keyword;
    Clause body; // continuations joined, remarks removed
} DirectiveLine;
typedef VEC(DirectiveLine) DirectiveLines;

// A keyword counts as the first word of a line or of a comment, so that prose, RUN lines and
// CHECK lines may mention one.
bool lines_find_directives(Arena *arena, const char *path, Str text, DirectiveLines *lines,
                           Diag *diag);
