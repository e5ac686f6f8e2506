// The log of the sanitizer that a borrowed worker runs under, as the slot reads it.
#pragma once

#include "backend/sanitizer.h"

// A zeroed one watches nothing.
typedef struct LogWatch {
    const Sanitizer *sanitizer;
    int fd;
    size_t start;     // of the part that was written during this loan
    SanitizerLog log; // what that part says
} LogWatch;

// `is_new`: the worker has served nobody, so all of its log belongs to this loan.
void log_watch_begin(LogWatch *watch, const Sanitizer *sanitizer, const char *path, bool is_new);
// Reads it again. True if the log has a finding, or says that the tool has given up.
bool log_watch_update(Arena *arena, LogWatch *watch);
void log_watch_end(LogWatch *watch);
