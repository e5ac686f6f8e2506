// There is one running result for each cell of the term. Several cells of the reduction may share
// one and differ only in length, as in a prefix sum. Each then takes the running result as it stood
// after its own last term.
#include "formula/compute/reduce.h"

#include "formula/compute/layout.h"
#include "formula/compute/product.h"

#include <math.h>

enum { STRETCH_CELLS = 4096 };

typedef struct ReductionState {
    Lengths lengths;
    Supply supply;
    Cells values, places, running, sources;
    // How many terms the running results hold, and when they were computed. A later call may be
    // able to continue from there.
    uint64_t reached, reached_at;
    ProductState product;
} ReductionState;

static Cell start_of(const Node *node) {
    bool wants_more = node->reduction == REDUCE_MAX || node->reduction == REDUCE_ARGMAX;
    bool is_real = scalar_is_real(node->operand_type), multiplies = node->reduction == REDUCE_PROD;
    if (node->reduction < REDUCE_MAX)
        return is_real ? (Cell){.real = multiplies} : (Cell){multiplies};
    if (is_real)
        return (Cell){.real = wants_more ? -INFINITY : INFINITY};
    if (node->operand_type == SCALAR_ULONG)
        return (Cell){.bits = wants_more ? 0 : UINT64_MAX};
    return (Cell){wants_more ? INT64_MIN : INT64_MAX};
}

static Axes axes_of_results(const Node *node) {
    return node->operands[2]->axes & ~AXIS(node->variable);
}

static Fold start_fold(Evaluator *evaluator, const Node *node, ReductionState *state) {
    size_t width = state->supply.width;
    Fold fold = {node->reduction, node->operand_type, .width = width,
                 .values = evaluator_reserve(evaluator, &state->values, width)};
    if (node->reduction >= REDUCE_ARGMAX)
        fold.places = evaluator_reserve(evaluator, &state->places, width);
    if (state->reached && state->reached < state->lengths.shortest &&
        evaluator_is_unmoved(evaluator, axes_of_results(node), state->reached_at)) {
        fold.first = state->reached;
    } else {
        evaluator->vectors->ramp(fold.values, start_of(node).bits, 0, width);
        evaluator->vectors->ramp(fold.places, 0, 0, fold.places ? width : 0);
    }
    state->reached = 0;
    return fold;
}

// Gives their results to the cells whose last term was in this stretch.
static void finish_cells(const ReductionState *state, const Fold *fold, Cell *out, size_t count) {
    const Cell *lengths = state->lengths.each, *sources = state->sources.items;
    for (size_t at = 0; at < count; at++) {
        uint64_t row = lengths[at].bits - 1 - fold->first;
        if (row < fold->rows)
            out[at] = fold->running[row * fold->width + sources[at].bits];
    }
}

// Folds in the terms, a stretch at a time. If there is one result and a stretch fails, the stretch
// is halved until the first failing term is found.
static bool take_terms(Evaluator *evaluator, const Node *node, ReductionState *state, Fold *fold,
                       Cell *out, size_t count) {
    const Lengths *lengths = &state->lengths;
    size_t cells = evaluator->room / 2;
    if (!node->operands[2]->has_product && cells > STRETCH_CELLS)
        cells = fold->width < 16 ? STRETCH_CELLS / 4 : STRETCH_CELLS;
    size_t most = cells > fold->width ? cells / fold->width : 1;
    while (fold->first < lengths->longest) {
        uint64_t left = lengths->longest - fold->first;
        fold->rows = left < most ? left : most;
        evaluator_set_stretch(evaluator, node->variable, fold->first, fold->rows);
        fold->terms = supply_take(evaluator, &state->supply);
        if (!fold->terms) {
            if (count > 1 || fold->rows == 1 || evaluator->computation->stopped)
                return false;
            most = fold->rows / 2;
            continue;
        }
        bool ends_some =
            lengths->shortest < lengths->longest && fold->first + fold->rows >= lengths->shortest;
        fold->running =
            ends_some ? evaluator_reserve(evaluator, &state->running, fold->rows * fold->width)
                      : NULL;
        evaluator->vectors->fold(fold);
        if (ends_some)
            finish_cells(state, fold, out, count);
        fold->first += fold->rows;
    }
    return true;
}

bool compute_reduction(Evaluator *evaluator, const Node *node, const Cell *need, Cell *out,
                       size_t count) {
    void **own = &evaluator->states[node->id].own;
    ReductionState *state = *own = *own ? *own : ARENA_NEW(evaluator->arena, ReductionState);
    const Lengths *lengths = &state->lengths;
    if (!lengths_measure(evaluator, node, need, &state->lengths))
        return false;
    if (node->product && product_compute(evaluator, node, lengths, &state->product, out))
        return true;
    supply_start(evaluator, &state->supply, node, lengths, node->operands[2]);
    Fold fold = start_fold(evaluator, node, state);
    bool is_ragged = lengths->shortest < lengths->longest;
    if (is_ragged) {
        layout_offsets(evaluator, evaluator_reserve(evaluator, &state->sources, count), node->axes,
                       axes_of_results(node));
        evaluator->vectors->ramp(out, start_of(node).bits, 0, count);
    }
    if (!computation_add_terms(evaluator->computation, node,
                               (double)(lengths->longest - fold.first) * (double)fold.width) ||
        !take_terms(evaluator, node, state, &fold, out, count))
        return false;
    if (!is_ragged)
        layout_spread(evaluator, out, node->axes, fold.places ? fold.places : fold.values,
                      axes_of_results(node));
    if (state->supply.least == lengths->longest) {
        state->reached = lengths->longest;
        state->reached_at = evaluator->clock;
    }
    return true;
}
