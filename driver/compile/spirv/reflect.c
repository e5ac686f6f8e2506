#include "compile/spirv/reflect.h"

#include "compile/spirv/definitions.h"

#include <stdlib.h>

typedef struct Reflection {
    Definitions definitions;
    const SpirvModule *module;
    const EntryPoint *entry;
    Shader *shader;
    VEC(const Definition *) functions; // that the entry point reaches
    bool measures_any;                 // it asks for a length through a pointer of unknown origin
} Reflection;

// The operands of an instruction that may be a variable. Its other operands may be plain numbers.
typedef struct PointerUse {
    uint32_t first_opcode, last_opcode;
    size_t first, last;
    bool derives; // its result points into the same variable
} PointerUse;

static const PointerUse pointer_uses[] = {
    {SpvOpImageTexelPointer, SpvOpLoad, 2, 2},
    {SpvOpStore, SpvOpCopyMemorySized, 0, 1},
    {SpvOpAccessChain, SpvOpPtrAccessChain, 2, 2, true},
    {SpvOpInBoundsPtrAccessChain, SpvOpInBoundsPtrAccessChain, 2, 2, true},
    {SpvOpCopyObject, SpvOpCopyObject, 2, 2, true},
    {SpvOpArrayLength, SpvOpArrayLength, 2, 2},
    {SpvOpFunctionCall, SpvOpFunctionCall, 3, SIZE_MAX},
    {SpvOpBitcast, SpvOpBitcast, 2, 2},
    {SpvOpSelect, SpvOpSelect, 3, 4},
    {SpvOpPhi, SpvOpPhi, 2, SIZE_MAX},
    {SpvOpReturnValue, SpvOpReturnValue, 0, 0},
    {SpvOpAtomicLoad, SpvOpAtomicXor, 0, 2},
    {SpvOpPtrEqual, SpvOpPtrDiff, 2, 3},
    {OP_UNTYPED_ACCESS_CHAIN, OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN, 3, 3, true},
    {OP_UNTYPED_POINTER_ACCESS_CHAIN, OP_UNTYPED_ARRAY_LENGTH, 3, 3, true},
};

static Definition *operand_of(Reflection *reflection, const Instruction *instruction, size_t at) {
    return definitions_get(&reflection->definitions, instruction_operand(instruction, at));
}

static void reach(Reflection *reflection, Definition *function) {
    if (function->instruction->opcode == SpvOpFunction && !function->is_used)
        VEC_PUSH(reflection->definitions.arena, &reflection->functions, function);
    function->is_used = true;
}

static void note_uses(Reflection *reflection, const Instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    const PointerUse *use = pointer_uses, *end = pointer_uses + COUNT_OF(pointer_uses);
    while (use < end && (opcode < use->first_opcode || opcode > use->last_opcode))
        use++;
    if (use == end)
        return;
    if (opcode == SpvOpFunctionCall)
        reach(reflection, operand_of(reflection, instruction, 2));
    for (size_t at = use->first; at <= use->last && at < instruction->count; at++)
        operand_of(reflection, instruction, at)->is_used = true;
    Definition *root = operand_of(reflection, instruction, use->first)->root;
    if (use->derives)
        operand_of(reflection, instruction, 1)->root = root;
    if (opcode == SpvOpArrayLength || opcode == OP_UNTYPED_ARRAY_LENGTH)
        *(root ? &root->is_measured : &reflection->measures_any) = true;
}

// spirv_read has made sure that each function has an end.
static void follow_code(Reflection *reflection) {
    reach(reflection, definitions_get(&reflection->definitions, reflection->entry->function));
    for (size_t i = 0; i < reflection->functions.count; i++)
        for (const Instruction *at = reflection->functions.items[i]->instruction;
             at->opcode != SpvOpFunctionEnd; at++)
            note_uses(reflection, at);
}

// The definition of the type that a variable holds.
static const Definition *content_of(Reflection *reflection, const Definition *variable) {
    Definitions *definitions = &reflection->definitions;
    if (variable->instruction->opcode == OP_UNTYPED_VARIABLE)
        return definitions_follow(definitions, variable, 3);
    return definitions_follow(definitions, definitions_follow(definitions, variable, 0), 2);
}

