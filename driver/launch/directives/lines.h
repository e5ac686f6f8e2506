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
    KEYWORD_EACH,
    KEYWORD_LET,
    KEYWORD_STRUCT,
    KEYWORD_SYMBOL,
    KEYWORD_IMAGE,
    KEYWORD_SAMPLER,
    KEYWORD_TENSORMAP,
    KEYWORD_ASSERT,
    KEYWORD_COUNT,
} Keyword;

// Without their colons.
extern const char *const lines_keywords[KEYWORD_COUNT];

typedef struct DirectiveLine {
    Keyword keyword;
    Clause body; // continuations joined, remarks removed
    Str mark;    // what stands before the keyword
    int last_line;
    Str after; // the rest of the file
} DirectiveLine;
typedef VEC(DirectiveLine) DirectiveLines;

// A keyword counts only as the first word of a line or of a comment, so that prose, RUN lines and
// CHECK lines may mention one. A word that a RUN line passes to FileCheck as a prefix is not a
// keyword.
bool lines_find_directives(Arena *arena, const char *path, Str text, DirectiveLines *lines,
                           Diag *diag);

// Whether a RUN line of the text names the word as a prefix of FileCheck's.
bool lines_is_check_prefix(Str text, Str word);
// If the line starts a directive, removes everything up to the colon from it.
bool lines_start_directive(Str *line, Keyword *keyword);
// Takes the next line off `rest`, if it continues the directive's comment and is neither empty nor
// a directive. Gives its text.
bool lines_next_remark(const DirectiveLine *directive, Str *rest, Str *text);
// From the first `//` or `/*` outside a string; empty if there is none.
Str lines_comment(Str line);
// Without the comment marks and blanks at its start.
Str lines_without_marks(Str text);
// Without a remark or the end of a block comment at its end.
Str lines_without_remark(Str text);
