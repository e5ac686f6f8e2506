#include "match/pattern.h"

typedef struct Parser {
    Variables *variables;
    Log *log;
    Pattern *pattern;
    size_t line;
} Parser;

static bool add_piece(Parser *parser, Piece piece) {
    VEC_PUSH(parser->log->arena, &parser->pattern->pieces, piece);
    return true;
}

// `group` is 0, or an open group for it. Only a definition's regex may be empty.
static bool add_regex(Parser *parser, Str place, Str source, size_t group) {
    EreBuilder *builder = &parser->pattern->builder;
    const char *error = NULL;
    const EreNode *node = source.len || !group ? ere_parse(builder, source, &error)
                                               : ere_text(builder->arena, source);
    if (!node)
        return log_error(parser->log, place_at(place), "invalid regex: %s", error);
    node = group ? ere_close_group(builder, group, node) : node;
    return add_piece(parser, (Piece){PIECE_REGEX, place, .node = node});
}

static Definition *definition_of(const Pattern *pattern, const Variable *variable) {
    VEC_EACH (definition, &pattern->definitions)
        if (definition->variable == variable)
            return definition;
    return NULL;
}

static size_t open_definition(Parser *parser, Variable *variable) {
    Pattern *pattern = parser->pattern;
    size_t group = ere_open_group(&pattern->builder);
    Definition *earlier = definition_of(pattern, variable);
    if (earlier)
        earlier->group = group;
    else
        VEC_PUSH(parser->log->arena, &pattern->definitions, (Definition){variable, group});
    return group;
}

static bool parse_number(Parser *parser, Str text, bool line_form) {
    Numeric *numeric = ARENA_NEW(parser->log->arena, Numeric);
    if (!(line_form ? numeric_parse_line : numeric_parse)(parser->variables, text, parser->line,
                                                          numeric))
        return false;
    size_t group = numeric->defines ? open_definition(parser, numeric->defines) : 0;
    if (!numeric->terms.count)
        return add_regex(parser, text, numeric_wildcard(parser->log->arena, numeric->format),
                         group);
    parser->pattern->substitutes = true;
    return add_piece(parser, (Piece){PIECE_NUMBER, text, group, .numeric = numeric});
}

static bool parse_approx(Parser *parser, Str text) {
    Approx *approx = ARENA_NEW(parser->log->arena, Approx);
    if (!approx_parse(parser->variables, text, approx))
        return false;
    if (definition_of(parser->pattern, approx->variable))
        return log_error(parser->log, approx->value_text,
                         "variable '%.*s' defined earlier in the same CHECK directive",
                         STR_ARG(approx->value_text));
    parser->pattern->substitutes |= approx->variable != NULL;
    return add_piece(parser, (Piece){PIECE_APPROX, text, .approx = approx});
}

static bool use_string(Parser *parser, Str name) {
    const Variable *variable = variables_get(parser->variables, name, false);
    const Definition *here = definition_of(parser->pattern, variable);
    if (here) {
        const EreNode *node = ere_back_reference(&parser->pattern->builder, here->group);
        return add_piece(parser, (Piece){PIECE_REGEX, name, .node = node});
    }
    parser->pattern->substitutes = true;
    return add_piece(parser, (Piece){PIECE_STRING, name, .variable = variable});
}

static bool parse_block(Parser *parser, Str text) {
    if (str_skip(&text, STR("#")))
        return parse_number(parser, text, false);
    if (str_skip(&text, STR("~")))
        return parse_approx(parser, text);
    Str head, regex, name;
    bool defines = str_cut(text, ':', &head, &regex);
    if (str_has(head, STR(" ")) || str_has(head, STR("\t")))
        return log_error(parser->log, head, "unexpected whitespace");
    const char *error = variable_take_name(&head, &name);
    if (error)
        return log_error(parser->log, head, "%s", error);
    if (name.ptr[0] == '@' && !defines)
        return parse_number(parser, text, true);
    if (head.len || name.ptr[0] == '@')
        return log_error(parser->log, name, "invalid name in string variable %s",
                         defines ? "definition" : "use");
    if (!defines)
        return use_string(parser, name);
    Variable *variable = variables_declare(parser->variables, name, false);
    return variable && add_regex(parser, regex, regex, open_definition(parser, variable));
}

// Brackets nest inside a block, and a backslash hides the byte after it.
static bool take_block(Parser *parser, Str *rest) {
    Str text = *rest;
    for (size_t at = 2, depth = 0; at < text.len; at += text.ptr[at] == '\\' ? 2 : 1) {
        if (!depth && str_starts(str_from(text, at), STR("]]"))) {
            *rest = str_from(text, at + 2);
            return parse_block(parser, str_slice(text, 2, at));
        }
        if (text.ptr[at] == ']' && !depth--)
            return log_error(parser->log, str_slice(text, at, at),
                             "missing closing \"]\" for regex variable");
        depth += text.ptr[at] == '[';
    }
    return log_error(parser->log, place_at(text), "Invalid substitution block, no ]] found");
}

static bool take_regex(Parser *parser, Str *rest, const char *last_bar) {
    size_t end = str_find(*rest, STR("}}"));
    if (end == STR_NONE)
        return log_error(parser->log, place_at(*rest),
                         "found start of regex string with no end '}}'");
    Str source = str_slice(*rest, 2, end);
    *rest = str_from(*rest, end + 2);
    // If the pattern has a `|` here or later, LLVM wraps this regex in a group, which shifts the
    // numbers of `\1` and so on.
    bool grouped = source.len && last_bar && last_bar >= source.ptr;
    return add_regex(parser, source, source,
                     grouped ? ere_open_group(&parser->pattern->builder) : 0);
}

static bool opens_piece(Str text, size_t at) {
    return at + 1 < text.len && (text.ptr[at] == '{' || text.ptr[at] == '[') &&
           text.ptr[at + 1] == text.ptr[at];
}

static bool parse_pieces(Parser *parser, Str rest) {
    const char *last_bar = memrchr(rest.ptr, '|', rest.len);
    for (bool ok = true; rest.len;) {
        if (str_starts(rest, STR("{{"))) {
            ok = take_regex(parser, &rest, last_bar);
        } else if (str_starts(rest, STR("[[")) && !str_starts(rest, STR("[[["))) {
            ok = take_block(parser, &rest);
        } else {
            size_t end = 1;
            while (end < rest.len && !opens_piece(rest, end))
                end++;
            add_piece(parser, (Piece){PIECE_TEXT, str_slice(rest, 0, end)});
            rest = str_from(rest, end);
        }
        if (!ok)
            return false;
    }
    return true;
}

bool pattern_parse(Variables *variables, Str text, PatternStyle style, Pattern *pattern) {
    *pattern = (Pattern){text, {variables->log->arena, style.ignore_case}};
    Parser parser = {variables, variables->log, pattern, style.line};
    // As in LLVM, {LITERAL} also turns --match-full-lines off.
    if (style.literal)
        return add_piece(&parser, (Piece){PIECE_TEXT, text});
    if (style.whole_line)
        add_regex(&parser, text, style.strict_whitespace ? STR("^") : STR("^ *"), 0);
    if (!parse_pieces(&parser, text))
        return false;
    if (style.whole_line)
        add_regex(&parser, text, style.strict_whitespace ? STR("$") : STR(" *$"), 0);
    // These groups come last, so as not to change the numbers of the user's.
    VEC_EACH (piece, &pattern->pieces)
        if (piece->kind == PIECE_APPROX)
            piece->group = ere_open_group(&pattern->builder);
    return true;
}
