#include "launch/geometry.h"

#include "base/bounds.h"
#include "base/rounding.h"
#include "formula/fill.h"
#include "launch/shader_arguments.h"
#include "launch/shader_pipeline.h"

// A group of this size runs well everywhere, and CUDA allows no more than this depth.
enum { USUAL_GROUP = 256, DEEPEST_GROUP = 64 };
// These are far above any device's, and low enough that work-items can be counted in 63 bits.
enum { LARGEST_SHADER_GROUP = 65536 };
static const size_t MOST_WORK_ITEMS = (size_t)1 << 48;

static size_t volume(const size_t sizes[3]) {
    return sizes[0] * sizes[1] * sizes[2];
}

bool geometry_find_kernel(Execution *execution, const Directive *launch, Geometry *geometry) {
    Runtime *runtime = execution->runtime;
    size_t build = 0;
    *geometry = (Geometry){
        launch, scope_expand(&execution->arena, &execution->scope, launch->launch.kernel)};
    if (!execution_open(execution) ||
        !combinations_find_build(execution->sweep->combinations, execution->combination,
                                 &execution->scope, &launch->launch, &build) ||
        !execution_call(execution, runtime->find_kernel(runtime, &execution->arena, build,
                                                        geometry->name, &geometry->info)))
        return false;
    geometry->dispatch.kernel = geometry->info.kernel;
    return true;
}

// Leaves `sizes` alone if the option was left out; else what it does not give is 1.
static bool read_sizes(Scope *scope, const Formulas *given, const char *name, size_t sizes[3]) {
    size_t read[3] = {1, 1, 1}, total = 1;
    for (size_t axis = 0; axis < given->count; axis++) {
        if (!formula_count(scope, given->items[axis], name, 1, MOST_WORK_ITEMS, &read[axis]))
            return false;
        if (read[axis] > MOST_WORK_ITEMS / total)
            return scope_error(scope, "%s is past the limit of %zu in all", name, MOST_WORK_ITEMS);
        total *= read[axis];
    }
    if (given->count)
        memcpy(sizes, read, sizeof read);
    return true;
}

static bool read_count(Scope *scope, const Formulas *given, const char *name, size_t least,
                       size_t most, size_t *count) {
    return !given->count || formula_count(scope, given->items[0], name, least, most, count);
}

static size_t cluster_along(const Geometry *geometry, int axis) {
    size_t size = geometry->dispatch.cluster[axis];
    size = size ? size : geometry->info.required_cluster[axis];
    return size ? size : 1;
}

// The largest usual group that divides the work into whole clusters.
static void choose_local(Geometry *geometry) {
    size_t room = geometry->info.max_local;
    if (!room || room > USUAL_GROUP)
        room = USUAL_GROUP;
    for (int axis = 0; axis < 3; axis++) {
        size_t size = axis == 2 && room > DEEPEST_GROUP ? DEEPEST_GROUP : room;
        while (size > 1 && geometry->dispatch.global[axis] % (size * cluster_along(geometry, axis)))
            size--;
        geometry->dispatch.local[axis] = size;
        room /= size;
    }
}

// Whether `local=` may choose the size of a shader's work-group along this axis.
static bool is_left_open(const Geometry *geometry, int axis) {
    int64_t id = geometry->info.shader->local_ids[axis];
    VEC_EACH (argument, &geometry->dispatch.arguments)
        if (argument->kind == ARGUMENT_CONSTANT && argument->place.constant_id == id)
            return false;
    return id != NO_CONSTANT;
}

static bool read_shader_local(Execution *execution, const LaunchPlan *plan, Geometry *geometry) {
    size_t *local = geometry->dispatch.local;
    const size_t *own = geometry->info.required_local;
    memcpy(local, own, sizeof geometry->info.required_local);
    if (plan->local_rule == LOCAL_MAX && is_left_open(geometry, 0) &&
        geometry->info.max_local >= own[1] * own[2])
        local[0] = geometry->info.max_local / (own[1] * own[2]);
    if (!read_sizes(&execution->scope, &plan->local, "local", local))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (local[axis] != own[axis] && !is_left_open(geometry, axis))
            return scope_error(&execution->scope,
                               "the work-group is the shader's: it has %zu along %c, not %zu",
                               own[axis], "xyz"[axis], local[axis]);
    return true;
}

