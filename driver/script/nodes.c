#include "script/nodes.h"

#include "script/quoting.h"

const char *node_key(NodeKind kind) {
    static const char *const keys[NODE_KIND_COUNT] = {
        [NODE_RUN] = "%{run}",       [NODE_UNFILTERED] = "%{run-unfiltered-devices}",
        [NODE_AUX] = "%{run-aux}",   [NODE_CASE] = "%{case}",
        [NODE_LAUNCH] = "%{launch}",
    };
    return keys[kind];
}

bool node_is(const Node *a, const Node *b) {
    return a->kind == b->kind && a->command == b->command && a->number == b->number;
}

const Node *nodes_find(Nodes nodes, unsigned kinds) {
    VEC_EACH (node, &nodes)
        if (kinds & NODE_BIT(node->kind))
            return node;
    return NULL;
}

Nodes nodes_within(Arena *arena, Nodes nodes, Str text, Str part) {
    size_t start = (size_t)(part.ptr - text.ptr), first = 0;
    for (size_t last = nodes.count; first < last;) {
        size_t middle = (first + last) / 2;
        if (nodes.items[middle].at < start)
            first = middle + 1;
        else
            last = middle;
    }
    Nodes within = {0};
    for (size_t i = first; i < nodes.count && nodes.items[i].at < start + part.len; i++) {
        VEC_PUSH(arena, &within, nodes.items[i]);
        VEC_LAST(&within)->at -= start;
    }
    return within;
}

Str nodes_fill(Arena *arena, Nodes nodes, Str text, Words (*words_of)(void *context, const Node *),
               void *context) {
    Quoting state = {.external = true};
    Buf out = {0};
    size_t copied = 0;
    VEC_EACH (node, &nodes) {
        quoting_add_code(&state, str_slice(text, copied, node->at), &out);
        Str words = str_of(words_quote(arena, words_of(context, node)));
        (state.quote ? quoting_add_literal : quoting_add_code)(&state, words, &out);
        copied = node->at + strlen(node_key(node->kind));
    }
    buf_add(&out, str_from(text, copied));
    return buf_finish(&out, arena);
}
