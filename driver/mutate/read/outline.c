// The top level of a source: its namespaces, structs, functions and global variables.
#include "mutate/read/parser.h"

typedef struct Enclosure {
    Str name;
    bool is_struct;
    const Variable *block; // a shader's block without a name, whose members are global variables
} Enclosure;

// What a first look at a declaration shows. Each is the index of a lexeme, or 0.
typedef struct Shape {
    size_t name, open; // of a function
    size_t brace;      // of a body or a struct
    size_t end;        // after it
} Shape;

static void read_items(Parser *parser, Enclosure enclosure);

static void read_braces(Parser *parser, size_t brace, Enclosure enclosure) {
    Parser inner = {parser->unit, brace + 1,
                    lexemes_at(&parser->unit->code.lexemes, brace)->partner,
                    .depth = parser->depth + 1};
    if (inner.depth < PARSER_MOST_DEPTH)
        read_items(&inner, enclosure);
    parser->at = brace;
    parser_skip(parser);
}

static void add_name(Unit *unit, Map *map, Str name, ValueType type) {
    ValueType *earlier = map_get(map, name);
    if (!earlier) {
        *(earlier = ARENA_NEW(unit->arena, ValueType)) = type;
        map_put(unit->arena, map, name, earlier);
    } else if (earlier->dimensions != type.dimensions || earlier->pointers != type.pointers) {
        *earlier = (ValueType){0};
    } else if (earlier->base != type.base) {
        earlier->base = earlier->base && type.base ? BASE_VECTOR : BASE_UNKNOWN;
    }
    earlier->is_volatile |= type.is_volatile;
}

// Moves past a list in angle brackets, in a place where it can be nothing else.
static void skip_angles(Parser *parser) {
    for (int depth = 0; parser->at < parser->end && !parser_sees(parser, 0, "; {");) {
        depth += parser_sees(parser, 0, "<") - parser_sees(parser, 0, ">") -
                 2 * parser_sees(parser, 0, ">>");
        parser_skip(parser);
        if (depth <= 0)
            return;
    }
}

static void read_template_head(Parser *parser) {
    Unit *unit = parser->unit;
    size_t first = ++parser->at;
    if (parser_sees(parser, 0, "<"))
        skip_angles(parser);
    for (size_t at = first + 1; at < parser->at; at++) {
        Str word = ast_text(unit, at), before = ast_text(unit, at - 1);
        // As in `class T = int &`.
        if (names_have("& &&", word) && names_have("> >> ,", ast_text(unit, at + 1)))
            parser_obstruct(parser, parser->at, "a reference as the argument of a template");
        if (lexemes_at(&unit->code.lexemes, at)->kind != TOKEN_WORD ||
            !names_have(", > >> = )", ast_text(unit, at + 1)))
            continue;
        if (names_have("typename class ...", before))
            add_name(unit, &unit->types, word, (ValueType){0});
        else if (!names_have("= ( < , ::", before))
            map_put(unit->arena, &unit->template_values, word, unit);
    }
}

// The `{` after a function's parameters, past what a constructor gives its members. 0 for none.
static size_t find_body(Parser *parser) {
    bool has_list = false;
    for (; parser->at < parser->end && !parser_sees(parser, 0, "; ="); parser_skip(parser)) {
        const Lexeme *before = parser_peek(parser, SIZE_MAX);
        has_list |= parser_sees(parser, 0, ":") && parser->unit->dialect->has_host_code;
        if (parser_sees(parser, 0, "{") && !(has_list && before->kind == TOKEN_WORD))
            return parser->at;
    }
    return 0;
}

static Shape measure_function(Parser *parser, size_t name) {
    Shape shape = {name, parser->at};
    parser_skip(parser);
    // A call of a macro that we cannot see, with no `;`, stands before the real declaration.
    if (parser_peek(parser, 0)->kind == TOKEN_WORD &&
        !parser_sees(parser, 0, "const noexcept override final requires where") &&
        !dialect_is_attribute(parser_peek(parser, 0)->text))
        return (Shape){0};
    shape.brace = find_body(parser);
    if (!shape.brace)
        parser_skip_to(parser, ";");
    parser_skip(parser);
    shape.end = parser->at;
    return shape;
}