static bool read_local(Execution *execution, const LaunchPlan *plan, Geometry *geometry) {
    size_t *local = geometry->dispatch.local;
    const KernelInfo *info = &geometry->info;
    if (info->shader)
        return read_shader_local(execution, plan, geometry);
    if (plan->local.count)
        return read_sizes(&execution->scope, &plan->local, "local", local);
    if (plan->local_rule == LOCAL_BY_DEVICE && execution->runtime->chooses_local)
        return true;
    if (info->required_local[0])
        memcpy(local, info->required_local, sizeof info->required_local);
    else if (plan->local_rule == LOCAL_MAX)
        memcpy(local, (size_t[3]){info->max_local, 1, 1}, sizeof info->required_local);
    else if (geometry->dispatch.global[0])
        choose_local(geometry);
    return true;
}

// Only an API that can choose the work-group size has devices with uneven work-groups.
static bool check_uneven(Execution *execution, int axis, size_t global, size_t local) {
    Scope *scope = &execution->scope;
    const char *cause =
        str_printf(&execution->arena, "local size %zu does not divide global size %zu along %c",
                   local, global, "xyz"[axis]);
    if (features_has(&scope->device->features, STR("non-uniform-work-groups")))
        return true;
    if (execution->runtime->chooses_local)
        return execution_skip(execution, "%s, and the device has no uneven work-groups", cause);
    (void)scope_error(scope, "%s", cause);
    diag_hint(scope->diag, "to round up, write grid=ceil_div(%zu, %zu) block=%zu", global, local,
              local);
    return false;
}

static bool check_division(Execution *execution, const Geometry *geometry) {
    Scope *scope = &execution->scope;
    const Dispatch *dispatch = &geometry->dispatch;
    for (int axis = 0; axis < 3 && dispatch->local[0]; axis++) {
        size_t global = dispatch->global[axis], local = dispatch->local[axis];
        if (global % local && !check_uneven(execution, axis, global, local))
            return false;
        if (global / local % cluster_along(geometry, axis))
            return scope_error(scope,
                               "cluster size %zu does not divide the %zu work-groups along %c",
                               cluster_along(geometry, axis), global / local, "xyz"[axis]);
    }
    return true;
}

// The size is fetched once and kept, so that a later check needs no device.
static bool ask_sub_group(Execution *execution, Geometry *geometry, size_t *size) {
    Runtime *runtime = execution->runtime;
    if (!geometry->sub_group &&
        !(execution_open(execution) &&
          execution_call(execution, runtime->sub_group_size(runtime, &geometry->dispatch,
                                                            &geometry->sub_group))))
        return false;
    *size = geometry->sub_group;
    return true;
}

static bool check_sub_group(Execution *execution, const LaunchPlan *plan, Geometry *geometry) {
    size_t wanted = 0, size = 0;
    if (!plan->sub_group.count)
        return true;
    if (!read_count(&execution->scope, &plan->sub_group, "sub_group", 1, INT32_MAX, &wanted) ||
        !ask_sub_group(execution, geometry, &size))
        return false;
    if (!size)
        return scope_failure(&execution->scope, "sub_group=%zu, but %s has no sub-groups here",
                             wanted, geometry->name);
    return size == wanted ||
           scope_failure(&execution->scope,
                         "sub_group=%zu, but %s was compiled for sub-groups of %zu", wanted,
                         geometry->name, size);
}

static bool any_uses_launch(const Formulas *formulas) {
    VEC_EACH (formula, formulas) {
        if ((*formula)->uses_launch)
            return true;
    }
    return false;
}

