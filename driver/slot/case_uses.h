// How a test's commands use %{case}: the context of each one.
#pragma once

#include "shell/tree.h"
#include "suite/source.h"

typedef struct CaseUse {
    Node node;
    const CommandLine *line;
    const Pipeline *pipeline;
    const Command *command; // of that pipeline; NULL if it could not be made out

    bool expects_failure; // `not` or `!` stands before it, and decides whether the line passes
    bool is_optional;     // a line may pass without reaching it
    bool may_loop;        // a real shell reads it, in a place where it may run more than once
    bool output_is_read;  // it goes, or may go, to a pipe, a file or a command substitution
    bool output_is_kept;  // it misses the log: it is read, or goes to /dev/null
    bool ends_script;     // nothing runs after it, so the script's status is its own
    // The command's own options about the framework's report, as views into the line's text.
    StrList report_options;
} CaseUse;
typedef VEC(CaseUse) CaseUses;

// In the order of the text.
CaseUses case_uses(Arena *arena, const Source *source, const Tree *tree);
// Whether any of these variables or options is set, in the commands or the suite's environment.
// NULL ends the list.
bool case_uses_setting(const Config *config, const Tree *tree, const char *const *names);
