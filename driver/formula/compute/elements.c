#include "formula/compute/elements.h"

#include "formula/compute/cellwise.h"
#include "formula/compute/layout.h"

#include <inttypes.h>
#include <math.h>

static size_t extent_of(const Node *node, int subscript) {
    return node->arity == 1 ? node->view->count : node->view->shape.extents[subscript];
}

// Whether a linear value is from 0 up to `extent` at every point of the box.
static bool stays_below(const Evaluator *evaluator, const Node *linear, size_t extent) {
    __int128 low = (int64_t)linear_at_start(evaluator, linear), high = low;
    AXES_EACH (variable, linear->depends) {
        __int128 span =
            (__int128)(int64_t)linear->steps[variable] * (evaluator->counts[variable] - 1);
        *(span < 0 ? &low : &high) += span;
    }
    return low >= 0 && high < extent;
}

static bool is_strided(const Evaluator *evaluator, const Node *node) {
    bool strided = node->address && node->view->type.stride == node->view->type.width;
    for (int i = 0; i < node->arity; i++)
        strided = strided && stays_below(evaluator, node->operands[i], extent_of(node, i));
    return strided;
}

static bool fail_outside(Evaluator *evaluator, const Node *node, const Cell *const *subscripts,
                         size_t at) {
    Buf *fault = &evaluator->fault;
    evaluator_fail(evaluator, "%s", node->view->name);
    for (int i = 0; i < node->arity; i++)
        buf_printf(fault, "[%" PRId64 "]", subscripts[i][at].integer);
    if (node->arity == 1) {
        buf_printf(fault, " is outside the buffer's %zu elements", node->view->count);
        return false;
    }
    buf_puts(fault, " is outside the shape ");
    for (int i = 0; i < node->arity; i++)
        buf_printf(fault, "[%zu]", extent_of(node, i));
    return false;
}

// An index is outside the buffer if any subscript is outside its dimension.
static const Cell *flatten(Evaluator *evaluator, const Node *node, const Cell *const *subscripts,
                           size_t count) {
    Cell *flat = evaluator_reserve(evaluator, &evaluator->states[node->id].scratch, count);
    const Cell *so_far = subscripts[0];
    uint64_t before = extent_of(node, 0);
    for (int i = 1; i < node->arity; i++) {
        const Cell *subscript = subscripts[i];
        uint64_t extent = extent_of(node, i);
        for (size_t at = 0; at < count; at++) {
            uint64_t outside = (so_far[at].bits >= before) | (subscript[at].bits >= extent);
            flat[at].bits = (so_far[at].bits * extent + subscript[at].bits) | -outside;
        }
        so_far = flat;
        before *= extent;
    }
    return flat;
}

// Gives the place of the first needed index that is outside the buffer, or `count`.
static inline __attribute__((always_inline)) size_t gather_as(const BufferView *view, size_t size,
                                                              const Cell *indices, const Cell *need,
                                                              Cell *out, size_t count) {
    const char *bytes = view->bytes;
    size_t extent = view->count;
    bool is_padded = view->type.stride != view->type.width;
    for (size_t at = 0; at < count; at++) {
        uint64_t index = indices[at].bits, bits = 0;
        if (index < extent)
            memcpy(&bits, bytes + (is_padded ? index + index / 3 : index) * size, size);
        else if (is_needed(need, at))
            return at;
        out[at].bits = bits;
    }
    return count;
}

static size_t gather(const BufferView *view, const Cell *indices, const Cell *need, Cell *out,
                     size_t count) {
    switch (scalar_facts[view->type.scalar].size) {
    case 8:
        return gather_as(view, 8, indices, need, out, count);
    case 4:
        return gather_as(view, 4, indices, need, out, count);
    case 2:
        return gather_as(view, 2, indices, need, out, count);
    default:
        return gather_as(view, 1, indices, need, out, count);
    }
}

// Checks the needed elements that hold poison. The watch records the lowest such index, so that the
// result does not depend on the order of the reads.
static bool watch_poison(Evaluator *evaluator, const BufferView *view, const Cell *indices,
                         const Cell *need, const Cell *bits, size_t count) {
    bool excused = true;
    pthread_mutex_lock(&evaluator->computation->lock);
    for (size_t at = 0; at < count && excused; at++) {
        size_t index = indices[at].bits;
        if (bits[at].bits != view->poison || !is_needed(need, at))
            continue;
        excused = poison_excuses(view->watch, index);
        if (!excused) {
            evaluator_fail(evaluator, "%s[%zu] is read, but was never written", view->name, index);
            evaluator->is_wrong_result = true;
        } else if (!view->watch->was_read || index < view->watch->read_at) {
            view->watch->read_at = index;
            view->watch->was_read = true;
        }
    }
    pthread_mutex_unlock(&evaluator->computation->lock);
    return excused;
}

// These two read the bits of the elements. If any is poison, they also give the flat indices.

static void read_strided(Evaluator *evaluator, const Node *node, Cell *out, size_t count,
                         const Cell **indices) {
    const Node *address = node->address;
    const BufferView *view = node->view;
    size_t size = scalar_facts[view->type.scalar].size, first = linear_at_start(evaluator, address);
    layout_gather(
        evaluator, out, node->axes,
        (Strided){(char *)view->bytes + first * size, size, address->depends, address->steps});
    if (view->poisoned && evaluator->vectors->has_bits(out, view->poison, count)) {
        Cell *flat = evaluator_reserve(evaluator, &evaluator->states[node->id].scratch, count);
        layout_count(evaluator, flat, node->axes, first, address->depends, address->steps);
        *indices = flat;
    }
}

static bool read_each(Evaluator *evaluator, const Node *node, const Cell *need, Cell *out,
                      size_t count, const Cell **indices) {
    const Cell *subscripts[MAX_RANK] = {0};
    for (int i = 0; i < node->arity; i++) {
        subscripts[i] = evaluate(evaluator, node->operands[i], need);
        if (!subscripts[i])
            return false;
    }
    BUG_UNLESS(subscripts[0]);
    const BufferView *view = node->view;
    const Cell *flat =
        node->arity > 1 ? flatten(evaluator, node, subscripts, count) : subscripts[0];
    size_t done = gather(view, flat, need, out, count);
    if (done < count)
        return fail_outside(evaluator, node, subscripts, done);
    if (view->poisoned && evaluator->vectors->has_bits(out, view->poison, count))
        *indices = flat;
    return true;
}

bool compute_element(Evaluator *evaluator, const Node *node, const Cell *need, Cell *out,
                     size_t count) {
    const BufferView *view = node->view;
    const Cell *indices = NULL;
    if (is_strided(evaluator, node))
        read_strided(evaluator, node, out, count, &indices);
    else if (!read_each(evaluator, node, need, out, count, &indices))
        return false;
    if (indices && !watch_poison(evaluator, view, indices, need, out, count))
        return false;
    evaluator->vectors->decode(node->type, out, count);
    atomic_bool *read_nan = &evaluator->computation->read_given_nan;
    if (view->was_given_nan && scalar_is_real(node->type) && !*read_nan &&
        evaluator->vectors->has_nan(out, count)) {
        for (size_t at = 0; at < count && !*read_nan; at++)
            if (isnan(out[at].real) && is_needed(need, at))
                *read_nan = true;
    }
    return true;
}
