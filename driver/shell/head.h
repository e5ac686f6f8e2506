// What a command starts, as far as its text shows before it runs.
#pragma once

#include "model/config.h"
#include "shell/syntax.h"

typedef struct Head {
    const Word *program; // after keywords, `env`, `not`, %{run} and the like; NULL if none follows
    const char *name;    // the last part of its path, or ""
    const Word *start;   // the first word after the last negation that is no keyword or assignment
    bool negated;
    // `env` or `not` runs it, so it cannot be a builtin or a function of an external shell.
    bool is_executed;
} Head;

Head head_of(Arena *arena, const Command *command);
// Whether `cached_programs` names it.
bool head_is_compiler(const Config *config, const Head *head);
// The nodes of all its words that are of these kinds.
Nodes command_nodes(Arena *arena, const Command *command, unsigned kinds);
// Whether it redirects one of its outputs.
bool command_diverts(const Command *command);
// Whether a pass of the line proves that this pipeline ran and passed.
bool pipeline_is_sure(const CommandLine *line, const Pipeline *pipeline);
