#include "launch/amber/amber_reader.h"

#include "base/path.h"
#include "os/file.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool amber_lack(AmberReader *reader, const char *format, ...) {
    va_list args;
    va_start(args, format);
    reader->needs->unsupported = str_printf(reader->arena, "gpulit does not support Amber's %s",
                                            str_vprintf(reader->arena, format, args));
    va_end(args);
    return false;
}

static bool is_blank(char byte) {
    return !byte || strchr(" \t\r\f", byte);
}

// A backslash at the end of a line joins it to the next.
static void skip_blanks(AmberReader *reader) {
    Str *rest = &reader->rest;
    while (rest->len) {
        if (str_skip(rest, STR("\\\n")) || str_skip(rest, STR("\\\r\n")))
            reader->line++;
        else if (is_blank(*rest->ptr))
            *rest = str_from(*rest, 1);
        else if (*rest->ptr == '#')
            *rest = str_from(*rest, str_find(*rest, STR("\n")));
        else
            break;
    }
}

static AmberToken take_string(AmberReader *reader) {
    static const char letters[] = "abtnvfr", meanings[] = "\a\b\t\n\v\f\r";
    Str rest = reader->rest;
    Buf text = {0};
    size_t at = 1;
    for (; at < rest.len && rest.ptr[at] != '"'; at++) {
        bool is_escape = rest.ptr[at] == '\\' && at + 1 < rest.len;
        char byte = rest.ptr[at += is_escape];
        const char *letter = is_escape && byte ? strchr(letters, byte) : NULL;
        reader->line += byte == '\n';
        buf_putc(&text, *(letter ? &meanings[letter - letters] : &byte));
    }
    reader->rest = str_from(rest, at + 1);
    return (AmberToken){AMBER_STRING, buf_finish(&text, reader->arena)};
}

// Whatever follows the number in the word, such as the % of a tolerance, is the next token.
static AmberToken number_in(Str word) {
    enum { LONGEST_NUMBER = 400 };
    char text[LONGEST_NUMBER + 1] = {0}, *end = NULL;
    AmberToken token = {AMBER_INTEGER};
    if (word.len > LONGEST_NUMBER)
        return (AmberToken){AMBER_WORD, word};
    memcpy(text, word.ptr, word.len);
    if (word.len > 2 && str_starts(word, STR("0x"))) {
        token = (AmberToken){AMBER_HEX, .whole = strtoull(text, &end, 16)};
        token.real = (double)token.whole;
    } else if (str_has(word, STR("."))) {
        token = (AmberToken){AMBER_REAL, .real = strtod(text, &end)};
    } else {
        token.whole = strtoull(text, &end, 10);
        token.real = *text == '-' ? (double)(int64_t)token.whole : (double)token.whole;
    }
    token.text = str_slice(word, 0, (size_t)(end - text));
    return token;
}

AmberToken amber_take(AmberReader *reader) {
    skip_blanks(reader);
    Str rest = reader->rest;
    reader->loc.line = reader->line;
    if (!rest.len)
        return (AmberToken){AMBER_END_OF_FILE};
    if (*rest.ptr == '"')
        return take_string(reader);
    size_t length = 0;
    while (length < rest.len && !is_blank(rest.ptr[length]) && !strchr("\n,()", rest.ptr[length]))
        length++;
    AmberToken token = {AMBER_WORD, str_slice(rest, 0, length ? length : 1)};
    size_t first_digit = length > 1 && (*rest.ptr == '-' || *rest.ptr == '.');
    if (*rest.ptr == '\n') {
        token.kind = AMBER_END_OF_LINE;
        reader->line++;
    } else if (length == 3 && strncasecmp(rest.ptr, "nan", 3) == 0) {
        token = (AmberToken){AMBER_REAL, token.text, .real = NAN};
    } else if (isdigit((unsigned char)rest.ptr[first_digit])) {
        token = number_in(token.text);
    }
    reader->rest = str_from(rest, token.text.len);
    return token;
}

AmberToken amber_peek(const AmberReader *reader) {
    AmberReader ahead = {reader->arena, .rest = reader->rest};
    return amber_take(&ahead);
}

AmberToken amber_take_past_lines(AmberReader *reader) {
    AmberToken token = amber_take(reader);
    while (token.kind == AMBER_END_OF_LINE)
        token = amber_take(reader);
    return token;
}

bool amber_is(AmberToken token, const char *word) {
    return token.kind == AMBER_WORD && str_is(token.text, word);
}

bool amber_is_number(AmberToken token) {
    return token.kind >= AMBER_INTEGER;
}

bool amber_ends_line(AmberToken token) {
    return token.kind <= AMBER_END_OF_LINE;
}

