#include "compile/tokens.h"

#include "base/buf.h"

#include <ctype.h>

enum { GUARD_TOKENS = 6 };

typedef struct Lexer {
    Str text;
    size_t at;
    int line;
    bool is_unclear;
} Lexer;

static char peek(const Lexer *lexer, size_t ahead) {
    return lexer->at + ahead < lexer->text.len ? lexer->text.ptr[lexer->at + ahead] : '\0';
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\f' || byte == '\v';
}

static void advance(Lexer *lexer, size_t count) {
    for (; count && lexer->at < lexer->text.len; count--)
        lexer->line += lexer->text.ptr[lexer->at++] == '\n';
}

// Skips a backslash at the end of a line. Compilers disagree about one with blanks after it.
static bool skip_splice(Lexer *lexer) {
    if (peek(lexer, 0) != '\\')
        return false;
    size_t len = 1;
    while (is_blank(peek(lexer, len)))
        len++;
    if (peek(lexer, len) != '\n')
        return false;
    lexer->is_unclear |= len > 1U + (peek(lexer, 1) == '\r');
    advance(lexer, len + 1);
    return true;
}

static void skip_line_comment(Lexer *lexer) {
    while (lexer->at < lexer->text.len && peek(lexer, 0) != '\n')
        if (!skip_splice(lexer))
            lexer->at++;
}

static void skip_block_comment(Lexer *lexer) {
    Str rest = str_from(lexer->text, lexer->at + 2);
    size_t end = str_find(rest, STR("*/"));
    Str body = str_slice(rest, 0, end);
    lexer->is_unclear |= end == STR_NONE || str_has(body, STR("/*")) ||
                         str_has(body, STR("*\\\n")) || str_has(body, STR("*\\\r")) ||
                         str_has(body, STR("*\\ "));
    advance(lexer, body.len + 4);
}

// One that is not closed ends with its line, as prose under `#if 0` does.
static void skip_literal(Lexer *lexer) {
    char quote = peek(lexer, 0);
    for (lexer->at++; lexer->at < lexer->text.len && peek(lexer, 0) != '\n';) {
        if (skip_splice(lexer))
            continue;
        char byte = peek(lexer, 0);
        lexer->is_unclear |= byte == '\\' && peek(lexer, 1) == '\\' &&
                             isspace((unsigned char)peek(lexer, 2)) && peek(lexer, 2) != ' ';
        advance(lexer, byte == '\\' ? 2 : 1);
        if (byte == quote)
            return;
    }
}

// After the R of R"tag(...)tag".
static void skip_raw_string(Arena *arena, Lexer *lexer) {
    Str tag, rest;
    str_cut(str_from(lexer->text, lexer->at + 1), '(', &tag, &rest);
    size_t end = str_find(rest, str_of(str_printf(arena, ")%.*s\"", STR_ARG(tag))));
    lexer->is_unclear |= end == STR_NONE;
    advance(lexer, end == STR_NONE ? lexer->text.len : end + 2 * (tag.len + 2));
}

static void skip_number(Lexer *lexer) {
    for (char before = '\0', byte;; before = byte, lexer->at++) {
        byte = peek(lexer, 0);
        if (!is_word_byte(byte) && byte != '.' && !(byte == '\'' && is_word_byte(peek(lexer, 1))) &&
            !((byte == '+' || byte == '-') && (tolower(before) == 'e' || tolower(before) == 'p')))
            return;
    }
}

static TokenKind skip_token(Arena *arena, Lexer *lexer) {
    size_t start = lexer->at;
    char first = peek(lexer, 0);
    if (isdigit((unsigned char)first)) {
        skip_number(lexer);
        return TOKEN_NUMBER;
    }
    if (first == '"' || first == '\'') {
        skip_literal(lexer);
        return TOKEN_LITERAL;
    }
    lexer->at++;
    if (!is_word_byte(first))
        return TOKEN_MARK;
    while (is_word_byte(peek(lexer, 0)))
        lexer->at++;
    if (peek(lexer, 0) != '"' || !words_has_str(WORDS("R", "LR", "uR", "UR", "u8R"),
                                                str_slice(lexer->text, start, lexer->at)))
        return TOKEN_WORD;
    skip_raw_string(arena, lexer);
    return TOKEN_LITERAL;
}

// Whether a backslash at the end of a line stood within a word, or within `//` or `/*`.
static bool splits_token(const Token *before, char next) {
    if (before->kind == TOKEN_MARK)
        return before->text.ptr[0] == '/' && (next == '/' || next == '*');
    return is_word_byte(next) || next == '"' || next == '\'';
}

// In `#include <a//b.h>` the slashes start no comment.
static bool may_be_in_header_name(const Tokens *tokens) {
    for (size_t at = tokens->all.count; at-- > 0;) {
        const Token *token = &tokens->all.items[at];
        if (str_is(token->text, "<"))
            return str_has(tokens_at(tokens, at - 1)->text, STR("include")) ||
                   str_has(tokens_at(tokens, at - 2)->text, STR("include"));
        if (token->starts_line || token->is_spaced || str_is(token->text, ">"))
            break;
    }
    return false;
}

