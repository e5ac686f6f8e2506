// A compiled pattern. Private to ere_*.c.
#pragma once

#include "match/ere_tree.h"

// Unless it says otherwise, a state leads to the one after it.
typedef enum Op {
    OP_BYTE, // takes either of `bytes`
    OP_SET,  // takes a byte of the node's set
    OP_MATCH,
    OP_ANCHOR,
    OP_FORK,  // the next state, or else `target`
    OP_JUMP,  // to `target`
    OP_SAVE,  // records the position in `mark`
    OP_AGAIN, // `target` if the text moved on since `mark` was saved, or else the next state
    // A back-reference or a call. The states up to `target` are its shape: an automaton runs them,
    // while backtracking asks the node and jumps.
    OP_ASK,
} Op;

typedef struct State {
    uint8_t op;
    unsigned char bytes[2];
    uint32_t target;
    union {
        const EreNode *node;
        size_t mark;
    };
} State;

typedef struct Program {
    State *states;
    uint32_t count;
} Program;

// One link of the pattern's outermost sequence, with groups opened up.
typedef struct Link {
    const EreNode *node; // NULL for the edge of a group
    size_t mark;         // of that edge
    uint32_t start;      // its first state in the forward program
    uint32_t after;      // the backward program's state when all later links have matched
} Link;

// A state that is alive, and where its match began.
typedef struct Thread {
    uint32_t state;
    size_t origin;
} Thread;

struct Ere {
    bool ignore_case;
    bool only_text;  // `needle` is the whole pattern
    bool backtracks; // it has an OP_ASK
    VEC(Link) links;
    Program forward, backward;

    Str needle;            // every match holds it
    ByteSet before_needle; // what a match can hold ahead of the needle
    ByteSet first;         // what a match can begin with
    bool may_be_empty;

    // A mark is a saved position in the text. Group n lies between marks 2n and 2n + 1. Repetitions
    // have the marks after the groups'.
    size_t groups, mark_count;
    size_t *marks;

    // The search under way.
    Str text;
    int64_t steps_left;
    Thread *threads, *next_threads;
    uint32_t *pending;
    uint64_t *seen;      // for each state, the last generation that reached it
    uint64_t generation; // counts up for each new set of threads, so that `seen` needs no clearing
};

static inline bool state_takes(const State *state, unsigned char byte) {
    if (state->op == OP_SET)
        return byte_set_has(&state->node->set, byte);
    return state->op == OP_BYTE && (byte == state->bytes[0] || byte == state->bytes[1]);
}

bool ere_anchor_holds(Anchor anchor, Str text, size_t at);
// The longest match that begins at marks[0] and ends by marks[1], found by trying every path.
EreFound ere_backtrack(Ere *ere);