static int count_dimensions(const LaunchPlan *plan) {
    const Formulas *lists[] = {&plan->global, &plan->grid, &plan->local, &plan->cluster,
                               &plan->offset};
    size_t most = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        most = lists[i]->count > most ? lists[i]->count : most;
    return (int)most;
}

static bool read_grid(Execution *execution, const LaunchPlan *plan, Geometry *geometry) {
    Scope *scope = &execution->scope;
    Dispatch *dispatch = &geometry->dispatch;
    size_t grid[3] = {0};
    if (!read_local(execution, plan, geometry) || !read_sizes(scope, &plan->grid, "grid", grid))
        return false;
    if (!dispatch->local[0])
        return scope_error(scope, "grid= needs block=, since %s requires no size of its own",
                           geometry->name);
    if (volume(grid) > MOST_WORK_ITEMS / volume(dispatch->local))
        return scope_error(scope, "the grid is past the limit of %zu work-items", MOST_WORK_ITEMS);
    for (int axis = 0; axis < 3; axis++)
        dispatch->global[axis] = grid[axis] * dispatch->local[axis];
    return true;
}

// Either of global and local may be written in terms of the other.
static bool read_global(Execution *execution, const LaunchPlan *plan, Geometry *geometry) {
    if (any_uses_launch(&plan->global) && !any_uses_launch(&plan->local) &&
        !read_local(execution, plan, geometry))
        return false;
    return read_sizes(&execution->scope, &plan->global, "global", geometry->dispatch.global) &&
           (geometry->dispatch.local[0] || read_local(execution, plan, geometry));
}

// A shader's constants may size its work-group, and sub_group= chooses what a kernel only states.
static bool specialise(Execution *execution, const LaunchPlan *plan, Geometry *geometry) {
    if (!read_count(&execution->scope, &plan->sub_group, "sub_group", 1, INT32_MAX,
                    &geometry->dispatch.sub_group) ||
        !(plan->pipeline ? shader_pipeline_specialise : shader_arguments_make_constants)(execution,
                                                                                         geometry))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        size_t *size = &geometry->info.required_local[axis];
        VEC_EACH (constant, &geometry->dispatch.arguments) {
            if (constant->place.constant_id != geometry->info.shader->local_ids[axis])
                continue;
            *size = 0;
            memcpy(size, constant->bytes, constant->size);
        }
        if (!*size || *size > LARGEST_SHADER_GROUP)
            return scope_error(&execution->scope,
                               "the work-group has %zu along %c, and must have from 1 to %d", *size,
                               "xyz"[axis], LARGEST_SHADER_GROUP);
    }
    return true;
}

bool geometry_measure(Execution *execution, Geometry *geometry) {
    const LaunchPlan *plan = &geometry->directive->launch;
    Scope *scope = &execution->scope;
    Dispatch *dispatch = &geometry->dispatch;
    size_t queue = 0;
    execution->geometry = geometry;
    dispatch->dimensions = count_dimensions(plan);
    dispatch->cooperative = plan->is_cooperative;
    if ((geometry->info.shader && !specialise(execution, plan, geometry)) ||
        !read_sizes(scope, &plan->cluster, "cluster", dispatch->cluster) ||
        !(plan->grid.count ? read_grid : read_global)(execution, plan, geometry) ||
        !read_count(scope, &plan->shared, "shared", 0, INT32_MAX, &dispatch->shared) ||
        !read_count(scope, &plan->queue, "queue", 0, MAX_QUEUES - 1, &queue))
        return false;
    dispatch->queue = (int)queue;
    for (size_t axis = 0; axis < plan->offset.count; axis++) {
        if (!formula_count(scope, plan->offset.items[axis], "the offset", 0, SIZE_MAX,
                           &dispatch->offset[axis]))
            return false;
    }
    return (execution->section->is_lax || check_division(execution, geometry)) &&
           check_sub_group(execution, plan, geometry);
}

