// What --sanitize checks, and what a sanitizer finds.
#pragma once

#include "base/diag.h"
#include "os/message.h"

// A set of the bits below.
typedef unsigned Sanitize;
enum {
    SANITIZE_MEMORY = 1,
    SANITIZE_RACE = 2,
    SANITIZE_INIT = 4,
    SANITIZE_SYNC = 8,
    SANITIZE_ALL = 15,
};

// Reads "memory,race", "all" or "none".
bool sanitize_parse(Clause text, Sanitize *checks, Diag *diag);
// "memory", "race" and so on, for the bits that are set.
Words sanitize_names(Arena *arena, Sanitize checks);
// The feature that a run has while it makes the check of this name.
const char *sanitize_feature(Arena *arena, const char *name);

// One mistake in a kernel. Reports of the same kind at the same places are counted together.
typedef struct SanitizerFinding {
    const char *check; // one of sanitize_names
    const char *kind;  // in the tool's words: "Invalid __global__ read of size 4 bytes"
    Loc loc;           // no file without line information, or if the source was a string
    Loc other;         // the second access of a race; else NOWHERE
    const char *kernel;
    size_t count;
    bool may_be_more;    // the tool stopped reporting, or stopped the kernel
    const char *example; // the tool's first report of it, whole
} SanitizerFinding;
typedef VEC(SanitizerFinding) SanitizerFindings;

// Copies it into the list, or adds its count to an equal one. Past MAX_KEPT_FINDINGS it is dropped.
void sanitizer_findings_add(Arena *arena, SanitizerFindings *findings, SanitizerFinding finding);
void sanitizer_findings_add_all(Arena *arena, SanitizerFindings *findings, SanitizerFindings more);
// What follows "file:line: error: ", such as "race: Read-write data race, with line 9 (64 times)".
const char *sanitizer_finding_text(Arena *arena, const SanitizerFinding *finding);

void sanitizer_findings_put(Buf *body, SanitizerFindings findings);
// Their text stays in the message.
SanitizerFindings sanitizer_findings_take(Arena *arena, Message *message);
