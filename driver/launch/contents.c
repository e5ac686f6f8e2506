#include "launch/contents.h"

#include "launch/values.h"
#include "os/pages.h"

#include <inttypes.h>

static bool has_nan(Scalar type, const char *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (scalar_is_nan(type, element_load((ElementType){type, 1, 1}, values, i)))
            return true;
    return false;
}

Selection contents_whole(const BufferView *view) {
    bool is_flat = view->shape.rank - (view->type.width > 1) <= 1;
    return is_flat ? selection_flat(view->count, (Range){0, 1, view->count})
                   : selection_whole(&view->shape);
}

static bool fill_numbers(Execution *execution, const Values *values, const Placement *placement,
                         BufferView *view, const Contents *contents) {
    char *whole = contents->bytes;
    Scope *scope = &execution->scope;
    Arena scratch = {0};
    Scalar type = view->type.scalar;
    size_t count = shape_count(&placement->shape);
    FillTarget target = {view->name, type, placement->shape, contents_whole(view),
                         contents->draws_reals};
    bool is_dense = placement_is_dense(placement);
    char *dense =
        is_dense ? whole + placement->offset : pages_alloc(&scratch, count * placement->item_size);
    scope->read_given_nan = false;
    bool filled = values_fill(execution, values, &target, dense);
    view->poisoned = values->kind == VALUES_POISON;
    view->poison = poison_bits(type, execution->poison->confirming);
    view->was_given_nan = filled && scalar_is_real(type) &&
                          (values_spell_nan(values, scope) || scope->read_given_nan) &&
                          has_nan(type, dense, count);
    if (filled && !is_dense)
        placement_scatter(placement, whole, dense);
    arena_release(&scratch);
    return filled;
}

static bool add_subscript(Execution *execution, const Buffer *buffer, Formulas subscripts,
                          size_t axis, const Shape *shape, size_t *offsets) {
    const Placement *placement = &buffer->placement;
    size_t count = shape_count(shape), total = shape_count(&placement->shape);
    bool is_flat = subscripts.count == 1;
    // As in C, a pointer may stand just past the end.
    size_t limit = is_flat ? total + 1 : placement->shape.extents[axis];
    int64_t *indices = ARENA_ARRAY(&execution->arena, int64_t, count);
    FillTarget target = {"the index after &", SCALAR_LONG, *shape, selection_whole(shape)};
    if (!formula_fill(&execution->scope, subscripts.items[axis], &target, indices))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t index = (size_t)indices[i];
        if (index >= limit)
            return scope_error(&execution->scope, "& has the index %" PRId64 ", outside %s%s",
                               indices[i], buffer->view.name,
                               shape_text(&execution->arena, &placement->shape));
        offsets[i] += is_flat ? placement_offset(placement, index) - placement->offset
                              : index * placement->strides[axis];
    }
    return true;
}

bool contents_offsets(Execution *execution, size_t place, Formulas subscripts, const Shape *shape,
                      size_t *offsets) {
    const Buffer *buffer = &execution->buffers[place];
    if (subscripts.count > 1 && subscripts.count > (size_t)buffer->placement.shape.rank)
        return scope_error(&execution->scope, "& has %zu subscripts, and the shape is %s%s",
                           subscripts.count, buffer->plan->name,
                           shape_text(&execution->arena, &buffer->placement.shape));
    for (size_t i = 0; i < shape_count(shape); i++)
        offsets[i] = buffer->placement.offset;
    for (size_t axis = 0; axis < subscripts.count; axis++)
        if (!add_subscript(execution, buffer, subscripts, axis, shape, offsets))
            return false;
    return true;
}

static bool fill_handles(Execution *execution, Operands handles, const Placement *placement,
                         const char *name, Links *links) {
    size_t count = shape_count(&placement->shape);
    bool is_shared = handles.count == 1;
    if (!is_shared && handles.count != count)
        return scope_error(&execution->scope, "the list has %zu values, and %s needs %zu",
                           handles.count, name, count);
    if (links->count + count > MAX_HANDLES)
        return scope_error(&execution->scope, "%s is past the limit of %d pointers", name,
                           MAX_HANDLES);
    size_t *offsets = ARENA_ARRAY(&execution->arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        const Operand *operand = &handles.items[is_shared ? 0 : i];
        if (operand->kind == OPERAND_BUFFER && (!is_shared || !i) &&
            !contents_offsets(execution, operand->buffer, operand->items,
                              is_shared ? &placement->shape : &(Shape){0}, offsets + i))
            return false;
        if (operand->kind != OPERAND_NULL)
            VEC_PUSH(&execution->arena, links,
                     (Link){placement_offset(placement, i), operand, offsets[i]});
    }
    return true;
}

static void repeat_bytes(Str pattern, char *to, size_t size) {
    size_t done = pattern.len < size ? pattern.len : size;
    if (!done)
        return;
    for (memcpy(to, pattern.ptr, done); done < size; done *= 2)
        memcpy(to + done, to, done < size - done ? done : size - done);
}

bool contents_fill(Execution *execution, const Values *values, const Placement *placement,
                   BufferView *view, Contents *contents) {
    if (values->kind == VALUES_HANDLES)
        return fill_handles(execution, values->handles, placement, view->name, &contents->links);
    if (values->kind == VALUES_BYTES) {
        repeat_bytes(values->bytes, contents->bytes, view->count * placement->item_size);
        return true;
    }
    // A tensor map has no poison.
    if (values->kind == VALUES_KEPT || placement->item_size != scalar_facts[view->type.scalar].size)
        return true;
    return fill_numbers(execution, values, placement, view, contents);
}

const Values *contents_member(const Values *whole, size_t leaf) {
    VEC_EACH (member, &whole->members)
        if (member->leaf == leaf)
            return &member->values;
    return whole->kind == VALUES_MEMBERS ? NULL : whole;
}
