// Which argument of a launch goes to which of a shader's bindings, push constants and
// specialisation constants. Nothing is computed here, so it can be asked before any buffer exists.
#pragma once

#include "formula/scope.h"
#include "launch/model.h"

typedef enum ShaderParamKind { PARAM_BINDING, PARAM_PUSH, PARAM_CONSTANT } ShaderParamKind;

typedef struct ShaderParam {
    ShaderParamKind kind;
    const char *label; // "the binding y", "the push constant scale"
    Words names;       // that `name=` may use
    Words block_names; // likewise, where no variable has the name
    ArgumentPlace place;
    // Of a binding: the shader's variables that share it.
    const Resource *resources;
    size_t resource_count;
    bool is_used;
    const Type *type;              // of a push constant or a constant
    VEC(const Operand *) operands; // one for each descriptor of a binding; else one at most
} ShaderParam;
typedef VEC(ShaderParam) ShaderParams;

// False after a diagnostic, if an argument has no place or the shader needs one more.
bool shader_params_assign(Arena *arena, Scope *scope, const Shader *shader,
                          const LaunchPlan *launch, ShaderParams *params);
