// Scans a program's output for what its exit status does not tell: that it skipped itself, or that
// it failed because a header, a program or a target is missing.
#pragma once

#include "base/buf.h"
#include "base/words.h"

#include <sys/types.h>

// What an external shell's trace says at the start of a line, as under lit.
#define LINE_NOTE "# RUN: at line "

// Follows one stream: it keeps the end, and looks for skip markers. Zeroed is its start.
typedef struct OutputScan {
    Buf recent;
    bool found;
    // It has an external shell's trace, whose lines are ignored since they quote commands.
    bool has_trace;
} OutputScan;

void output_scan_add(OutputScan *scan, Words markers, Str bytes);
// Adds a file from an offset on. With no markers only its end is read.
void output_scan_file(OutputScan *scan, Words markers, const char *path, off_t from);
// The marker's line, with the line before if the marker stands alone. NULL if none was found.
const char *output_scan_marker(Arena *arena, OutputScan *scan, Words markers);
void output_scan_release(OutputScan *scan);
// The last line that is not blank, or its end if it is long.
Str output_last_line(Str text);

// In rising order of priority: when several are seen, the last in this list is reported.
typedef enum LackKind { LACK_NOTHING, LACK_HEADER, LACK_PROGRAM, LACK_TARGET } LackKind;

// Something missing, which made a command fail before it reached what the test is about.
typedef struct Lack {
    LackKind kind;
    const char *what; // "a header was not found: x.h"
} Lack;

Lack lack_of_program(Arena *arena, const char *name);
// Looks at the end of a failed command's output, and replaces `lack` if it shows a kind of higher
// priority. `arch` is the architecture of the test's device, or NULL.
void lack_find(Arena *arena, Str output, int status, const char *arch, Lack *lack);
