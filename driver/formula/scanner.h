// The tokens of one launch directive.
#pragma once

#include "base/diag.h"
#include "formula/element.h"

typedef struct Scanner {
    Str rest;
    Loc loc;
    Diag *diag;
} Scanner;

// The next token: a name (with any dots), a number, a quoted string or an operator. Empty at the
// end.
Str scanner_peek(Scanner *scanner);
Str scanner_take(Scanner *scanner);
// The token after the next.
Str scanner_peek_second(const Scanner *scanner);
// Takes the next token if it is this one.
bool scanner_accept(Scanner *scanner, const char *token);
// The same, with a diagnostic if it is not.
bool scanner_expect(Scanner *scanner, const char *token);
// Reports that `wanted` should come next, and is false.
bool scanner_unexpected(Scanner *scanner, const char *wanted);

bool token_is_name(Str token);
bool token_is_number(Str token);
// A literal with its C type. K, M and G after an integer are powers of 1024.
bool token_to_number(Str token, Number *number);
