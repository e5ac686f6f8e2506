// Checks that would hold the card for long are put off until it has been given back. Each sees the
// buffers as they were where it stands in the script.
#pragma once

#include "launch/execution.h"

typedef struct BacklogEntry {
    const Directive *directive;
    Geometry *geometry;
    const BufferState *states; // of every buffer; NULL until a later launch would change them
} BacklogEntry;

// Set the first two fields, and zero the rest.
typedef struct Backlog {
    Execution *execution;
    bool (*carry_out)(Execution *, const Directive *);
    VEC(BacklogEntry) entries;
    double spent;      // nanoseconds, on the checks that were not put off
    size_t kept_bytes; // of copies that only entries need
} Backlog;

// For a directive of STAGE_AFTER.
bool backlog_should_take(Backlog *backlog, const Directive *directive);
bool backlog_take(Backlog *backlog, const Directive *directive);
// Reads back the buffers that the latest entries need.
bool backlog_fetch(Backlog *backlog);
// Keeps copies of those buffers for the entries. If that would take too much memory, the entries
// are carried out now.
bool backlog_before_launch(Backlog *backlog);
// Carries out the entries, as far as the first that fails. They must have been fetched.
bool backlog_work_off(Backlog *backlog);
