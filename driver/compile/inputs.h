// The files that a compilation depended on, and whether they are still the same.
#pragma once

#include "base/hash.h"
#include "base/map.h"
#include "os/message.h"

typedef struct Input {
    const char *path;
    Hash stamp;   // of its size and times, or of its absence; zero if those cannot be relied on
    Hash content; // zero if only the stamp counts
} Input;
typedef VEC(Input) Inputs;

// A header, which stays the same for as long as its text does. False if there is no such file,
// which is recorded as well.
bool inputs_add_text(Arena *arena, Inputs *inputs, const char *path, Str *text);

// The libraries of a process, as they were when it first met them. Zeroed with an arena is empty.
typedef struct Libraries {
    Arena *arena;
    Map seen;
    Inputs inputs;
} Libraries;

// Adds a file or a folder by size and time, unless it is there already.
void libraries_add(Libraries *libraries, const char *path);
// Adds a library, its folder, and its data files if it is a driver that is known to have some.
void libraries_add_loaded(Libraries *libraries, const char *path);
// Adds those that are loaded now, and the places from which others could take over.
void libraries_update(Libraries *libraries);

bool inputs_unchanged(Inputs inputs);
void inputs_put(Buf *body, Inputs inputs);
Inputs inputs_take(Arena *arena, Message *message);
