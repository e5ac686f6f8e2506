#include "mutate/read/parser.h"

enum { MOST_TEMPLATE_LEXEMES = 300 };

const Lexeme *parser_peek(const Parser *parser, size_t ahead) {
    size_t at = parser->at + ahead;
    return lexemes_at(&parser->unit->code.lexemes, at < parser->end ? at : SIZE_MAX);
}

bool parser_sees(const Parser *parser, size_t ahead, const char *names) {
    return names_have(names, parser_peek(parser, ahead)->text);
}

bool parser_accept(Parser *parser, const char *text) {
    bool is_there = str_is(parser_peek(parser, 0)->text, text);
    parser->at += is_there;
    return is_there;
}

void parser_expect(Parser *parser, const char *text) {
    parser->has_failed |= !parser_accept(parser, text);
}

void parser_skip(Parser *parser) {
    size_t partner = parser_peek(parser, 0)->partner;
    parser->at = (partner > parser->at ? partner : parser->at) + 1;
    if (parser->at > parser->end)
        parser->at = parser->end;
}

void parser_skip_to(Parser *parser, const char *names) {
    while (parser->at < parser->end && !parser_sees(parser, 0, names))
        parser_skip(parser);
}

void parser_skip_attributes(Parser *parser) {
    for (bool is_shader = parser->unit->dialect->is_shader;;) {
        size_t first = parser->at;
        if (parser_sees(parser, 1, "(") && (dialect_is_attribute(parser_peek(parser, 0)->text) ||
                                            (is_shader && parser_sees(parser, 0, "layout"))))
            parser->at++;
        else if (!parser_sees(parser, 0, "[") || !(is_shader || parser_sees(parser, 1, "[")))
            return;
        parser_skip(parser);
        parser_pin(parser, first);
    }
}

size_t parser_measure_angles(const Parser *parser, size_t ahead) {
    if (!parser->unit->dialect->has_templates || !parser_sees(parser, ahead, "<"))
        return 0;
    int angles = 0, brackets = 0;
    for (size_t count = 0; count < MOST_TEMPLATE_LEXEMES; count++) {
        const Lexeme *next = parser_peek(parser, ahead + count);
        brackets += lexeme_nesting(next);
        if (!next->kind || brackets < 0 || names_have("; {", next->text))
            return 0;
        if (brackets)
            continue;
        const Variable *variable = parser_find(parser, next->text);
        if (variable && !variable->is_const && !parser_sees(parser, ahead + count - 1, "::"))
            return 0;
        if (names_have("&& ||", next->text) && !parser_sees(parser, ahead + count + 1, "> , >>"))
            return 0;
        angles += str_is(next->text, "<") - str_is(next->text, ">") - 2 * str_is(next->text, ">>");
        if (angles <= 0)
            return angles ? 0 : count + 1;
    }
    return 0;
}

void parser_obstruct(Parser *parser, size_t lexeme, const char *obstacle) {
    if (lexeme < parser->unit->code.lexemes.count)
        parser->unit->code.lexemes.items[lexeme].obstacle = obstacle;
}

void parser_skip_default(Parser *parser, const char *ends) {
    size_t first = parser->at;
    parser_skip_to(parser, ends);
    for (size_t at = first; at < parser->at; at++) {
        const Lexeme *own = lexemes_at(&parser->unit->code.lexemes, at);
        const Variable *variable = parser_find(parser, own->text);
        if (own->kind == TOKEN_WORD && !dialect_base_type(own->text) &&
            !names_have("true false nullptr NULL INFINITY", own->text) &&
            !map_get(&parser->unit->template_values, own->text) &&
            !(variable && variable->is_const && ast_is_scalar(variable->type) &&
              variable->type.base == BASE_INTEGER))
            parser_obstruct(parser, at, "a default value that is no constant");
    }
}

// A parameter of a template is taken for a number, a pointer, or a struct of the source.
static void check_argument(Parser *parser, size_t at) {
    const Unit *unit = parser->unit;
    Str word = ast_text(unit, at), next = ast_text(unit, at + 1);
    if (names_have("& &&", word) && names_have("> >> , ...", next))
        parser_obstruct(parser, at, "a reference as the argument of a template");
    if (str_is(next, "::") && unit->dialect->has_host_code && !map_get(&unit->scopes, word) &&
        !map_get(&unit->types, word) && !names_have("> std cg cooperative_groups", word))
        parser_obstruct(parser, at, "a library's type as the argument of a template");
}

void parser_pin(Parser *parser, size_t first) {
    Unit *unit = parser->unit;
    for (size_t at = first; at < parser->at; at++) {
        Str word = ast_text(unit, at);
        if (names_have("sizeof decltype", word)) {
            size_t partner = lexemes_at(&unit->code.lexemes, at + 1)->partner;
            at = partner > at ? partner : at;
        }
        check_argument(parser, at);
        if (names_have("decltype typeof __typeof__", word))
            parser_obstruct(parser, at, "decltype");
        Variable *variable = parser_find(parser, word);
        Function *function = parser->function;
        if (variable)
            variable->is_pinned = true;
        else if (function && map_get(&unit->functions_by_name, word))
            words_add_once(unit->arena,
                           names_have("( <", ast_text(unit, at + 1)) ? &function->unread_calls
                                                                     : &function->passed,
                           str_dup(unit->arena, word));
    }
}

Variable *parser_find(const Parser *parser, Str name) {
    for (size_t at = parser->visible.count; at-- > 0;)
        if (str_eq(parser->visible.items[at]->name, name))
            return parser->visible.items[at];
    return map_get(&parser->unit->globals, name);
}

Variable *parser_declare(Parser *parser, Variable variable) {
    for (size_t at = parser->block; variable.name.len && at < parser->visible.count; at++) {
        Variable *twin = parser->visible.items[at];
        if (!str_eq(twin->name, variable.name))
            continue;
        twin->is_pinned |= twin->type.is_reference != variable.type.is_reference ||
                           twin->type.dimensions != variable.type.dimensions ||
                           twin->home != variable.home;
        return twin;
    }
    Variable *added = ARENA_NEW(parser->unit->arena, Variable);
    *added = variable;
    added->owner = parser->function;
    if (added->name.len)
        VEC_PUSH(parser->unit->arena, &parser->visible, added);
    return added;
}

Node *parser_node(Parser *parser, NodeKind kind, size_t first) {
    Node *node = ARENA_NEW(parser->unit->arena, Node);
    *node = (Node){kind, first, parser->at > first ? parser->at - 1 : first, .mark = first};
    return node;
}

void parser_add(Parser *parser, Node *node, Node *part) {
    VEC_PUSH(parser->unit->arena, &node->parts, part);
    part->parent = node;
    node->last = parser->at - 1;
    node->has_effects |= part->has_effects;
    if (node->height <= part->height)
        node->height = part->height + 1;
    parser->has_failed |= node->kind < NODE_BLOCK && node->height > PARSER_MOST_DEPTH;
}
