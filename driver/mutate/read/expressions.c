#include "mutate/read/parser.h"
#include "mutate/read/precedence.h"

static Node *parse_unary(Parser *parser);

static Node *fail(Parser *parser) {
    parser->has_failed = true;
    return parser_node(parser, NODE_OPAQUE, parser->at);
}

// A node that starts with `left`, and whose operator is at the cursor.
static Node *extend(Parser *parser, NodeKind kind, Node *left) {
    Node *node = parser_node(parser, kind, left->first);
    node->mark = parser->at++;
    parser_add(parser, node, left);
    return node;
}

static ValueType element_of(ValueType type) {
    if (type.dimensions)
        type.dimensions--;
    else if (type.pointers)
        type.pointers--;
    else
        type = (ValueType){type.base == BASE_VECTOR ? BASE_VECTOR : BASE_UNKNOWN};
    type.is_reference = false;
    return type;
}

void parse_arguments(Parser *parser, Node *node) {
    const char *closing = parser_sees(parser, 0, "{") ? "}" : ")";
    for (parser->at++; !parser->has_failed && !parser_sees(parser, 0, closing);) {
        if (parser_sees(parser, 0, ".") && parser_sees(parser, 2, "="))
            parser->at += 3;
        parser_add(parser, node, parse_value(parser));
        parser_accept(parser, "...");
        if (!parser_accept(parser, ","))
            break;
    }
    parser_expect(parser, closing);
    node->last = parser->at - 1;
}

static ValueType parse_type(Parser *parser) {
    Specifiers specifiers = parse_specifiers(parser);
    Variable abstract = parse_declarator(parser, &specifiers);
    parser->has_failed |= abstract.name.len > 0;
    return abstract.type;
}

static Node *parse_lambda(Parser *parser) {
    Node *node = parser_node(parser, NODE_LAMBDA, parser->at);
    Function *outer = parser->function, *lambda = ARENA_NEW(parser->unit->arena, Function);
    size_t count = parser->visible.count, block = parser->block;
    if (!outer)
        return fail(parser);
    parser_skip(parser);
    for (size_t at = node->first + 2; at < parser->at; at++)
        if (names_have("= ( {", ast_text(parser->unit, at)))
            parser_obstruct(parser, at, "a capture with a value of its own");
    *lambda = (Function){.is_for_device = outer->is_for_device,
                         .is_for_host = outer->is_for_host,
                         .is_constexpr = outer->is_constexpr,
                         .first = node->first,
                         .outer = outer,
                         .self = outer->self};
    parser->function = node->lambda = lambda;
    parser->block = count;
    parser_skip_to(parser, "( { ;");
    if (parser_sees(parser, 0, "("))
        parse_parameters(parser, lambda);
    parser_skip_to(parser, "{ ;");
    lambda->brace = parser->at;
    parser_read_result(parser, lambda);
    lambda->body = parser_sees(parser, 0, "{") ? parse_block(parser) : fail(parser);
    node->last = lambda->last = parser->at - 1;
    parser->function = outer;
    parser->visible.count = count;
    parser->block = block;
    return node;
}

// As in `static_cast<float *>(x)`.
static Node *parse_named_cast(Parser *parser) {
    Node *node = parser_node(parser, NODE_CAST, parser->at++);
    size_t end = parser->at + parser_measure_angles(parser, 0);
    parser_expect(parser, "<");
    node->type = parse_type(parser);
    parser->at = end;
    if (parser->has_failed || !parser_sees(parser, 0, "("))
        return fail(parser);
    parse_arguments(parser, node);
    return node;
}

static void skip_template_arguments(Parser *parser) {
    size_t first = parser->at, count = parser_measure_angles(parser, 0);
    if (parser_peek(parser, count)->kind &&
        !parser_sees(parser, count, "( :: { ) , ; ] ? : * / && || == !="))
        return;
    parser->at += count;
    parser_pin(parser, first);
}

static Node *parse_name(Parser *parser) {
    Node *node = parser_node(parser, NODE_NAME, parser->at);
    bool is_qualified = parser_accept(parser, "::");
    for (;; is_qualified = true) {
        parser_accept(parser, "template");
        if (parser_peek(parser, 0)->kind != TOKEN_WORD)
            return fail(parser);
        Str word = ast_text(parser->unit, node->mark = parser->at++);
        node->variable =
            is_qualified ? map_get(&parser->unit->globals, word) : parser_find(parser, word);
        if (!node->variable || (!node->variable->owner && node->variable->is_const))
            skip_template_arguments(parser);
        if (!parser_accept(parser, "::"))
            break;
    }
    node->last = parser->at - 1;
    const ValueType *field = map_get(&parser->unit->fields, ast_text(parser->unit, node->mark));
    if (node->variable)
        node->type = node->variable->type;
    else if (field && parser->function && parser->function->self)
        node->type = *field;
    else if (ast_is(parser->unit, node, "threadIdx blockIdx blockDim gridDim gl_*"))
        node->type.base = BASE_VECTOR;
    else if (ast_is(parser->unit, node, "this") && parser->function && parser->function->self)
        node->type = (node->variable = parser->function->self)->type;
    return node;
}

