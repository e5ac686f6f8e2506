// An automaton cannot match back-references and calls, so with those its match is only a candidate.
// This tries the paths one by one, greedy first, and keeps the first of the longest matches.
#include "match/ere_program.h"

// A path left for later, or a mark's value to put back on the way there.
typedef struct Undo {
    size_t value;   // the position, or what the mark held
    uint32_t index; // the state, or the mark
    bool is_mark;
} Undo;

typedef struct Walk {
    Ere *ere;
    Arena arena;
    VEC(Undo) trail;
    size_t *marks;
    size_t at, limit;
    uint32_t state;
} Walk;

// Steps charged for each entry that the trail grows by, so that the limit on steps bounds memory
// too.
enum { STEPS_PER_UNDO = 32 };

static void remember(Walk *walk, Undo undo) {
    size_t capacity = walk->trail.capacity;
    VEC_PUSH(&walk->arena, &walk->trail, undo);
    walk->ere->steps_left -= (int64_t)(walk->trail.capacity - capacity) * STEPS_PER_UNDO;
}

static void save(Walk *walk, size_t mark) {
    remember(walk, (Undo){walk->marks[mark], mark, true});
    walk->marks[mark] = walk->at;
}

// The length that a back-reference or a call takes here, or STR_NONE. Case always counts.
static size_t ask(Walk *walk, const EreNode *node) {
    Str text = walk->ere->text;
    if (node->kind == ERE_CALL) {
        walk->ere->steps_left -= 16;
        return node->accept(node->context, text, walk->at);
    }
    const size_t *edges = &walk->marks[2 * node->number];
    if (edges[1] == STR_NONE)
        return STR_NONE;
    Str earlier = str_slice(text, edges[0], edges[1]);
    walk->ere->steps_left -= (int64_t)earlier.len / 64;
    return str_starts(str_from(text, walk->at), earlier) ? earlier.len : STR_NONE;
}

// False where this path ends.
static bool step(Walk *walk) {
    const State *state = &walk->ere->forward.states[walk->state++];
    switch ((Op)state->op) {
    case OP_BYTE:
    case OP_SET:
        return walk->at < walk->limit && state_takes(state, walk->ere->text.ptr[walk->at++]);
    case OP_ANCHOR:
        return ere_anchor_holds(state->node->number, walk->ere->text, walk->at);
    case OP_FORK:
        remember(walk, (Undo){walk->at, state->target});
        return true;
    case OP_SAVE:
        save(walk, state->mark);
        return true;
    case OP_AGAIN:
        if (walk->marks[state->mark] == walk->at)
            return true;
        remember(walk, (Undo){walk->at, walk->state});
        save(walk, state->mark);
        break;
    case OP_ASK: {
        size_t length = ask(walk, state->node);
        if (length > walk->limit - walk->at)
            return false;
        walk->at += length;
        break;
    }
    case OP_JUMP:
        break;
    case OP_MATCH:
        return false;
    }
    walk->state = state->target;
    return true;
}

static bool take_next_path(Walk *walk) {
    while (walk->trail.count) {
        Undo undo = walk->trail.items[--walk->trail.count];
        if (!undo.is_mark) {
            walk->state = undo.index;
            walk->at = undo.value;
            return true;
        }
        walk->marks[undo.index] = undo.value;
    }
    return false;
}

EreFound ere_backtrack(Ere *ere) {
    Walk walk = {ere, .at = ere->marks[0], .limit = ere->marks[1]};
    size_t bytes = ere->mark_count * sizeof(size_t);
    walk.marks = memset(arena_alloc(&walk.arena, bytes), 0xff, bytes);
    walk.marks[0] = walk.at;
    EreFound found = ERE_NO;
    do {
        bool matched = ere->forward.states[walk.state].op == OP_MATCH;
        if (matched && (found == ERE_NO || walk.at > ere->marks[1])) {
            memcpy(ere->marks, walk.marks, bytes);
            ere->marks[1] = walk.at;
            found = ERE_YES;
        }
        if (matched && walk.at == walk.limit)
            break;
        if (--ere->steps_left < 0)
            found = ERE_TOO_COSTLY;
    } while (found != ERE_TOO_COSTLY && (step(&walk) || take_next_path(&walk)));
    arena_release(&walk.arena);
    return found;
}
