// The substitutions that stand for something gpulit does when a command runs, such as %{launch}.
// A command's text shows a node as its key, and a list beside the text says where the nodes are. So
// the same bytes elsewhere in the text, as from `%%{launch}`, are only text.
#pragma once

#include "base/diag.h"
#include "base/words.h"

typedef enum NodeKind {
    NODE_RUN,
    NODE_UNFILTERED,
    NODE_AUX,
    NODE_CASE,
    NODE_LAUNCH,
    NODE_KIND_COUNT,
} NodeKind;

// A set of kinds.
#define NODE_BIT(kind) (1U << (kind))
#define NODES_OF_PROGRAMS (NODE_BIT(NODE_RUN) | NODE_BIT(NODE_UNFILTERED))

// `command` and `number` identify a node among those of its kind. They are the same on every
// machine, whatever `%if` does to other lines.
typedef struct Node {
    NodeKind kind;
    int command; // the RunLine's number
    int number;  // among that line's nodes of this kind, from 1
    size_t at;   // the offset of its key in the text that it comes with
} Node;
typedef VEC(Node) Nodes;

// A RUN line after substitutions.
typedef struct RunLine {
    Str text;
    Loc loc;
    int number; // among the test's RUN lines, from 1
    Nodes nodes;
} RunLine;
typedef VEC(RunLine) RunLines;

// "%{launch}"
const char *node_key(NodeKind kind);
// Whether the two are the same node, wherever they were found.
bool node_is(const Node *a, const Node *b);
// The first that is of one of these kinds, or NULL.
const Node *nodes_find(Nodes nodes, unsigned kinds);
// The nodes of `part`, which lies within their `text`, with their offsets there.
Nodes nodes_within(Arena *arena, Nodes nodes, Str text, Str part);
// Text for a real shell, with the words that `words_of` gives in place of each node. Within quotes,
// they are quoted for one more shell, as in `sh -c '%{run} prog'`.
Str nodes_fill(Arena *arena, Nodes nodes, Str text, Words (*words_of)(void *context, const Node *),
               void *context);
