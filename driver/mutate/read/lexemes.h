// Tokens as a compiler reads them, where `<<=` is one. Each remembers where it was written, also
// after macros have moved it.
#pragma once

#include "compile/tokens.h"

typedef enum Origin {
    ORIGIN_ELSEWHERE,  // a header, an option, or `##`
    ORIGIN_DEFINITION, // a #define of the source
    ORIGIN_CODE,       // the rest of the source
} Origin;

// A place in the source's code where a run of lexemes may start or end.
typedef struct Edge {
    bool is_known;
    size_t offset;
    size_t argument; // the number of the macro's argument that it stands in, or 0
} Edge;

typedef struct Lexeme {
    Str text;
    TokenKind kind;
    Origin origin;
    size_t offset;        // in the source, unless it is from elsewhere
    Edge start, end;      // its own, or those of the macro call whose first or last lexeme it is
    size_t partner;       // the index of the matching bracket, or 0
    const char *obstacle; // what the parser found here that the analysis cannot follow, or NULL
    bool starts_line, is_spaced;
    bool is_expanded; // it names a macro that must not be replaced again
    bool is_doubtful; // the compiler may see other code here
} Lexeme;
typedef VEC(Lexeme) Lexemes;

// Takes any bytes. The lexemes point into them.
Lexemes lexemes_read(Arena *arena, Str text, Origin origin);
// One of the kind TOKEN_NONE outside the list, which includes `0 - 1`.
const Lexeme *lexemes_at(const Lexemes *lexemes, size_t index);
bool lexemes_is(const Lexemes *lexemes, size_t index, const char *text);
// 1 for an opening bracket of any shape, -1 for a closing one, and otherwise 0.
int lexeme_nesting(const Lexeme *lexeme);
// Sets each `partner`.
void lexemes_pair(Arena *arena, Lexemes *lexemes);
// The text of the source's code that gave exactly these lexemes. No text if there is none, as
// within a macro's body, or if a preprocessor's directive lies between them.
Str lexemes_span(const Lexemes *lexemes, Str source, size_t first, size_t last);
// Code on one line, without its comments.
Str lexemes_squeeze(Arena *arena, Str code);
