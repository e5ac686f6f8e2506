// Writes the members of JSON objects to a buffer, and reads them from what Jansson parsed.
#pragma once

#include "base/buf.h"
#include "base/hash.h"

#include <jansson.h>

// Appends a comma, unless an object or a list has just begun.
void fields_separate(Buf *out);
// Each of these appends one member, or with a NULL key one item of a list.
void fields_add_key(Buf *out, const char *key);
void fields_add_text(Buf *out, const char *key, Str text);
void fields_add_count(Buf *out, const char *key, size_t count);
void fields_add_seconds(Buf *out, const char *key, double seconds);
// Opens an object or a list with `bracket`. The caller closes it.
void fields_open(Buf *out, const char *key, char bracket);
// These leave out what is NULL, empty, zero or false.
void fields_add_name(Buf *out, const char *key, const char *name);
void fields_add_words(Buf *out, const char *key, Words words);
void fields_add_flag(Buf *out, const char *key, bool flag);
void fields_add_hash(Buf *out, const char *key, Hash hash);

// A member that is absent or null reads as NULL, empty or 0. So does one of the wrong type or out
// of range, and `bad` names the first of those.
typedef struct Fields {
    Arena *arena;
    const char *bad;
} Fields;

void fields_refuse(Fields *fields, const char *key);
// The member if it is of that type, else NULL. A NULL key means `object` itself.
const json_t *fields_get(Fields *fields, const json_t *object, const char *key, json_type type);
Str fields_text(Fields *fields, const json_t *object, const char *key);
const char *fields_name(Fields *fields, const json_t *object, const char *key);
// The same, but its absence is bad too, and gives "".
const char *fields_required_name(Fields *fields, const json_t *object, const char *key);
Words fields_words(Fields *fields, const json_t *object, const char *key);
int fields_count(Fields *fields, const json_t *object, const char *key);
size_t fields_size(Fields *fields, const json_t *object, const char *key);
double fields_seconds(Fields *fields, const json_t *object, const char *key);
bool fields_flag(Fields *fields, const json_t *object, const char *key);
Hash fields_hash(Fields *fields, const json_t *object, const char *key);
