#include "match/approx.h"

#include <ctype.h>
#include <math.h>

typedef struct RealType {
    const char *name;
    int digits;               // of the significand, in bits
    int min_power, max_power; // of two, for normal numbers
} RealType;

static const RealType types[] = {
    {"double", 53, -1022, 1023},
    {"float", 24, -126, 127},
    {"half", 11, -14, 15},
    {"bfloat16", 8, -126, 127},
};

// Enough for any double under "%f".
enum { LONGEST_NUMBER = 512 };

static int power_of(const RealType *type, double value) {
    return value == 0 || ilogb(value) < type->min_power ? type->min_power : ilogb(value);
}

// The nearest value that the type has.
static double rounded(const RealType *type, double value) {
    if (!isfinite(value))
        return value;
    int unit = power_of(type, value) - type->digits + 1;
    value = ldexp(nearbyint(ldexp(value, -unit)), unit);
    return power_of(type, value) > type->max_power ? copysign(INFINITY, value) : value;
}

// How many of the type's values lie between zero and a finite one.
static uint64_t rank(const RealType *type, double value) {
    int power = power_of(type, value);
    return ((uint64_t)(power - type->min_power) << (type->digits - 1)) +
           (uint64_t)ldexp(fabs(value), type->digits - 1 - power);
}

static uint64_t ulps_between(const RealType *type, double a, double b) {
    uint64_t x = rank(type, a), y = rank(type, b);
    return (a < 0) != (b < 0) ? x + y : x > y ? x - y : y - x;
}

// Tolerances do not apply to an infinity or a NaN, which match only themselves.
static bool is_close(const Approx *approx, double got) {
    double wanted = approx->value;
    double a = rounded(approx->type, got), b = rounded(approx->type, wanted);
    if (!isfinite(got) || !isfinite(wanted))
        return got == wanted || (isnan(got) && isnan(wanted));
    double error = fabs(got - wanted);
    return error <= approx->abs || error <= approx->rel * fabs(wanted) ||
           (isfinite(a) && isfinite(b) && (double)ulps_between(approx->type, a, b) <= approx->ulp);
}

// The length of the real number that `text` begins with, as printf writes them; or 0.
static size_t read_real(Str text, double *value) {
    char digits[LONGEST_NUMBER + 1], *end = NULL;
    size_t length = 0;
    for (; length < text.len && length < LONGEST_NUMBER; length++) {
        digits[length] = text.ptr[length];
        if (!isalnum((unsigned char)digits[length]) &&
            !str_has(STR("+-."), (Str){digits + length, 1}))
            break;
    }
    digits[length] = '\0';
    *value = strtod(digits, &end);
    bool is_word = end > digits && isalpha((unsigned char)end[-1]) && !isfinite(*value);
    bool cut_short = end == digits + LONGEST_NUMBER || (is_word && isalnum((unsigned char)*end));
    return cut_short ? 0 : end - digits;
}

static bool read_whole_real(Str text, double *value) {
    return text.len && read_real(text, value) == text.len;
}

// A number is taken whole: `5` is not in `-5`, `15`, `0.5`, `1e-5` or `r5`.
static bool may_begin_at(Str text, size_t at) {
    unsigned char before = at ? text.ptr[at - 1] : ' ';
    if (text.ptr[at] == '-' || text.ptr[at] == '+')
        return at < 2 || !str_has(STR("eEpP"), str_slice(text, at - 1, at)) ||
               !(isxdigit((unsigned char)text.ptr[at - 2]) || text.ptr[at - 2] == '.');
    return !isalnum(before) && !str_has(STR("_.+-"), (Str){(char *)&before, 1});
}

static size_t accept_number(const void *context, Str text, size_t at) {
    double got = 0;
    size_t length =
        at < text.len && may_begin_at(text, at) ? read_real(str_from(text, at), &got) : 0;
    return length && (!context || is_close(context, got)) ? length : STR_NONE;
}

const EreNode *approx_node(Arena *arena, const Approx *approx) {
    EreBuilder builder = {arena, .ignore_case = true};
    const char *error = NULL;
    const EreNode *shape = ere_parse(&builder, STR("[-+.0-9in][-+.0-9a-z]*"), &error);
    return ere_call(arena, shape, accept_number, approx);
}

static bool parse_setting(Log *log, Str word, Approx *approx) {
    Str key, value;
    str_cut(word, '=', &key, &value);
    if (str_is(key, "type")) {
        for (approx->type = types; approx->type < types + COUNT_OF(types); approx->type++)
            if (str_is(value, approx->type->name))
                return true;
        return log_error(log, word, "the type must be double, float, half or bfloat16");
    }
    double *field = str_is(key, "abs")   ? &approx->abs
                    : str_is(key, "rel") ? &approx->rel
                    : str_is(key, "ulp") ? &approx->ulp
                                         : NULL;
    if (!field)
        return log_error(log, word, "expected abs=X, rel=X, ulp=N or type=T");
    return (str_to_real(value, field) && *field >= 0) ||
           log_error(log, word, "a tolerance must be a finite number, 0 or more");
}

bool approx_parse(Variables *variables, Str text, Approx *approx) {
    *approx = (Approx){text, .type = types};
    Str rest = text, word, name;
    str_next_word(&rest, &approx->value_text);
    if (!read_whole_real(approx->value_text, &approx->value)) {
        word = approx->value_text;
        if (variable_take_name(&word, &name) || word.len)
            return log_error(variables->log, approx->value_text,
                             "expected a real number or a variable after '~'");
        approx->variable = variables_get(variables, name, map_get(&variables->numbers, name));
    }
    while (str_next_word(&rest, &word))
        if (!parse_setting(variables->log, word, approx))
            return false;
    return true;
}

const Approx *approx_resolve(Arena *arena, const Approx *approx, Faults *faults) {
    const Variable *variable = approx->variable;
    if (!variable)
        return approx;
    if (!variable->has_value) {
        faults_add_undefined(arena, faults, approx->value_text);
        return NULL;
    }
    Approx *copy = ARENA_NEW(arena, Approx);
    *copy = *approx;
    Str text = str_trim(variable->text);
    if (variable->numeric) {
        Term term = {approx->value_text, .variable = variable};
        if (!numeric_spell(arena, &(Numeric){term.text, {'d'}, .terms = {&term, 1}}, &text, faults))
            return NULL;
    }
    if (read_whole_real(text, &copy->value))
        return copy;
    const char *cause = str_printf(arena, "%.*s is '%.*s', which is not a real number",
                                   STR_ARG(variable->name), STR_ARG(str_slice(text, 0, 80)));
    VEC_PUSH(arena, faults, (Fault){approx->value_text, cause});
    return NULL;
}

const char *approx_explain(Arena *arena, const Approx *approx, Str number) {
    double got = 0, wanted = approx->value;
    read_real(number, &got);
    if (is_close(approx, got))
        return NULL;
    Buf out = {0};
    buf_printf(&out, "%.*s is not close to %.15g", STR_ARG(number), wanted);
    if (isfinite(got) && isfinite(wanted))
        buf_printf(&out, ": off by abs=%.3g", fabs(got - wanted));
    if (isfinite(got) && isfinite(wanted) && wanted != 0)
        buf_printf(&out, " rel=%.3g", fabs((got - wanted) / wanted));
    double a = rounded(approx->type, got), b = rounded(approx->type, wanted);
    if (isfinite(a) && isfinite(b))
        buf_printf(&out, " ulp=%llu type=%s", (unsigned long long)ulps_between(approx->type, a, b),
                   approx->type->name);
    return buf_finish(&out, arena).ptr;
}
