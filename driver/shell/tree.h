// A test's commands, parsed. Planning, lint and both kinds of shell all work from this.
#pragma once

#include "model/config.h"
#include "shell/syntax.h"

typedef struct Tree {
    VEC(CommandLine) lines;
    Words warnings;
    Clause error; // the messages about the first line that does not parse; `lines` is then empty
} Tree;

// For the shell that the configuration names.
Tree tree_parse(Arena *arena, const Config *config, RunLines lines);
// The first node of one of these kinds that is part of a command, or NULL.
const Node *tree_find(const Tree *tree, unsigned kinds);
// The pipeline up to the word that holds its first node of this kind, with the output of that
// command sent to a file. A compound line cannot be cut, so all of its output goes there.
Pipeline tree_cut_pipeline(Arena *arena, const CommandLine *line, const Pipeline *pipeline,
                           NodeKind kind, const char *file);
