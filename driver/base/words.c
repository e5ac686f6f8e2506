#include "base/words.h"

#include "base/buf.h"

#include <ctype.h>

bool words_has(Words words, const char *word) {
    VEC_EACH (item, &words)
        if (strcmp(*item, word) == 0)
            return true;
    return false;
}

bool words_has_str(Words words, Str word) {
    VEC_EACH (item, &words)
        if (str_is(word, *item))
            return true;
    return false;
}

bool words_equal(Words a, Words b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (strcmp(a.items[i], b.items[i]) != 0)
            return false;
    return a.count == b.count;
}

bool words_occur_in(Words parts, Str text) {
    VEC_EACH (part, &parts)
        if (str_has(text, str_of(*part)))
            return true;
    return false;
}

void words_add_once(Arena *arena, Words *words, const char *word) {
    if (!words_has(*words, word))
        VEC_PUSH(arena, words, word);
}

Words words_from(Words words, size_t count) {
    return count < words.count ? (Words){words.items + count, words.count - count, 0} : (Words){0};
}

Words words_copy(Arena *arena, Words words) {
    Words copy = {0};
    VEC_EACH (item, &words)
        VEC_PUSH(arena, &copy, str_dup(arena, str_of(*item)));
    return copy;
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void words_sort(Words *words) {
    if (words->count)
        qsort(words->items, words->count, sizeof(*words->items), compare_words);
}

Words words_split(Arena *arena, Str text, const char *separators) {
    Words words = {0};
    for (size_t from = 0, at = 0; at <= text.len; at++) {
        if (at < text.len && !strchr(separators, text.ptr[at]))
            continue;
        Str piece = str_trim(str_slice(text, from, at));
        if (piece.len)
            VEC_PUSH(arena, &words, str_dup(arena, piece));
        from = at + 1;
    }
    return words;
}

static const char *join_with(Arena *arena, Words words, const char *separator,
                             void (*add)(Buf *, Str)) {
    Buf text = {0};
    for (size_t i = 0; i < words.count; i++) {
        buf_puts(&text, i ? separator : "");
        add(&text, str_of(words.items[i]));
    }
    return buf_finish(&text, arena).ptr;
}

const char *words_join(Arena *arena, Words words, const char *separator) {
    return join_with(arena, words, separator, buf_add);
}

const char *words_quote(Arena *arena, Words words) {
    return join_with(arena, words, " ", buf_add_quoted);
}

bool words_unquote(Arena *arena, Str command, Words *words) {
    char quote = 0;
    for (command = str_trim_left(command); command.len; command = str_trim_left(command)) {
        Buf word = {0};
        size_t at = 0;
        for (; at < command.len && (quote || !strchr(" \t\r\n", command.ptr[at])); at++) {
            char byte = command.ptr[at];
            if (byte == '\\' && at + 1 < command.len &&
                (!quote || (quote == '"' && strchr("\"\\", command.ptr[at + 1]))))
                buf_putc(&word, command.ptr[++at]);
            else if (quote ? byte == quote : byte == '"' || byte == '\'')
                quote ^= byte;
            else
                buf_putc(&word, byte);
        }
        VEC_PUSH(arena, words, buf_finish(&word, arena).ptr);
        command = str_from(command, at + 1);
    }
    return !quote;
}

char **words_argv(Arena *arena, Words words) {
    char **argv = ARENA_ARRAY(arena, char *, words.count + 1);
    return words.count ? memcpy(argv, words.items, words.count * sizeof(*argv)) : argv;
}

enum { LONGEST_COMPARED = 63 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The number of edits from one word to the other. Swapping two neighbours is one edit, and case is
// ignored.
static size_t edit_distance(Str a, Str b) {
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + !same_letter(a.ptr[i - 1], b.ptr[j - 1]);
            best = smaller(best, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.ptr[i - 1], b.ptr[j - 2]) &&
                same_letter(a.ptr[i - 2], b.ptr[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a.len][b.len];
}

const char *words_nearest(Words known, Str typed) {
    if (typed.len > LONGEST_COMPARED)
        return NULL;
    const char *nearest = NULL;
    size_t too_far = typed.len < 3 ? 1 : typed.len < 6 ? 2 : 3;
    VEC_EACH (item, &known) {
        Str word = str_of(*item);
        if (word.len > LONGEST_COMPARED || word.len >= typed.len + too_far ||
            typed.len >= word.len + too_far)
            continue;
        size_t distance = edit_distance(word, typed);
        if (distance < too_far) {
            too_far = distance;
            nearest = *item;
        }
    }
    return nearest;
}
