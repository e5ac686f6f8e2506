// Directives in C's block comments, whose closing mark is not part of them.
#pragma once

#include "base/str.h"

// Where the mark that closes the comment starts in `line`, which follows a directive's keyword.
// `before` is all of the file up to that keyword. STR_NONE if no comment ends in the line.
size_t block_comment_end(Str before, Str line);
// Finds a CHECK-NOT whose comment closes on the same line. FileCheck takes the `*/` as part of the
// pattern, so such a check can never fail. Returns its line number, or 0.
int block_comment_closed_not(Str text);
