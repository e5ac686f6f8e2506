// Protects text from further substitution: inserted paths, nodes, and the `%` that `%%` stands for.
// A placeholder, called a seal, stands in for that text until the command is complete. A seal
// starts with NUL, which no command holds, and has no letter or punctuation that a key could match.
#pragma once

#include "script/nodes.h"

typedef struct Seals {
    Arena *arena;
    StrList paths;
} Seals;

// Who will read the text. For a shell, each path is quoted so that it stays within one word.
typedef enum Audience { FOR_INTERNAL_SHELL, FOR_EXTERNAL_SHELL, FOR_NO_SHELL } Audience;

Str seal_path(Seals *seals, Str path);
Str seal_node(Seals *seals, NodeKind kind);
// Seals each `%%`.
Str seal_percents(Seals *seals, Str text);
// Puts the text back. A node comes back as its key, and `nodes` gets its kind and offset.
void seals_open(const Seals *seals, Str text, Audience audience, Buf *out, Nodes *nodes);
