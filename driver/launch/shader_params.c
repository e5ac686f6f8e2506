#include "launch/shader_params.h"

typedef VEC(const Operand *) OperandList;

typedef struct Assignment {
    Arena *arena;
    Scope *scope;
    const LaunchPlan *launch;
    ShaderParams *params;
} Assignment;

static void add_name(Arena *arena, ShaderParam *param, const char *name) {
    if (name && *name)
        words_add_once(arena, &param->names, name);
}

// The members of a block with no variable's name are what the shader's code names.
static void add_resource(Arena *arena, const Resource *resource, ShaderParam *param) {
    bool is_block = resource->type && resource->type->kind == TYPE_STRUCT;
    param->resource_count++;
    param->is_used |= resource->is_used;
    add_name(arena, param, resource->name);
    if (!is_block)
        return;
    VEC_EACH (member, &resource->type->members)
        if (!resource->name || !*resource->name)
            add_name(arena, param, member->name);
    if (resource->type->name && *resource->type->name)
        words_add_once(arena, &param->block_names, resource->type->name);
}

static void add_bindings(const Assignment *assignment, const Shader *shader) {
    Arena *arena = assignment->arena;
    ShaderParams *params = assignment->params;
    VEC_EACH (resource, &shader->resources) {
        if (!resource->is_alias || !params->count)
            VEC_PUSH(arena, params,
                     (ShaderParam){PARAM_BINDING, .place = {resource->set, resource->binding},
                                   .resources = resource});
        add_resource(arena, resource, VEC_LAST(params));
    }
    VEC_EACH (param, params) {
        const char *label = str_printf(arena, "binding %u", param->place.binding);
        if (param->place.set)
            label = str_printf(arena, "%s of set %u", label, param->place.set);
        Words names = param->names.count ? param->names : param->block_names;
        param->label = names.count ? str_printf(arena, "%s (%s)", label, names.items[0]) : label;
    }
}

static bool holds_structs(const Type *type) {
    return type_innermost(type)->kind == TYPE_STRUCT;
}

// Whether a struct argument is meant for the whole block, and not for a struct in it.
static bool is_whole_block(const Operand *operand, const Type *block) {
    if (operand->kind != OPERAND_STRUCT)
        return false;
    bool has_struct = false, is_alike = operand->record->members.count == block->members.count;
    for (size_t i = 0; i < block->members.count; i++) {
        bool is_struct = holds_structs(block->members.items[i].type);
        has_struct |= is_struct;
        is_alike =
            is_alike && is_struct == (operand->record->members.items[i].type.kind == ITEM_STRUCT);
    }
    return is_alike || !has_struct;
}

static void add_push_constants(const Assignment *assignment, const Type *block) {
    Arena *arena = assignment->arena;
    size_t start = 0;
    while (block->members.count == 1 && block->members.items[0].type->kind == TYPE_STRUCT) {
        start += block->members.items[0].offset;
        block = block->members.items[0].type;
    }
    VEC_EACH (operand, &assignment->launch->operands) {
        if (!is_whole_block(operand, block))
            continue;
        ShaderParam whole = {PARAM_PUSH, "the block of push constants",
                             .place = {.push_offset = start}, .type = block};
        add_name(arena, &whole, operand->name);
        VEC_PUSH(arena, assignment->params, whole);
        return;
    }
    VEC_EACH (member, &block->members) {
        ShaderParam param = {PARAM_PUSH, .place = {.push_offset = start + member->offset},
                             .type = member->type};
        add_name(arena, &param, member->name);
        param.label = param.names.count ? str_printf(arena, "the push constant %s", member->name)
                                        : str_printf(arena, "the push constant at byte %zu",
                                                     param.place.push_offset);
        VEC_PUSH(arena, assignment->params, param);
    }
}

static void add_constant(const Assignment *assignment, const ShaderConstant *constant) {
    Arena *arena = assignment->arena;
    ShaderParams *params = assignment->params;
    if (!params->count || VEC_LAST(params)->kind != PARAM_CONSTANT ||
        VEC_LAST(params)->place.constant_id != constant->id)
        VEC_PUSH(arena, params,
                 (ShaderParam){PARAM_CONSTANT, .place = {.constant_id = constant->id},
                               .type = constant->type});
    ShaderParam *param = VEC_LAST(params);
    add_name(arena, param, constant->name);
    add_name(arena, param, str_printf(arena, "constant_%u", constant->id));
    param->label = str_printf(arena, "the constant %s", param->names.items[0]);
}

