#include "mutate/plain_atomics.h"

#include "mutate/flow/intrinsics.h"

#include <ctype.h>

// What an atomic does, by its name without prefix and suffix. In the code that takes its place, T
// is the target, and A and B are the arguments after it.
typedef struct PlainAtomic {
    const char *names;
    size_t values;
    const char *statement;
    const char *expression; // which gives the old value, or NULL
    const char *mark;       // its operator, or NULL
} PlainAtomic;

static const PlainAtomic plain_atomics[] = {
    {"add", 1, "T += A", "((T += A) - A)", "+"},
    {"sub", 1, "T -= A", "((T -= A) + A)", "-"},
    {"xor", 1, "T ^= A", "((T ^= A) ^ A)", "^"},
    {"and", 1, "T &= A", NULL, "&"},
    {"or", 1, "T |= A", NULL, "|"},
    {"min", 1, "T = T < A ? T : A"},
    {"max", 1, "T = T > A ? T : A"},
    {"xchg exch exchange", 1, "T = A"},
    {"inc", 0, "++T", "(++T - 1)"},
    {"dec", 0, "--T", "(--T + 1)"},
    {"inc", 1, "T = T >= A ? 0 : T + 1"},
    {"dec", 1, "T = T == 0 || T > A ? A : T - 1"},
    {"cmpxchg cas compswap", 2, "T = T == A ? B : T", "(T == A ? (T = B, A) : T)"},
    {0},
};

// As "add" for `atomicAdd_block`, `atom_add` and `atomic_fetch_add_explicit`.
static Str atomic_operation(Arena *arena, Str name) {
    char *lower = str_dup(arena, name);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    Str operation = str_of(lower), rest;
    Words prefixes = WORDS("atomic_fetch_", "atomic_", "atomic", "atom_", "interlocked");
    VEC_EACH (prefix, &prefixes)
        if (str_skip(&operation, str_of(*prefix)))
            break;
    str_cut(operation, '_', &operation, &rest);
    return operation;
}

// The text for what an atomic's first argument points to.
static const char *target_of(const Mutator *mutator, const Node *pointer) {
    if (mutator->unit->dialect->is_shader)
        return mutator_operand(mutator, pointer);
    if (pointer->kind == NODE_PREFIX && ast_is(mutator->unit, pointer, "&"))
        return mutator_operand(mutator, pointer->parts.items[0]);
    const char *text = mutator_operand(mutator, pointer);
    return text ? str_printf(mutator->unit->arena, "(*%s)", text) : NULL;
}

// Whether evaluating it twice would differ from once.
static bool changes_something(const Node *node) {
    bool changes = node->kind == NODE_CALL
                       ? !node->intrinsic || node->intrinsic->kind != INTRINSIC_PURE
                       : node->kind == NODE_ASSIGNMENT || node->kind == NODE_POSTFIX;
    bool is_step =
        node->kind == NODE_PREFIX && node->has_effects && !node->parts.items[0]->has_effects;
    VEC_EACH (part, &node->parts)
        changes |= changes_something(*part);
    return changes || is_step;
}

// NULL if an argument is not written in the source, or would have its effects twice.
static const char *fill_in(const Mutator *mutator, const char *pattern, const Node *call) {
    const char *text = "";
    for (const char *at = pattern; *at; at++) {
        const char *letters = "TAB", *letter = strchr(letters, *at);
        const Node *argument = letter ? call->parts.items[1 + (letter - letters)] : NULL;
        const char *piece = !argument    ? (char[]){*at, 0}
                            : *at == 'T' ? target_of(mutator, argument)
                                         : mutator_operand(mutator, argument);
        if (!piece || (argument && strchr(at + 1, *at) && changes_something(argument)))
            return NULL;
        text = str_printf(mutator->unit->arena, "%s%s", text, piece);
    }
    return text;
}

// An `atomic_int` has no plain operators. So it is read, and then written by a second atomic.
static const char *split_in_two(const Mutator *mutator, const Node *call, const char *mark) {
    Arena *arena = mutator->unit->arena;
    const char *texts[4] = {"", "", "", ""}; // the pointer, the value, the order and the scope
    size_t count = call->parts.count - 1;
    for (size_t at = 0; at < count && at < 4; at++)
        if (!(texts[at] = mutator_operand(mutator, call->parts.items[at + 1])))
            return NULL;
    if (!mark || count > 4 || changes_something(call->parts.items[1]))
        return NULL;
    if (count == 2)
        return str_printf(arena, "atomic_exchange(%s, atomic_load(%s) %s %s)", texts[0], texts[0],
                          mark, texts[1]);
    const char *scope = count == 4 ? str_printf(arena, ", %s", texts[3]) : "";
    return str_printf(arena,
                      "atomic_exchange_explicit(%s, atomic_load_explicit(%s, "
                      "memory_order_relaxed%s) %s %s, %s%s)",
                      texts[0], texts[0], scope, mark, texts[1], texts[2], scope);
}

const char *plain_atomic_for(const Mutator *mutator, const Node *call) {
    const Node *callee = call->parts.items[0];
    Str name = ast_text(mutator->unit, callee->mark);
    Str operation = atomic_operation(mutator->unit->arena, name);
    bool is_statement = call->parent && call->parent->kind == NODE_EXPRESSION;
    for (const PlainAtomic *row = plain_atomics; row->names && callee->kind == NODE_NAME; row++) {
        if (!names_have(row->names, operation) || call->parts.count < row->values + 2)
            continue;
        if (str_starts(name, STR("atomic_fetch_")))
            return split_in_two(mutator, call, row->mark);
        const char *pattern = is_statement ? row->statement : row->expression;
        if (call->parts.count == row->values + 2 && !str_starts(name, STR("atomic_exchange")))
            return pattern ? fill_in(mutator, pattern, call) : NULL;
    }
    return NULL;
}
