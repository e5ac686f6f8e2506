#include "base/str.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>

Str str_of(const char *text) {
    return text ? (Str){text, strlen(text)} : STR("");
}

Str str_slice(Str text, size_t from, size_t to) {
    if (!text.ptr)
        return STR("");
    to = to < text.len ? to : text.len;
    from = from < to ? from : to;
    return (Str){text.ptr + from, to - from};
}

Str str_from(Str text, size_t from) {
    return str_slice(text, from, text.len);
}

Str str_trim_left(Str text) {
    size_t from = 0;
    while (from < text.len && isspace((unsigned char)text.ptr[from]))
        from++;
    return str_from(text, from);
}

Str str_trim_right(Str text) {
    while (text.len && isspace((unsigned char)text.ptr[text.len - 1]))
        text.len--;
    return text;
}

Str str_trim(Str text) {
    return str_trim_right(str_trim_left(text));
}

bool is_identifier_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

bool str_eq(Str a, Str b) {
    return a.len == b.len && (!a.len || memcmp(a.ptr, b.ptr, a.len) == 0);
}

bool str_is(Str text, const char *other) {
    return str_eq(text, str_of(other));
}

bool str_starts(Str text, Str prefix) {
    return str_eq(str_slice(text, 0, prefix.len), prefix);
}

bool str_ends(Str text, Str suffix) {
    return text.len >= suffix.len && str_eq(str_from(text, text.len - suffix.len), suffix);
}

size_t str_find(Str text, Str part) {
    if (!part.len)
        return 0;
    const char *found = text.len ? memmem(text.ptr, text.len, part.ptr, part.len) : NULL;
    return found ? (size_t)(found - text.ptr) : STR_NONE;
}

bool str_has(Str text, Str part) {
    return str_find(text, part) != STR_NONE;
}

bool str_skip(Str *text, Str prefix) {
    if (!str_starts(*text, prefix))
        return false;
    *text = str_from(*text, prefix.len);
    return true;
}

bool str_cut(Str text, char separator, Str *before, Str *after) {
    const char *found = text.len ? memchr(text.ptr, separator, text.len) : NULL;
    size_t at = found ? (size_t)(found - text.ptr) : text.len;
    *before = str_slice(text, 0, at);
    *after = str_from(text, at + 1);
    return found != NULL;
}

bool str_next_line(Str *rest, Str *line) {
    if (!rest->len)
        return false;
    str_cut(*rest, '\n', line, rest);
    if (str_ends(*line, STR("\r")))
        line->len--;
    return true;
}

bool str_next_word(Str *rest, Str *word) {
    Str text = str_trim_left(*rest);
    size_t end = 0;
    while (end < text.len && !isspace((unsigned char)text.ptr[end]))
        end++;
    *word = str_slice(text, 0, end);
    *rest = str_from(text, end);
    return end > 0;
}

enum { NUMBER_SIZE = 128 };

static bool terminate_number(Str text, char digits[NUMBER_SIZE]) {
    if (!text.len || text.len >= NUMBER_SIZE || isspace((unsigned char)text.ptr[0]))
        return false;
    memcpy(digits, text.ptr, text.len);
    digits[text.len] = '\0';
    return true;
}

bool str_to_int(Str text, int64_t *value) {
    char digits[NUMBER_SIZE], *end = NULL;
    if (!terminate_number(text, digits))
        return false;
    errno = 0;
    *value = strtoll(digits, &end, 10);
    return !errno && end == digits + text.len;
}

bool str_to_real(Str text, double *value) {
    char digits[NUMBER_SIZE], *end = NULL;
    if (!terminate_number(text, digits))
        return false;
    *value = strtod(digits, &end);
    return end == digits + text.len && isfinite(*value);
}

// Copies the text to `to`, and gives the end of the copy.
static char *put(char *to, Str text) {
    return text.len ? mempcpy(to, text.ptr, text.len) : to;
}

char *str_dup(Arena *arena, Str text) {
    char *copy = arena_alloc(arena, text.len + 1);
    put(copy, text);
    return copy;
}

const char *str_dup_name(Arena *arena, const char *name) {
    return name ? str_dup(arena, str_of(name)) : NULL;
}

Str str_copy(Arena *arena, Str text) {
    return (Str){str_dup(arena, text), text.len};
}

char *str_vprintf(Arena *arena, const char *format, va_list args) {
    char small[256];
    va_list again;
    va_copy(again, args);
    int size = vsnprintf(small, sizeof(small), format, args);
    BUG_UNLESS(size >= 0);
    char *text = arena_alloc(arena, (size_t)size + 1);
    if ((size_t)size < sizeof(small))
        memcpy(text, small, (size_t)size);
    else
        vsnprintf(text, (size_t)size + 1, format, again);
    va_end(again);
    return text;
}

char *str_printf(Arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = str_vprintf(arena, format, args);
    va_end(args);
    return text;
}

Str str_replace(Arena *arena, Str text, Str old, Str replacement) {
    BUG_UNLESS(old.len > 0);
    size_t len = text.len, at;
    for (Str rest = text; (at = str_find(rest, old)) != STR_NONE;
         rest = str_from(rest, at + old.len))
        len = len - old.len + replacement.len;
    char *out = arena_alloc(arena, len + 1), *end = out;
    for (; (at = str_find(text, old)) != STR_NONE; text = str_from(text, at + old.len))
        end = put(put(end, str_slice(text, 0, at)), replacement);
    put(end, text);
    return (Str){out, len};
}
