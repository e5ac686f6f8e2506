// Finds the lines of a file that hold a directive.
#pragma once

#include "model/config.h"

typedef enum Keyword {
    KEYWORD_RUN,
    KEYWORD_REDEFINE, // must come before DEFINE, since "REDEFINE:" ends with "DEFINE:"
    KEYWORD_DEFINE,
    KEYWORD_REQUIRES,
    KEYWORD_UNSUPPORTED,
    KEYWORD_XFAIL,
    KEYWORD_ALLOW_RETRIES,
    KEYWORD_END,
    // In suites with back ends.
    KEYWORD_DEVICES,
    KEYWORD_EXCLUSIVE,
    // Under `extra_directives: true`.
    KEYWORD_RUN_IF,
    KEYWORD_INTEL_DRIVER,
    KEYWORD_L0_DRIVER,
    KEYWORD_WINDOWS_DRIVER,
    KEYWORD_CPU_DRIVER,
    KEYWORD_XFAIL_TRACKER,
    KEYWORD_UNSUPPORTED_TRACKER,
    KEYWORD_UNSUPPORTED_INTENDED,
    KEYWORD_COUNT,
} Keyword;

typedef struct Directive {
    Keyword keyword;
    Loc loc;
    Str before, text; // the line on either side of the keyword, without white space at its end
    bool keeps_comment_end; // in a plain suite: `text` holds the `*/` of the comment around it
} Directive;

typedef struct Scanner {
    Str rest;
    Loc loc;         // of `rest`
    const char *end; // where the next `END.` starts, or the end of the text
    bool devices, extra;
    const char *start; // of the text
} Scanner;

// "RUN:"
Str keyword_text(Keyword keyword);
// With no Config it knows lit's directives only.
Scanner scanner_start(const char *file, Str text, const Config *config);
// False at the end of the text. An `END.` with nothing after it on its line is the last directive.
bool scanner_next(Scanner *scanner, Directive *directive);
// Whether the text is only white space and what opens a comment, so that a line starts after it.
bool is_comment_leader(Str text);
