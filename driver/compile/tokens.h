// The tokens of a C or C++ source, without its comments and without what `#if 0` leaves out.
#pragma once

#include "base/hash.h"

// A mark is one byte of punctuation, so `->` is two.
typedef enum TokenKind {
    TOKEN_NONE,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_LITERAL,
    TOKEN_MARK
} TokenKind;

typedef struct Token {
    Str text;
    int line;
    TokenKind kind;
    bool starts_line; // as the preprocessor counts lines
    bool is_spaced;   // a blank or a comment comes before it
} Token;

typedef struct Tokens {
    VEC(Token) all;
    Str source;
    // Compilers may read the source differently or warn about its comments, as when it has a
    // trigraph.
    bool is_unclear;
} Tokens;

// Takes any bytes. The tokens point into them.
Tokens tokens_read(Arena *arena, Str source);
// An index outside the list, including `0 - 1`, gives a token of kind TOKEN_NONE.
const Token *tokens_at(const Tokens *tokens, size_t index);
bool tokens_is(const Tokens *tokens, size_t index, const char *text);
// The name of the preprocessor's directive that starts at this token, or no text.
Str tokens_directive(const Tokens *tokens, size_t index);
// The index of the first token of the next line.
size_t tokens_next_line(const Tokens *tokens, size_t index);
// What an #include at this token names, with its quotes or brackets. No text for anything else.
Str tokens_included(const Tokens *tokens, size_t index);
// How many tokens an include guard's #ifndef and #define take at the start, or 0.
size_t tokens_guard(const Tokens *tokens);

// Equal for sources that differ only in comments, blank lines and the width of blanks.
Hash tokens_hash(const Tokens *tokens);
// Equal if the lines that have tokens are the same and in the same places.
Hash tokens_hash_lines(const Tokens *tokens);
