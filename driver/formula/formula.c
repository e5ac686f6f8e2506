#include "formula/formula.h"

#include "base/bounds.h"

#include <math.h>

enum { PRECEDENCE_OR = 1, PRECEDENCE_AND = 2 };

static const struct {
    const char *name;
    Number number;
} constants[] = {
    {"true", {SCALAR_INT, {1}}},
    {"false", {SCALAR_INT, {0}}},
    {"pi", {SCALAR_DOUBLE, {.real = M_PI}}},
    {"M_PI", {SCALAR_DOUBLE, {.real = M_PI}}},
    {"M_E", {SCALAR_DOUBLE, {.real = M_E}}},
    {"inf", {SCALAR_FLOAT, {.real = INFINITY}}},
    {"INFINITY", {SCALAR_FLOAT, {.real = INFINITY}}},
    {"nan", {SCALAR_FLOAT, {.real = NAN}}},
    {"NAN", {SCALAR_FLOAT, {.real = NAN}}},
    {"INT_MIN", {SCALAR_INT, {INT32_MIN}}},
    {"INT_MAX", {SCALAR_INT, {INT32_MAX}}},
    {"UINT_MAX", {SCALAR_UINT, {UINT32_MAX}}},
    {"LONG_MIN", {SCALAR_LONG, {INT64_MIN}}},
    {"LONG_MAX", {SCALAR_LONG, {INT64_MAX}}},
    {"ULONG_MAX", {SCALAR_ULONG, {.bits = UINT64_MAX}}},
    {"FLT_MIN", {SCALAR_FLOAT, {.real = 0x1p-126}}},
    {"FLT_MAX", {SCALAR_FLOAT, {.real = 0x1.fffffep127}}},
    {"FLT_EPSILON", {SCALAR_FLOAT, {.real = 0x1p-23}}},
    {"DBL_MIN", {SCALAR_DOUBLE, {.real = 0x1p-1022}}},
    {"DBL_MAX", {SCALAR_DOUBLE, {.real = 0x1.fffffffffffffp1023}}},
    {"DBL_EPSILON", {SCALAR_DOUBLE, {.real = 0x1p-52}}},
};

const char *const reduction_names[REDUCTION_COUNT] = {
    [REDUCE_SUM] = "sum", [REDUCE_PROD] = "prod",     [REDUCE_MAX] = "max",
    [REDUCE_MIN] = "min", [REDUCE_ARGMAX] = "argmax", [REDUCE_ARGMIN] = "argmin"};

static const Formula *parse_choice(FormulaParser *parser);
static const Formula *parse_unary(FormulaParser *parser);

PRINTF_LIKE(2, 3)
static const Formula *refuse(FormulaParser *parser, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *cause = str_vprintf(parser->arena, format, args);
    va_end(args);
    diag_report_error(parser->scanner.diag, parser->scanner.loc, "%s", cause);
    return NULL;
}

static const Formula *too_deep(FormulaParser *parser) {
    return refuse(parser, "the expression is nested past the limit of %d levels", MAX_NESTING);
}

// Gives NULL if any of the first `arity` operands is, so that a failure needs no check at each
// step.
static const Formula *make(FormulaParser *parser, int arity, Formula fields) {
    for (int i = 0; i < arity; i++) {
        const Formula *operand = fields.operands[i];
        if (!operand)
            return NULL;
        fields.uses_launch |= operand->uses_launch;
        fields.spells_nan |= operand->spells_nan;
        if (operand->depth >= fields.depth)
            fields.depth = operand->depth + 1;
    }
    if (fields.depth > MAX_NESTING)
        return too_deep(parser);
    if (++parser->nodes > MAX_FORMULA_NODES)
        return refuse(parser, "the expression is past the limit of %d parts", MAX_FORMULA_NODES);
    Formula *formula = ARENA_NEW(parser->arena, Formula);
    *formula = fields;
    return formula;
}

const Formula *formula_of_number(Arena *arena, Number number) {
    Formula *formula = ARENA_NEW(arena, Formula);
    *formula =
        (Formula){FORMULA_NUMBER, .spells_nan = isnan(number_real(number)), .number = number};
    return formula;
}

static const Formula *make_int(FormulaParser *parser, int value) {
    return formula_of_number(parser->arena, (Number){SCALAR_INT, {value}});
}

static const Formula *make_infix(FormulaParser *parser, Str name, const Formula *left,
                                 const Formula *right) {
    const Operation *operation = operation_find(name, 2);
    return make(parser, 2, (Formula){FORMULA_OPERATION, .operation = operation, {left, right}});
}

