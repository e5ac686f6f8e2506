#include "launch/shader_arguments.h"

#include "launch/arguments.h"
#include "launch/contents.h"
#include "launch/fitting.h"
#include "launch/handles.h"
#include "launch/layout.h"
#include "launch/shader_params.h"

// One argument, with the parameter that it goes to.
typedef struct Pairing {
    Execution *execution;
    const ShaderParam *param;
    const Operand *operand;
} Pairing;

typedef enum Sort { SORT_VALUE, SORT_BUFFER, SORT_IMAGE, SORT_TEXTURE, SORT_SAMPLER } Sort;

static const char *const sort_names[] = {"a value", "a buffer", "an image",
                                         "an image with a sampler", "a sampler"};

static const Layout *layout_of(const Pairing *pairing) {
    return &pairing->execution->runtime->layout;
}

static const BufferPlan *plan_of(const Pairing *pairing) {
    return pairing->execution->section->buffers.items[pairing->operand->buffer];
}

static const BufferPlan *root_of(const Pairing *pairing) {
    return pairing->execution->section->buffers.items[plan_of(pairing)->root];
}

static Sort sort_given(const Pairing *pairing) {
    switch (pairing->operand->kind) {
    case OPERAND_BUFFER:
        return plan_of(pairing)->image ? SORT_IMAGE : SORT_BUFFER;
    case OPERAND_TEXTURE:
        return pairing->operand->sampler.filter ? SORT_TEXTURE : SORT_IMAGE;
    case OPERAND_SURFACE:
        return SORT_IMAGE;
    case OPERAND_SAMPLER:
        return SORT_SAMPLER;
    case OPERAND_NULL:
        return SORT_BUFFER;
    default:
        return SORT_VALUE;
    }
}

static Sort sort_of_resource(const Resource *resource) {
    if (resource->kind == RESOURCE_STORAGE_BUFFER || resource->kind == RESOURCE_UNIFORM_BUFFER)
        return SORT_BUFFER;
    if (resource->kind == RESOURCE_COMBINED_IMAGE)
        return SORT_TEXTURE;
    return resource->kind == RESOURCE_SAMPLER ? SORT_SAMPLER : SORT_IMAGE;
}

// A shader may also keep an address in an integer.
static Sort sort_wanted(const Pairing *pairing) {
    const ShaderParam *param = pairing->param;
    if (param->kind == PARAM_BINDING)
        return sort_of_resource(param->resources);
    bool is_wide = param->kind == PARAM_PUSH && param->type->kind == TYPE_SCALAR &&
                   param->type->scalar == SCALAR_ULONG;
    return param->type->kind == TYPE_POINTER || (is_wide && sort_given(pairing) == SORT_BUFFER)
               ? SORT_BUFFER
               : SORT_VALUE;
}

// The blocks that say how the buffer is laid out, those that the shader uses first.
static Types blocks_of(const Pairing *pairing) {
    const ShaderParam *param = pairing->param;
    Arena *arena = &pairing->execution->arena;
    Types blocks = {0};
    if (pairing->operand->kind != OPERAND_BUFFER || pairing->operand->is_raw ||
        plan_of(pairing)->image)
        return blocks;
    if (param->type && param->type->kind == TYPE_POINTER && param->type->element)
        VEC_PUSH(arena, &blocks, param->type->element);
    for (int is_used = 1; is_used >= 0; is_used--) {
        for (size_t i = 0; i < param->resource_count; i++) {
            const Resource *resource = &param->resources[i];
            if (resource->is_used == is_used && sort_of_resource(resource) == SORT_BUFFER)
                VEC_PUSH(arena, &blocks, resource->type);
        }
    }
    return blocks;
}

static const Type *place_for(const Pairing *pairing, const Type *type) {
    Types blocks = blocks_of(pairing);
    const Type *placed = NULL;
    const char *cause = NULL;
    for (size_t i = 0; !placed && i < blocks.count; i++)
        placed = fitting_place(&pairing->execution->arena, type, blocks.items[i],
                               layout_of(pairing), &cause);
    return placed;
}

static const Type *place_for_launch(Execution *execution, const LaunchPlan *launch, size_t buffer,
                                    const Type *type) {
    Runtime *runtime = execution->runtime;
    Diag unheard = {0};
    Scope scope = execution->scope;
    ShaderParams params = {0};
    const Type *placed = NULL;
    size_t build = 0;
    scope.diag = &unheard;
    combinations_find_build(execution->sweep->combinations, execution->combination, &scope, launch,
                            &build);
    const Shader *shader = runtime->find_shader(
        runtime, build, scope_expand(&execution->arena, &scope, launch->kernel));
    if (shader)
        shader_params_assign(&execution->arena, &scope, shader, launch, &params);
    diag_release(&unheard);
    VEC_EACH (param, &params)
        VEC_EACH (operand, &param->operands)
            if (!placed && (*operand)->buffer == buffer)
                placed = place_for(&(Pairing){execution, param, *operand}, type);
    return placed;
}

