#include "mutate/read/parser.h"

static Node *parse_statement(Parser *parser);

typedef struct OuterBlock {
    size_t count, block;
} OuterBlock;

static OuterBlock enter_block(Parser *parser) {
    OuterBlock outer = {parser->visible.count, parser->block};
    parser->block = outer.count;
    return outer;
}

static void leave_block(Parser *parser, OuterBlock outer) {
    parser->visible.count = outer.count;
    parser->block = outer.block;
}

static Node *nothing(Parser *parser) {
    return parser_node(parser, NODE_BLOCK, parser->at);
}

// The code from `first` up to the cursor, which could not be read.
static Node *opaque(Parser *parser, size_t first) {
    parser->has_failed = false;
    parser_pin(parser, first);
    parser_obstruct(parser, first, "code that it cannot parse");
    Node *node = parser_node(parser, NODE_OPAQUE, first);
    node->has_effects = true;
    return node;
}

static Node *parse_declaration(Parser *parser, const Specifiers *specifiers) {
    Node *node = parser_node(parser, NODE_DECLARATION, parser->at);
    Variable declared = parse_declarator(parser, specifiers);
    parser->has_failed |= !declared.name.len;
    node->variable = parser_declare(parser, declared);
    node->mark = parser->at;
    Node *value = NULL;
    if (parser_accept(parser, "=") || parser_accept(parser, ":"))
        value = parse_value(parser);
    else if (parser_sees(parser, 0, "( {"))
        parse_arguments(parser, value = parser_node(parser, NODE_LIST, parser->at));
    if (!value)
        return node;
    parser_add(parser, node, value);
    node->variable->first_value = value;
    ValueType *type = &node->variable->type;
    if (names_have("auto let var", type->name) && !type->pointers && !type->is_reference &&
        !value->type.dimensions && ast_is(parser->unit, node, "="))
        *type = value->type, type->is_reference = false;
    return node;
}

// Declarations or an expression, without what ends them.
static Node *parse_clause(Parser *parser) {
    if (!parser_sees_declaration(parser))
        return parse_expression(parser);
    Node *node = parser_node(parser, NODE_DECLARATIONS, parser->at);
    Specifiers specifiers = parse_specifiers(parser);
    do
        parser_add(parser, node, parse_declaration(parser, &specifiers));
    while (!parser->has_failed && parser_accept(parser, ","));
    return node;
}

// One clause of a statement's head, which goes up to a `;` or to `closing`.
static Node *parse_head_clause(Parser *parser, size_t closing) {
    size_t first = parser->at, end = parser->end;
    parser->end = closing;
    Node *node =
        first >= closing || parser_sees(parser, 0, ";") ? nothing(parser) : parse_clause(parser);
    if (parser->has_failed || (parser->at < closing && !parser_sees(parser, 0, ";"))) {
        parser->at = first;
        parser_skip_to(parser, ";");
        node = opaque(parser, first);
    }
    parser_accept(parser, ";");
    parser->end = end;
    return node;
}

// Moves past the `(` of a statement's head, and gives the index of its `)`.
static size_t open_head(Parser *parser) {
    size_t closing = parser_peek(parser, 0)->partner;
    bool is_head = parser_sees(parser, 0, "(") && closing > parser->at && closing < parser->end;
    parser->has_failed |= !is_head;
    parser->at += is_head;
    return is_head ? closing : 0;
}

// The whole of `(...)`. With a statement before the condition it is a block.
static Node *parse_condition(Parser *parser) {
    size_t closing = open_head(parser);
    if (!closing)
        return nothing(parser);
    Node *node = parse_head_clause(parser, closing);
    if (parser->at < closing) {
        Node *block = parser_node(parser, NODE_BLOCK, node->first);
        parser_add(parser, block, node);
        parser_add(parser, node = block, parse_head_clause(parser, closing));
    }
    parser->at = closing + 1;
    return node;
}

