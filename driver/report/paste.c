#include "report/paste.h"

#include "base/escape.h"

#include <ctype.h>

// Whether the word can be shown and pasted unchanged. A pasted tab asks the shell for completion,
// and the console escapes "##[" on GitHub.
static bool survives_as_it_is(Str word) {
    Buf shown = {0};
    escape_add(&shown, word, ESCAPE_ONE_LINE);
    bool same = str_eq(buf_str(&shown), word);
    buf_release(&shown);
    return same && !str_has(word, STR("\t")) && !str_has(word, STR("##["));
}

// Uses printf to make the bytes, since the dash shell has no $'...'. A leading `-` is escaped, or
// printf would take it for an option.
static void add_through_printf(Buf *out, Str word) {
    buf_puts(out, "\"$(printf '");
    for (size_t i = 0; i < word.len; i++) {
        unsigned char byte = (unsigned char)word.ptr[i];
        if (byte < 0x80 && (isalnum(byte) || strchr(i ? "/._=- " : "/._=", byte)))
            buf_putc(out, (char)byte);
        else
            buf_printf(out, "\\%03o", byte);
    }
    buf_puts(out, "')\"");
}

// $(...) drops the newlines that end its output, so those come from a variable.
const char *paste_command(Arena *arena, Words words) {
    Buf out = {0};
    bool needs_newline = false;
    VEC_EACH (each, &words) {
        Str word = str_of(*each);
        size_t newlines = 0;
        for (; str_ends(word, STR("\n")); word.len--)
            newlines++;
        if (out.len)
            buf_putc(&out, ' ');
        (survives_as_it_is(word) ? buf_add_quoted : add_through_printf)(&out, word);
        needs_newline |= newlines > 0;
        for (; newlines; newlines--)
            buf_puts(&out, "\"${nl%.}\"");
    }
    const char *command = buf_finish(&out, arena).ptr;
    return needs_newline ? str_printf(arena, "nl=$(printf '\\n.'); %s", command) : command;
}