const Type *shader_arguments_place_buffer(Execution *execution, const BufferPlan *plan,
                                          const Type *type) {
    if (!execution->runtime->find_shader || plan->storage != STORAGE_MEMORY)
        return type;
    VEC_EACH (directive, &execution->section->directives) {
        const Type *placed =
            directive_takes(directive, plan->root) && directive->launch.operands.count
                ? place_for_launch(execution, &directive->launch, plan->root, type)
                : NULL;
        if (placed)
            return placed;
    }
    return type;
}

static bool refuse_misfit(const Pairing *pairing, const char *cause) {
    Scope *scope = &pairing->execution->scope;
    const char *name = root_of(pairing)->name;
    (void)scope_error(scope, "%s does not fit %s: %s", name, pairing->param->label, cause);
    diag_hint(scope->diag, "to pass it as it is on purpose, write bytes(%s)", name);
    return false;
}

// One of the binding's blocks must take the buffer. If it is declared, then as it already lies.
static bool check_layout(const Pairing *pairing, const Type *type, const Buffer *declared,
                         size_t offset) {
    Arena *arena = &pairing->execution->arena;
    const Layout *layout = layout_of(pairing);
    Types blocks = blocks_of(pairing);
    const char *first_cause = NULL;
    VEC_EACH (block, &blocks) {
        const char *cause = NULL;
        const Type *placed = fitting_place(arena, type, *block, layout, &cause);
        size_t size = placed ? type_size(placed, layout) : 0;
        size_t needed = fitting_reach(*block, layout);
        size -= size < offset ? size : offset;
        if (placed && declared && !fitting_agrees(type, placed, layout))
            cause = "another binding has already laid it out with other strides or offsets";
        else if (placed && size < needed)
            cause =
                str_printf(arena, "it has %zu bytes, and the shader's block has %zu", size, needed);
        else if (placed)
            return true;
        first_cause = first_cause ? first_cause : cause;
    }
    return !first_cause || refuse_misfit(pairing, first_cause);
}

static bool check_buffer_early(const Pairing *pairing) {
    const BufferPlan *root = root_of(pairing);
    VEC_EACH (extent, &root->type.extents)
        if (!model_is_known_early(*extent))
            return true;
    Scope *scope = &pairing->execution->scope;
    Loc launch = scope->loc;
    scope->loc = root->loc;
    const Type *type = layout_type(pairing->execution, &root->type);
    scope->loc = launch;
    return type && (type_size(type, layout_of(pairing)) > MAX_BUFFER_BYTES ||
                    check_layout(pairing, type, NULL, 0));
}

static const Type *place_struct(const Pairing *pairing) {
    Execution *execution = pairing->execution;
    const char *cause = NULL;
    const Type *type =
        layout_type(execution, &(TypePlan){ITEM_STRUCT, .record = pairing->operand->record});
    if (!type)
        return NULL;
    if (pairing->param->type->kind != TYPE_STRUCT)
        cause = str_printf(&execution->arena, "that is %s",
                           fitting_text(&execution->arena, pairing->param->type));
    type = cause ? NULL
                 : fitting_place(&execution->arena, type, pairing->param->type, layout_of(pairing),
                                 &cause);
    if (!type)
        (void)scope_error(&execution->scope, "%s does not fit %s: %s",
                          pairing->operand->record->name, pairing->param->label, cause);
    return type;
}

// A vector, a matrix or an array takes a flat list, or one value for all of it. With no `bytes`,
// only the values that are known before the script runs are checked.
static bool store_numbers(const Pairing *pairing, char *bytes) {
    Scope *scope = &pairing->execution->scope;
    const ShaderParam *param = pairing->param;
    const Formulas *items = &pairing->operand->items;
    Placement placement;
    Scalar scalar = SCALAR_CHAR;
    if (type_innermost(param->type)->kind == TYPE_STRUCT)
        return scope_error(scope, "%s is a struct; declare it with STRUCT: and write name{.n = 1}",
                           param->label);
    if (!layout_place(pairing->execution, param->type, NULL, &placement, &scalar))
        return false;
    size_t count = shape_count(&placement.shape);
    if (items->count != 1 && items->count != count)
        return scope_error(scope, "%s has %zu component%s, and is given %zu", param->label, count,
                           count == 1 ? "" : "s", items->count);
    for (size_t i = 0; i < (bytes ? count : items->count); i++) {
        uint64_t bits = 0;
        if ((bytes || model_is_known_early(items->items[i])) &&
            !arguments_encode(scope, pairing->operand, i, scalar, param->label, &bits))
            return false;
        if (bytes)
            memcpy(bytes + placement_offset(&placement, i), &bits, placement.item_size);
    }
    return true;
}

