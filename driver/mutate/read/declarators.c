// Types, and the names that they declare.
#include "mutate/read/parser.h"

static bool sees_qualifier(const Parser *parser, size_t ahead) {
    return dialect_is_qualifier(parser->unit->dialect, parser_peek(parser, ahead)->text);
}

static bool sees_word(const Parser *parser, size_t ahead) {
    return parser_peek(parser, ahead)->kind == TOKEN_WORD;
}

// How many lexemes a name such as `a::b<c>::d` takes. `last` is its last word.
static size_t measure_name(const Parser *parser, size_t ahead, Str *last) {
    size_t count = parser_sees(parser, ahead, "::");
    while (sees_word(parser, ahead + count)) {
        *last = parser_peek(parser, ahead + count++)->text;
        count += parser_measure_angles(parser, ahead + count);
        if (!parser_sees(parser, ahead + count, "::"))
            return count;
        count += 1 + parser_sees(parser, ahead + count + 1, "template");
    }
    return 0;
}

bool parser_sees_type(const Parser *parser, size_t ahead) {
    Str first = parser_peek(parser, ahead)->text, last = {0};
    if (parser_find(parser, first))
        return false;
    if (sees_qualifier(parser, ahead) || names_have("auto decltype typeof __typeof__", first))
        return true;
    return measure_name(parser, ahead, &last) &&
           (dialect_base_type(last) || map_get(&parser->unit->types, last));
}

bool parser_sees_declaration(const Parser *parser) {
    Str last = {0};
    size_t count = measure_name(parser, 0, &last);
    if (!count || parser_sees(parser, 0, "sizeof new delete throw"))
        return false;
    if (sees_word(parser, count))
        return true;
    if (parser_sees_type(parser, 0))
        return sees_qualifier(parser, 0) || parser_sees(parser, 0, "decltype typeof __typeof__") ||
               parser_sees(parser, count, "* & && [") ||
               (parser_sees(parser, count, "(") && parser_sees(parser, count + 1, "* &"));
    if (parser_find(parser, last) || !parser_sees(parser, count, "* & &&"))
        return false;
    while (parser_sees(parser, count, "* & &&") || sees_qualifier(parser, count))
        count++;
    return sees_word(parser, count) && parser_sees(parser, count + 1, "= ; , [ :");
}

static void parse_type_name(Parser *parser, Specifiers *specifiers) {
    Str last = {0};
    size_t first = parser->at, count = measure_name(parser, 0, &last);
    bool is_volatile = specifiers->type.is_volatile;
    const ValueType *known = map_get(&parser->unit->types, last);
    specifiers->has_type = true;
    specifiers->is_resource = !known && dialect_is_resource(last);
    specifiers->type = known ? *known : (ValueType){dialect_base_type(last)};
    if (specifiers->is_resource) {
        // The type of its elements, as in `Buffer<float>`.
        specifiers->type.base = dialect_base_type(parser_peek(parser, 2)->text);
    } else if (!known && !specifiers->type.base) {
        specifiers->type.name = last;
    }
    specifiers->type.is_volatile |= is_volatile;
    parser->at += count ? count : 1;
    parser_pin(parser, first + 1);
}

Specifiers parse_specifiers(Parser *parser) {
    Specifiers specifiers = {.first = parser->at};
    for (;;) {
        if (!specifiers.has_type || !parser_sees(parser, 0, "["))
            parser_skip_attributes(parser);
        Str word = parser_peek(parser, 0)->text;
        bool is_second_word = specifiers.type.base == BASE_INTEGER &&
                              names_have("int long short char double signed unsigned", word);
        // The word before was no type but a macro that we cannot see, as in `DEVICE float f()`.
        bool follows_macro = specifiers.type.name.len && sees_word(parser, 0) &&
                             !map_get(&parser->unit->types, specifiers.type.name) &&
                             dialect_base_type(word) && !parser_sees(parser, 1, "= ; , ) [");
        if (sees_qualifier(parser, 0)) {
            specifiers.type.is_volatile |= names_have("volatile coherent globallycoherent", word);
            parser->at++;
        } else if (names_have("decltype typeof __typeof__", word)) {
            const Variable *variable = parser_find(parser, parser_peek(parser, 2)->text);
            // Of anything but a plain variable, it may be a reference.
            if (!variable || variable->type.is_reference || !parser_sees(parser, 3, ")"))
                parser_obstruct(parser, parser->at, "decltype");
            specifiers.has_type = true;
            parser->at++;
            parser_skip(parser);
        } else if (is_second_word || follows_macro ||
                   (!specifiers.has_type && (sees_word(parser, 0) || str_is(word, "::")))) {
            parse_type_name(parser, &specifiers);
        } else {
            specifiers.end = parser->at;
            return specifiers;
        }
    }
}