typedef enum Property {
    PROPERTY_GLOBAL,
    PROPERTY_LOCAL,
    PROPERTY_GROUPS,
    PROPERTY_CLUSTER,
    PROPERTY_SUB_GROUP, // from here on they have no axes
    PROPERTY_MAX_LOCAL,
    PROPERTY_REGISTERS,
    PROPERTY_COUNT,
} Property;

static const char *property_names[PROPERTY_COUNT] = {
    "global", "local", "groups", "cluster", "sub_group", "max_local", "registers"};

// Zero if it is not known.
static size_t size_along(const Geometry *geometry, Property property, int axis) {
    size_t global = geometry->dispatch.global[axis], local = geometry->dispatch.local[axis];
    if (property == PROPERTY_CLUSTER)
        return cluster_along(geometry, axis);
    if (property == PROPERTY_GROUPS)
        return local ? divide_up(global, local) : 0;
    return property == PROPERTY_GLOBAL ? global : local;
}

// `axis` is -1 for the product of all three.
static bool read_property(Execution *execution, Property property, int axis, size_t *value) {
    Geometry *geometry = execution->geometry;
    if (property == PROPERTY_SUB_GROUP)
        return !geometry->dispatch.local[0] || ask_sub_group(execution, geometry, value);
    if (property > PROPERTY_SUB_GROUP) {
        *value = property == PROPERTY_MAX_LOCAL ? geometry->info.max_local
                                                : (size_t)geometry->info.registers;
        return true;
    }
    size_t sizes[3];
    for (int each = 0; each < 3; each++)
        sizes[each] = size_along(geometry, property, each);
    *value = axis < 0 ? volume(sizes) : sizes[axis];
    return true;
}

// A BUFFER refers to the first launch that takes it, so that it can be sized for that launch.
static bool look_ahead(Execution *execution) {
    const Directive *buffer = execution->directive,
                    *end = VEC_LAST(&execution->section->directives) + 1;
    const Directive *launch = buffer;
    while (launch < end && !directive_takes(launch, buffer->buffer->root))
        launch++;
    if (launch == end || (execution->geometry && execution->geometry->directive == launch))
        return true;
    Geometry *geometry = ARENA_NEW(&execution->arena, Geometry);
    execution_enter(execution, launch);
    bool measured =
        geometry_find_kernel(execution, launch, geometry) && geometry_measure(execution, geometry);
    execution_enter(execution, buffer);
    return measured;
}

bool geometry_property(Scope *scope, const char *name, int64_t *value) {
    Execution *execution = (Execution *)scope;
    Str base, suffix;
    bool has_axis = str_cut(str_of(name), '.', &base, &suffix);
    size_t axis = has_axis && suffix.len == 1 ? str_find(STR("xyz"), suffix) : STR_NONE;
    Property property = 0;
    if (str_is(base, "grid") || str_is(base, "block"))
        base = str_of(property_names[str_is(base, "grid") ? PROPERTY_GROUPS : PROPERTY_LOCAL]);
    while (property < PROPERTY_COUNT && !str_is(base, property_names[property]))
        property++;
    if (property == PROPERTY_COUNT ||
        (has_axis && (axis == STR_NONE || property >= PROPERTY_SUB_GROUP))) {
        const char *all =
            words_join(&execution->arena, (Words){property_names, PROPERTY_COUNT}, ", ");
        return scope_error(scope, "unknown property launch.%s; a launch has %s", name, all);
    }
    if (execution->directive->kind == DIRECTIVE_BUFFER && !look_ahead(execution))
        return false;
    if (!execution->geometry)
        return scope_error(scope, "launch.%s is used before any LAUNCH", name);
    size_t size = 0;
    if (!read_property(execution, property, has_axis ? (int)axis : -1, &size))
        return false;
    *value = (int64_t)size;
    if (size)
        return true;
    (void)scope_error(scope, "launch.%s is not known here", name);
    if (property == PROPERTY_SUB_GROUP && !execution->geometry->dispatch.local[0])
        diag_hint(scope->diag, "it depends on the work-group's size, so give that without it; "
                               "device.sub_group_sizes lists those that the device has");
    return false;
}
