// From a tree to an automaton, and to the facts that let a search skip most of the text.
#include "match/ere_program.h"

#include "base/bounds.h"

#include <ctype.h>

typedef struct Compiler {
    Ere *ere;
    Program *program;
    bool backward;
} Compiler;

static uint32_t emit(Compiler *compiler, State state) {
    compiler->program->states[compiler->program->count] = state;
    return compiler->program->count++;
}

static void aim_here(Compiler *compiler, uint32_t state) {
    compiler->program->states[state].target = compiler->program->count;
}

static void emit_node(Compiler *compiler, const EreNode *node);

static void emit_text(Compiler *compiler, Str text) {
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = text.ptr[compiler->backward ? text.len - 1 - i : i];
        emit(compiler, compiler->ere->ignore_case ? (State){OP_BYTE, {tolower(byte), toupper(byte)}}
                                                  : (State){OP_BYTE, {byte, byte}});
    }
}

static void emit_choice(Compiler *compiler, EreNodes branches) {
    // Until the end is known, each jump to it holds the number of the jump before.
    uint32_t last_jump = UINT32_MAX;
    for (size_t i = 0; i + 1 < branches.count; i++) {
        uint32_t fork = emit(compiler, (State){OP_FORK});
        emit_node(compiler, branches.items[i]);
        last_jump = emit(compiler, (State){OP_JUMP, .target = last_jump});
        aim_here(compiler, fork);
    }
    emit_node(compiler, *VEC_LAST(&branches));
    while (last_jump != UINT32_MAX) {
        uint32_t earlier = compiler->program->states[last_jump].target;
        aim_here(compiler, last_jump);
        last_jump = earlier;
    }
}

static void emit_edge(Compiler *compiler, size_t mark) {
    if (mark / 2 <= compiler->ere->groups)
        emit(compiler, (State){OP_SAVE, .mark = mark});
}

static void emit_repeat(Compiler *compiler, const EreNode *body) {
    size_t mark = compiler->ere->mark_count++;
    uint32_t top = emit(compiler, (State){OP_SAVE, .mark = mark}) + 1;
    emit_node(compiler, body);
    emit(compiler, (State){OP_AGAIN, .target = top, .mark = mark});
}

static void emit_node(Compiler *compiler, const EreNode *node) {
    switch (node->kind) {
    case ERE_TEXT:
        emit_text(compiler, node->text);
        break;
    case ERE_SET:
    case ERE_ANCHOR:
        emit(compiler, (State){node->kind == ERE_SET ? OP_SET : OP_ANCHOR, .node = node});
        break;
    case ERE_SEQUENCE:
        for (size_t i = 0, count = node->items.count; i < count; i++)
            emit_node(compiler, node->items.items[compiler->backward ? count - 1 - i : i]);
        break;
    case ERE_CHOICE:
        emit_choice(compiler, node->items);
        break;
    case ERE_GROUP:
        emit_edge(compiler, 2 * node->number);
        emit_node(compiler, node->body);
        emit_edge(compiler, 2 * node->number + 1);
        break;
    case ERE_REPEAT:
        emit_repeat(compiler, node->body);
        break;
    case ERE_OPTIONAL:
    case ERE_BACK_REFERENCE:
    case ERE_CALL: {
        Op op = node->kind == ERE_OPTIONAL ? OP_FORK : OP_ASK;
        uint32_t head = emit(compiler, (State){op, .node = node});
        emit_node(compiler, node->body);
        aim_here(compiler, head);
    }
    }
}

static void add_links(Arena *arena, Ere *ere, const EreNode *node) {
    if (node->kind == ERE_SEQUENCE) {
        VEC_EACH (item, &node->items)
            add_links(arena, ere, *item);
    } else if (node->kind == ERE_GROUP) {
        bool reported = node->number <= ere->groups;
        if (reported)
            VEC_PUSH(arena, &ere->links, (Link){.mark = 2 * node->number});
        add_links(arena, ere, node->body);
        if (reported)
            VEC_PUSH(arena, &ere->links, (Link){.mark = 2 * node->number + 1});
    } else {
        VEC_PUSH(arena, &ere->links, (Link){node});
    }
}