static Shape measure(Parser parser) {
    size_t name = 0;
    while (parser_skip_attributes(&parser), parser.at < parser.end) {
        if (parser_sees(&parser, 0, "; = {") ||
            (parser_sees(&parser, 0, ":") && !parser.unit->dialect->has_host_code))
            break;
        if (parser_sees(&parser, 0, "operator")) {
            name = parser.at;
            parser.at += parser_sees(&parser, 1, "(") ? 3 : 1;
            parser_skip_to(&parser, "( ;");
            Shape shape = measure_function(&parser, name);
            if (shape.end)
                return shape;
        } else if (parser_sees(&parser, 0, "<")) {
            skip_angles(&parser);
        } else if (parser_sees(&parser, 0, "(") && name && !parser_sees(&parser, 1, "* &")) {
            Shape shape = measure_function(&parser, name);
            if (shape.end)
                return shape;
        } else {
            name =
                parser_peek(&parser, 0)->kind == TOKEN_WORD && !parser_sees(&parser, 0, "decltype")
                    ? parser.at
                    : 0;
            parser_skip(&parser);
        }
    }
    parser_skip_to(&parser, "; = {");
    Shape shape = {.brace = parser_sees(&parser, 0, "{") ? parser.at : 0};
    parser_skip_to(&parser, ";");
    parser_skip(&parser);
    shape.end = parser.at;
    return shape;
}

// The word before `::name`, past any template's arguments.
static Str qualifier_of(const Unit *unit, size_t first, size_t name) {
    size_t at = name - 1 - str_is(ast_text(unit, name - 1), "~");
    if (!str_is(ast_text(unit, at), "::"))
        return STR("");
    if (str_is(ast_text(unit, at - 1), ">"))
        while (at > first && !str_is(ast_text(unit, at), "<"))
            at--;
    return ast_text(unit, at - 1);
}

static void add_function(Parser *parser, Shape shape, Enclosure enclosure) {
    Unit *unit = parser->unit;
    Specifiers head = {.first = parser->at, .end = shape.name};
    Str qualifier = qualifier_of(unit, parser->at, shape.name);
    Function *function = ARENA_NEW(unit->arena, Function);
    *function = (Function){
        .name = ast_text(unit, shape.name),
        .scope = qualifier.len ? qualifier : enclosure.name,
        .is_member = (enclosure.is_struct || map_get(&unit->types, qualifier)) &&
                     !specifiers_have(parser, &head, "friend"),
        .is_kernel = specifiers_have(parser, &head, "__global__ kernel __kernel numthreads"),
        .is_for_device = specifiers_have(parser, &head, "__global__ __device__"),
        .is_for_host = specifiers_have(parser, &head, "__host__"),
        .is_constexpr = specifiers_have(parser, &head, "constexpr consteval"),
        .is_explicit = specifiers_have(parser, &head, "explicit"),
        .first = parser->at,
        .open = shape.open,
        .brace = shape.brace,
        .last = shape.end - 1};
    if (str_is(function->name, "operator")) {
        const Lexeme *mark = lexemes_at(&unit->code.lexemes, shape.name + 1);
        Str own = mark->kind == TOKEN_MARK ? mark->text : STR("");
        function->name = str_of(str_printf(unit->arena, "operator%.*s", STR_ARG(own)));
    } else if (str_is(ast_text(unit, shape.name - 1), "~")) {
        function->name = STR("~");
    }
    Functions *namesakes = map_get(&unit->functions_by_name, function->name);
    if (!namesakes)
        map_put(unit->arena, &unit->functions_by_name, function->name,
                namesakes = ARENA_NEW(unit->arena, Functions));
    VEC_PUSH(unit->arena, namesakes, function);
    VEC_PUSH(unit->arena, &unit->functions, function);
}

