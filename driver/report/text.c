#include "report/text.h"

Str text_shorten(Arena *arena, Str text, size_t limit) {
    if (text.len <= limit)
        return text;
    Buf kept = {0};
    buf_add(&kept, str_slice(text, 0, limit / 2));
    buf_printf(&kept, "\n[... %zu bytes left out ...]\n", text.len - limit / 2 * 2);
    buf_add(&kept, str_from(text, text.len - limit / 2));
    return buf_finish(&kept, arena);
}

const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}
