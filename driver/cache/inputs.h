// The files that a command or a compilation depended on, and whether they are still the same.
#pragma once

#include "cache/fingerprint.h"
#include "os/message.h"

// The version of the format that inputs_put writes.
enum { INPUTS_FORMAT = 2 };

typedef struct Input {
    const char *path; // absolute
    unsigned uses;    // a set of Use
    Fingerprint print;
} Input;
typedef VEC(Input) Inputs;

// Adds a header, and reads it. False if there is no such file, which is recorded as well.
bool inputs_add_text(Arena *arena, Inputs *inputs, const char *path, Str *text);
// The path of the first that is not as recorded, or NULL. The cache may be NULL.
const char *inputs_find_changed(Inputs inputs, Cache *cache);

void inputs_put(Buf *body, Inputs inputs);
// The paths point into the message.
Inputs inputs_take(Arena *arena, Message *message);