// As in `float(x)`, `Pair{a, b}` and `float[](a, b)`.
static Node *parse_construction(Parser *parser) {
    Node *node = parser_node(parser, NODE_CAST, parser->at);
    node->type = parse_specifiers(parser).type;
    while (parser_sees(parser, 0, "["))
        parser_skip(parser);
    if (!parser_sees(parser, 0, "( {"))
        return fail(parser);
    parse_arguments(parser, node);
    return node;
}

static BaseType type_of_number(Str text) {
    bool is_hex = str_starts(text, STR("0x")) || str_starts(text, STR("0X"));
    return words_occur_in(is_hex ? WORDS(".", "p", "P") : WORDS(".", "e", "E", "f", "F"), text)
               ? BASE_REAL
               : BASE_INTEGER;
}

static Node *parse_primary(Parser *parser) {
    const Lexeme *next = parser_peek(parser, 0);
    if (next->kind == TOKEN_NUMBER || next->kind == TOKEN_LITERAL ||
        names_have("true false", next->text)) {
        Node *node = parser_node(parser, NODE_LITERAL, parser->at++);
        while (next->kind == TOKEN_LITERAL && parser_peek(parser, 0)->kind == TOKEN_LITERAL)
            node->last = parser->at++;
        node->type.base = next->kind == TOKEN_NUMBER ? type_of_number(next->text) : BASE_INTEGER;
        return node;
    }
    if (str_is(next->text, "(")) {
        Node *node = parser_node(parser, NODE_GROUP, parser->at++);
        Node *inner = parse_expression(parser);
        parser_expect(parser, ")");
        parser_add(parser, node, inner);
        node->type = inner->type;
        return node;
    }
    if (str_is(next->text, "[") && parser->unit->dialect->has_host_code)
        return parse_lambda(parser);
    if (names_have("static_cast reinterpret_cast const_cast", next->text))
        return parse_named_cast(parser);
    if (names_have("new delete throw operator asm __asm__", next->text))
        return fail(parser);
    return parser_sees_type(parser, 0) ? parse_construction(parser) : parse_name(parser);
}

static Node *parse_member(Parser *parser, Node *object) {
    Node *node = extend(parser, NODE_MEMBER, object);
    parser_accept(parser, "template");
    if (parser_peek(parser, 0)->kind != TOKEN_WORD)
        return fail(parser);
    Str name = ast_text(parser->unit, node->mark = parser->at++);
    const ValueType *field = map_get(&parser->unit->fields, name);
    Variable *global = map_get(&parser->unit->globals, name);
    if (object->type.base == BASE_VECTOR)
        node->type.base = name.len == 1 ? BASE_INTEGER : BASE_VECTOR;
    else if (field)
        node->type = *field;
    else if (global && global->is_member)
        node->type = (node->variable = global)->type;
    else
        skip_template_arguments(parser);
    node->type.is_volatile |= object->type.is_volatile;
    node->last = parser->at - 1;
    return node;
}

static Node *parse_postfix(Parser *parser, Node *node) {
    while (!parser->has_failed) {
        Node *left = node;
        if (parser_sees(parser, 0, "(") ||
            (parser_sees(parser, 0, "{") && left->kind == NODE_NAME)) {
            node = extend(parser, NODE_CALL, left);
            parser->at--;
            parse_arguments(parser, node);
            node->has_effects = true;
        } else if (parser_sees(parser, 0, "[")) {
            node = extend(parser, NODE_SUBSCRIPT, left);
            Node *index = parse_expression(parser);
            parser_expect(parser, "]");
            parser_add(parser, node, index);
            node->type = element_of(left->type);
        } else if (parser_sees(parser, 0, ". ->")) {
            node = parse_member(parser, left);
        } else if (parser_sees(parser, 0, "++ --")) {
            node = extend(parser, NODE_POSTFIX, left);
            node->type = left->type;
            node->has_effects = true;
        } else {
            break;
        }
    }
    return node;
}

static bool sees_cast(const Parser *parser) {
    size_t partner = parser_peek(parser, 0)->partner;
    if (!parser_sees(parser, 0, "(") || partner <= parser->at + 1)
        return false;
    size_t count = partner - parser->at;
    if (parser_sees(parser, count - 1, "* &"))
        return true;
    if (parser_sees_type(parser, 1)) {
        // `(float(x) + 1)` starts with a type too.
        size_t at = 2;
        while (at < count && !parser_sees(parser, at, "( {"))
            at++;
        return at == count ||
               (parser_sees(parser, at + 1, "* &") && parser_sees(parser, at + 2, ")"));
    }
    TokenKind after = parser_peek(parser, count + 1)->kind;
    return count == 2 && (after == TOKEN_WORD || after == TOKEN_NUMBER);
}

