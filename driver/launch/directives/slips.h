// Finds lines that are nearly launch directives. Ignoring such a line would silently drop a check.
#pragma once

#include "launch/directives/lines.h"

// Callbacks into the parser, so that the real grammar tells prose from a directive.
typedef struct Grammar {
    void *context;
    // Whether the text is a whole and valid body for the keyword. It declares nothing.
    bool (*accepts)(void *context, Keyword keyword, Str body);
    // Whether an expression can start with this token.
    bool (*starts_value)(void *context, Str token);
    bool (*is_buffer)(void *context, Str name);
} Grammar;

// Refuses a directive whose end has been wrapped onto the next lines. Call it before the directive
// is read. False after a diagnostic.
bool slips_check_tail(const DirectiveLine *line, const Grammar *grammar, Diag *diag);
// Refuses a keyword that is misspelt, in lower case, without its colon, or in the middle of a
// comment. Call it once all directives are read. With `is_prose`, the file has no code in it.
bool slips_check_file(const char *path, Str text, bool is_prose, const Grammar *grammar,
                      Diag *diag);
