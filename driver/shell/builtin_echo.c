#include "shell/own_builtins.h"

#include <ctype.h>

// Where lit's own echo and the system's differ.
typedef struct Dialect {
    bool joins_options;          // -ne, and -E
    const char *letters, *bytes; // the escapes of one letter, and what they stand for
    bool is_python;              // has \u and \U; lacks \c, and \0 before three octal digits
} Dialect;

static const Dialect lit_dialect = {false, "abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", true};
static const Dialect system_dialect = {true, "abfnrtv\\e", "\a\b\f\n\r\t\v\\\033", false};

// Takes up to `most` digits. False if there is none.
static bool take_number(const char **text, unsigned base, int most, uint32_t *value) {
    static const char digits[] = "0123456789abcdef";
    const char *start = *text, *digit;
    for (*value = 0; most-- && (digit = memchr(digits, tolower((unsigned char)**text), base));
         ++*text)
        *value = *value * base + (uint32_t)(digit - digits);
    return *text > start;
}

static void add_utf8(Buf *out, uint32_t point) {
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    buf_putc(out, (char)(more ? (0xff80U >> more) | point >> (6 * more) : point));
    while (more--)
        buf_putc(out, (char)(0x80 | (point >> (6 * more) & 0x3f)));
}

// Appends the escape that starts at `text`, just after its backslash. Returns the text after it.
static const char *add_escape(Buf *out, const char *text, const Dialect *dialect) {
    const char *letter = *text ? strchr(dialect->letters, *text) : NULL, *rest = text + 1;
    uint32_t value = 0;
    if (letter) {
        buf_putc(out, dialect->bytes[letter - dialect->letters]);
    } else if (*text == 'x' && take_number(&rest, 16, 2, &value)) {
        buf_putc(out, (char)value);
    } else if (dialect->is_python && (*text == 'u' || *text == 'U') &&
               take_number(&rest, 16, *text == 'u' ? 4 : 8, &value)) {
        add_utf8(out, value);
    } else {
        rest = text;
        bool octal = take_number(&rest, 8, *text == '0' && !dialect->is_python ? 4 : 3, &value);
        buf_putc(out, (char)(octal ? value : '\\'));
    }
    return rest;
}

// False at \c, which ends the output.
static bool add_unescaped(Buf *out, const char *text, const Dialect *dialect) {
    while (*text) {
        if (*text++ != '\\')
            buf_putc(out, text[-1]);
        else if (*text == 'c' && !dialect->is_python)
            return false;
        else
            text = add_escape(out, text, dialect);
    }
    return true;
}

static bool is_option(const char *word, const Dialect *dialect) {
    if (!dialect->joins_options)
        return words_has(WORDS("-e", "-n"), word);
    return word[0] == '-' && word[1] && !word[1 + strspn(word + 1, "neE")];
}

static int echo(ShellCall *call, const Dialect *dialect) {
    bool escapes = false, newline = true;
    Words words = words_from(call->argv, 1);
    for (; words.count && is_option(words.items[0], dialect); words = words_from(words, 1)) {
        for (const char *letter = words.items[0] + 1; *letter; letter++) {
            newline &= *letter != 'n';
            escapes = *letter == 'n' ? escapes : *letter == 'e';
        }
    }
    VEC_EACH (word, &words) {
        buf_puts(&call->out, word == words.items ? "" : " ");
        if (!escapes)
            buf_puts(&call->out, *word);
        else if (!add_unescaped(&call->out, *word, dialect))
            return 0;
    }
    buf_puts(&call->out, newline ? "\n" : "");
    return 0;
}

int builtin_echo(ShellCall *call) {
    return echo(call, &lit_dialect);
}

int builtin_piped_echo(ShellCall *call) {
    return echo(call, &system_dialect);
}
