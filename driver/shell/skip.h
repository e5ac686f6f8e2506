// How a program says that it skips itself: by a marker in its output, or by its exit status.
#pragma once

#include "base/buf.h"
#include "model/config.h"

#include <sys/types.h>

// Looks for the markers in one stream. Zeroed is its start.
typedef struct MarkerScan {
    Buf recent;
    bool found;
} MarkerScan;

void marker_scan_add(MarkerScan *scan, Words markers, Str bytes);
void marker_scan_file(MarkerScan *scan, Words markers, const char *path, off_t from);
// The marker's line, with the line before if the marker stands alone. NULL if none was found.
const char *marker_scan_reason(Arena *arena, const MarkerScan *scan, Words markers);

// What Automake's tests exit with to skip themselves. It may as well be a count of mismatches.
enum { SKIP_USUAL_STATUS = 77 };

bool skip_has_status(const Config *config, int status);
// The reason for a skip by status, which quotes the last line of the program's output.
const char *skip_status_reason(Arena *arena, const char *program, int status, Str output);
