// How a test's commands use %{launch}: what stands around each one, and with which options.
#pragma once

#include "shell/prefixes.h"
#include "shell/tree.h"

typedef struct LaunchUse {
    Node node;
    const CommandLine *line;
    const Pipeline *pipeline;
    bool is_wrapped; // a program other than `env` and `not` starts it
    bool is_hidden;  // it is inside an argument, as of `sh -c`, or in a compound line
    Negations negations;
    size_t outer_negations; // how many of those apply to a program that wraps it
    bool failure_counts;    // if it fails then so does its pipeline, as far as the text shows
    bool output_kept;       // its output may go to a pipe, a file or a command substitution
    bool output_read;       // something may read that output; /dev/null and 2>&1 do not count

    // The rest is set only if its options can be read from the text.
    bool has_options;
    Words options;
    Pipeline alone; // the launch with only its options and its `env` settings
} LaunchUse;
typedef VEC(LaunchUse) LaunchUses;

// In the order of the text.
LaunchUses launch_uses(Arena *arena, const Config *config, const Tree *tree);
// The node's use, or NULL if it is in a comment.
const LaunchUse *launch_use_of(LaunchUses uses, const Node *node);
// Whether `not` or `!` stands before it.
bool launch_is_negated(const LaunchUse *use);
// How many launches its RUN line has.
int launch_count_in_line(const LaunchUse *use);
