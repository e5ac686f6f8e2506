#include "script/quoting.h"

static void follow(Quoting *state, char byte) {
    bool external = state->external, substitutes = state->after_sign;
    state->after_sign = byte == '$' && !state->escaped;
    if (state->escaped || (byte == '\\' && state->quote != '\'')) {
        state->escaped = !state->escaped;
    } else if (byte == state->quote) {
        state->quote = 0;
    } else if (!state->quote && (byte == '\'' || byte == '"')) {
        state->quote = byte;
    } else if (external && byte == '(' && (!state->quote || (state->quote == '"' && substitutes))) {
        state->outer = state->outer << 1 | (state->quote == '"');
        state->quote = 0;
    } else if (external && byte == ')' && !state->quote) {
        state->quote = state->outer & 1 ? '"' : 0;
        state->outer >>= 1;
    }
}

static bool has_any(Str text, const char *bytes) {
    for (; *bytes; bytes++)
        if (str_has(text, (Str){bytes, 1}))
            return true;
    return false;
}

void quoting_add_code(Quoting *state, Str code, Buf *out) {
    for (size_t i = 0; i < code.len; i++)
        follow(state, code.ptr[i]);
    buf_add(out, code);
}

void quoting_add_literal(Quoting *state, Str text, Buf *out) {
    char quote = state->quote;
    state->escaped = state->after_sign = false;
    if (!text.len || (quote && !has_any(text, quote == '"' ? "\"\\$`" : "'"))) {
        buf_add(out, text);
        return;
    }
    Str reopen = {&quote, quote != 0};
    buf_add(out, reopen);
    buf_add_quoted(out, text);
    buf_add(out, reopen);
}
