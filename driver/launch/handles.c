#include "launch/handles.h"

#include "formula/fill.h"
#include "launch/contents.h"
#include "launch/transfers.h"

// Buffers may point to each other, so all get their memory before any is written.
bool handles_upload(Execution *execution, const LaunchPlan *launch) {
    VEC_EACH (taken, &launch->taken)
        if (!transfer_allocate(execution, &execution->buffers[*taken]))
            return false;
    VEC_EACH (taken, &launch->taken) {
        Buffer *buffer = &execution->buffers[*taken];
        if (buffer->state.user && !buffer->state.is_unsent)
            continue;
        if (!handles_link(execution, buffer->links, buffer->state.copy + buffer->guard) ||
            !transfer_write(execution, buffer))
            return false;
    }
    return true;
}

bool handles_image(Execution *execution, size_t place, RuntimeMemory **memory) {
    if (!transfer_allocate(execution, &execution->buffers[place]))
        return false;
    *memory = execution->buffers[place].memory;
    return true;
}

bool handles_sampler(Execution *execution, const SamplerShape *shape, RuntimeMemory **memory) {
    Runtime *runtime = execution->runtime;
    if (!runtime->make_sampler)
        return execution_skip(execution, "this API takes no sampler as an argument");
    return execution_call(execution, runtime->make_sampler(runtime, shape, memory));
}

// A bare image is read through a texture if it was given values, and written through a surface if
// not.
static bool put_image_handle(Execution *execution, const Operand *operand, char *to) {
    static const SamplerShape plain = {false, ADDRESS_CLAMP_TO_EDGE, FILTER_NEAREST};
    Runtime *runtime = execution->runtime;
    const BufferPlan *root = execution_root(execution, operand->buffer)->plan;
    bool is_surface = operand->kind == OPERAND_BUFFER
                          ? root->image && root->values.kind == VALUES_POISON
                          : operand->kind == OPERAND_SURFACE;
    const SamplerShape *sampler = operand->sampler.filter ? &operand->sampler : &plain;
    RuntimeMemory *image = NULL;
    uint64_t handle = 0;
    if (!runtime->image_handle)
        return scope_error(
            &execution->scope,
            "with this API, an image can only be the argument of an image parameter");
    if (!handles_image(execution, operand->buffer, &image) ||
        !execution_call(
            execution, runtime->image_handle(runtime, image, is_surface ? NULL : sampler, &handle)))
        return false;
    memcpy(to, &handle, sizeof handle);
    return true;
}

static bool read_sizes(Scope *scope, const Formulas *given, const char *name, size_t least,
                       int rank, size_t *sizes) {
    if (given->count && given->count != (size_t)rank)
        return scope_error(scope, "%s= has %zu size%s, and the tensor has %d dimension%s", name,
                           given->count, given->count == 1 ? "" : "s", rank, rank == 1 ? "" : "s");
    for (size_t axis = 0; axis < given->count; axis++)
        if (!formula_count(scope, given->items[axis], name, least, UINT32_MAX, &sizes[axis]))
            return false;
    return true;
}

// Turns the strides, which count elements, into bytes. The tensor must lie within its buffer.
static bool measure_tensor(Scope *scope, const Buffer *buffer, TensorMapShape *shape) {
    size_t size = scalar_facts[shape->type].size;
    double reach = (double)(shape->offset + size);
    for (int axis = 0; axis < shape->rank; axis++) {
        shape->strides[axis] *= size;
        reach += (double)(shape->extents[axis] - 1) * (double)shape->strides[axis];
    }
    if (shape->strides[shape->rank - 1] != size)
        return scope_error(scope, "the last of strides= must be 1");
    return reach <= (double)buffer->size ||
           scope_error(scope, "the tensor reaches over %.0f bytes, and %s has %zu", reach,
                       buffer->view.name, buffer->size);
}