bool specifiers_have(const Parser *parser, const Specifiers *specifiers, const char *names) {
    for (size_t at = specifiers->first; at < specifiers->end; at++)
        if (names_have(names, ast_text(parser->unit, at)))
            return true;
    return false;
}

static Home home_of(const Parser *parser, const Specifiers *specifiers, const Variable *variable) {
    if (specifiers_have(parser, specifiers, "__shared__"))
        return specifiers_have(parser, specifiers, "extern") ? HOME_DYNAMIC : HOME_SHARED;
    if (!parser->unit->dialect->is_shader) {
        bool is_local = !parser->unit->dialect->has_host_code && !variable->type.pointers &&
                        specifiers_have(parser, specifiers, "local __local");
        return is_local || specifiers_have(parser, specifiers, "static") ? HOME_SHARED
                                                                         : HOME_PRIVATE;
    }
    if (specifiers_have(parser, specifiers, "shared groupshared"))
        return HOME_SHARED;
    if (specifiers_have(parser, specifiers, "push_constant"))
        return HOME_CONSTANT;
    bool is_readable = specifiers_have(parser, specifiers, "readonly ConstantBuffer") ||
                       (specifiers->is_resource && parser->unit->dialect->has_templates &&
                        !specifiers_have(parser, specifiers, "RW*"));
    if (is_readable)
        return HOME_READABLE;
    if (specifiers->is_resource || specifiers_have(parser, specifiers, "buffer"))
        return HOME_WRITABLE;
    return specifiers_have(parser, specifiers, "uniform") ? HOME_READABLE : HOME_PRIVATE;
}

static void parse_stars(Parser *parser, ValueType *type) {
    for (;; parser->at++) {
        if (!parser_sees(parser, 0, "["))
            parser_skip_attributes(parser);
        if (parser_sees(parser, 0, "*"))
            type->pointers += 1 + type->dimensions, type->dimensions = 0;
        else if (parser_sees(parser, 0, "& &&"))
            type->is_reference = true;
        else if (type->pointers && sees_word(parser, 0) && sees_word(parser, 1) &&
                 !dialect_is_attribute(parser_peek(parser, 1)->text))
            continue; // a macro that we cannot see, as in `float *RESTRICT x`
        else if (!sees_qualifier(parser, 0) && !parser_sees(parser, 0, "..."))
            return;
    }
}

static int parse_dimensions(Parser *parser) {
    int count = 0;
    size_t first = parser->at;
    for (; parser_sees(parser, 0, "[") && count < PARSER_MOST_DEPTH; count++)
        parser_skip(parser);
    parser_pin(parser, first);
    return count;
}

Variable parse_declarator(Parser *parser, const Specifiers *specifiers) {
    Variable variable = {.type = specifiers->type,
                         .is_const = specifiers_have(parser, specifiers, "const constexpr")};
    parse_stars(parser, &variable.type);
    if (parser->unit->dialect->is_shader)
        variable.type.dimensions += parse_dimensions(parser);
    // As in `float (*rows)[4]`, `float (&row)[4]` and `float (*function)(float)`.
    bool is_nested = parser_sees(parser, 0, "(") && parser_sees(parser, 1, "* &");
    ValueType inner = {0};
    if (is_nested) {
        parser->at++;
        parse_stars(parser, &inner);
    }
    if (sees_word(parser, 0))
        variable.name = ast_text(parser->unit, parser->at++);
    if (is_nested) {
        inner.dimensions = parse_dimensions(parser);
        parser_expect(parser, ")");
        if (parser_sees(parser, 0, "("))
            parser_skip(parser);
    }
    variable.type.dimensions += parse_dimensions(parser) + specifiers->is_resource;
    variable.type.is_reference |= inner.is_reference;
    if (inner.pointers)
        variable.type = (ValueType){.pointers = inner.pointers, .dimensions = inner.dimensions};
    variable.home = home_of(parser, specifiers, &variable);
    parser_skip_attributes(parser);
    return variable;
}

