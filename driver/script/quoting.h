// Follows a command's quotes byte by byte, so that text can be put into it at any place.
#pragma once

#include "base/buf.h"

// Zeroed is the start of a command for the internal shell.
typedef struct Quoting {
    bool external;   // for a real shell, where quoting starts afresh inside `$(...)`
    char quote;      // the one that is open, or 0
    bool escaped;    // by the byte before
    uint64_t outer;  // a stack with a bit for each open parenthesis: whether it is inside "..."
    bool after_sign; // the byte before was `$`
} Quoting;

// Appends the command's own text.
void quoting_add_code(Quoting *state, Str code, Buf *out);
// Appends text so that the shell takes it literally, within the word that it stands in.
void quoting_add_literal(Quoting *state, Str text, Buf *out);