bool amber_accept(AmberReader *reader, const char *word) {
    return amber_is(amber_peek(reader), word) && amber_is(amber_take(reader), word);
}

bool amber_unexpected(AmberReader *reader, AmberToken token, const char *wanted) {
    enum { MOST_SHOWN = 60 };
    if (amber_ends_line(token))
        return amber_error(reader, "expected %s before the end of the %s", wanted,
                           token.kind == AMBER_END_OF_FILE ? "file" : "line");
    return amber_error(reader, "expected %s, not '%.*s'", wanted,
                       STR_ARG(str_slice(token.text, 0, MOST_SHOWN)));
}

bool amber_expect(AmberReader *reader, const char *word) {
    AmberToken token = amber_take(reader);
    return amber_is(token, word) || amber_unexpected(reader, token, word);
}

bool amber_expect_end_of_line(AmberReader *reader) {
    AmberToken token = amber_take(reader);
    return amber_ends_line(token) || amber_unexpected(reader, token, "the end of the line");
}

bool amber_read_word(AmberReader *reader, const char *what, const char **word) {
    AmberToken token = amber_take(reader);
    *word = str_dup(reader->arena, token.text);
    return token.kind == AMBER_WORD || amber_unexpected(reader, token, what);
}

bool amber_read_choice(AmberReader *reader, Words words, size_t *choice) {
    AmberToken token = amber_take(reader);
    for (*choice = 0; *choice < words.count; ++*choice)
        if (amber_is(token, words.items[*choice]))
            return true;
    *choice = 0;
    return amber_unexpected(
        reader, token,
        str_printf(reader->arena, "one of %s", words_join(reader->arena, words, ", ")));
}

bool amber_read_count(AmberReader *reader, const char *what, size_t least, size_t most,
                      size_t *count) {
    AmberToken token = amber_take(reader);
    *count = token.whole;
    return (token.kind == AMBER_INTEGER && token.whole >= least && token.whole <= most) ||
           amber_unexpected(reader, token,
                            str_printf(reader->arena, "%s from %zu to %zu", what, least, most));
}

void *amber_declare(AmberReader *reader, Map *map, const char *sort, size_t size,
                    const char **name) {
    if (!amber_read_word(reader, str_printf(reader->arena, "the name of the %s", sort), name))
        return NULL;
    if (map_get(map, str_of(*name))) {
        (void)amber_error(reader, "there is already a %s called '%s'", sort, *name);
        return NULL;
    }
    if (map->entries.count == MAX_AMBER_NAMES) {
        (void)amber_error(reader, "the script is past the limit of %d %ss", MAX_AMBER_NAMES, sort);
        return NULL;
    }
    void *item = arena_alloc(reader->arena, size);
    map_put(reader->arena, map, str_of(*name), item);
    return item;
}

void *amber_find(AmberReader *reader, const Map *map, const char *sort) {
    AmberToken token = amber_take(reader);
    void *item = token.kind == AMBER_WORD ? map_get(map, token.text) : NULL;
    if (item)
        return item;
    Words known = {0};
    VEC_EACH (entry, &map->entries)
        VEC_PUSH(reader->arena, &known, entry->key.ptr);
    const char *nearest = words_nearest(known, token.text);
    amber_unexpected(reader, token, str_printf(reader->arena, "the name of a %s", sort));
    if (nearest)
        diag_hint(reader->diag, "did you mean '%s'?", nearest);
    return NULL;
}

bool amber_read_block(AmberReader *reader, Clause *block) {
    if (!amber_expect_end_of_line(reader))
        return false;
    size_t end = str_find(reader->rest, STR("END"));
    if (end == STR_NONE)
        return amber_error(reader, "this has no END");
    *block = (Clause){str_slice(reader->rest, 0, end), {reader->loc.file, reader->line}};
    for (size_t at = 0; at < end; at++)
        reader->line += block->text.ptr[at] == '\n';
    reader->rest = str_from(reader->rest, end);
    if (amber_expect(reader, "END") && amber_expect_end_of_line(reader))
        return true;
    diag_hint(reader->diag, "the text ends at the first END, even within a word or a comment");
    return false;
}

bool amber_read_file(AmberReader *reader, Str name, bool is_text, const char **path,
                     Str *contents) {
    *path = str_printf(reader->arena, "%s/%.*s", path_folder(reader->arena, reader->script->path),
                       STR_ARG(name));
    if (!(is_text ? file_read_text : file_read)(
            reader->arena, *path, MAX_AMBER_BYTES - reader->made_bytes, contents, NULL))
        return amber_error(reader, "cannot read %s: %s", *path, strerror(errno));
    reader->made_bytes += contents->len;
    return contents->len || amber_error(reader, "%s is empty", *path);
}
