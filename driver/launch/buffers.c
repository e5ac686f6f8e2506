#include "launch/buffers.h"

#include "launch/contents.h"
#include "launch/data_files.h"
#include "launch/layout.h"
#include "launch/shader_arguments.h"
#include "launch/transfers.h"
#include "launch/values.h"
#include "os/pages.h"

enum { GUARD_BYTES = 1024 };

static bool place(Execution *execution, Buffer *buffer, const Type *type, const Leaf *leaf) {
    BufferView *view = &buffer->view;
    view->type = (ElementType){.width = 1, .stride = 1};
    if (!layout_place(execution, type, leaf, &buffer->placement, &view->type.scalar))
        return false;
    if (!leaf)
        type_to_element(type_innermost(type), &execution->runtime->layout, &view->type);
    // What a shader has placed is gathered by its strides, whatever those are.
    if (type->stride)
        view->type.stride = view->type.width;
    view->name = buffer->plan->name;
    view->shape = buffer->placement.shape;
    view->count = shape_count(&view->shape);
    return true;
}

static bool type_of_values(Execution *execution, const Values *values, const Shape *shape,
                           Scalar *widest) {
    Scalar type = SCALAR_LONG;
    if (values->kind == VALUES_FILE && !data_file_type(execution, values, &type))
        return false;
    *widest = scalar_is_real(type) ? SCALAR_DOUBLE : type == SCALAR_ULONG ? type : SCALAR_LONG;
    VEC_EACH (item, &values->items) {
        if (!formula_type(&execution->scope, *item,
                          &(FillTarget){.shape = *shape, .draws_reals = true}, &type))
            return false;
        if (scalar_is_real(type))
            *widest = SCALAR_DOUBLE;
        else if (type == SCALAR_ULONG && *widest != SCALAR_DOUBLE)
            *widest = SCALAR_ULONG;
    }
    return true;
}

// A LET has one of three types of 64 bits, so its size is known before its type is.
static const Type *type_of_buffer(Execution *execution, const BufferPlan *plan) {
    TypePlan type = plan->type;
    if (plan->storage == STORAGE_HOST)
        type.name = scalar_facts[SCALAR_LONG].name;
    return layout_type(execution, &type);
}

static bool check_size(Execution *execution, const BufferPlan *plan, const Type *type,
                       size_t size) {
    if (size <= MAX_BUFFER_BYTES)
        return true;
    Shape shape = {0};
    for (; type->kind == TYPE_ARRAY; type = type->element)
        shape.extents[shape.rank++] = type->count;
    return scope_error(&execution->scope, "%s%s is past the limit of %zu MiB for a buffer",
                       plan->type.name ? plan->type.name : plan->name,
                       shape_text(&execution->arena, &shape), MAX_BUFFER_BYTES / MIB);
}

// The extents are in C order, so the width is the last.
static ImageShape image_of(const BufferPlan *plan, const Type *type) {
    ImageShape image = *plan->image;
    if (image.width)
        return image;
    image.width = image.height = image.depth = 1;
    for (; type->kind == TYPE_ARRAY; type = type->element) {
        image.depth = image.height;
        image.height = image.width;
        image.width = type->count;
    }
    return image;
}

// With no extents, it covers the whole buffer.
static bool declare_image_over(Execution *execution, Buffer *image) {
    const Layout *layout = &execution->runtime->layout;
    const Buffer *root = execution_root(execution, image->plan->use->place);
    const Type *type = layout_type(execution, &image->plan->type);
    if (!type)
        return false;
    size_t size = type_size(type, layout);
    if (type->kind != TYPE_ARRAY && size <= root->size)
        type = type_new(&execution->arena,
                        (Type){TYPE_ARRAY, .count = root->size / size, .element = type});
    if (size > root->size)
        return scope_error(&execution->scope, "the image %s has %zu bytes, and %s only %zu",
                           image->plan->name, size, root->view.name, root->size);
    if (!place(execution, image, type, NULL))
        return false;
    image->image = image_of(image->plan, type);
    if (!root->plan->type.record && image->view.type.scalar == root->view.type.scalar) {
        image->view.poisoned = root->view.poisoned;
        image->view.poison = root->view.poison;
        image->view.was_given_nan = root->view.was_given_nan;
    }
    return true;
}