static void describe_image(Reflection *reflection, const Definition *image, bool has_sampler,
                           Resource *resource) {
    enum { DIMENSIONS = 2, ARRAYED = 4, MULTISAMPLED, SAMPLED, FORMAT, IS_STORAGE = 2 };
    static const unsigned types[] = {[SpvDim1D] = IMAGE_TYPE_1D,
                                     [SpvDim2D] = IMAGE_TYPE_2D,
                                     [SpvDim3D] = IMAGE_TYPE_3D,
                                     [SpvDimBuffer] = IMAGE_TYPE_OVER_BUFFER};
    const Instruction *instruction = image->instruction;
    uint32_t dimensions = instruction_operand(instruction, DIMENSIONS);
    bool is_storage = instruction_operand(instruction, SAMPLED) == IS_STORAGE;
    if (dimensions == SpvDimBuffer)
        resource->kind = is_storage ? RESOURCE_STORAGE_TEXELS : RESOURCE_UNIFORM_TEXELS;
    else if (has_sampler)
        resource->kind = RESOURCE_COMBINED_IMAGE;
    else
        resource->kind = is_storage ? RESOURCE_STORAGE_IMAGE : RESOURCE_SAMPLED_IMAGE;
    if (dimensions < COUNT_OF(types) && !instruction_operand(instruction, ARRAYED))
        resource->image_type = types[dimensions];
    resource->type = operand_of(reflection, instruction, 1)->type;
    resource->is_multisampled = instruction_operand(instruction, MULTISAMPLED);
    resource->image_format = instruction_operand(instruction, FORMAT);
}

static Resource describe_resource(Reflection *reflection, const Definition *variable) {
    Definitions *definitions = &reflection->definitions;
    Resource resource = {RESOURCE_OTHER, .count = 1, .name = variable->name,
                         .is_used = variable->is_used,
                         .is_measured = variable->is_measured || reflection->measures_any};
    definition_decoration(variable, SpvDecorationDescriptorSet, &resource.set);
    definition_decoration(variable, SpvDecorationBinding, &resource.binding);
    const Definition *content = content_of(reflection, variable);
    if (content->type->kind == TYPE_ARRAY) {
        resource.count = content->type->count;
        content = definitions_follow(definitions, content, 1);
    }
    resource.type = content->type;
    uint32_t opcode = content->instruction->opcode;
    if (content->type->kind == TYPE_STRUCT)
        resource.kind = instruction_operand(variable->instruction, 2) == SpvStorageClassUniform &&
                                !definition_decoration(content, SpvDecorationBufferBlock, NULL)
                            ? RESOURCE_UNIFORM_BUFFER
                            : RESOURCE_STORAGE_BUFFER;
    else if (opcode == SpvOpTypeSampler)
        resource.kind = RESOURCE_SAMPLER;
    else if (opcode == SpvOpTypeImage)
        describe_image(reflection, content, false, &resource);
    else if (opcode == SpvOpTypeSampledImage)
        describe_image(reflection, definitions_follow(definitions, content, 1), true, &resource);
    return resource;
}

static bool is_before(const Resource *a, const Resource *b) {
    return a->set != b->set ? a->set < b->set : a->binding < b->binding;
}

// Those of one binding stay in the order of their declarations.
static void add_resource(Reflection *reflection, Resource resource) {
    Shader *shader = reflection->shader;
    VEC_PUSH(reflection->definitions.arena, &shader->resources, resource);
    Resource *at = VEC_LAST(&shader->resources);
    for (; at > shader->resources.items && is_before(&resource, at - 1); at--)
        *at = at[-1];
    resource.is_alias = at > shader->resources.items && !is_before(at - 1, &resource);
    *at = resource;
}

static void read_variable(Reflection *reflection, const Definition *variable) {
    Shader *shader = reflection->shader;
    const Definition *content = content_of(reflection, variable);
    size_t size = variable->is_used ? content->type->size : 0;
    switch (instruction_operand(variable->instruction, 2)) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        add_resource(reflection, describe_resource(reflection, variable));
        break;
    case SpvStorageClassPushConstant:
        if (content->type->kind == TYPE_STRUCT && (variable->is_used || !shader->push_constants))
            shader->push_constants = content->type;
        break;
    case SpvStorageClassWorkgroup:
        // Blocks all begin at the same address.
        if (!definition_decoration(content, SpvDecorationBlock, NULL))
            shader->shared_size += size;
        else if (size > shader->shared_size)
            shader->shared_size = size;
        break;
    default:
        break;
    }
}

// GLSL makes a constant with no name of local_size_x_id, beside the one that the source declares.
static void read_constant(Reflection *reflection, const Definition *definition) {
    Shader *shader = reflection->shader;
    ShaderConstant constant = {.name = definition->name,
                               .type = operand_of(reflection, definition->instruction, 0)->type,
                               .bits = definition->value};
    if (!definition_decoration(definition, SpvDecorationSpecId, &constant.id) ||
        constant.type->kind != TYPE_SCALAR)
        return;
    VEC_EACH (other, &shader->constants) {
        if (other->id == constant.id) {
            *other = other->name ? *other : constant;
            return;
        }
    }
    VEC_PUSH(reflection->definitions.arena, &shader->constants, constant);
}

static int compare_constants(const void *a, const void *b) {
    unsigned first = ((const ShaderConstant *)a)->id, second = ((const ShaderConstant *)b)->id;
    return (first > second) - (first < second);
}