static void read_all(Arena *arena, Lexer *lexer, Tokens *tokens) {
    Token next = {.starts_line = true};
    while (lexer->at < lexer->text.len) {
        char byte = peek(lexer, 0), after = peek(lexer, 1);
        bool is_attached = !next.starts_line && !next.is_spaced;
        if (byte == '\n' || is_blank(byte)) {
            next.starts_line |= byte == '\n';
            next.is_spaced = true;
            advance(lexer, 1);
        } else if (skip_splice(lexer)) {
            lexer->is_unclear |=
                is_attached && splits_token(VEC_LAST(&tokens->all), peek(lexer, 0));
        } else if (byte == '/' && (after == '/' || after == '*')) {
            lexer->is_unclear |= is_attached && may_be_in_header_name(tokens);
            (after == '/' ? skip_line_comment : skip_block_comment)(lexer);
            next.is_spaced = true;
        } else {
            size_t start = lexer->at;
            next.line = lexer->line;
            next.kind = skip_token(arena, lexer);
            next.text = str_slice(lexer->text, start, lexer->at);
            VEC_PUSH(arena, &tokens->all, next);
            next = (Token){0};
        }
    }
}

// Drops the text after `#if 0`, but only up to the next directive of any kind, so that nesting need
// not be tracked.
static void drop_left_out(Tokens *tokens) {
    size_t kept = 0;
    bool is_left_out = false;
    for (size_t at = 0, end; at < tokens->all.count; at = end) {
        end = tokens_next_line(tokens, at);
        bool is_directive = tokens_is(tokens, at, "#") || tokens_is(tokens, at, "%");
        if (is_directive)
            is_left_out = end == at + 3 && str_is(tokens_directive(tokens, at), "if") &&
                          tokens_is(tokens, at + 2, "0");
        if (is_left_out && !is_directive)
            continue;
        memmove(&tokens->all.items[kept], &tokens->all.items[at], (end - at) * sizeof(Token));
        kept += end - at;
    }
    tokens->all.count = kept;
}

static bool has_lone_return(Str text) {
    for (Str line; str_cut(text, '\r', &line, &text);)
        if (!str_starts(text, STR("\n")))
            return true;
    return false;
}

Tokens tokens_read(Arena *arena, Str source) {
    Tokens tokens = {.source = source};
    Lexer lexer = {source, .line = 1};
    read_all(arena, &lexer, &tokens);
    drop_left_out(&tokens);
    tokens.is_unclear = lexer.is_unclear || has_lone_return(source) || str_has(source, STR("\0")) ||
                        words_occur_in(WORDS("?\?/", "?\?=", "?\?'"), source);
    return tokens;
}

const Token *tokens_at(const Tokens *tokens, size_t index) {
    static const Token none = {{"", 0}, .starts_line = true};
    return index < tokens->all.count ? &tokens->all.items[index] : &none;
}

bool tokens_is(const Tokens *tokens, size_t index, const char *text) {
    return str_is(tokens_at(tokens, index)->text, text);
}

Str tokens_directive(const Tokens *tokens, size_t index) {
    const Token *name = tokens_at(tokens, index + 1);
    bool is_one = tokens_at(tokens, index)->starts_line && tokens_is(tokens, index, "#");
    return is_one && !name->starts_line ? name->text : STR("");
}

size_t tokens_next_line(const Tokens *tokens, size_t index) {
    while (!tokens_at(tokens, ++index)->starts_line)
        continue;
    return index;
}

Str tokens_included(const Tokens *tokens, size_t index) {
    size_t end = tokens_next_line(tokens, index);
    if (!str_is(tokens_directive(tokens, index), "include") || end <= index + 2)
        return STR("");
    Str first = tokens_at(tokens, index + 2)->text, last = tokens_at(tokens, end - 1)->text;
    Str name = {first.ptr, (size_t)(last.ptr - first.ptr) + last.len};
    bool is_quoted = end == index + 3 && name.ptr[0] == '"' && str_ends(name, STR("\""));
    return name.len > 2 && (is_quoted || (name.ptr[0] == '<' && str_is(last, ">"))) ? name
                                                                                    : STR("");
}

size_t tokens_guard(const Tokens *tokens) {
    bool has_one = str_is(tokens_directive(tokens, 0), "ifndef") &&
                   str_is(tokens_directive(tokens, 3), "define") &&
                   str_eq(tokens_at(tokens, 2)->text, tokens_at(tokens, 5)->text);
    if (!has_one || tokens_next_line(tokens, 3) != GUARD_TOKENS)
        return 0;
    size_t at = GUARD_TOKENS;
    for (int depth = 1; depth && at < tokens->all.count; at = tokens_next_line(tokens, at)) {
        Str directive = tokens_directive(tokens, at);
        depth += str_starts(directive, STR("if")) - str_is(directive, "endif");
        if (depth == 1 && str_starts(directive, STR("el")))
            return 0;
    }
    return at == tokens->all.count ? GUARD_TOKENS : 0;
}

static Hash hash_and_release(Buf *text) {
    Hash hash = hash_of(buf_str(text));
    buf_release(text);
    return hash;
}

Hash tokens_hash(const Tokens *tokens) {
    if (tokens->is_unclear)
        return hash_of(tokens->source);
    Buf text = {0};
    VEC_EACH (token, &tokens->all) {
        if (token->starts_line || token->is_spaced)
            buf_putc(&text, token->starts_line ? '\n' : ' ');
        buf_add(&text, token->text);
    }
    return hash_and_release(&text);
}

Hash tokens_hash_lines(const Tokens *tokens) {
    Buf text = {0};
    Str rest = tokens->source, line = {0};
    int number = 0;
    VEC_EACH (token, &tokens->all) {
        if (token->line == number)
            continue;
        while (number < token->line && str_next_line(&rest, &line))
            number++;
        buf_printf(&text, "\n%d ", number);
        buf_add(&text, line);
    }
    return hash_and_release(&text);
}