static bool make_room(Execution *execution, Buffer *buffer) {
    const BufferPlan *plan = buffer->plan;
    execution->host_bytes += buffer->size;
    if (!execution_reserve(execution, execution->host_bytes))
        return false;
    double cost = values_cost(execution, &plan->values, &buffer->view.shape, buffer->view.count);
    if (execution_is_long(execution, cost + (double)buffer->size / 4))
        execution_give_back(execution);
    if (plan->storage == STORAGE_HOST) {
        buffer->state.copy = pages_alloc(&execution->arena, buffer->size);
        return true;
    }
    if (plan->storage == STORAGE_MEMORY && !execution->runtime->unguarded)
        buffer->guard = GUARD_BYTES;
    return transfer_make_copy(execution, buffer);
}

static bool fill(Execution *execution, Buffer *buffer) {
    const BufferPlan *plan = buffer->plan;
    Contents contents = {buffer->state.copy + buffer->guard,
                         .draws_reals = plan->storage == STORAGE_HOST};
    bool filled = plan->type.record || contents_fill(execution, &plan->values, &buffer->placement,
                                                     &buffer->view, &contents);
    for (size_t leaf = 0; filled && plan->type.record && leaf < plan->type.record->leaves.count;
         leaf++) {
        Buffer *member = buffer + 1 + leaf;
        const Values *values = contents_member(&plan->values, leaf);
        filled = !values ||
                 contents_fill(execution, values, &member->placement, &member->view, &contents);
    }
    buffer->links = contents.links;
    return filled;
}

static bool place_all(Execution *execution, Buffer *buffer, const Type *type) {
    const BufferPlan *plan = buffer->plan;
    if (!place(execution, buffer, type, NULL))
        return false;
    for (size_t leaf = 0; plan->type.record && leaf < plan->type.record->leaves.count; leaf++)
        if (!place(execution, buffer + 1 + leaf, type, &plan->type.record->leaves.items[leaf]))
            return false;
    if (plan->image)
        buffer->image = image_of(plan, type);
    return plan->storage != STORAGE_HOST ||
           type_of_values(execution, &plan->values, &buffer->view.shape, &buffer->view.type.scalar);
}

bool buffer_declare(Execution *execution, const BufferPlan *plan) {
    Buffer *buffer = &execution->buffers[plan->use->place];
    if (plan->storage == STORAGE_PART)
        return declare_image_over(execution, buffer);
    const Type *type = type_of_buffer(execution, plan);
    if (!type || !check_size(execution, plan, type, type_size(type, &execution->runtime->layout)))
        return false;
    buffer->type = type = shader_arguments_place_buffer(execution, plan, type);
    buffer->size = type_size(type, &execution->runtime->layout);
    if (!check_size(execution, plan, type, buffer->size) || !place_all(execution, buffer, type) ||
        !make_room(execution, buffer) || !fill(execution, buffer) ||
        !transfer_finish_declaring(execution, buffer))
        return false;
    bool keeps_initial = execution->sweep->script->options.save_folder &&
                         plan->storage != STORAGE_HOST && plan->values.kind != VALUES_POISON;
    VEC_EACH (other, &execution->section->buffers)
        keeps_initial |= (*other)->root == plan->root && (*other)->use->initial_is_used;
    if (keeps_initial)
        buffer->initial = memcpy(pages_alloc(&execution->arena, buffer->size),
                                 buffer->state.copy + buffer->guard, buffer->size);
    buffer->is_declared = true;
    return true;
}

