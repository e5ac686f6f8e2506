#include "formula/compute/evaluator.h"

void evaluator_set_stretch(Evaluator *evaluator, int variable, uint64_t from, size_t count) {
    if (count != evaluator->counts[variable])
        evaluator->moved_at[variable] = evaluator->resized_at[variable] = ++evaluator->clock;
    else if (from != evaluator->from[variable])
        evaluator->moved_at[variable] = ++evaluator->clock;
    evaluator->from[variable] = from;
    evaluator->counts[variable] = count;
}

bool evaluator_is_unmoved(const Evaluator *evaluator, Axes axes, uint64_t since) {
    AXES_EACH (variable, axes)
        if (evaluator->moved_at[variable] > since)
            return false;
    return true;
}

// Along a variable that a node is only spread over, just the length of the stretch matters.
static bool is_current(const Evaluator *evaluator, const Node *node) {
    uint64_t since = evaluator->states[node->id].computed_at;
    AXES_EACH (variable, node->axes & ~node->depends)
        if (evaluator->resized_at[variable] > since)
            return false;
    return since && evaluator_is_unmoved(evaluator, node->depends, since);
}

// Whether the node has all its values for the present box.
static bool has_whole(const Evaluator *evaluator, const Node *node) {
    return evaluator->states[node->id].is_whole && is_current(evaluator, node);
}

Cell *evaluator_reserve(Evaluator *evaluator, Cells *cells, size_t count) {
    enum { LINE = 64 };
    if (count > cells->room) {
        cells->room = count > 2 * cells->room ? count : 2 * cells->room;
        char *bytes =
            arena_alloc(evaluator->arena, (cells->room + VECTOR_SLACK) * sizeof(Cell) + LINE);
        cells->items = (Cell *)(bytes + -(uintptr_t)bytes % LINE);
    }
    return cells->items;
}

// Adds to what was needed before, and says whether anything is new.
static bool add_need(Cell *known, const Cell *need, size_t count) {
    bool grew = false;
    for (size_t at = 0; at < count; at++) {
        grew |= need[at].bits > known[at].bits;
        known[at].bits |= need[at].bits;
    }
    return grew;
}

// A shared node is recomputed for every cell that any user has needed so far, since an earlier user
// may still hold its values.
const Cell *evaluate(Evaluator *evaluator, const Node *node, const Cell *need) {
    NodeState *state = &evaluator->states[node->id];
    bool current = is_current(evaluator, node);
    if (current && state->is_whole)
        return state->values.items;
    size_t count = evaluator_volume(evaluator, node->axes);
    if (node->is_safe || (node->kind == NODE_SPREAD && has_whole(evaluator, node->operands[0])))
        need = NULL;
    if (need && node->is_shared) {
        Cell *known = evaluator_reserve(evaluator, &state->need, count);
        if (!current)
            memcpy(known, need, count * sizeof(Cell));
        else if (!add_need(known, need, count))
            return state->values.items;
        need = known;
    }
    state->computed_at = 0;
    Cell *out = evaluator_reserve(evaluator, &state->values, count);
    if (!evaluator->steps[node->kind](evaluator, node, need, out, count))
        return NULL;
    state->is_whole = !need;
    if (!need || node->is_shared)
        state->computed_at = ++evaluator->clock;
    return out;
}

bool evaluator_fail(Evaluator *evaluator, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buf_release(&evaluator->fault);
    buf_vprintf(&evaluator->fault, format, args);
    va_end(args);
    evaluator->is_wrong_result = false;
    return false;
}

bool evaluator_spend(Evaluator *evaluator, size_t cells) {
    enum { CELLS_BETWEEN_REPORTS = 65536 };
    Computation *computation = evaluator->computation;
    evaluator->unspent += cells;
    if (evaluator->unspent >= CELLS_BETWEEN_REPORTS &&
        pthread_mutex_trylock(&computation->lock) == 0) {
        if (!computation->stopped && !scope_spend(computation->scope, evaluator->unspent))
            computation->stopped = true;
        pthread_mutex_unlock(&computation->lock);
        evaluator->unspent = 0;
    }
    return !computation->stopped;
}

// A reduction that the plan has counted is exempt from the limit. Each thread computes a shared one
// for itself, and those repeats must not count against it.
bool computation_add_terms(Computation *computation, const Node *reduction, double terms) {
    int64_t before = atomic_fetch_add(&computation->terms, (int64_t)terms);
    return reduction->is_counted || (double)before + terms <= MAX_SUM_TERMS ||
           computation_refuse_terms(computation);
}

bool computation_refuse_terms(Computation *computation) {
    pthread_mutex_lock(&computation->lock);
    if (!atomic_exchange(&computation->stopped, true))
        (void)scope_error(computation->scope, TOO_MANY_TERMS, MAX_SUM_TERMS);
    pthread_mutex_unlock(&computation->lock);
    return false;
}