static Node *parse_cast(Parser *parser) {
    Node *node = parser_node(parser, NODE_CAST, parser->at++);
    node->type = parse_type(parser);
    parser_expect(parser, ")");
    // A compound literal, or one of OpenCL's vectors, as in `(int2)(x, y)`.
    if (parser_sees(parser, 0, "{") ||
        (parser_sees(parser, 0, "(") && node->type.base == BASE_VECTOR && !node->type.pointers &&
         !parser->unit->dialect->has_templates && !sees_cast(parser))) {
        parse_arguments(parser, node);
        return parse_postfix(parser, node);
    }
    parser_add(parser, node, parse_unary(parser));
    return node;
}

static Node *parse_size(Parser *parser) {
    size_t first = parser->at++;
    parser_accept(parser, "...");
    if (parser_sees(parser, 0, "("))
        parser_skip(parser);
    else
        parse_unary(parser);
    Node *node = parser_node(parser, NODE_LITERAL, first);
    node->type.base = BASE_INTEGER;
    return node;
}

static Node *parse_prefix(Parser *parser) {
    Node *node = parser_node(parser, NODE_PREFIX, parser->at++), *operand = parse_unary(parser);
    parser_add(parser, node, operand);
    node->type = operand->type;
    if (ast_is(parser->unit, node, "*"))
        node->type = element_of(operand->type);
    else if (ast_is(parser->unit, node, "&"))
        node->type = (ValueType){node->type.dimensions ? BASE_UNKNOWN : node->type.base,
                                 .pointers = node->type.pointers + 1};
    else if (ast_is(parser->unit, node, "!"))
        node->type = (ValueType){BASE_INTEGER};
    node->has_effects |= ast_is(parser->unit, node, "++ --");
    return node;
}

static Node *parse_unary(Parser *parser) {
    if (parser->has_failed || parser->depth >= PARSER_MOST_DEPTH)
        return fail(parser);
    parser->depth++;
    Node *node;
    if (parser_sees(parser, 0, "+ - ! ~ * & ++ --"))
        node = parse_prefix(parser);
    else if (parser_sees(parser, 0, "sizeof alignof __alignof__ vec_step offsetof"))
        node = parse_size(parser);
    else if (sees_cast(parser))
        node = parse_cast(parser);
    else
        node = parse_postfix(parser, parse_primary(parser));
    parser->depth--;
    return node;
}

static ValueType type_of_binary(Str mark, ValueType left, ValueType right) {
    bool left_points = ast_is_address(left), right_points = ast_is_address(right);
    if (names_have("+ -", mark) && left_points != right_points) {
        ValueType element = element_of(left_points ? left : right);
        return (ValueType){element.dimensions ? BASE_UNKNOWN : element.base,
                           .pointers = element.pointers + 1, .is_volatile = element.is_volatile};
    }
    if (left_points || right_points)
        return (ValueType){BASE_INTEGER};
    if (!left.base || !right.base)
        return (ValueType){0};
    return (ValueType){left.base > right.base ? left.base : right.base};
}

static Node *parse_binary(Parser *parser, int lowest) {
    Node *node = parse_unary(parser);
    for (Str mark;
         !parser->has_failed && precedence_of(mark = parser_peek(parser, 0)->text) >= lowest;) {
        Node *left = node;
        node = extend(parser, NODE_BINARY, left);
        Node *right = parse_binary(parser, precedence_of(mark) + 1);
        parser_add(parser, node, right);
        node->type = type_of_binary(mark, left->type, right->type);
    }
    return node;
}

static Node *parse_assignment(Parser *parser) {
    Node *node, *left = parse_binary(parser, 1);
    if (parser_sees(parser, 0, "?")) {
        node = extend(parser, NODE_CHOICE, left);
        parser_add(parser, node, parse_expression(parser));
        parser_expect(parser, ":");
        parser_add(parser, node, parse_value(parser));
        ValueType one = node->parts.items[1]->type, other = node->parts.items[2]->type;
        if (ast_is_scalar(one) && ast_is_scalar(other))
            node->type.base = one.base;
        return node;
    }
    if (!parser_sees(parser, 0, "= += -= *= /= %= &= |= ^= <<= >>="))
        return left;
    node = extend(parser, NODE_ASSIGNMENT, left);
    parser_add(parser, node, parse_value(parser));
    node->type = left->type;
    node->has_effects = true;
    return node;
}

Node *parse_value(Parser *parser) {
    if (parser->has_failed || parser->depth >= PARSER_MOST_DEPTH)
        return fail(parser);
    parser->depth++;
    Node *node;
    if (parser_sees(parser, 0, "{"))
        parse_arguments(parser, node = parser_node(parser, NODE_LIST, parser->at));
    else
        node = parse_assignment(parser);
    parser->depth--;
    return node;
}

Node *parse_expression(Parser *parser) {
    Node *node = parse_value(parser);
    while (!parser->has_failed && parser_sees(parser, 0, ",")) {
        node = extend(parser, NODE_BINARY, node);
        parser_add(parser, node, parse_value(parser));
    }
    return node;
}