static bool is_endless(const ShaderParam *param) {
    return param->kind == PARAM_BINDING && !param->resources->count;
}

// An array of descriptors with no length needs one.
static size_t lacking(const ShaderParam *param) {
    size_t needed =
        param->kind == PARAM_BINDING && !is_endless(param) ? param->resources->count : 1;
    return needed > param->operands.count ? needed - param->operands.count : 0;
}

static bool refuse_name(const Assignment *assignment, const char *name) {
    Words known = {0};
    VEC_EACH (param, assignment->params)
        VEC_APPEND(assignment->arena, &known, &param->names);
    const char *nearest = words_nearest(known, str_of(name));
    Scope *scope = assignment->scope;
    (void)scope_error(scope, "the shader has no binding, push constant or constant called '%s'",
                      name);
    if (nearest)
        diag_hint(scope->diag, "did you mean '%s'?", nearest);
    else if (known.count)
        diag_hint(scope->diag, "it has %s", words_join(assignment->arena, known, ", "));
    VEC_EACH (param, assignment->params) {
        if (!nearest && param->kind == PARAM_CONSTANT && param->names.count == 1) {
            diag_hint(scope->diag,
                      "a constant with no name in the SPIR-V, as after -O, is set by its id: %s=",
                      param->names.items[0]);
            break;
        }
    }
    return false;
}

static bool is_reference(const Operand *operand) {
    return operand->kind != OPERAND_VALUE && operand->kind != OPERAND_TYPED &&
           operand->kind != OPERAND_ZEROS && operand->kind != OPERAND_STRUCT;
}

static bool takes_references(const ShaderParam *param) {
    return param->kind == PARAM_BINDING || param->type->kind == TYPE_POINTER;
}

// A binding and a push constant may share a name, and then the argument tells which is meant.
// A block's name counts last, since HLSL's compiler names a shared block after one variable.
static bool assign_named(const Assignment *assignment, const Operand *operand) {
    ShaderParam *found = NULL;
    bool suits = false, is_variable = false;
    VEC_EACH (param, assignment->params)
        is_variable |= words_has(param->names, operand->name);
    VEC_EACH (param, assignment->params) {
        if (!words_has(is_variable ? param->names : param->block_names, operand->name))
            continue;
        bool also_suits = takes_references(param) == is_reference(operand);
        if (suits && also_suits)
            return scope_error(assignment->scope, "%s= could be %s or %s", operand->name,
                               found->label, param->label);
        found = suits ? found : param;
        suits |= also_suits;
    }
    if (!found)
        return refuse_name(assignment, operand->name);
    if (!lacking(found) && !is_endless(found))
        return scope_error(assignment->scope, "%s is given once too often", found->label);
    VEC_PUSH(assignment->arena, &found->operands, operand);
    return true;
}

// A module with several entry points has bindings that this one never uses. They take arguments
// too, unless there are just enough for the others.
static bool assign_references(const Assignment *assignment, OperandList given) {
    size_t all = 0, used = 0, next = 0;
    VEC_EACH (param, assignment->params) {
        size_t count = takes_references(param) ? lacking(param) : 0;
        all += count;
        used += param->kind == PARAM_PUSH || param->is_used ? count : 0;
    }
    size_t spare = given.count > all ? given.count - all : 0;
    VEC_EACH (param, assignment->params) {
        if (!takes_references(param) ||
            (given.count == used && param->kind == PARAM_BINDING && !param->is_used))
            continue;
        size_t count = lacking(param);
        if (is_endless(param))
            count += spare, spare = 0;
        for (; count && next < given.count; count--)
            VEC_PUSH(assignment->arena, &param->operands, given.items[next++]);
    }
    return next == given.count ||
           scope_error(assignment->scope, "the shader has room for %zu %s, and is given %zu", all,
                       all == 1 ? "buffer, image or sampler" : "buffers, images or samplers",
                       given.count);
}

