// What is kept of one command: what it depended on, and what it gave. In a slot.
#pragma once

#include "cache/inputs.h"

typedef struct RecordOutput {
    const char *name; // as record_output_name gives it
    mode_t mode;
    Str bytes;
} RecordOutput;

typedef struct Record {
    Inputs inputs;
    VEC(RecordOutput) outputs;
    Str out, err;
} Record;

// Where a command's files may be restored: below its folder, and to the file that it names itself.
typedef struct OutputScope {
    const char *folder; // with links resolved
    const char *named;  // the absolute path after -o, or NULL
} OutputScope;

Str record_encode(Arena *arena, const Record *record);
// The record points into `bytes`.
bool record_decode(Arena *arena, Str bytes, Record *record);

// The name under which the file at an absolute path is kept, or NULL if it is out of scope.
const char *record_output_name(Arena *arena, OutputScope scope, const char *path);
// Writes the outputs. False, having written nothing, if one is out of scope or is not a plain file.
bool record_restore(const Record *record, Arena *arena, OutputScope scope);
