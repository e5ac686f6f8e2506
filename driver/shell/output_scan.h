// What a program's output tells beyond its exit status: that it has skipped itself, or that it has
// failed for want of something.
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
    bool has_trace; // an external shell's, whose lines quote the commands and are passed over
} OutputScan;

void output_scan_add(OutputScan *scan, Words markers, Str bytes);
// Adds a file from an offset on. With no markers only its end is read.
void output_scan_file(OutputScan *scan, Words markers, const char *path, off_t from);
// The marker's line, with the line before if the marker stands alone. NULL if none was found.
const char *output_scan_marker(Arena *arena, OutputScan *scan, Words markers);
void output_scan_release(OutputScan *scan);
// The last line that is not blank, or its end if it is long.
Str output_last_line(Str text);

// From least to most telling.
typedef enum LackKind { LACK_NOTHING, LACK_HEADER, LACK_PROGRAM, LACK_TARGET } LackKind;

// Why a command has failed before it came to what the test is about.
typedef struct Lack {
    LackKind kind;
    const char *what; // "a header was not found: x.h"
} Lack;

Lack lack_of_program(Arena *arena, const char *name);
// Puts in `lack` what the end of a command's output shows, if that is more telling. `arch` is the
// architecture of the test's device, or NULL.
void lack_find(Arena *arena, Str output, int status, const char *arch, Lack *lack);
