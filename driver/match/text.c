#include "match/text.h"

#include <ctype.h>

// The compiler turns work on these into SIMD instructions, on any processor that has them.
typedef unsigned char Block __attribute__((vector_size(16)));
enum { BLOCK = sizeof(Block) };

static Block load(const char *bytes) {
    Block block;
    memcpy(&block, bytes, BLOCK);
    return block;
}

static bool any(Block flags) {
    uint64_t halves[2];
    memcpy(halves, &flags, BLOCK);
    return halves[0] | halves[1];
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

// A block's bytes in their canonical form, and which of them are dropped.
typedef struct Rewrite {
    Block bytes, dropped;
    bool changed;
} Rewrite;

// Of a run of blanks only the last is kept, so that each byte depends only on the one after it.
static inline Rewrite rewrite(Str text, size_t at, bool keep_spaces) {
    char padded[BLOCK + 1] = {0};
    const char *bytes = text.ptr + at;
    if (text.len - at <= BLOCK)
        bytes = memcpy(padded, bytes, text.len - at);
    Block here = load(bytes), next = load(bytes + 1);
    Block tabs = {0}, dropped = (Block)((here == '\r') & (next == '\n'));
    if (!keep_spaces) {
        tabs = (Block)(here == '\t');
        dropped |= (tabs | (Block)(here == ' ')) & (Block)((next == ' ') | (next == '\t'));
    }
    return (Rewrite){here ^ (tabs & ('\t' ^ ' ')), dropped, any(tabs | dropped)};
}

Str text_canonical(Arena *arena, Str text, bool keep_spaces) {
    text = str_from(text, 0);
    size_t at = 0;
    while (at < text.len && !rewrite(text, at, keep_spaces).changed)
        at += BLOCK;
    if (at >= text.len)
        return text;
    // Not from the arena itself, which would first fill it with zeros.
    char *copy = must_realloc(NULL, text.len + BLOCK);
    arena_defer(arena, free, copy);
    char *out = mempcpy(copy, text.ptr, at);
    for (; at < text.len; at += BLOCK) {
        Rewrite block = rewrite(text, at, keep_spaces);
        unsigned char bytes[BLOCK], steps[BLOCK];
        Block kept = block.dropped + 1;
        memcpy(bytes, &block.bytes, BLOCK);
        memcpy(steps, &kept, BLOCK);
        if (!any(block.dropped)) {
            out = mempcpy(out, bytes, BLOCK);
            continue;
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < BLOCK; i++) {
            *out = (char)bytes[i];
            out += steps[i];
        }
    }
    // Leave out the last block's padding, which was copied too.
    return (Str){copy, out - copy - (at - text.len)};
}

static bool starts_in_any_case(const char *text, Str part) {
    size_t same = 0;
    while (same < part.len &&
           tolower((unsigned char)text[same]) == tolower((unsigned char)part.ptr[same]))
        same++;
    return same == part.len;
}

size_t text_find(Str text, Str part, bool ignore_case) {
    if (!ignore_case || !part.len || part.len > text.len)
        return str_find(text, part);
    // The two cases of a letter differ in one bit. Blocks where the ends cannot fit are skipped.
    const unsigned char case_bit = 'a' - 'A';
    unsigned char first = part.ptr[0] | case_bit, last = part.ptr[part.len - 1] | case_bit;
    size_t places = text.len - part.len + 1;
    for (size_t at = 0; at < places; at += BLOCK) {
        const char *bytes = text.ptr + at;
        if (at + BLOCK <= places &&
            !any((Block)(((load(bytes) | case_bit) == first) &
                         ((load(bytes + part.len - 1) | case_bit) == last))))
            continue;
        for (size_t i = 0; i < BLOCK && at + i < places; i++)
            if (starts_in_any_case(bytes + i, part))
                return at + i;
    }
    return STR_NONE;
}

Str text_skip_blanks(Str text) {
    size_t from = 0;
    while (from < text.len && is_blank(text.ptr[from]))
        from++;
    return str_from(text, from);
}

Str text_drop_blanks(Str text) {
    while (text.len && is_blank(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

Str text_trim_blanks(Str text) {
    return text_drop_blanks(text_skip_blanks(text));
}

Str text_before(Str whole, Str rest) {
    return str_slice(whole, 0, whole.len - rest.len);
}

unsigned text_digit(char byte) {
    int lower = tolower((unsigned char)byte);
    return isdigit(lower) ? lower - '0' : islower(lower) ? lower - 'a' + 10 : 36;
}

bool text_is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '-' || byte == '_';
}
