// Oclgrind as the device. It reports a kernel's errors only in a log, and lets every call succeed.
#pragma once

#include "backend/session.h"

// It is zeroed for any other device.
typedef struct OclgrindLog {
    bool is_open;
    int fd;
    const char *users_file; // where the user asked for the log, or NULL
} OclgrindLog;

// Call it before the context is made. False with errno.
bool oclgrind_open_log(Arena *arena, OclgrindLog *log);
// Whether it has reported anything, which then goes to the session's Diag.
bool oclgrind_has_errors(Session *session, const OclgrindLog *log);