static Node *parse_branching(Parser *parser) {
    bool is_if = parser_sees(parser, 0, "if");
    Node *node = parser_node(parser, is_if ? NODE_IF : NODE_SWITCH, parser->at++);
    parser_accept(parser, "constexpr");
    parser_add(parser, node, parse_condition(parser));
    if (parser->has_failed)
        return node;
    parser_add(parser, node, parse_statement(parser));
    if (is_if && parser_accept(parser, "else"))
        parser_add(parser, node, parse_statement(parser));
    return node;
}

static Node *parse_loop(Parser *parser) {
    Node *node = parser_node(parser, NODE_LOOP, parser->at++);
    Node *parts[] = {nothing(parser), nothing(parser), nothing(parser), NULL};
    if (ast_is(parser->unit, node, "do")) {
        parts[LOOP_BODY] = parse_statement(parser);
        parser_expect(parser, "while");
        parts[LOOP_CONDITION] = parse_condition(parser);
        parser_expect(parser, ";");
    } else if (ast_is(parser->unit, node, "while")) {
        parts[LOOP_CONDITION] = parse_condition(parser);
    } else {
        size_t closing = open_head(parser);
        for (int part = LOOP_START; closing && part <= LOOP_STEP; part++)
            parts[part] = parse_head_clause(parser, closing);
        parser->at = closing ? closing + 1 : parser->at;
    }
    if (parser->has_failed)
        return node;
    if (!parts[LOOP_BODY])
        parts[LOOP_BODY] = parse_statement(parser);
    for (int part = LOOP_START; part <= LOOP_BODY; part++)
        parser_add(parser, node, parts[part]);
    return node;
}

// As in `FOR_EACH(i, n) {`, where the macro is one that we cannot see. It may well be a loop.
static Node *parse_unknown_loop(Parser *parser) {
    Node *node = parser_node(parser, NODE_LOOP, parser->at++);
    parser_skip(parser);
    parser_add(parser, node, nothing(parser));
    parser_add(parser, node, opaque(parser, node->first));
    parser_add(parser, node, nothing(parser));
    parser_add(parser, node, parse_statement(parser));
    return node;
}

static Node *parse_jump(Parser *parser) {
    Node *node = parser_node(parser, NODE_JUMP, parser->at++);
    if (ast_is(parser->unit, node, "goto")) {
        parser->function->has_goto = true;
        node->is_backward = map_get(&parser->labels, parser_peek(parser, 0)->text);
        parser_skip(parser);
    } else if (!parser_sees(parser, 0, ";")) {
        parser_add(parser, node, parse_expression(parser));
    }
    parser_expect(parser, ";");
    node->last = parser->at - 1;
    return node;
}

// Its parts are the operands, each after a constraint such as "=r". `mark` is its `(`.
static Node *parse_assembly(Parser *parser) {
    Node *node = parser_node(parser, NODE_ASSEMBLY, parser->at);
    parser_skip_to(parser, "( ;");
    node->mark = parser->at;
    size_t closing = open_head(parser);
    while (parser->at < closing && !parser->has_failed) {
        if (parser_sees(parser, 0, "("))
            parser_add(parser, node, parse_value(parser));
        else
            parser_skip(parser);
    }
    parser_expect(parser, ")");
    parser_expect(parser, ";");
    node->last = parser->at - 1;
    node->has_effects = true;
    return node;
}

static Node *parse_simple(Parser *parser) {
    size_t first = parser->at;
    Node *node = parse_clause(parser);
    parser_expect(parser, ";");
    if (node->kind == NODE_DECLARATIONS)
        return node;
    Node *statement = parser_node(parser, NODE_EXPRESSION, first);
    parser_add(parser, statement, node);
    return statement;
}

// Moves past labels, attributes, and a macro that we cannot see, as in `UNROLL for`.
static void skip_preface(Parser *parser) {
    for (;;) {
        parser_skip_attributes(parser);
        size_t first = parser->at;
        const Lexeme *next = parser_peek(parser, 0);
        if (str_is(next->text, "case")) {
            parser_skip_to(parser, ":");
            parser_skip(parser);
            parser_pin(parser, first);
        } else if (next->kind == TOKEN_WORD && parser_sees(parser, 1, ":")) {
            map_put(parser->unit->arena, &parser->labels, next->text, parser->unit);
            parser->at += 2;
        } else if (next->kind == TOKEN_WORD && parser_sees(parser, 1, "for") &&
                   !names_have("do else", next->text)) {
            parser->at++;
        } else {
            return;
        }
    }
}