static Variable parse_parameter(Parser *parser) {
    Specifiers specifiers = parse_specifiers(parser);
    Variable parameter = parse_declarator(parser, &specifiers);
    ValueType *type = &parameter.type;
    if (type->dimensions && !type->is_reference) {
        // A pointer, and to an array if there are more dimensions.
        type->base = type->dimensions > 1 || type->pointers ? BASE_UNKNOWN : type->base;
        type->pointers = 1;
        type->dimensions = 0;
    } else if (parser->unit->dialect->is_shader) {
        type->is_reference |= specifiers_have(parser, &specifiers, "out inout");
    }
    if (parser_accept(parser, ":"))
        parameter.semantic = parser->at;
    if (!parser->unit->dialect->is_shader)
        parameter.home = HOME_PRIVATE;
    return parameter;
}

void parse_parameters(Parser *parser, Function *function) {
    size_t end = parser->end, closing = parser_peek(parser, 0)->partner;
    if (closing <= parser->at || closing >= end)
        return;
    parser->end = closing;
    parser->at++;
    if (parser->at + 1 == closing)
        parser_accept(parser, "void");
    while (parser->at < closing) {
        Variable *parameter = parser_declare(parser, parse_parameter(parser));
        VEC_PUSH(parser->unit->arena, &function->parameters, parameter);
        parser_skip_to(parser, ", =");
        parser_skip_default(parser, ",");
        parser->at++;
    }
    parser->has_failed = false;
    parser->at = closing + 1;
    parser->end = end;
}

void parser_read_result(Parser *parser, Function *function) {
    const Lexemes *lexemes = &parser->unit->code.lexemes;
    for (size_t at = function->first; at < function->brace; at++) {
        const Lexeme *own = lexemes_at(lexemes, at);
        function->returns_reference |= names_have("& &&", own->text);
        if (names_have("decltype typeof __typeof__", own->text))
            parser_obstruct(parser, at, "decltype");
        at = own->partner > at ? own->partner : at;
    }
}

static void add_alias(Parser *parser, Str name, ValueType type) {
    Unit *unit = parser->unit;
    VEC_PUSH(unit->arena, &parser->declared, name);
    if (type.is_reference)
        parser_obstruct(parser, parser->at - 1, "an alias of a reference");
    ValueType *kept = ARENA_NEW(unit->arena, ValueType);
    const ValueType *earlier = map_get(&unit->types, name);
    // One name may mean several types, in several templates or in the branches of an #if.
    bool differs = earlier && (earlier->base != type.base || earlier->pointers != type.pointers ||
                               earlier->dimensions != type.dimensions);
    *kept = differs ? (ValueType){0} : type;
    if (name.len)
        map_put(unit->arena, &unit->types, name, kept);
}

void parse_alias(Parser *parser) {
    if (parser_accept(parser, "typedef")) {
        Specifiers specifiers = parse_specifiers(parser);
        do {
            Variable alias = parse_declarator(parser, &specifiers);
            add_alias(parser, alias.name, alias.type);
        } while (parser_accept(parser, ","));
    } else if (parser_sees(parser, 2, "=")) {
        Str name = parser_peek(parser, 1)->text;
        parser->at += 3;
        Specifiers specifiers = parse_specifiers(parser);
        add_alias(parser, name, parse_declarator(parser, &specifiers).type);
    }
    parser_skip_to(parser, ";");
    parser_skip(parser);
    parser->has_failed = false;
}