static const Formula *make_choice(FormulaParser *parser, const Formula *condition,
                                  const Formula *then, const Formula *otherwise) {
    return make(parser, 3, (Formula){FORMULA_CHOICE, .operands = {condition, then, otherwise}});
}

static const Formula *make_cast(FormulaParser *parser, FormulaKind kind, Str type,
                                const Formula *operand) {
    const char *name = str_dup(parser->arena, type);
    return make(
        parser, 1,
        (Formula){kind, .spells_nan = kind == FORMULA_BITS, .name = name, .operands = {operand}});
}

// An expression, and the token that must follow it.
static const Formula *parse_until(FormulaParser *parser, const char *end) {
    const Formula *formula = parse_choice(parser);
    return formula && scanner_expect(&parser->scanner, end) ? formula : NULL;
}

static size_t find_last(Words names, Str name) {
    for (size_t i = names.count; i-- > 0;) {
        if (str_is(name, names.items[i]))
            return i;
    }
    return STR_NONE;
}

Str formula_take_name(Arena *arena, Scanner *scanner) {
    enum { LONGEST_TYPE = 4 };
    Str name = scanner_take(scanner);
    bool integer = element_is_integer_word(name);
    for (int words = 1;
         integer && words < LONGEST_TYPE && element_is_integer_word(scanner_peek(scanner));
         words++) {
        Str next = scanner_take(scanner);
        name = str_of(str_printf(arena, "%.*s %.*s", STR_ARG(name), STR_ARG(next)));
    }
    return name;
}

bool formula_names_type(const FormulaParser *parser, Str name) {
    ElementType type;
    return element_type_parse(name, false, &type) || find_last(parser->loops, name) != STR_NONE;
}

static const Number *find_constant(Str name) {
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (str_is(name, constants[i].name))
            return &constants[i].number;
    }
    return NULL;
}

bool formula_names_number(const FormulaParser *parser, Str name) {
    return find_constant(name) || find_last(parser->loops, name) != STR_NONE;
}

bool formula_unknown(FormulaParser *parser, const char *sort, Str name, Words known) {
    const char *nearest = words_nearest(known, name);
    refuse(parser, "unknown %s '%.*s'", sort, STR_ARG(name));
    if (nearest)
        diag_hint(parser->scanner.diag, "did you mean '%s'?", nearest);
    return false;
}

static Words buffer_names(FormulaParser *parser) {
    Words names = {0};
    VEC_EACH (entry, &parser->buffers.entries)
        VEC_PUSH(parser->arena, &names, str_dup(parser->arena, entry->key));
    return names;
}

BufferName *formula_find_buffer(FormulaParser *parser, Str name) {
    BufferName *buffer = map_get(&parser->buffers, name);
    if (!buffer && !token_is_name(name))
        refuse(parser, "expected a buffer's name");
    else if (!buffer)
        formula_unknown(parser, "buffer", name, buffer_names(parser));
    return buffer;
}

// Whether the name is a buffer's, or leads to a member that is a buffer.
static bool starts_buffer(const FormulaParser *parser, Str name) {
    if (map_get(&parser->buffers, name))
        return true;
    VEC_EACH (entry, &parser->buffers.entries) {
        Str rest = entry->key;
        if (str_skip(&rest, name) && str_starts(rest, STR(".")))
            return true;
    }
    return false;
}

static bool is_member(Str token) {
    return str_skip(&token, STR(".")) && token_is_name(token);
}

// Subscripts and members in any order: `x[k].qs[j]` is `x.qs[k][j]`. With no subscript, a buffer
// stands for its element `i`.
static const Formula *parse_element(FormulaParser *parser, Str name, Formula element) {
    Scanner *scanner = &parser->scanner;
    int count = 0;
    for (;;) {
        if (is_member(scanner_peek(scanner))) {
            Str member = scanner_take(scanner);
            name = str_of(str_printf(parser->arena, "%.*s%.*s", STR_ARG(name), STR_ARG(member)));
            if (!starts_buffer(parser, name))
                break;
        } else if (!scanner_accept(scanner, "[")) {
            break;
        } else if (count == MAX_RANK) {
            return refuse(parser, "the subscripts are past the limit of %d dimensions", MAX_RANK);
        } else if (!(element.operands[count++] = parse_until(parser, "]"))) {
            return NULL;
        }
    }
    BufferName *buffer = formula_find_buffer(parser, name);
    if (!buffer)
        return NULL;
    if (!count && !buffer->is_number && !parser->has_index)
        return refuse(parser, "'%.*s' is a buffer, and needs an index here", STR_ARG(name));
    if (!count)
        element.operands[count++] =
            buffer->is_number ? make_int(parser, 0) : make(parser, 0, (Formula){FORMULA_INDEX});
    buffer->initial_is_used |= element.kind == FORMULA_INITIAL;
    element.place = buffer->place;
    return make(parser, count, element);
}

