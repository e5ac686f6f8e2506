// Messages about bad input, as `file:line: error: cause`. The caller decides where they go.
#pragma once

#include "base/buf.h"

// A place in a file. Line 0 is the whole file; no file means the command line or the machine.
typedef struct Loc {
    const char *file;
    int line;
} Loc;
#define NOWHERE ((Loc){0})

// A piece of a user's text, with the place it came from.
typedef struct Clause {
    Str text;
    Loc loc;
} Clause;
typedef VEC(Clause) Clauses;

// A zeroed Diag is ready for use.
typedef struct Diag {
    Buf text;
    int errors, warnings;
    int first_error_line;
    bool strict;
} Diag;

void diag_report_error(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
// Records an error and is false, so that a function can `return diag_error(...)`.
#define diag_error(...) (diag_report_error(__VA_ARGS__), diag_failed())
static inline bool diag_failed(void) {
    return false;
}

void diag_warning(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
// Reports a likely mistake: as an error if the Diag is strict, else as a warning. False if it was
// an error.
bool diag_doubt(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
// An indented line under the last message, saying what to do.
void diag_hint(Diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);
// Moves the messages of `other`, which is left empty, to the end.
void diag_append(Diag *diag, Diag *other);
// Writes the messages to standard error and forgets their text. The counts stay.
void diag_flush(Diag *diag);
void diag_release(Diag *diag);
