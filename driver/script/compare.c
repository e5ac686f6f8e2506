#include "script/compare.h"

#include "base/words.h"

#include <ctype.h>

static const struct {
    const char *text;
    unsigned accepted;
} operators[] = {
    {"<=", ORDER_LESS | ORDER_EQUAL},
    {">=", ORDER_GREATER | ORDER_EQUAL},
    {"==", ORDER_EQUAL},
    {"!=", ORDER_LESS | ORDER_GREATER},
    {"<", ORDER_LESS},
    {">", ORDER_GREATER},
};

unsigned comparison_take_operator(Str *text) {
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (str_skip(text, str_of(operators[i].text)))
            return operators[i].accepted;
    return 0;
}

const char *comparison_operator(const Comparison *comparison) {
    size_t i = 0;
    while (operators[i].accepted != comparison->accepted)
        i++;
    return operators[i].text;
}

static bool digit_at(Str text, size_t at) {
    return at < text.len && isdigit((unsigned char)text.ptr[at]);
}

static Str leading_version(Str text) {
    size_t end = 0;
    while (digit_at(text, end) || (end && digit_at(text, end + 1) && text.ptr[end] == '.'))
        end++;
    return str_slice(text, 0, end);
}

bool is_version(Str text) {
    return text.len && leading_version(text).len == text.len;
}

static const char units[] = "KMGT";

// The place in `units` of k, MB, GiB and the like, or -1.
static int unit_called(Str text) {
    const char *unit =
        text.len ? memchr(units, toupper((unsigned char)text.ptr[0]), sizeof(units) - 1) : NULL;
    Str rest = str_from(text, 1);
    bool known = unit && (!rest.len || words_has_str(WORDS("B", "b", "i", "iB", "ib"), rest));
    return known ? (int)(unit - units) : -1;
}

const char *comparison_mend_bound(Arena *arena, Str bound) {
    Str rest = bound;
    while (rest.len && !digit_at(rest, 0))
        rest = str_from(rest, 1);
    Str number = leading_version(rest);
    int unit = unit_called(str_trim(str_from(rest, number.len)));
    double amount;
    if (!number.len || (unit < 0 && number.len == bound.len))
        return NULL;
    if (unit < 0 || !str_to_real(number, &amount))
        return str_dup(arena, number);
    if (str_has(number, STR(".")))
        return str_printf(arena, "%.0f%.*s", amount * 1024, unit > 0, units + unit - (unit > 0));
    return str_printf(arena, "%.*s%c", STR_ARG(number), units[unit]);
}

bool comparison_is_unit(Str word) {
    return unit_called(word) >= 0;
}

enum { SIZE_DIGITS = 24 };

// A size such as 64K as plain digits, written in `digits`. Any other text is given back.
static Str without_unit(Str text, char digits[SIZE_DIGITS]) {
    const char *unit = text.len ? memchr(units, text.ptr[text.len - 1], sizeof(units) - 1) : NULL;
    int64_t count = 0;
    if (!unit || !digit_at(text, 0) || !str_to_int(str_slice(text, 0, text.len - 1), &count) ||
        __builtin_mul_overflow(count, INT64_C(1) << (10 * (unit - units + 1)), &count))
        return text;
    snprintf(digits, SIZE_DIGITS, "%lld", (long long)count);
    return str_of(digits);
}

// The next field without its leading zeros, so that a missing field equals 0.
static Str take_field(Str *version) {
    Str field;
    str_cut(*version, '.', &field, version);
    while (str_skip(&field, STR("0")))
        continue;
    return field;
}

static Order order_of_versions(Str a, Str b) {
    while (a.len || b.len) {
        Str left = take_field(&a), right = take_field(&b);
        if (left.len != right.len)
            return left.len < right.len ? ORDER_LESS : ORDER_GREATER;
        int sign = memcmp(left.ptr, right.ptr, left.len);
        if (sign)
            return sign < 0 ? ORDER_LESS : ORDER_GREATER;
    }
    return ORDER_EQUAL;
}

static bool needs_order(const Comparison *comparison) {
    return !(comparison->accepted & ORDER_LESS) != !(comparison->accepted & ORDER_GREATER);
}

bool comparison_is_valid(const Comparison *comparison) {
    char digits[SIZE_DIGITS];
    return !needs_order(comparison) || is_version(without_unit(comparison->bound, digits));
}

bool comparison_holds(const Comparison *comparison, Str value) {
    char bound_digits[SIZE_DIGITS], value_digits[SIZE_DIGITS];
    Str bound = without_unit(comparison->bound, bound_digits);
    Str version = leading_version(without_unit(value, value_digits));
    if (is_version(bound) && version.len)
        return comparison->accepted & order_of_versions(version, bound);
    return !needs_order(comparison) &&
           str_eq(value, comparison->bound) == (comparison->accepted == ORDER_EQUAL);
}