// A last `{}` stands for all the push constants that are left.
static bool assign_values(const Assignment *assignment, OperandList given) {
    const Operand *rest =
        given.count && (*VEC_LAST(&given))->kind == OPERAND_ZEROS ? *VEC_LAST(&given) : NULL;
    size_t next = 0;
    VEC_EACH (param, assignment->params) {
        if (param->kind != PARAM_PUSH || takes_references(param) || !lacking(param) ||
            (next == given.count && !rest))
            continue;
        VEC_PUSH(assignment->arena, &param->operands,
                 next < given.count ? given.items[next++] : rest);
    }
    if (next + (rest != NULL) >= given.count)
        return true;
    (void)scope_error(assignment->scope,
                      "the shader has room for %zu push constant%s, and is given %zu", next,
                      next == 1 ? "" : "s", given.count);
    diag_hint(assignment->scope->diag,
              "a vector is one argument, as in {4, 8}; a specialisation constant is NAME=value");
    return false;
}

static bool check_complete(const Assignment *assignment) {
    VEC_EACH (param, assignment->params) {
        if (!lacking(param) || !(param->kind == PARAM_PUSH || param->is_used))
            continue;
        if (param->operands.count)
            return scope_error(assignment->scope, "%s is an array of %zu, and is given %zu",
                               param->label, param->resources->count, param->operands.count);
        (void)scope_error(assignment->scope, "%s has no argument", param->label);
        if (!takes_references(param))
            diag_hint(assignment->scope->diag,
                      "a last argument of {} makes the remaining push constants zero");
        return false;
    }
    return true;
}

static bool assign_all(const Assignment *assignment) {
    Scope *scope = assignment->scope;
    OperandList references = {0}, values = {0};
    VEC_EACH (operand, &assignment->launch->operands) {
        if (operand->kind == OPERAND_LOCAL || operand->kind == OPERAND_TENSOR_MAP)
            return scope_error(scope, "a shader takes no %s",
                               operand->tensor_map ? "tensor map" : "local(BYTES)");
        if (operand->name && !assign_named(assignment, operand))
            return false;
        OperandList *list = is_reference(operand) ? &references : &values;
        if (!operand->name)
            VEC_PUSH(assignment->arena, list, operand);
    }
    return assign_references(assignment, references) && assign_values(assignment, values) &&
           check_complete(assignment);
}

static const char *name_of(const Resource *resource) {
    const Type *type = resource->type;
    if (resource->name && *resource->name)
        return resource->name;
    return type && type->name && *type->name ? type->name : "a variable with no name";
}

// The variables in use that seem to share the binding by accident, or none. GLSL has each binding
// written out, so there several views of one kind of descriptor are meant.
static Words clashing_names(Arena *arena, const Shader *shader, const ShaderParam *param) {
    Words names = {0};
    const Resource *first = NULL;
    bool clashes = false;
    for (size_t i = 0; i < param->resource_count; i++) {
        const Resource *resource = &param->resources[i];
        if (!resource->is_used)
            continue;
        clashes |= first && (shader->has_registers || first->kind != resource->kind);
        first = first ? first : resource;
        VEC_PUSH(arena, &names, name_of(resource));
    }
    return clashes ? names : (Words){0};
}

// bytes(x) says that the sharing is meant.
static bool check_sharing(const Assignment *assignment, const Shader *shader, bool is_assigned) {
    VEC_EACH (param, assignment->params) {
        Words names = clashing_names(assignment->arena, shader, param);
        if (!names.count || (is_assigned && param->operands.items[0]->is_raw))
            continue;
        (void)scope_error(assignment->scope, "%s share binding %u of set %u",
                          words_join(assignment->arena, names, " and "), param->place.binding,
                          param->place.set);
        diag_hint(assignment->scope->diag,
                  "give each its own binding%s; if they are views of one buffer, pass bytes(NAME)",
                  shader->has_registers ? ", with register() on all or [[vk::binding]] on all"
                                        : "");
        return false;
    }
    return true;
}

bool shader_params_assign(Arena *arena, Scope *scope, const Shader *shader,
                          const LaunchPlan *launch, ShaderParams *params) {
    Assignment assignment = {arena, scope, launch, params};
    *params = (ShaderParams){0};
    add_bindings(&assignment, shader);
    if (shader->push_constants)
        add_push_constants(&assignment, shader->push_constants);
    VEC_EACH (constant, &shader->constants)
        add_constant(&assignment, constant);
    // A shared binding is also the likely cause of arguments that find no place.
    bool is_assigned = assign_all(&assignment);
    return check_sharing(&assignment, shader, is_assigned) && is_assigned;
}