static void emit_program(Arena *arena, Ere *ere, size_t most_states, bool backward) {
    Compiler compiler = {ere, backward ? &ere->backward : &ere->forward, backward};
    compiler.program->states = ARENA_ARRAY(arena, State, most_states + 1);
    for (size_t i = 0; i < ere->links.count; i++) {
        Link *link = &ere->links.items[backward ? ere->links.count - 1 - i : i];
        *(backward ? &link->after : &link->start) = compiler.program->count;
        if (link->node)
            emit_node(&compiler, link->node);
        else
            emit_edge(&compiler, link->mark);
    }
    emit(&compiler, (State){OP_MATCH});
}

// Takes the longest run of plain text as the needle, and gives the link where it begins.
static size_t choose_needle(Arena *arena, Ere *ere) {
    size_t first = 0, length = 0, best_first = 0, best_end = 0, best_length = 0;
    for (size_t i = 0; i < ere->links.count; i++) {
        const EreNode *node = ere->links.items[i].node;
        ere->only_text &= node && node->kind == ERE_TEXT;
        if (node && node->kind != ERE_TEXT) {
            first = i + 1;
            length = 0;
        } else if (node && (length += node->text.len) > best_length) {
            best_first = first;
            best_end = i + 1;
            best_length = length;
        }
    }
    char *needle = arena_alloc(arena, best_length + 1);
    ere->needle = (Str){needle, best_length};
    for (size_t i = best_first; i < best_end; i++) {
        const EreNode *node = ere->links.items[i].node;
        if (node && node->text.len)
            needle = mempcpy(needle, node->text.ptr, node->text.len);
    }
    return best_first;
}

static void add_taken(ByteSet *set, const State *state) {
    if (state->op == OP_BYTE) {
        byte_set_add(set, state->bytes[0]);
        byte_set_add(set, state->bytes[1]);
    }
    for (size_t i = 0; state->op == OP_SET && i < COUNT_OF(set->bits); i++)
        set->bits[i] |= state->node->set.bits[i];
}

// One pass is enough: a state's only way back is to a loop's top, which was reached before it.
static void find_first_bytes(Ere *ere) {
    uint64_t *reached = ere->seen;
    reached[0] = ++ere->generation;
    for (uint32_t i = 0; i < ere->forward.count; i++) {
        const State *state = &ere->forward.states[i];
        if (reached[i] != ere->generation)
            continue;
        add_taken(&ere->first, state);
        ere->may_be_empty |= state->op == OP_MATCH;
        if (state->op == OP_FORK || state->op == OP_JUMP)
            reached[state->target] = ere->generation;
        if (state->op > OP_MATCH && state->op != OP_JUMP)
            reached[i + 1] = ere->generation;
    }
}

Ere *ere_compile(Arena *arena, const EreBuilder *builder, const EreNode *root, bool with_groups) {
    if (root->states > MAX_PATTERN_STATES && root->kind != ERE_TEXT)
        return NULL;
    Ere *ere = ARENA_NEW(arena, Ere);
    size_t groups = with_groups || root->asks ? builder->groups.count : 0;
    *ere = (Ere){builder->ignore_case, .only_text = true, .backtracks = root->asks,
                 .groups = groups, .mark_count = 2 * groups + 2};
    add_links(arena, ere, root);
    size_t needle_link = choose_needle(arena, ere);
    if (!ere->only_text) {
        emit_program(arena, ere, root->states, false);
        if (groups && !ere->backtracks)
            emit_program(arena, ere, root->states, true);
        size_t count = ere->forward.count;
        ere->threads = ARENA_ARRAY(arena, Thread, count);
        ere->next_threads = ARENA_ARRAY(arena, Thread, count);
        ere->pending = ARENA_ARRAY(arena, uint32_t, count);
        ere->seen = ARENA_ARRAY(arena, uint64_t, count);
        for (uint32_t i = 0; i < ere->links.items[needle_link].start; i++)
            add_taken(&ere->before_needle, &ere->forward.states[i]);
        find_first_bytes(ere);
    }
    ere->marks = ARENA_ARRAY(arena, size_t, ere->mark_count);
    return ere;
}
