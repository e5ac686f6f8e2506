#include "base/bounds.h"
#include "script/expr.h"
#include "script/expr_tree.h"

#include <ctype.h>

enum { LONGEST_QUOTED = 120 };

typedef struct Parser {
    Arena *arena;
    Clause whole;
    Str rest;
    int depth;
    Diag *diag;
} Parser;

static const Expr *expected(Parser *parser, const char *what) {
    Str whole = str_slice(str_trim(parser->whole.text), 0, LONGEST_QUOTED);
    Str rest = str_slice(str_trim(parser->rest), 0, LONGEST_QUOTED);
    const char *place = rest.len ? str_printf(parser->arena, "'%.*s'", STR_ARG(rest)) : "the end";
    diag_report_error(parser->diag, parser->whole.loc, "bad expression '%.*s': expected %s at %s",
                      STR_ARG(whole), what, place);
    return NULL;
}

static bool accept(Parser *parser, Str token) {
    parser->rest = str_trim_left(parser->rest);
    return str_skip(&parser->rest, token);
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("-+=._", byte));
}

// The length of the {{regex}} that the text starts with, or 0.
static size_t pattern_length(Str text) {
    size_t end = str_starts(text, STR("{{")) ? str_find(str_from(text, 3), STR("}}")) : STR_NONE;
    return end == STR_NONE ? 0 : end + 5;
}

// Takes a run of name bytes and patterns.
static Str take_word(Parser *parser) {
    Str text = str_trim_left(parser->rest);
    size_t end = 0;
    for (size_t step = 1; step && end < text.len; end += step)
        step = is_name_byte(text.ptr[end]) ? 1 : pattern_length(str_from(text, end));
    parser->rest = str_from(text, end);
    return str_slice(text, 0, end);
}

static Expr *new_node(Parser *parser, ExprKind kind, Str text) {
    Expr *node = ARENA_NEW(parser->arena, Expr);
    *node = (Expr){.kind = kind, .text = str_dup(parser->arena, text)};
    return node;
}

static const Expr *parse_pattern(Parser *parser, Str word) {
    Expr *node = new_node(parser, EXPR_PATTERN, word);
    Buf regex = {0};
    while (word.len) {
        size_t length = pattern_length(word);
        if (length)
            buf_printf(&regex, "(?:%.*s)", STR_ARG(str_slice(word, 2, length - 2)));
        else
            regex_escape(&regex, str_slice(word, 0, 1));
        word = str_from(word, length ? length : 1);
    }
    Clause pattern = {buf_finish(&regex, parser->arena), parser->whole.loc};
    node->pattern = regex_compile(parser->arena, pattern, REGEX_WHOLE, parser->diag);
    return node->pattern ? node : NULL;
}

static const Expr *parse_comparison(Parser *parser, Str name, unsigned accepted) {
    Str after_operator = parser->rest;
    Comparison comparison = {str_dup(parser->arena, name), accepted, take_word(parser)};
    Str after_bound = parser->rest, unit = take_word(parser), written = comparison.bound;
    bool spaced = comparison_is_unit(unit); // as in `64 KB`
    parser->rest = after_bound;
    if (!comparison.bound.len || str_has(comparison.bound, STR("{{")) ||
        comparison.bound.ptr[0] == '=' || !comparison_is_valid(&comparison) || spaced) {
        parser->rest = after_operator;
        expected(parser, "a number, a size (64K) or a version (580.100)");
        written.len = spaced ? (size_t)(unit.ptr + unit.len - written.ptr) : written.len;
        const char *mended = comparison_mend_bound(parser->arena, written);
        if (mended)
            diag_hint(parser->diag, "did you mean '%s %s %s'?", comparison.name,
                      comparison_operator(&comparison), mended);
        return NULL;
    }
    Str text = {name.ptr, (size_t)(parser->rest.ptr - name.ptr)};
    Expr *node = new_node(parser, EXPR_COMPARISON, text);
    node->comparison = comparison;
    return node;
}

static const Expr *parse_leaf(Parser *parser) {
    Str word = take_word(parser);
    if (!word.len)
        return expected(parser, str_starts(parser->rest, STR("{{"))
                                    ? "a pattern that ends with '}}'"
                                    : "a feature, '!' or '('");
    if (str_has(word, STR("{{")))
        return parse_pattern(parser, word);
    // `=` is a name byte, so in `sm==90` the word has swallowed the operator.
    size_t equals = str_find(word, STR("=="));
    if (equals != STR_NONE && equals > 0) {
        parser->rest = (Str){word.ptr + equals, word.len - equals + parser->rest.len};
        word.len = equals;
    }
    parser->rest = str_trim_left(parser->rest);
    unsigned accepted = comparison_take_operator(&parser->rest);
    return accepted ? parse_comparison(parser, word, accepted) : new_node(parser, EXPR_NAME, word);
}

static const Expr *parse_chain(Parser *parser, ExprKind kind);
static const Expr *parse_operand(Parser *parser);

static const Expr *parse_negation(Parser *parser) {
    const Expr *operand = parse_operand(parser);
    if (!operand)
        return NULL;
    Expr *node = new_node(parser, EXPR_NOT, STR(""));
    VEC_PUSH(parser->arena, &node->operands, operand);
    return node;
}

static const Expr *parse_group(Parser *parser) {
    const Expr *inner = parse_chain(parser, EXPR_OR);
    return !inner || accept(parser, STR(")")) ? inner : expected(parser, "')'");
}

static const Expr *parse_operand(Parser *parser) {
    bool negated = accept(parser, STR("!"));
    if (!negated && !accept(parser, STR("(")))
        return parse_leaf(parser);
    if (++parser->depth > MAX_NESTING) {
        diag_report_error(parser->diag, parser->whole.loc,
                          "the expression passes the limit on nesting (%d levels)", MAX_NESTING);
        return NULL;
    }
    const Expr *node = negated ? parse_negation(parser) : parse_group(parser);
    parser->depth--;
    return node;
}

// A chain is one node however long it is, so that only nesting takes stack.
static const Expr *parse_chain(Parser *parser, ExprKind kind) {
    Expr *chain = NULL;
    for (;;) {
        const Expr *next = kind == EXPR_OR ? parse_chain(parser, EXPR_AND) : parse_operand(parser);
        bool more = next && accept(parser, kind == EXPR_OR ? STR("||") : STR("&&"));
        if (!next || (!chain && !more))
            return next;
        chain = chain ? chain : new_node(parser, kind, STR(""));
        VEC_PUSH(parser->arena, &chain->operands, next);
        if (!more)
            return chain;
    }
}

const Expr *expr_parse(Arena *arena, Clause text, Diag *diag) {
    Parser parser = {arena, text, text.text, 0, diag};
    const Expr *expr = parse_chain(&parser, EXPR_OR);
    if (expr && str_trim(parser.rest).len)
        return expected(&parser, "'&&' or '||'");
    return expr;
}
