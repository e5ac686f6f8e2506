#include "report/fields.h"

#include "base/escape.h"

#include <limits.h>

#define MOST_SECONDS 1e11 // in microseconds it still fits 64 bits

void fields_separate(Buf *out) {
    Str before = str_trim_right(buf_str(out));
    if (before.len && !strchr("{[,", before.ptr[before.len - 1]))
        buf_putc(out, ',');
}

void fields_add_key(Buf *out, const char *key) {
    fields_separate(out);
    if (key) {
        buf_putc(out, '"');
        buf_puts(out, key);
        buf_add(out, STR("\":"));
    }
}

void fields_add_text(Buf *out, const char *key, Str text) {
    fields_add_key(out, key);
    buf_putc(out, '"');
    escape_add(out, text, ESCAPE_JSON);
    buf_putc(out, '"');
}

void fields_add_count(Buf *out, const char *key, size_t count) {
    fields_add_key(out, key);
    buf_printf(out, "%zu", count);
}

void fields_add_seconds(Buf *out, const char *key, double seconds) {
    fields_add_key(out, key);
    if (seconds > 0)
        buf_printf(out, "%.6f", seconds < MOST_SECONDS ? seconds : MOST_SECONDS);
    else
        buf_puts(out, "0.0");
}

void fields_open(Buf *out, const char *key, char bracket) {
    fields_add_key(out, key);
    buf_putc(out, bracket);
}

void fields_add_name(Buf *out, const char *key, const char *name) {
    if (name)
        fields_add_text(out, key, str_of(name));
}

void fields_add_words(Buf *out, const char *key, Words words) {
    if (!words.count)
        return;
    fields_open(out, key, '[');
    VEC_EACH (word, &words)
        fields_add_name(out, NULL, *word);
    buf_putc(out, ']');
}

void fields_add_flag(Buf *out, const char *key, bool flag) {
    if (!flag)
        return;
    fields_add_key(out, key);
    buf_puts(out, "true");
}

void fields_add_hash(Buf *out, const char *key, Hash hash) {
    if (!hash_is_zero(hash))
        fields_add_name(out, key, hash_hex(hash).text);
}

void fields_refuse(Fields *fields, const char *key) {
    if (!fields->bad)
        fields->bad = key ? key : "an item of a list";
}

// Tools that rewrite JSON may turn 1.0 into 1, so both count as one type.
static json_type family(json_type type) {
    return type == JSON_INTEGER ? JSON_REAL : type == JSON_FALSE ? JSON_TRUE : type;
}

const json_t *fields_get(Fields *fields, const json_t *object, const char *key, json_type type) {
    const json_t *value = key ? json_object_get(object, key) : object;
    if (!value || json_is_null(value))
        return NULL;
    if (family(json_typeof(value)) == family(type))
        return value;
    fields_refuse(fields, key);
    return NULL;
}

Str fields_text(Fields *fields, const json_t *object, const char *key) {
    const json_t *value = fields_get(fields, object, key, JSON_STRING);
    if (!value)
        return (Str){0};
    return str_copy(fields->arena, (Str){json_string_value(value), json_string_length(value)});
}

const char *fields_name(Fields *fields, const json_t *object, const char *key) {
    return fields_text(fields, object, key).ptr;
}

const char *fields_required_name(Fields *fields, const json_t *object, const char *key) {
    const char *name = fields_name(fields, object, key);
    if (!name)
        fields_refuse(fields, key);
    return name ? name : "";
}

Words fields_words(Fields *fields, const json_t *object, const char *key) {
    const json_t *list = fields_get(fields, object, key, JSON_ARRAY);
    Words words = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *word = fields_name(fields, json_array_get(list, i), NULL);
        if (word)
            VEC_PUSH(fields->arena, &words, word);
    }
    return words;
}

static double number_up_to(Fields *fields, const json_t *object, const char *key, double most) {
    double number = json_number_value(fields_get(fields, object, key, JSON_REAL));
    if (number >= 0 && number <= most)
        return number;
    fields_refuse(fields, key);
    return 0;
}

int fields_count(Fields *fields, const json_t *object, const char *key) {
    return (int)number_up_to(fields, object, key, INT_MAX - 1);
}

size_t fields_size(Fields *fields, const json_t *object, const char *key) {
    return (size_t)number_up_to(fields, object, key, 0x1p53);
}

double fields_seconds(Fields *fields, const json_t *object, const char *key) {
    return number_up_to(fields, object, key, MOST_SECONDS);
}

bool fields_flag(Fields *fields, const json_t *object, const char *key) {
    const json_t *value = fields_get(fields, object, key, JSON_TRUE);
    return json_is_true(value);
}

Hash fields_hash(Fields *fields, const json_t *object, const char *key) {
    Str hex = fields_text(fields, object, key);
    Hash hash = {0};
    if (hex.ptr && !hash_parse(hex, &hash))
        fields_refuse(fields, key);
    return hash;
}
