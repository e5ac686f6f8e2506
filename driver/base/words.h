// Lists of C strings: arguments, names, paths. A list does not own its strings.
#pragma once

#include "base/str.h"

typedef VEC(const char *) Words;

// A list of the given strings, valid in the enclosing block: WORDS("cc", "-c", path).
#define WORDS(...)                                                                                 \
    ((Words){(const char *[]){__VA_ARGS__},                                                        \
             sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *), 0})

bool words_has(Words words, const char *word);
bool words_has_str(Words words, Str word);
bool words_equal(Words a, Words b);
// Whether the text holds any of `parts`.
bool words_occur_in(Words parts, Str text);
// Appends `word` unless it is there already.
void words_add_once(Arena *arena, Words *words, const char *word);
// A view without the first `count` words.
Words words_from(Words words, size_t count);
// A copy of the list and of its strings.
Words words_copy(Arena *arena, Words words);
void words_sort(Words *words);
// The non-empty, trimmed pieces between any of the bytes in `separators`.
Words words_split(Arena *arena, Str text, const char *separators);
const char *words_join(Arena *arena, Words words, const char *separator);
// The words as one shell command.
const char *words_quote(Arena *arena, Words words);
// Appends the words of a command, which may have quotes and backslashes. False if a quote is open.
bool words_unquote(Arena *arena, Str command, Words *words);
// A NULL-terminated array, as exec takes.
char **words_argv(Arena *arena, Words words);
// The known word that `typed` is most likely a typo of, or NULL if none is close.
const char *words_nearest(Words known, Str typed);
