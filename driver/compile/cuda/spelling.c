#include "compile/cuda/spelling.h"

#include "base/buf.h"

#include <ctype.h>

// From libsupc++, whose header is C++. The result is on the heap, or NULL.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

// The typedefs that a kernel's name is likely to have, as a symbol spells them.
static const struct {
    const char *written, *mangled;
} aliases[] = {
    {"half", "__half"},
    {"half2", "__half2"},
    {"nv_bfloat16", "__nv_bfloat16"},
    {"uint", "unsigned"},
    {"size_t", "unsigned long"},
    {"int8_t", "signed char"},
    {"uint8_t", "unsigned char"},
    {"int16_t", "short"},
    {"uint16_t", "unsigned short"},
    {"int32_t", "int"},
    {"uint32_t", "unsigned"},
    {"int64_t", "long"},
    {"uint64_t", "unsigned long"},
};

static int nesting_of(char byte) {
    return (byte == '(' || byte == '<' || byte == '[') -
           (byte == ')' || byte == '>' || byte == ']');
}

static Words split_params(Arena *arena, Str list) {
    Words params = {0};
    size_t start = 0;
    ptrdiff_t depth = 0;
    for (size_t at = 0; str_trim(list).len && at <= list.len; at++) {
        if (at < list.len && (depth || list.ptr[at] != ',')) {
            depth += nesting_of(list.ptr[at]);
            continue;
        }
        VEC_PUSH(arena, &params, str_dup(arena, str_trim(str_slice(list, start, at))));
        start = at + 1;
    }
    return params;
}

// Takes a list in brackets off the end of the text, if there is one.
static Spelling split(Arena *arena, Str text, char open, char close) {
    size_t depth = 0;
    for (size_t at = text.len; at-- > 0 && text.ptr[text.len - 1] == close;) {
        depth += text.ptr[at] == close;
        if (text.ptr[at] == open && !--depth)
            return (Spelling){str_dup(arena, str_trim(str_slice(text, 0, at))), true,
                              split_params(arena, str_slice(text, at + 1, text.len - 1))};
    }
    return (Spelling){str_dup(arena, text)};
}

Spelling spelling_of_launch(Arena *arena, const char *text) {
    return split(arena, str_of(text), '[', ']');
}

// CUDA's compilers put what is static into a namespace that is named after the file.
static Str without_file_namespace(Str name) {
    size_t end = str_find(name, STR("::"));
    return str_starts(name, STR("_INTERNAL_")) && end != STR_NONE ? str_from(name, end + 2) : name;
}

Spelling spelling_of_symbol(Arena *arena, const char *symbol) {
    int status;
    char *plain =
        str_starts(str_of(symbol), STR("_Z")) ? __cxa_demangle(symbol, NULL, NULL, &status) : NULL;
    if (!plain)
        return (Spelling){symbol};
    Str text = str_replace(arena, str_of(plain), STR("(anonymous namespace)::"), STR(""));
    // Only a template's symbol has the return type.
    str_skip(&text, STR("void "));
    Spelling spelling = split(arena, without_file_namespace(text), '(', ')');
    free(plain);
    return spelling;
}

const char *spelling_for_launch(Arena *arena, Spelling spelling) {
    if (!spelling.has_params)
        return spelling.name;
    return str_printf(arena, "%s[%s]", spelling.name, words_join(arena, spelling.params, ", "));
}

const char *spelling_for_compiler(Arena *arena, Spelling spelling) {
    if (!spelling.has_params)
        return spelling.name;
    return str_printf(arena, "static_cast<void (*)(%s)>(%s)",
                      words_join(arena, spelling.params, ", "), spelling.name);
}

// A symbol writes a template's argument as `(short)3` or `(Mode)1`.
static Str without_cast(Str text) {
    if (!str_starts(text, STR("(")))
        return text;
    size_t end = 1 + strcspn(text.ptr + 1, "()");
    bool is_cast = text.ptr[end] == ')' &&
                   (isdigit((unsigned char)text.ptr[end + 1]) || text.ptr[end + 1] == '-');
    return is_cast ? str_from(text, end + 1) : text;
}

// Empty for a word that makes no difference.
static Str normal_word(Str word, Str before, bool qualified) {
    if (isdigit((unsigned char)word.ptr[0])) {
        while (strchr("uUlL", word.ptr[word.len - 1]))
            word.len--;
        return word;
    }
    if ((str_is(word, "int") && words_has_str(WORDS("unsigned", "short", "long"), before)) ||
        (!qualified && words_has_str(WORDS("const", "volatile", "restrict", "__restrict__"), word)))
        return STR("");
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (str_is(word, aliases[i].written))
            return str_of(aliases[i].mangled);
    return word;
}

const char *spelling_normal(Arena *arena, const char *text, bool qualified) {
    Buf out = {0};
    Str rest = str_trim(str_of(text)), before = {0};
    str_skip(&rest, STR("::"));
    while ((rest = without_cast(str_trim_left(rest))).len) {
        size_t len = 0;
        while (len < rest.len && is_identifier_byte(rest.ptr[len]))
            len++;
        Str token = str_slice(rest, 0, len ? len : 1);
        Str normal = len ? normal_word(token, before, qualified) : token;
        if (len && normal.len && out.len && is_identifier_byte(out.ptr[out.len - 1]))
            buf_putc(&out, ' ');
        buf_add(&out, normal);
        before = token;
        rest = str_from(rest, token.len);
    }
    return buf_finish(&out, arena).ptr;
}