// The sizes are the instruction's third to fifth operands.
static void set_local(Reflection *reflection, const Instruction *instruction, bool are_ids) {
    for (size_t axis = 0; axis < 3; axis++) {
        const Definition *constant = operand_of(reflection, instruction, 2 + axis);
        uint32_t id = 0;
        bool has_id = are_ids && definition_decoration(constant, SpvDecorationSpecId, &id);
        reflection->shader->local[axis] =
            are_ids ? (uint32_t)constant->value : instruction_operand(instruction, 2 + axis);
        reflection->shader->local_ids[axis] = has_id ? (int64_t)id : NO_CONSTANT;
    }
}

// A constant that is decorated as the work-group's size overrules the execution mode.
static void read_local(Reflection *reflection) {
    set_local(reflection, &(Instruction){0, (uint32_t[]){0, 0, 1, 1, 1}, 5}, false);
    VEC_EACH (instruction, &reflection->module->instructions) {
        uint32_t mode = instruction_operand(instruction, 1);
        if ((instruction->opcode == SpvOpExecutionMode ||
             instruction->opcode == SpvOpExecutionModeId) &&
            instruction_operand(instruction, 0) == reflection->entry->function &&
            (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId))
            set_local(reflection, instruction, mode == SpvExecutionModeLocalSizeId);
    }
    VEC_EACH (constant, &reflection->definitions.constants) {
        uint32_t built_in = 0;
        if (definition_decoration(*constant, SpvDecorationBuiltIn, &built_in) &&
            built_in == SpvBuiltInWorkgroupSize)
            set_local(reflection, (*constant)->instruction, true);
    }
}

static bool has_registers(const SpirvModule *module) {
    enum { SOURCE_SLANG = 11 };
    VEC_EACH (instruction, &module->instructions) {
        uint32_t language = instruction_operand(instruction, 0);
        if (instruction->opcode == SpvOpSource)
            return language == SpvSourceLanguageHLSL || language == SOURCE_SLANG;
    }
    return false;
}

const Shader *spirv_reflect_shader(Arena *arena, const SpirvModule *module, const EntryPoint *entry,
                                   const Dispatch *dispatch) {
    Shader *shader = ARENA_NEW(arena, Shader);
    Reflection reflection = {definitions_read(arena, module, dispatch), module, entry, shader};
    follow_code(&reflection);
    VEC_EACH (variable, &reflection.definitions.variables)
        read_variable(&reflection, *variable);
    VEC_EACH (constant, &reflection.definitions.constants)
        read_constant(&reflection, *constant);
    if (shader->constants.count)
        qsort(shader->constants.items, shader->constants.count, sizeof(ShaderConstant),
              compare_constants);
    read_local(&reflection);
    shader->has_registers = has_registers(module);
    return shader;
}

// OpenCL's integers have no sign in SPIR-V. As signed ones they take the most values of a script.
static const Type *param_type(Arena *arena, const Definition *definition) {
    const Instruction *instruction = definition->instruction;
    Type type = *definition->type;
    uint32_t storage = instruction_operand(instruction, 1);
    if (instruction->opcode == SpvOpTypeImage || instruction->opcode == SpvOpTypeSampler)
        return type_new(arena,
                        (Type){instruction->opcode == SpvOpTypeImage ? TYPE_IMAGE : TYPE_SAMPLER});
    if (type.kind == TYPE_POINTER && storage != SpvStorageClassFunction)
        return type_new(
            arena, (Type){storage == SpvStorageClassWorkgroup ? TYPE_LOCAL_POINTER : TYPE_POINTER});
    if (type.kind != TYPE_SCALAR && type.kind != TYPE_VECTOR)
        return type_new(arena, (Type){TYPE_OPAQUE});
    if (type.scalar <= SCALAR_ULONG && !scalar_facts[type.scalar].is_signed)
        type.scalar--;
    return type_new(arena, (Type){type.kind, .scalar = type.scalar, .count = type.count});
}

Types spirv_reflect_params(Arena *arena, const SpirvModule *module, const EntryPoint *entry) {
    Definitions definitions = definitions_read(arena, module, NULL);
    const Definition *function = definitions_get(&definitions, entry->function);
    const Definition *signature = definitions_follow(&definitions, function, 3);
    Types params = {0};
    for (size_t at = 2; at < signature->instruction->count; at++)
        VEC_PUSH(arena, &params,
                 param_type(arena, definitions_follow(&definitions, signature, at)));
    return params;
}

const Shader *spirv_find_shader(Arena *arena, Str binary, const char *name) {
    SpirvModules modules;
    const SpirvModule *module = NULL;
    const EntryPoint *entry =
        spirv_read(arena, binary, &modules) ? NULL : spirv_find_entry(modules, name, &module);
    return entry && !module->has_kernels ? spirv_reflect_shader(arena, module, entry, NULL) : NULL;
}