// After `initial(` or `now(`.
static const Formula *parse_moment(FormulaParser *parser, FormulaKind kind) {
    Str name = scanner_take(&parser->scanner);
    if ((!starts_buffer(parser, name) && !formula_find_buffer(parser, name)) ||
        !scanner_expect(&parser->scanner, ")"))
        return NULL;
    return parse_element(parser, name, (Formula){kind, .is_on_purpose = true});
}

static const Formula *parse_initial(FormulaParser *parser) {
    return parse_moment(parser, FORMULA_INITIAL);
}

static const Formula *parse_now(FormulaParser *parser) {
    return parse_moment(parser, FORMULA_ELEMENT);
}

static const Formula *parse_reduction(FormulaParser *parser, Reduction reduction) {
    Str index = scanner_take(&parser->scanner);
    if (!token_is_name(index) || !scanner_accept(&parser->scanner, ","))
        return refuse(parser, "a %s is written %s(k, from, to, expression)",
                      reduction == REDUCE_SUM ? "sum" : "reduction", reduction_names[reduction]);
    const Formula *from = parse_until(parser, ",");
    const Formula *to = from ? parse_until(parser, ",") : NULL;
    if (!to)
        return NULL;
    VEC_PUSH(parser->arena, &parser->indices, str_dup(parser->arena, index));
    const Formula *term = parse_until(parser, ")");
    size_t place = parser->indices.count--;
    return make(
        parser, 3,
        (Formula){FORMULA_REDUCTION, .place = place, .operands = {from, to, term}, reduction});
}

static const Formula *parse_draw(FormulaParser *parser, FormulaKind kind) {
    const Formula *low = parse_until(parser, ",");
    const Formula *high = low ? parse_choice(parser) : NULL;
    if (!high)
        return NULL;
    const Formula *seed =
        scanner_accept(&parser->scanner, ",") ? parse_choice(parser) : make_int(parser, 0);
    if (!seed || !scanner_expect(&parser->scanner, ")"))
        return NULL;
    return make(parser, 3, (Formula){kind, .operands = {low, high, seed}});
}

static const Formula *parse_random(FormulaParser *parser) {
    return parse_draw(parser, FORMULA_RANDOM);
}

static const Formula *parse_normal(FormulaParser *parser) {
    return parse_draw(parser, FORMULA_NORMAL);
}

static const struct {
    const char *name;
    const Formula *(*parse)(FormulaParser *);
} special_forms[] = {{"initial", parse_initial},
                     {"now", parse_now},
                     {"random", parse_random},
                     {"normal", parse_normal}};

static Reduction find_reduction(Str name) {
    Reduction reduction = 0;
    while (reduction < REDUCTION_COUNT && !str_is(name, reduction_names[reduction]))
        reduction++;
    return reduction;
}

// The dimension that `i0` to `i7` run along, or -1.
static int find_axis(Str name) {
    bool is_axis =
        name.len == 2 && name.ptr[0] == 'i' && name.ptr[1] >= '0' && name.ptr[1] < '0' + MAX_RANK;
    return is_axis ? name.ptr[1] - '0' : -1;
}

static bool is_function(Str name) {
    bool is_form = find_reduction(name) < REDUCTION_COUNT;
    for (size_t i = 0; i < COUNT_OF(special_forms); i++)
        is_form |= str_is(name, special_forms[i].name);
    return is_form || (token_is_name(name) && operation_find(name, 0));
}

bool formula_names_function(const FormulaParser *parser, Str name) {
    return is_function(name) || formula_names_type(parser, name);
}

bool formula_can_start(const FormulaParser *parser, Str token) {
    if (str_is(token, "normal") && !map_get(&parser->buffers, token))
        return formula_names_number(parser, token); // otherwise it is more likely prose
    return is_function(token) || token_is_number(token) || str_is(token, "(") ||
           str_is(token, "i") || find_axis(token) >= 0 || str_starts(token, STR("device.")) ||
           str_starts(token, STR("launch.")) || formula_names_number(parser, token) ||
           map_get(&parser->buffers, token);
}

