// A call is parsed as the function's body, and each use of a parameter as the argument's text. So
// the evaluator sees one plain expression, and a reduction's index means what it does where it is
// written.
#include "launch/directives/functions.h"

#include <stddef.h>

typedef struct Function {
    Words parameters;
    Str body;
    bool needs_index; // it has `i`, or a buffer with no subscript
} Function;

typedef struct Call {
    const Function *function;
    StrList arguments;
    Words indices; // of the reductions around it
    const struct Call *caller;
} Call;

static Reader *reader_of(FormulaParser *parser) {
    return (Reader *)((char *)parser - offsetof(Reader, formulas));
}

// Parses a text that was written within `call`, where only the `visible` indices had names.
static const Formula *parse_elsewhere(Reader *reader, Str text, const Call *call, Words visible) {
    FormulaParser *parser = &reader->formulas;
    Str rest = parser->scanner.rest;
    Words indices = parser->indices;
    const Call *outer = reader->call;
    parser->indices = (Words){0};
    for (size_t i = 0; i < indices.count; i++)
        VEC_PUSH(reader->arena, &parser->indices, i < visible.count ? visible.items[i] : "");
    parser->scanner.rest = text;
    reader->call = call;
    const Formula *formula = formula_parse_part(parser);
    if (formula && !reader_end(reader))
        formula = NULL;
    reader->call = outer;
    parser->scanner.rest = rest;
    parser->indices = indices;
    return formula;
}

static bool read_argument(Reader *reader, Call *call) {
    Scanner *scanner = reader->scanner;
    const char *start = scanner->rest.ptr;
    const Formula *argument = formula_parse_part(&reader->formulas);
    if (!argument)
        return false;
    VEC_PUSH(reader->arena, &call->arguments, (Str){start, (size_t)(scanner->rest.ptr - start)});
    return !model_draws(argument) ||
           refuse(reader, "a random argument would be drawn anew at each use; put it in "
                          "a LET array first");
}

// After the opening parenthesis.
static bool parse_call(Reader *reader, Str name, const Function *function,
                       const Formula **formula) {
    Call call = {function, .caller = reader->call};
    size_t count = function->parameters.count;
    VEC_APPEND(reader->arena, &call.indices, &reader->formulas.indices);
    for (size_t i = 0; i < count; i++) {
        if (!read_argument(reader, &call))
            return false;
        if (!scanner_accept(reader->scanner, i + 1 < count ? "," : ")"))
            return refuse(reader, "%.*s takes %zu argument%s, then ')'", STR_ARG(name), count,
                          count == 1 ? "" : "s");
    }
    if (function->needs_index && !reader->formulas.has_index)
        return refuse(reader, "%.*s uses the index i, which belongs in a buffer's values",
                      STR_ARG(name));
    *formula = parse_elsewhere(reader, function->body, &call, (Words){0});
    return *formula;
}

// After the opening parenthesis: a type, or a buffer with some of its subscripts.
static bool parse_size(Reader *reader, const Formula **formula) {
    Scanner *scanner = reader->scanner;
    Str name = formula_take_name(reader->arena, scanner);
    const BufferName *buffer = map_get(&reader->formulas.buffers, name);
    bool is_struct = map_get(&reader->structs, name);
    Formula *size = ARENA_NEW(reader->arena, Formula);
    *size = (Formula){FORMULA_SIZE, .place = SIZE_OF_ELEMENT, .name = str_dup(reader->arena, name)};
    if (buffer)
        size->place = buffer->place;
    else if (is_struct)
        size->place = SIZE_OF_STRUCT;
    else if (!formula_names_type(&reader->formulas, name))
        return refuse(reader, "sizeof takes a type or a buffer, and '%.*s' is neither",
                      STR_ARG(name));
    for (; buffer && scanner_accept(scanner, "["); size->number.cell.integer++)
        if (!formula_parse_part(&reader->formulas) || !scanner_expect(scanner, "]"))
            return false;
    if (!scanner_expect(scanner, ")"))
        return false;
    *formula = size;
    return true;
}

bool functions_parse(FormulaParser *parser, Str name, const Formula **formula) {
    Reader *reader = reader_of(parser);
    const Call *call = reader->call;
    if (!str_is(scanner_peek(&parser->scanner), "(")) {
        for (size_t i = 0;
             call && !words_has_str(parser->indices, name) && i < call->arguments.count; i++) {
            if (str_is(name, call->function->parameters.items[i])) {
                *formula =
                    parse_elsewhere(reader, call->arguments.items[i], call->caller, call->indices);
                return true;
            }
        }
        return false;
    }
    const Function *function = map_get(&reader->functions, name);
    if (!function && !str_is(name, "sizeof"))
        return false;
    scanner_take(&parser->scanner);
    (void)(function ? parse_call(reader, name, function, formula) : parse_size(reader, formula));
    return true;
}

bool functions_come_next(const Reader *reader) {
    return str_is(scanner_peek_second(reader->scanner), "(");
}

static bool read_parameters(Reader *reader, Call *trial, Function *function) {
    Scanner *scanner = reader->scanner;
    do {
        Str name = scanner_peek(scanner);
        if (!token_is_name(name) || str_has(name, STR(".")))
            return scanner_unexpected(scanner, "a parameter's name");
        if (words_has_str(function->parameters, name))
            return refuse(reader, "two parameters are called %.*s", STR_ARG(name));
        VEC_PUSH(reader->arena, &function->parameters,
                 str_dup(reader->arena, scanner_take(scanner)));
        VEC_PUSH(reader->arena, &trial->arguments, STR("0"));
    } while (scanner_accept(scanner, ","));
    return scanner_expect(scanner, ")") && scanner_expect(scanner, "=");
}

static void notice_index(void *found, const Formula *part) {
    *(bool *)found |= part->kind == FORMULA_AXIS || (part->kind == FORMULA_INDEX && !part->place);
}

// The body is parsed once here, so that its mistakes are reported at its own line.
bool functions_read(Reader *reader) {
    Function *function = ARENA_NEW(reader->arena, Function);
    Call trial = {function};
    const char *name = NULL;
    if (!reader_new_name(reader, &name) || !scanner_expect(reader->scanner, "("))
        return false;
    if (formula_names_function(&reader->formulas, str_of(name)) || strcmp(name, "sizeof") == 0)
        return refuse(reader, "%s is already a function or a type", name);
    if (!read_parameters(reader, &trial, function))
        return false;
    function->body = str_copy(reader->arena, reader->scanner->rest);
    reader->formulas.has_index = true;
    reader->formulas.nodes = 0;
    const Formula *body = parse_elsewhere(reader, function->body, &trial, (Words){0});
    reader->formulas.has_index = false;
    reader->scanner->rest = STR("");
    if (!body)
        return false;
    model_walk(body, notice_index, &function->needs_index);
    map_put(reader->arena, &reader->functions, str_of(name), function);
    return true;
}
