// From a script's steps to shell commands: substitutions, DEFINE, %if.
#pragma once

#include "model/test.h"
#include "script/directives.h"
#include "script/nodes.h"

typedef struct Expansion {
    const Config *config;
    TestPaths paths;
    // Apply after the folder's own and before lit's, and their values may use any of those.
    Substitutions device_substitutions;
    FeatureView features; // for %if
    // For each kind of node that the test has, the text that goes right after it; else NULL.
    const char *after_node[NODE_KIND_COUNT];
    bool every_branch; // %if gives both of its texts, so that lint sees all that a test may run
} Expansion;

// One line for each RUN step. An undefined %{name} is left as it is, with diag_doubt.
bool script_expand(Arena *arena, const Script *script, const Expansion *expansion, RunLines *lines,
                   Diag *diag);
// Expands text that no shell will read, so nothing is quoted. It sees the definitions above its
// line. An undefined %{name} or a node in it is an error.
bool script_expand_text(Arena *arena, const Script *script, const Expansion *expansion,
                        Clause *text, Diag *diag);