static const Formula *parse_function(FormulaParser *parser, const Operation *operation) {
    Formula call = {FORMULA_OPERATION, .operation = operation};
    for (int i = 0; i < operation->arity; i++) {
        call.operands[i] = parse_choice(parser);
        if (!call.operands[i])
            return NULL;
        if (!scanner_accept(&parser->scanner, i + 1 < operation->arity ? "," : ")")) {
            return refuse(parser, "%s takes %d argument%s, then ')'", operation->name,
                          operation->arity, operation->arity == 1 ? "" : "s");
        }
    }
    return make(parser, operation->arity, call);
}

// Tells max(k, from, to, x) from max(a, b): a name, and then three more arguments.
static bool has_reduction_arguments(Scanner ahead) {
    if (!token_is_name(scanner_take(&ahead)) || !scanner_accept(&ahead, ","))
        return false;
    int commas = 1;
    for (int depth = 0; depth >= 0 && depth <= MAX_NESTING && commas < 3;) {
        Str token = scanner_take(&ahead);
        if (!token.len)
            break;
        depth += str_is(token, "(") - str_is(token, ")");
        commas += depth == 0 && str_is(token, ",");
    }
    return commas == 3;
}

// Whether a FOR's name hides one of these built-in functions. It may stand for a type or a
// function.
static bool is_hidden(const FormulaParser *parser, Str name) {
    return find_last(parser->loops, name) != STR_NONE &&
           words_has_str(WORDS("prod", "argmax", "argmin", "normal", "ceil_div", "round_up"), name);
}

// After the opening parenthesis.
static const Formula *parse_call(FormulaParser *parser, Str name) {
    if (is_hidden(parser, name))
        return make_cast(parser, FORMULA_CAST, name, parse_until(parser, ")"));
    for (size_t i = 0; i < COUNT_OF(special_forms); i++) {
        if (str_is(name, special_forms[i].name))
            return special_forms[i].parse(parser);
    }
    const Operation *operation = operation_find(name, 0);
    Reduction reduction = find_reduction(name);
    if (reduction < REDUCTION_COUNT && (!operation || has_reduction_arguments(parser->scanner)))
        return parse_reduction(parser, reduction);
    if (operation)
        return parse_function(parser, operation);
    Str type = name;
    FormulaKind kind = str_skip(&type, STR("as_")) ? FORMULA_BITS : FORMULA_CAST;
    if (formula_names_type(parser, type))
        return make_cast(parser, kind, type, parse_until(parser, ")"));
    Words known = operation_names(parser->arena);
    for (size_t i = 0; i < COUNT_OF(special_forms); i++)
        VEC_PUSH(parser->arena, &known, special_forms[i].name);
    for (size_t i = 0; i < REDUCTION_COUNT; i++)
        VEC_PUSH(parser->arena, &known, reduction_names[i]);
    formula_unknown(parser, "function", name, known);
    return NULL;
}

static const Formula *parse_name(FormulaParser *parser, Str name) {
    size_t place = find_last(parser->indices, name);
    if (place != STR_NONE)
        return make(parser, 0, (Formula){FORMULA_INDEX, .place = place + 1});
    if (str_is(name, "i")) {
        return parser->has_index ? make(parser, 0, (Formula){FORMULA_INDEX})
                                 : refuse(parser, "the index i belongs in a buffer's values");
    }
    place = find_last(parser->loops, name);
    if (place != STR_NONE)
        return make(parser, 0, (Formula){FORMULA_LOOP, .place = place});
    if (map_get(&parser->buffers, name) ||
        (str_is(scanner_peek(&parser->scanner), "[") && starts_buffer(parser, name)))
        return parse_element(parser, name, (Formula){FORMULA_ELEMENT});
    if (find_axis(name) >= 0) {
        return parser->has_index
                   ? make(parser, 0, (Formula){FORMULA_AXIS, .place = (size_t)find_axis(name)})
                   : refuse(parser, "the index %.*s belongs in a buffer's values", STR_ARG(name));
    }
    bool of_launch = str_skip(&name, STR("launch."));
    if (of_launch || str_skip(&name, STR("device."))) {
        return make(parser, 0,
                    (Formula){of_launch ? FORMULA_LAUNCH : FORMULA_DEVICE, .uses_launch = of_launch,
                              .name = str_dup(parser->arena, name)});
    }
    const Number *constant = find_constant(name);
    if (constant)
        return make(parser, 0,
                    (Formula){FORMULA_NUMBER, .spells_nan = isnan(number_real(*constant)),
                              .number = *constant});
    Words known = buffer_names(parser);
    VEC_APPEND(parser->arena, &known, &parser->loops);
    formula_unknown(parser, "name", name, known);
    return NULL;
}