static Str binding_of(const Parser *parser, const Specifiers *specifiers) {
    for (size_t at = specifiers->first; at < specifiers->end; at++)
        if (str_is(ast_text(parser->unit, at), "binding"))
            return ast_text(parser->unit, at + 2);
    return STR("");
}

static void add_global(Parser *parser, Variable declared, Enclosure enclosure) {
    Unit *unit = parser->unit;
    if (enclosure.block) {
        declared.home = enclosure.block->home;
        declared.binding = enclosure.block->binding;
        declared.type.is_volatile |= enclosure.block->type.is_volatile;
    } else if (declared.home == HOME_PRIVATE && !unit->dialect->is_shader) {
        declared.home = HOME_SHARED;
    }
    Variable *variable = map_get(&unit->globals, declared.name);
    if (!variable) {
        *(variable = ARENA_NEW(unit->arena, Variable)) = declared;
        map_put(unit->arena, &unit->globals, declared.name, variable);
    }
    variable->is_member |= enclosure.is_struct;
    variable->is_pinned |=
        variable->type.dimensions != declared.type.dimensions || variable->home != declared.home;
    if (parser_accept(parser, "=") || parser_sees(parser, 0, "{"))
        VEC_PUSH(unit->arena, &variable->initializers, parser->at);
}

static void read_declarators(Parser *parser, const Specifiers *specifiers, Enclosure enclosure) {
    Unit *unit = parser->unit;
    bool is_field = enclosure.is_struct && !specifiers_have(parser, specifiers, "static typedef");
    do {
        Variable declared = parse_declarator(parser, specifiers);
        declared.binding = binding_of(parser, specifiers);
        if (parser_accept(parser, ":"))
            parser_skip_to(parser, "= , ;");
        if (!declared.name.len)
            return;
        if (declared.type.is_reference)
            parser_obstruct(parser, parser->at - 1, "a reference outside a function");
        if (is_field && parser_sees(parser, 0, "= {"))
            parser_skip_default(parser, ", ;");
        if (!is_field)
            VEC_PUSH(unit->arena, &parser->declared, declared.name);
        if (specifiers_have(parser, specifiers, "typedef"))
            add_name(unit, &unit->types, declared.name, declared.type);
        else if (is_field)
            add_name(unit, &unit->fields, declared.name, declared.type);
        else
            add_global(parser, declared, enclosure);
        parser_skip_to(parser, ", ;");
    } while (parser_accept(parser, ","));
}

static void check_bases(Parser *parser, size_t brace) {
    const Unit *unit = parser->unit;
    for (size_t at = parser->at; at < brace; at++) {
        Str word = ast_text(unit, at);
        if (lexemes_at(&unit->code.lexemes, at)->kind == TOKEN_WORD && !dialect_base_type(word) &&
            !names_have("public private protected virtual final", word) &&
            !map_get(&unit->types, word) && !map_get(&unit->scopes, word) &&
            !map_get(&unit->template_values, word))
            parser_obstruct(parser, at, "a base class from a library");
    }
}