static bool sees_unknown_loop(const Parser *parser) {
    size_t closing = parser_peek(parser, 1)->partner;
    return parser_peek(parser, 0)->kind == TOKEN_WORD && parser_sees(parser, 1, "(") &&
           closing > parser->at && parser_sees(parser, closing - parser->at + 1, "{");
}

static Node *parse_by_keyword(Parser *parser) {
    size_t first = parser->at;
    if (parser_sees(parser, 0, "{"))
        return parse_block(parser);
    if (parser_sees(parser, 0, "if switch for while do")) {
        OuterBlock outer = enter_block(parser);
        Node *node =
            parser_sees(parser, 0, "if switch") ? parse_branching(parser) : parse_loop(parser);
        leave_block(parser, outer);
        return node;
    }
    if (parser_sees(parser, 0, "return break continue goto"))
        return parse_jump(parser);
    if (parser_sees(parser, 0, "asm __asm __asm__"))
        return parse_assembly(parser);
    if (parser_sees(parser, 0, "typedef using static_assert _Static_assert namespace")) {
        parse_alias(parser);
        parser_pin(parser, first);
        return parser_node(parser, NODE_BLOCK, first);
    }
    if (first >= parser->end || parser_accept(parser, ";"))
        return parser_node(parser, NODE_BLOCK, first);
    return sees_unknown_loop(parser) ? parse_unknown_loop(parser) : parse_simple(parser);
}

static Node *parse_statement(Parser *parser) {
    skip_preface(parser);
    size_t first = parser->at;
    if (parser->depth >= PARSER_MOST_DEPTH) {
        parser->at = parser->end;
        return opaque(parser, first);
    }
    parser->depth++;
    Node *node = parse_by_keyword(parser);
    parser->depth--;
    if (!parser->has_failed)
        return node;
    parser->at = first;
    parser_skip_to(parser, ";");
    parser_skip(parser);
    return opaque(parser, first);
}

Node *parse_block(Parser *parser) {
    size_t closing = parser_peek(parser, 0)->partner, end = parser->end;
    Node *node = parser_node(parser, NODE_BLOCK, parser->at);
    if (closing <= parser->at || closing >= end) {
        parser->has_failed = true;
        return node;
    }
    OuterBlock outer = enter_block(parser);
    parser->end = closing;
    for (parser->at++; parser->at < closing;)
        parser_add(parser, node, parse_statement(parser));
    parser->end = end;
    parser->at = (node->last = closing) + 1;
    leave_block(parser, outer);
    return node;
}

void ast_read_function(Unit *unit, Function *function) {
    if (function->body)
        return;
    Parser parser = {unit, function->open, function->last + 1, .function = function};
    if (function->is_member) {
        function->self = parser_declare(&parser, (Variable){.type = {.pointers = 1}});
    }
    parser_read_result(&parser, function);
    parse_parameters(&parser, function);
    // A constructor's list of values for its members is not followed.
    parser_skip_to(&parser, ": {");
    size_t list = parser.at;
    parser.at = function->brace;
    if (!unit->dialect->is_shader)
        parser_pin(&parser, list);
    function->body = parse_block(&parser);
}

void ast_read_values(Unit *unit, Variable *variable) {
    VEC_EACH (first, &variable->initializers) {
        Parser parser = {unit, *first, unit->code.lexemes.count};
        Node *value = parse_value(&parser);
        if (!parser.has_failed)
            VEC_PUSH(unit->arena, &variable->values, value);
        else if (!variable->is_const || !ast_is_scalar(variable->type))
            parser_obstruct(&parser, *first, "code that it cannot parse");
    }
    variable->initializers.count = 0;
}
