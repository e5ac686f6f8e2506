#include "formula/scanner.h"

#include "base/words.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { LONGEST_NUMBER = 400, LONGEST_QUOTED = 40 };

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.';
}

bool token_is_name(Str token) {
    return token.len && (isalpha((unsigned char)token.ptr[0]) || token.ptr[0] == '_');
}

bool token_is_number(Str token) {
    str_skip(&token, STR("."));
    return token.len && isdigit((unsigned char)token.ptr[0]);
}

static bool is_hexadecimal(Str token) {
    return str_starts(token, STR("0x")) || str_starts(token, STR("0X"));
}

static size_t word_length(Str text) {
    int exponent_mark = !token_is_number(text) ? -1 : is_hexadecimal(text) ? 'p' : 'e';
    size_t length = 1;
    for (; length < text.len; length++) {
        char byte = text.ptr[length];
        bool is_exponent_sign = (byte == '+' || byte == '-') &&
                                tolower((unsigned char)text.ptr[length - 1]) == exponent_mark;
        if (!is_word_byte(byte) && !is_exponent_sign)
            break;
    }
    return length;
}

static size_t token_length(Str text) {
    static const char pairs[][3] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    if (text.len < 2)
        return text.len;
    if (is_word_byte(text.ptr[0]))
        return word_length(text);
    if (text.ptr[0] == '"') {
        size_t end = str_find(str_from(text, 1), STR("\""));
        return end == STR_NONE ? 1 : end + 2;
    }
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (text.ptr[0] == pairs[i][0] && text.ptr[1] == pairs[i][1])
            return 2;
    }
    return 1;
}

Str scanner_peek(Scanner *scanner) {
    scanner->rest = str_trim_left(scanner->rest);
    return str_slice(scanner->rest, 0, token_length(scanner->rest));
}

Str scanner_take(Scanner *scanner) {
    Str token = scanner_peek(scanner);
    scanner->rest = str_from(scanner->rest, token.len);
    return token;
}

Str scanner_peek_second(const Scanner *scanner) {
    Scanner ahead = *scanner;
    scanner_take(&ahead);
    return scanner_peek(&ahead);
}

bool scanner_accept(Scanner *scanner, const char *token) {
    return str_is(scanner_peek(scanner), token) && scanner_take(scanner).len;
}

bool scanner_expect(Scanner *scanner, const char *token) {
    char quoted[LONGEST_QUOTED];
    if (scanner_accept(scanner, token))
        return true;
    snprintf(quoted, sizeof quoted, "'%s'", token);
    return scanner_unexpected(scanner, quoted);
}

bool scanner_unexpected(Scanner *scanner, const char *wanted) {
    if (!scanner_peek(scanner).len)
        return diag_error(scanner->diag, scanner->loc, "expected %s at the end of the line",
                          wanted);
    Str shown = str_slice(scanner->rest, 0, LONGEST_QUOTED);
    return diag_error(scanner->diag, scanner->loc, "expected %s before '%.*s'", wanted,
                      STR_ARG(shown));
}

static const struct {
    const char *text;
    Scalar at_least;
    int shift;
} integer_suffixes[] = {
    {"", SCALAR_INT},      {"u", SCALAR_UINT},    {"l", SCALAR_LONG},    {"ll", SCALAR_LONG},
    {"ul", SCALAR_ULONG},  {"lu", SCALAR_ULONG},  {"ull", SCALAR_ULONG}, {"llu", SCALAR_ULONG},
    {"k", SCALAR_INT, 10}, {"m", SCALAR_INT, 20}, {"g", SCALAR_INT, 30},
};

// C's rule: the first type from the suffix's on that holds the value.
static Scalar integer_type(uint64_t value, Scalar at_least, bool decimal) {
    if (at_least == SCALAR_INT && value <= INT32_MAX)
        return SCALAR_INT;
    if (value <= UINT32_MAX && (at_least == SCALAR_UINT || (at_least == SCALAR_INT && !decimal)))
        return SCALAR_UINT;
    return value <= INT64_MAX && scalar_facts[at_least].is_signed ? SCALAR_LONG : SCALAR_ULONG;
}

static bool read_integer(const char *text, Number *number) {
    bool binary = strncasecmp(text, "0b", 2) == 0 && isdigit((unsigned char)text[2]);
    char *end = NULL;
    errno = 0;
    uint64_t value = binary ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
    for (size_t i = 0; !errno && i < COUNT_OF(integer_suffixes); i++) {
        int shift = integer_suffixes[i].shift;
        if (strcasecmp(end, integer_suffixes[i].text) != 0 || value > UINT64_MAX >> shift)
            continue;
        value <<= shift;
        Scalar type = integer_type(value, integer_suffixes[i].at_least, text[0] != '0');
        *number = (Number){type, {.bits = value}};
        return true;
    }
    return false;
}

static bool read_real(const char *text, Number *number) {
    char *end = NULL;
    *number = (Number){SCALAR_DOUBLE, {.real = strtod(text, &end)}};
    if (strcasecmp(end, "f") == 0)
        *number = (Number){SCALAR_FLOAT, {.real = strtof(text, NULL)}};
    else if (*end)
        return false;
    return isfinite(number->cell.real);
}

bool token_to_number(Str token, Number *number) {
    char text[LONGEST_NUMBER] = {0};
    if (!token_is_number(token) || token.len >= sizeof text || word_length(token) != token.len)
        return false;
    memcpy(text, token.ptr, token.len);
    bool real = strpbrk(text, is_hexadecimal(token) ? ".pP" : ".eE");
    return real ? read_real(text, number) : read_integer(text, number);
}
