#include "mutate/read/lexemes.h"

#include "base/buf.h"

static bool is_operator(Str text) {
    static const char *const operators[] = {"<<", ">>", "<=", ">=", "==",  "!=",  "&&",  "||", "++",
                                            "--", "+=", "-=", "*=", "/=",  "%=",  "&=",  "|=", "^=",
                                            "->", "::", "##", "..", "...", "<<=", ">>=", "^^"};
    for (size_t at = 0; at < sizeof operators / sizeof *operators; at++)
        if (str_is(text, operators[at]))
            return true;
    return false;
}

// Makes `last` longer if the token goes on with it, as in `+=` and `.5`.
static bool extend(Lexeme *last, const Token *token) {
    if (last->kind != TOKEN_MARK || last->text.ptr + last->text.len != token->text.ptr)
        return false;
    Str both = {last->text.ptr, last->text.len + token->text.len};
    if (token->kind == TOKEN_NUMBER ? !str_is(last->text, ".") : !is_operator(both))
        return false;
    last->text = both;
    last->kind = token->kind;
    last->end.offset += token->text.len;
    return true;
}

Lexemes lexemes_read(Arena *arena, Str text, Origin origin) {
    Str unmarked = text;
    str_skip(&unmarked, STR("\xef\xbb\xbf"));
    Tokens tokens = tokens_read(arena, unmarked);
    Lexemes lexemes = {0};
    VEC_EACH (token, &tokens.all) {
        if (lexemes.count && extend(VEC_LAST(&lexemes), token))
            continue;
        size_t offset = (size_t)(token->text.ptr - text.ptr);
        VEC_PUSH(arena, &lexemes,
                 (Lexeme){.text = token->text,
                          .kind = token->kind,
                          .origin = origin,
                          .offset = offset,
                          .start = {origin == ORIGIN_CODE, offset},
                          .end = {origin == ORIGIN_CODE, offset + token->text.len},
                          .starts_line = token->starts_line,
                          .is_spaced = token->is_spaced});
    }
    return lexemes;
}

const Lexeme *lexemes_at(const Lexemes *lexemes, size_t index) {
    static const Lexeme none = {{"", 0}, .starts_line = true};
    return index < lexemes->count ? &lexemes->items[index] : &none;
}

bool lexemes_is(const Lexemes *lexemes, size_t index, const char *text) {
    Str own = lexemes_at(lexemes, index)->text;
    return own.ptr[0] == text[0] && str_is(own, text);
}

int lexeme_nesting(const Lexeme *lexeme) {
    if (lexeme->kind != TOKEN_MARK)
        return 0;
    char mark = lexeme->text.ptr[0];
    return (mark == '(' || mark == '[' || mark == '{') -
           (mark == ')' || mark == ']' || mark == '}');
}

void lexemes_pair(Arena *arena, Lexemes *lexemes) {
    VEC(size_t) open = {0};
    for (size_t at = 0; at < lexemes->count; at++) {
        int nesting = lexeme_nesting(&lexemes->items[at]);
        if (nesting > 0)
            VEC_PUSH(arena, &open, at);
        if (nesting < 0 && open.count) {
            size_t opening = open.items[--open.count];
            lexemes->items[opening].partner = at;
            lexemes->items[at].partner = opening;
        }
    }
}

static bool has_directive(Str code) {
    Str line;
    for (str_next_line(&code, &line); str_next_line(&code, &line);)
        if (str_starts(str_trim_left(line), STR("#")))
            return true;
    return false;
}

Str lexemes_span(const Lexemes *lexemes, Str source, size_t first, size_t last) {
    Edge start = lexemes_at(lexemes, first)->start, end = lexemes_at(lexemes, last)->end;
    if (!start.is_known || !end.is_known || start.argument != end.argument ||
        start.offset >= end.offset)
        return STR("");
    Str code = str_slice(source, start.offset, end.offset);
    return has_directive(code) ? STR("") : code;
}

Str lexemes_squeeze(Arena *arena, Str code) {
    Tokens tokens = tokens_read(arena, code);
    Buf line = {0};
    VEC_EACH (token, &tokens.all) {
        if (token->is_spaced && line.len)
            buf_putc(&line, ' ');
        buf_add(&line, token->text);
    }
    return buf_finish(&line, arena);
}
