#include "launch/shader_pipeline.h"

#include "base/rounding.h"
#include "launch/handles.h"
#include "launch/transfers.h"

static const char *const resource_names[] = {
    [RESOURCE_STORAGE_BUFFER] = "a storage buffer",
    [RESOURCE_UNIFORM_BUFFER] = "a uniform buffer",
    [RESOURCE_STORAGE_TEXELS] = "a storage texel buffer",
    [RESOURCE_UNIFORM_TEXELS] = "a uniform texel buffer",
    [RESOURCE_STORAGE_IMAGE] = "a storage image",
    [RESOURCE_SAMPLED_IMAGE] = "a sampled image",
    [RESOURCE_COMBINED_IMAGE] = "an image with a sampler",
    [RESOURCE_SAMPLER] = "a sampler",
    [RESOURCE_OTHER] = "something else",
};

static const ShaderPipeline *pipeline_of(const Geometry *geometry) {
    return geometry->directive->launch.pipeline;
}

// An image with a sampler also serves a shader that declares the two apart, at one binding.
static bool serves(ResourceKind given, ResourceKind wanted) {
    return given == wanted || (given == RESOURCE_COMBINED_IMAGE &&
                               (wanted == RESOURCE_SAMPLED_IMAGE || wanted == RESOURCE_SAMPLER));
}

static bool check_resource(Scope *scope, const ShaderPipeline *pipeline, const Resource *resource) {
    const char *wanted = resource_names[resource->kind];
    size_t given = 0;
    VEC_EACH (argument, &pipeline->arguments) {
        if (argument->kind != ARGUMENT_MEMORY || argument->place.set != resource->set ||
            argument->place.binding != resource->binding)
            continue;
        if (!serves(argument->resource, resource->kind))
            return scope_error(scope, "binding %u of set %u is %s here, and %s in the shader",
                               resource->binding, resource->set, resource_names[argument->resource],
                               wanted);
        given++;
    }
    if (!given)
        return scope_error(scope, "the shader uses %s at binding %u of set %u, and none is bound",
                           wanted, resource->binding, resource->set);
    return given >= resource->count ||
           scope_error(scope, "binding %u of set %u is an array of %zu, and is given %zu",
                       resource->binding, resource->set, resource->count, given);
}

bool shader_pipeline_check(Execution *execution, const Geometry *geometry) {
    if (!geometry->info.shader)
        return scope_error(&execution->scope, "%s is no compute shader", geometry->name);
    VEC_EACH (resource, &geometry->info.shader->resources)
        if (resource->is_used &&
            !check_resource(&execution->scope, pipeline_of(geometry), resource))
            return false;
    return true;
}

static bool choose_sub_group(Execution *execution, size_t wanted, size_t *size) {
    NumberList sizes = {0};
    *size = wanted;
    if (wanted != SUB_GROUP_SMALLEST && wanted != SUB_GROUP_LARGEST)
        return true;
    if (!scope_device_numbers(&execution->arena, &execution->scope, "sub_group_sizes", &sizes))
        return false;
    if (!sizes.count)
        return execution_skip(execution, "the device has no sub-groups");
    *size = sizes.items[0].cell.bits;
    VEC_EACH (each, &sizes)
        if ((each->cell.bits > *size) == (wanted == SUB_GROUP_LARGEST))
            *size = each->cell.bits;
    return true;
}

bool shader_pipeline_specialise(Execution *execution, Geometry *geometry) {
    const ShaderPipeline *pipeline = pipeline_of(geometry);
    Dispatch *dispatch = &geometry->dispatch;
    VEC_EACH (argument, &pipeline->arguments)
        if (argument->kind == ARGUMENT_CONSTANT)
            VEC_PUSH(&execution->arena, &dispatch->arguments,
                     (Argument){ARGUMENT_CONSTANT, &argument->bits, sizeof argument->bits,
                                .place = argument->place});
    dispatch->is_lax = execution->section->is_lax;
    dispatch->full_sub_groups = pipeline->full_sub_groups;
    dispatch->varying_sub_groups = pipeline->varying_sub_groups;
    return choose_sub_group(execution, pipeline->sub_group, &dispatch->sub_group);
}

// They are pushed in whole words.
static bool push_constants(Execution *execution, Buffer *buffer, Argument *argument) {
    enum { WORD = 4 };
    if (buffer->size > MAX_PUSH_BYTES)
        return scope_error(&execution->scope, "%s is past the limit of %d bytes of push constants",
                           buffer->view.name, MAX_PUSH_BYTES);
    if (!transfer_refresh(execution, buffer))
        return false;
    argument->size = divide_up(buffer->size, WORD) * WORD;
    argument->bytes = memcpy(arena_alloc(&execution->arena, argument->size),
                             buffer->state.copy + buffer->guard, buffer->size);
    return true;
}

// The range is exact, so that a shader sees the length that the script gave the buffer.
static bool bind_buffer(Execution *execution, const ShaderPipelineArgument *given,
                        Argument *argument) {
    const Buffer *buffer = &execution->buffers[given->buffer];
    size_t start = given->offset + given->place.dynamic_offset;
    if (start >= buffer->size || given->size > buffer->size - start)
        return scope_error(&execution->scope,
                           "binding %u of set %u reaches past the end of %s, which has %zu bytes",
                           given->place.binding, given->place.set, buffer->view.name, buffer->size);
    argument->memory = buffer->memory;
    argument->offset = given->offset;
    argument->size = given->size ? given->size : buffer->size - start;
    return true;
}

static bool bind(Execution *execution, const ShaderPipelineArgument *given, Argument *argument) {
    if (given->kind == ARGUMENT_BYTES)
        return push_constants(execution, &execution->buffers[given->buffer], argument);
    if (given->resource == RESOURCE_STORAGE_BUFFER || given->resource == RESOURCE_UNIFORM_BUFFER)
        return bind_buffer(execution, given, argument);
    if (given->resource == RESOURCE_SAMPLER)
        return handles_sampler(execution, &given->sampler, &argument->memory);
    return handles_image(execution, given->buffer, &argument->memory) &&
           (given->resource != RESOURCE_COMBINED_IMAGE ||
            handles_sampler(execution, &given->sampler, &argument->sampler));
}

bool shader_pipeline_bind(Execution *execution, Geometry *geometry) {
    VEC_EACH (given, &pipeline_of(geometry)->arguments) {
        Argument argument = {given->kind, .place = given->place};
        if (given->kind == ARGUMENT_CONSTANT)
            continue;
        if (!bind(execution, given, &argument))
            return false;
        VEC_PUSH(&execution->arena, &geometry->dispatch.arguments, argument);
    }
    return true;
}
