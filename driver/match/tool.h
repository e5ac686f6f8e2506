// A call of FileCheck or diff, from the shell in a slot's process or from the command line.
#pragma once

#include "base/diag.h"
#include "base/env.h"

typedef struct ToolCall {
    Words args; // without the program's name
    Env env;
    const char *cwd; // NULL: ours
    // Gives all of standard input. Called at most once, and only if it is needed.
    bool (*read_input)(void *context, Arena *arena, Str *input);
    void *context;
    Buf *out, *err;
    bool *malformed; // if not NULL, set when the checks themselves are at fault
} ToolCall;

// `name` as seen from the call's folder.
const char *tool_path(Arena *arena, const ToolCall *call, const char *name);
// Reads a file, or standard input for "-". With `complaints`, a failure is explained there.
bool tool_read_file(Arena *arena, const ToolCall *call, const char *name, size_t limit, Str *text,
                    Buf *complaints);
// file_as_text for what tool_read_file gave.
bool tool_as_text(const char *name, Str *text, Buf *complaints);