size_t buffers_foresee(Execution *execution) {
    Execution probe = *execution;
    Diag unheard = {0};
    size_t total = 0;
    probe.arena = (Arena){0};
    probe.scope.diag = &unheard;
    VEC_EACH (plan, &execution->section->buffers) {
        bool is_known = (*plan)->storage != STORAGE_PART;
        VEC_EACH (extent, &(*plan)->type.extents)
            is_known &= model_is_known_early(*extent);
        const Type *type = is_known ? type_of_buffer(&probe, *plan) : NULL;
        size_t size = type ? type_size(type, &execution->runtime->layout) : 0;
        total += size <= MAX_BUFFER_BYTES ? size : 0;
    }
    diag_release(&unheard);
    arena_release(&probe.arena);
    return total;
}

// Both runs of the section get the same watch.
static PoisonWatch *watch_for(Execution *execution, const BufferView *view) {
    PoisonRecord *poison = execution->poison;
    PoisonWatch *watch = NULL;
    for (size_t i = poison->sightings.count; !watch && i-- > 0;) {
        const Sighting *sighting = &poison->sightings.items[i];
        if (sighting->directive != execution->directive && !poison->confirming)
            break;
        if (sighting->directive == execution->directive && sighting->buffer == view->name &&
            sighting->watch->count == view->count)
            watch = sighting->watch;
    }
    if (!watch) {
        watch = ARENA_NEW(&poison->arena, PoisonWatch);
        *watch = (PoisonWatch){&poison->arena, view->count};
        VEC_PUSH(&poison->arena, &poison->sightings,
                 (Sighting){execution->directive, view->name, watch});
    }
    watch->confirming = poison->confirming;
    return watch;
}

BufferView buffer_peek(Execution *execution, size_t place, bool initial) {
    Buffer *buffer = &execution->buffers[place];
    const Buffer *root = execution_root(execution, place);
    const char *whole = initial ? root->initial : root->state.copy + root->guard;
    BufferView view = buffer->view;
    view.bytes = whole + buffer->placement.offset;
    if (view.type.stride != view.type.width || placement_is_dense(&buffer->placement))
        return view;
    Gathered *gathered = initial ? &buffer->first : &buffer->now;
    unsigned version = initial ? 1 : root->state.version + 1;
    if (!gathered->bytes)
        gathered->bytes = pages_alloc(&execution->arena, view.count * buffer->placement.item_size);
    if (gathered->version != version)
        placement_gather(&buffer->placement, whole, gathered->bytes);
    gathered->version = version;
    view.bytes = gathered->bytes;
    return view;
}

bool buffer_view(Scope *scope, size_t place, bool initial, BufferView *view) {
    Execution *execution = (Execution *)scope;
    const Buffer *buffer = &execution->buffers[place];
    Buffer *root = execution_root(execution, place);
    const BufferPlan *plan = buffer->plan;
    if (plan->type.kind == ITEM_STRUCT)
        return scope_error(scope, "%s holds structs; name a member, such as %s", plan->name,
                           buffer[1].plan->name);
    if (plan->type.kind == ITEM_TENSOR_MAP)
        return scope_error(scope, "%s is a tensor map, which has no value", plan->name);
    if (root->view.name && !root->is_declared)
        return scope_error(scope, "the values of %s cannot use %s itself", root->view.name,
                           plan->name);
    if (!buffer->view.name)
        return scope_error(scope, "a buffer depends on this launch, whose sizes depend on a buffer "
                                  "that does not exist yet");
    if (!initial && !transfer_refresh(execution, root))
        return false;
    *view = buffer_peek(execution, place, initial);
    if (!initial && view->poisoned && root->state.user)
        view->watch = watch_for(execution, view);
    return true;
}

const char *buffer_dense(Arena *arena, const BufferView *view) {
    if (view->type.stride == view->type.width)
        return view->bytes;
    size_t size = scalar_facts[view->type.scalar].size;
    Placement triples = {0, size, {2, {view->count / 3, 3}}, {4 * size, size}};
    char *dense = pages_alloc(arena, view->count * size);
    placement_gather(&triples, view->bytes, dense);
    return dense;
}
