// Text is a Str, since it can hold NUL. Paths, names and arguments are C strings.
#pragma once

#include "base/bug.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Str {
    const char *ptr;
    size_t len;
} Str;
typedef VEC(Str) StrList;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
// The two arguments of "%.*s".
#define STR_ARG(text) (int)(text).len, ((text).ptr ? (text).ptr : "")
#define STR_NONE SIZE_MAX

// A view of a C string; NULL gives the empty text.
Str str_of(const char *text);
// The bytes from `from` up to `to`, both clamped to the length.
Str str_slice(Str text, size_t from, size_t to);
Str str_from(Str text, size_t from);
// Without ASCII white space at the ends.
Str str_trim(Str text);
Str str_trim_left(Str text);
Str str_trim_right(Str text);

// A letter, a digit or an underscore.
bool is_identifier_byte(char byte);

bool str_eq(Str a, Str b);
bool str_is(Str text, const char *other);
bool str_starts(Str text, Str prefix);
bool str_ends(Str text, Str suffix);
bool str_has(Str text, Str part);
// The offset of the first `part`, or STR_NONE.
size_t str_find(Str text, Str part);

// Removes `prefix` from the front if it is there.
bool str_skip(Str *text, Str prefix);
// Splits at the first `separator`. Without one: false, all is `before`, and `after` is empty.
bool str_cut(Str text, char separator, Str *before, Str *after);
// Takes the next line, without its LF or CRLF. False at the end.
bool str_next_line(Str *rest, Str *line);
// Takes the next run of bytes between white space. False at the end.
bool str_next_word(Str *rest, Str *word);

// The whole text as a decimal integer, or as a finite real.
bool str_to_int(Str text, int64_t *value);
bool str_to_real(Str text, double *value);

// Copies, NUL-terminated.
char *str_dup(Arena *arena, Str text);
const char *str_dup_name(Arena *arena, const char *name); // NULL stays NULL
Str str_copy(Arena *arena, Str text);
char *str_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *str_vprintf(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);
Str str_replace(Arena *arena, Str text, Str old, Str replacement);