// A tensor that starts inside its buffer has the rest of each dimension.
static void leave_out_start(const Buffer *buffer, TensorMapShape *shape) {
    size_t start[MAX_RANK] = {0};
    shape_coordinates(&buffer->view.shape, shape->offset / buffer->placement.item_size, start);
    for (int axis = 0; axis < shape->rank; axis++)
        shape->extents[axis] -= start[axis];
}

static bool describe_tensor(Execution *execution, const TensorMapPlan *plan,
                            TensorMapShape *shape) {
    Scope *scope = &execution->scope;
    const Buffer *buffer = &execution->buffers[plan->buffer];
    size_t swizzle = 0;
    *shape =
        (TensorMapShape){buffer->view.type.scalar,
                         plan->extents.count ? (int)plan->extents.count : buffer->view.shape.rank};
    if (shape->rank > MOST_TENSOR_RANK)
        return scope_error(scope, "%s has %d dimensions, past the limit of %d for a tensor map",
                           buffer->view.name, shape->rank, MOST_TENSOR_RANK);
    memcpy(shape->extents, buffer->view.shape.extents, sizeof shape->extents);
    if (!read_sizes(scope, &plan->extents, "shape", 1, shape->rank, shape->extents))
        return false;
    size_t stride = 1;
    for (int axis = shape->rank; axis-- > 0; stride *= shape->extents[axis])
        shape->strides[axis] = stride;
    if (!read_sizes(scope, &plan->strides, "strides", 0, shape->rank, shape->strides) ||
        !read_sizes(scope, &plan->box, "box", 1, shape->rank, shape->box) ||
        !read_sizes(scope, &plan->swizzle, "swizzle", 0, 1, &swizzle) ||
        !contents_offsets(execution, plan->buffer, plan->start, &(Shape){0}, &shape->offset))
        return false;
    if (!plan->extents.count)
        leave_out_start(buffer, shape);
    shape->swizzle = (unsigned)swizzle;
    if (swizzle && swizzle != 32 && swizzle != 64 && swizzle != 128)
        return scope_error(scope, "swizzle=%zu must be 0, 32, 64 or 128", swizzle);
    return measure_tensor(scope, buffer, shape);
}

// Errors here are reported at the TENSORMAP's line.
static bool put_tensor_map(Execution *execution, const TensorMapPlan *plan, char *to) {
    Runtime *runtime = execution->runtime;
    Loc user = execution->scope.loc;
    TensorMapShape shape;
    execution->scope.loc = runtime->loc = plan->loc;
    RuntimeMemory *memory = execution->buffers[plan->buffer].memory;
    bool made =
        describe_tensor(execution, plan, &shape) &&
        (runtime->make_tensor_map
             ? execution_call(execution, runtime->make_tensor_map(runtime, &shape, memory, to))
             : execution_skip(execution, "this API has no tensor maps"));
    execution->scope.loc = runtime->loc = user;
    return made;
}

static bool put_link(Execution *execution, const Link *link, char *to) {
    const Operand *operand = link->operand;
    if (operand->kind == OPERAND_TENSOR_MAP)
        return put_tensor_map(execution, operand->tensor_map, to);
    if (execution->buffers[operand->buffer].plan->image)
        return put_image_handle(execution, operand, to);
    uint64_t address = execution_root(execution, operand->buffer)->address + link->offset;
    memcpy(to, &address, execution->runtime->layout.pointer_size);
    return true;
}

bool handles_link(Execution *execution, Links links, char *bytes) {
    VEC_EACH (link, &links)
        if (!put_link(execution, link, bytes + link->at))
            return false;
    return true;
}

bool handles_store_tensor_map(Execution *execution, const Operand *map, RuntimeMemory **memory) {
    Runtime *runtime = execution->runtime;
    char *bytes = arena_alloc(&execution->arena, TENSOR_MAP_BYTES);
    return put_tensor_map(execution, map->tensor_map, bytes) &&
           execution_call(execution, runtime->allocate(runtime, TENSOR_MAP_BYTES, 0, memory)) &&
           execution_call(execution, runtime->write(runtime, *memory, 0, bytes, TENSOR_MAP_BYTES));
}