// A struct, an enum, or a shader's block, with the names after it.
static void read_record(Parser *parser, Shape shape, Enclosure enclosure) {
    Unit *unit = parser->unit;
    size_t first = parser->at;
    parser_accept(parser, "typedef");
    bool is_constant_block = parser_accept(parser, "cbuffer");
    Specifiers specifiers = parse_specifiers(parser);
    specifiers.first = first;
    Str name = specifiers.type.name;
    bool is_block = !specifiers_have(parser, &specifiers, "struct class union enum");
    if (name.len && !is_block) {
        add_name(unit, &unit->types, name, (ValueType){.name = name});
        map_put(unit->arena, &unit->scopes, name, unit);
        VEC_PUSH(unit->arena, &parser->declared, name);
    }
    if (unit->dialect->has_host_code)
        check_bases(parser, shape.brace);
    Variable block = parse_declarator(parser, &specifiers);
    block.home = is_constant_block ? HOME_READABLE : block.home;
    block.binding = binding_of(parser, &specifiers);
    size_t after = lexemes_at(&unit->code.lexemes, shape.brace)->partner + 1;
    bool is_open = is_block && (is_constant_block || str_is(ast_text(unit, after), ";"));
    if (specifiers_have(parser, &specifiers, "enum"))
        parser->at = shape.brace, parser_skip(parser);
    else
        read_braces(parser, shape.brace, (Enclosure){name, !is_open, is_open ? &block : NULL});
    // In a shader's languages a `;` need not follow.
    if (is_constant_block || parser_sees_type(parser, 0) || parser_sees(parser, 0, "[") ||
        (parser_peek(parser, 0)->starts_line && parser_peek(parser, 1)->kind == TOKEN_WORD))
        return;
    read_declarators(parser, &specifiers, enclosure);
    parser->at = shape.end;
}

static bool sees_record(const Parser *parser, Shape shape) {
    Specifiers head = {.first = parser->at, .end = shape.brace};
    return !shape.open && (specifiers_have(parser, &head, "struct class union enum") ||
                           (parser->unit->dialect->is_shader &&
                            specifiers_have(parser, &head, "buffer uniform shared cbuffer")));
}

static void read_declaration(Parser *parser, Enclosure enclosure) {
    Shape shape = measure(*parser);
    if (shape.brace && sees_record(parser, shape)) {
        read_record(parser, shape, enclosure);
        return;
    }
    if (parser_sees(parser, 0, "typedef using")) {
        parse_alias(parser);
    } else if (shape.open && shape.brace) {
        add_function(parser, shape, enclosure);
    } else if (!shape.open) {
        Specifiers specifiers = parse_specifiers(parser);
        read_declarators(parser, &specifiers, enclosure);
    }
    parser->at = shape.end;
}

static void note_declared(Parser *parser, size_t first) {
    Unit *unit = parser->unit;
    VEC_EACH (name, &parser->declared) {
        Extents *extents = map_get(&unit->declarations, *name);
        if (!extents)
            map_put(unit->arena, &unit->declarations, *name,
                    extents = ARENA_NEW(unit->arena, Extents));
        VEC_PUSH(unit->arena, extents, (Extent){first, parser->at - 1});
    }
    parser->declared.count = 0;
}

static void read_items(Parser *parser, Enclosure enclosure) {
    while (parser->at < parser->end) {
        size_t first = parser->at;
        if (parser_sees(parser, 0, "template")) {
            read_template_head(parser);
        } else if (parser_sees(parser, 0, "public private protected") &&
                   parser_sees(parser, 1, ":")) {
            parser->at += 2;
        } else if (parser_sees(parser, 0, "extern") &&
                   parser_peek(parser, 1)->kind == TOKEN_LITERAL) {
            parser->at += 2;
            if (parser_sees(parser, 0, "{"))
                read_braces(parser, parser->at, enclosure);
        } else if (parser_sees(parser, parser_sees(parser, 0, "inline"), "namespace")) {
            parser_skip_to(parser, "{ ;");
            Str name = parser_peek(parser, SIZE_MAX)->text;
            if (parser_sees(parser, 0, "{")) {
                map_put(parser->unit->arena, &parser->unit->scopes, name, parser->unit);
                read_braces(parser, parser->at, (Enclosure){name});
            }
        } else if (!parser_accept(parser, ";")) {
            read_declaration(parser, enclosure);
            note_declared(parser, first);
        }
        if (parser->at <= first)
            parser->at = first + 1;
    }
}

void ast_outline(Unit *unit) {
    Parser parser = {unit, 0, unit->code.lexemes.count};
    read_items(&parser, (Enclosure){0});
}