// After the opening parenthesis: a cast or a group. A FOR's name is a type if an operand follows.
static const Formula *parse_parenthesis(FormulaParser *parser) {
    Scanner ahead = parser->scanner;
    Str name = formula_take_name(parser->arena, &ahead);
    if (!formula_names_type(parser, name) || !scanner_accept(&ahead, ")"))
        return parse_until(parser, ")");
    Str next = scanner_peek(&ahead);
    bool starts_option = str_is(scanner_peek_second(&ahead), "=");
    bool starts_operand = token_is_name(next) || token_is_number(next) || str_is(next, "(");
    if (find_last(parser->loops, name) != STR_NONE && (starts_option || !starts_operand))
        return parse_until(parser, ")");
    parser->scanner = ahead;
    return make_cast(parser, FORMULA_CAST, name, parse_unary(parser));
}

static const Formula *parse_operand(FormulaParser *parser) {
    Scanner *scanner = &parser->scanner;
    Str token = scanner_peek(scanner);
    if (token_is_number(token)) {
        Number number;
        if (!token_to_number(scanner_take(scanner), &number))
            return refuse(parser, "'%.*s' is not a number that 64 bits hold", STR_ARG(token));
        return make(parser, 0, (Formula){FORMULA_NUMBER, .number = number});
    }
    if (token_is_name(token)) {
        const Formula *own = NULL;
        scanner_take(scanner);
        if (parser->extension && parser->extension(parser, token, &own))
            return own;
        return scanner_accept(scanner, "(") ? parse_call(parser, token) : parse_name(parser, token);
    }
    if (scanner_accept(scanner, "("))
        return parse_parenthesis(parser);
    const Operation *prefix = operation_find(token, 1);
    if (!prefix) {
        scanner_unexpected(scanner, "a value");
        return NULL;
    }
    scanner_take(scanner);
    const Formula *operand = parse_unary(parser);
    return make(parser, 1, (Formula){FORMULA_OPERATION, .operation = prefix, {operand}});
}

static const Formula *nested(FormulaParser *parser, const Formula *(*parse)(FormulaParser *)) {
    const Formula *formula = ++parser->nesting > MAX_NESTING ? too_deep(parser) : parse(parser);
    parser->nesting--;
    return formula;
}

static const Formula *parse_unary(FormulaParser *parser) {
    return nested(parser, parse_operand);
}

static int precedence_of(Str token) {
    const Operation *operation = operation_find(token, 2);
    if (operation)
        return operation->precedence;
    return str_is(token, "&&") ? PRECEDENCE_AND : str_is(token, "||") ? PRECEDENCE_OR : 0;
}

static const Formula *parse_infix(FormulaParser *parser, int lowest) {
    const Formula *left = parse_unary(parser);
    while (left) {
        int precedence = precedence_of(scanner_peek(&parser->scanner));
        if (precedence < lowest)
            break;
        Str name = scanner_take(&parser->scanner);
        const Formula *right = parse_infix(parser, precedence + 1);
        if (precedence > PRECEDENCE_AND) {
            left = make_infix(parser, name, left, right);
            continue;
        }
        // As choices, so that the right side is not evaluated where the left one decides.
        const Formula *truth = make_infix(parser, STR("!="), right, make_int(parser, 0));
        left = precedence == PRECEDENCE_AND ? make_choice(parser, left, truth, make_int(parser, 0))
                                            : make_choice(parser, left, make_int(parser, 1), truth);
    }
    return left;
}

static const Formula *parse_choice(FormulaParser *parser) {
    const Formula *condition = parse_infix(parser, PRECEDENCE_OR);
    if (!condition || !scanner_accept(&parser->scanner, "?"))
        return condition;
    const Formula *then = nested(parser, parse_choice);
    if (!then || !scanner_expect(&parser->scanner, ":"))
        return NULL;
    return make_choice(parser, condition, then, nested(parser, parse_choice));
}

const Formula *formula_parse(FormulaParser *parser) {
    parser->nodes = 0;
    return parse_choice(parser);
}

const Formula *formula_parse_part(FormulaParser *parser) {
    return parse_choice(parser);
}
