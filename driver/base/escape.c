#include "base/escape.h"

#include <iconv.h>

enum { NOT_A_CHARACTER = 0x110000 };

// What each form writes for the ASCII characters that it treats specially.
static const char *const spellings[][128] = {
    [ESCAPE_LINES] = {['\n'] = "\n", ['\t'] = "\t"},
    [ESCAPE_ONE_LINE] = {['\t'] = "\t"},
    [ESCAPE_JSON] = {['\n'] = "\\n", ['\t'] = "\\t", ['"'] = "\\\"", ['\\'] = "\\\\"},
    [ESCAPE_XML] = {['\n'] = "\n", ['\t'] = "\t", ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;"},
    [ESCAPE_XML_ATTRIBUTE] = {['\n'] = "&#10;",
                              ['\t'] = "&#9;",
                              ['<'] = "&lt;",
                              ['>'] = "&gt;",
                              ['&'] = "&amp;",
                              ['"'] = "&quot;"},
};

static void add_as_hex(Buf *out, Str bytes, EscapeForm form) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.len; i++) {
        unsigned char byte = (unsigned char)bytes.ptr[i];
        buf_puts(out, spellings[form]['\\'] ? spellings[form]['\\'] : "\\");
        buf_add(out, (Str){(char[]){'x', digits[byte >> 4], digits[byte & 15]}, 3});
    }
}

// Takes one character of UTF-8, or one byte that begins none.
static Str take_character(iconv_t decoder, Str *rest, wchar_t *character) {
    char *from = (char *)rest->ptr, *to = (char *)character;
    size_t left = rest->len, room = sizeof(*character);
    *character = NOT_A_CHARACTER;
    iconv(decoder, &from, &left, &to, &room);
    Str taken = str_slice(*rest, 0, room ? 1 : rest->len - left);
    *rest = str_from(*rest, taken.len);
    return taken;
}

static void add_beyond_ascii(Buf *out, Str *rest, iconv_t decoder, EscapeForm form) {
    wchar_t character;
    Str bytes = take_character(decoder, rest, &character);
    bool is_control = character < 0xA0;
    if (is_control || character == 0xFFFE || character == 0xFFFF || character >= NOT_A_CHARACTER)
        add_as_hex(out, bytes, form);
    else
        buf_add(out, bytes);
}

static void add_special_ascii(Buf *out, Str *rest, EscapeForm form) {
    unsigned char byte = (unsigned char)*rest->ptr;
    if (spellings[form][byte])
        buf_puts(out, spellings[form][byte]);
    else if (form == ESCAPE_JSON)
        buf_printf(out, "\\u%04x", byte);
    else if (!str_starts(*rest, STR("\r\n")) || !spellings[form]['\n'])
        add_as_hex(out, str_slice(*rest, 0, 1), form);
    *rest = str_from(*rest, 1);
}

static bool stands_for_itself(char byte, EscapeForm form) {
    return byte >= ' ' && byte <= '~' && !spellings[form][(int)byte];
}

void escape_add(Buf *out, Str bytes, EscapeForm form) {
    iconv_t decoder = NULL;
    while (bytes.len) {
        size_t plain = 0;
        while (plain < bytes.len && stands_for_itself(bytes.ptr[plain], form))
            plain++;
        buf_add(out, (Str){bytes.ptr, plain});
        bytes = str_from(bytes, plain);
        if (bytes.len && (*bytes.ptr & 0x80)) {
            decoder = decoder ? decoder : iconv_open("WCHAR_T", "UTF-8");
            add_beyond_ascii(out, &bytes, decoder, form);
        } else if (bytes.len) {
            add_special_ascii(out, &bytes, form);
        }
    }
    if (decoder)
        iconv_close(decoder);
}

const char *escape_utf8(Arena *arena, const char *text) {
    if (!text)
        return NULL;
    Buf stored = {0};
    iconv_t decoder = NULL;
    for (Str rest = str_of(text); rest.len;) {
        if (*rest.ptr & 0x80) {
            decoder = decoder ? decoder : iconv_open("WCHAR_T", "UTF-8");
            add_beyond_ascii(&stored, &rest, decoder, ESCAPE_LINES);
        } else {
            buf_putc(&stored, *rest.ptr);
            rest = str_from(rest, 1);
        }
    }
    if (decoder)
        iconv_close(decoder);
    return buf_finish(&stored, arena).ptr;
}