static bool check_pairing(const Pairing *pairing) {
    Scope *scope = &pairing->execution->scope;
    const ShaderParam *param = pairing->param;
    OperandKind kind = pairing->operand->kind;
    Sort given = sort_given(pairing), wanted = sort_wanted(pairing);
    if (kind == OPERAND_NULL && param->kind == PARAM_BINDING)
        return !param->is_used ||
               scope_error(scope, "%s is given null, and the shader uses it", param->label);
    if (given != wanted && !(given == SORT_IMAGE && wanted == SORT_TEXTURE))
        return scope_error(scope, "%s takes %s, and is given %s", param->label, sort_names[wanted],
                           sort_names[given]);
    if (given == SORT_VALUE && fitting_reach(param->type, layout_of(pairing)) > MAX_PUSH_BYTES)
        return scope_error(scope, "%s is past the limit of %d bytes", param->label, MAX_PUSH_BYTES);
    if (kind == OPERAND_STRUCT)
        return place_struct(pairing);
    if (kind == OPERAND_VALUE || kind == OPERAND_TYPED)
        return store_numbers(pairing, NULL);
    return given != SORT_BUFFER || kind == OPERAND_NULL || check_buffer_early(pairing);
}

static bool make_value(const Pairing *pairing, Argument *argument) {
    Execution *execution = pairing->execution;
    const Operand *operand = pairing->operand;
    const Type *type =
        operand->kind == OPERAND_STRUCT ? place_struct(pairing) : pairing->param->type;
    if (!type)
        return false;
    argument->kind = pairing->param->kind == PARAM_CONSTANT ? ARGUMENT_CONSTANT : ARGUMENT_BYTES;
    argument->size = fitting_reach(type, layout_of(pairing));
    char *bytes = arena_alloc(&execution->arena, argument->size);
    argument->bytes = bytes;
    if (operand->kind == OPERAND_STRUCT)
        return arguments_fill_struct(execution, operand, type, bytes);
    return operand->kind == OPERAND_ZEROS || store_numbers(pairing, bytes);
}

static bool make_buffer(const Pairing *pairing, Argument *argument) {
    const Operand *operand = pairing->operand;
    const Buffer *buffer = execution_root(pairing->execution, operand->buffer);
    argument->kind = pairing->param->kind == PARAM_PUSH ? ARGUMENT_ADDRESS : ARGUMENT_MEMORY;
    argument->memory = buffer->memory;
    return contents_offsets(pairing->execution, operand->buffer, operand->items, &(Shape){0},
                            &argument->offset) &&
           check_layout(pairing, buffer->type, buffer, argument->offset);
}

// An image that comes with no sampler gets one that suits the usual ways of reading a texture.
static bool make_argument(const Pairing *pairing, Argument *argument) {
    static const SamplerShape plain = {true, ADDRESS_CLAMP_TO_EDGE, FILTER_NEAREST};
    Execution *execution = pairing->execution;
    const Operand *operand = pairing->operand;
    switch (sort_wanted(pairing)) {
    case SORT_VALUE:
        return make_value(pairing, argument);
    case SORT_BUFFER:
        return make_buffer(pairing, argument);
    case SORT_SAMPLER:
        return handles_sampler(execution, &operand->sampler, &argument->memory);
    case SORT_TEXTURE:
        return handles_sampler(execution, operand->sampler.filter ? &operand->sampler : &plain,
                               &argument->sampler) &&
               handles_image(execution, operand->buffer, &argument->memory);
    default:
        return handles_image(execution, operand->buffer, &argument->memory);
    }
}

static bool assign(Execution *execution, const Geometry *geometry, ShaderParams *params) {
    return shader_params_assign(&execution->arena, &execution->scope, geometry->info.shader,
                                &geometry->directive->launch, params);
}

bool shader_arguments_check(Execution *execution, const Geometry *geometry) {
    ShaderParams params;
    if (!assign(execution, geometry, &params))
        return false;
    VEC_EACH (param, &params) {
        if (param->is_used && param->resources->kind == RESOURCE_OTHER)
            return execution_skip(execution, "%s is of a kind that no launch can give",
                                  param->label);
        VEC_EACH (operand, &param->operands)
            if (!check_pairing(&(Pairing){execution, param, *operand}))
                return false;
    }
    return true;
}

// A buffer that is sized for its launch asks for the constants before the launch has been checked.
static bool make_arguments(Execution *execution, Geometry *geometry, bool constants) {
    ShaderParams params;
    if (!assign(execution, geometry, &params))
        return false;
    VEC_EACH (param, &params) {
        for (size_t i = 0; i < param->operands.count; i++) {
            Pairing pairing = {execution, param, param->operands.items[i]};
            Argument argument = {ARGUMENT_MEMORY, .place = param->place};
            argument.place.element = (unsigned)i;
            if (constants != (param->kind == PARAM_CONSTANT))
                continue;
            if (constants && !check_pairing(&pairing))
                return false;
            if (pairing.operand->kind == OPERAND_NULL)
                continue;
            if (!make_argument(&pairing, &argument))
                return false;
            VEC_PUSH(&execution->arena, &geometry->dispatch.arguments, argument);
        }
    }
    return true;
}

bool shader_arguments_make_constants(Execution *execution, Geometry *geometry) {
    return make_arguments(execution, geometry, true);
}

bool shader_arguments_make(Execution *execution, Geometry *geometry) {
    return make_arguments(execution, geometry, false);
}
