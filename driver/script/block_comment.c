#include "script/block_comment.h"

#include <ctype.h>

// Whether the text before a `/*` on its line lets it open a comment. In `dir/*`, in a string, and
// after `//` or a directive's colon, it is part of something else.
static bool opens_comment(Str front) {
    size_t quotes = 0;
    for (size_t i = 0; i < front.len; i++)
        quotes += front.ptr[i] == '"';
    if (front.len && !strchr(" \t;,(){}", front.ptr[front.len - 1]) && !str_ends(front, STR("*/")))
        return false;
    bool follows_comment = str_ends(str_trim_right(front), STR("*/"));
    return follows_comment || (quotes % 2 == 0 && !str_has(front, STR("//")) &&
                               !str_has(front, STR("RUN:")) && !str_has(front, STR("DEFINE:")));
}

// It looks back only as far as the last mark that opens or closes one.
static bool is_in_comment(Str before) {
    enum { LONGEST_FRONT = 200 };
    for (size_t at = before.len; at >= 2; at--) {
        Str head = str_slice(before, 0, at);
        if (str_ends(head, STR("*/")) && !str_ends(head, STR("/*/")))
            return false;
        if (!str_ends(head, STR("/*")))
            continue;
        size_t from = at - 2;
        while (from && before.ptr[from - 1] != '\n' && at - from < LONGEST_FRONT)
            from--;
        if (opens_comment(str_slice(before, from, at - 2)))
            return true;
    }
    return false;
}

// Finds the closing `*/`, which must follow white space or end the line. `dir/*/` is a glob
// pattern, and never closes a comment.
static size_t find_mark(Str line) {
    for (size_t at = 1; at < line.len; at++) {
        if (line.ptr[at] != '*' || !isspace((unsigned char)line.ptr[at - 1]))
            continue;
        Str rest = str_from(line, at + 1);
        while (str_skip(&rest, STR("*")))
            continue;
        if (str_starts(rest, STR("/")))
            return at;
    }
    line = str_trim_right(line);
    return str_ends(line, STR("*/")) && !str_ends(line, STR("/*/")) ? line.len - 2 : STR_NONE;
}

size_t block_comment_end(Str before, Str line) {
    size_t at = str_has(line, STR("*/")) ? find_mark(line) : STR_NONE;
    return at != STR_NONE && is_in_comment(before) ? at : STR_NONE;
}

// `/* PREFIX-NOT: text */`, and nothing else.
static bool is_closed_not(Str line) {
    Str label, pattern;
    line = str_trim(line);
    if (!str_skip(&line, STR("/*")) || !str_cut(line, ':', &label, &pattern))
        return false;
    label = str_trim(label);
    return str_ends(label, STR("-NOT")) && isupper((unsigned char)label.ptr[0]) &&
           !str_has(label, STR(" ")) && str_ends(pattern, STR("*/")) &&
           !str_has(pattern, STR("/*"));
}

int block_comment_closed_not(Str text) {
    if (!str_has(text, STR("-NOT:")) || !str_has(text, STR("*/")))
        return 0;
    int number = 1;
    for (Str line; str_next_line(&text, &line); number++)
        if (is_closed_not(line))
            return number;
    return 0;
}
