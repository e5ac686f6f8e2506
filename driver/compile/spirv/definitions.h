// What the ids of a module stand for: their names, decorations, types and values.
#pragma once

#include "base/map.h"
#include "compile/spirv/module.h"
#include "launch/runtime.h"

// From SPV_KHR_untyped_pointers, which older headers lack.
enum {
    OP_UNTYPED_VARIABLE = 4418,
    OP_UNTYPED_ACCESS_CHAIN = 4419,
    OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN = 4420,
    OP_UNTYPED_POINTER_ACCESS_CHAIN = 4423,
    OP_UNTYPED_IN_BOUNDS_POINTER_ACCESS_CHAIN = 4424,
    OP_UNTYPED_ARRAY_LENGTH = 4425,
};

typedef struct Definition {
    const Instruction *instruction; // an empty one, if the module has not defined the id
    const char *name;               // or NULL
    Instructions notes;             // its decorations, and its members' decorations and names
    const Type *type;               // that it is; opaque for anything but data
    Type *pointer;                  // the same, if it is a pointer
    int depth;                      // of that type
    uint64_t value;                 // of a scalar constant; 0 if it cannot be worked out
    // For whoever follows the code.
    bool is_used, is_measured;
    struct Definition *root; // the variable into which this pointer leads
} Definition;

typedef struct Definitions {
    Arena *arena;
    Map by_id;
    VEC(Definition *) variables, constants; // those outside functions
} Definitions;

// The arguments that are specialisation constants take the place of the default values.
Definitions definitions_read(Arena *arena, const SpirvModule *module, const Dispatch *dispatch);
// Never NULL.
Definition *definitions_get(Definitions *definitions, uint32_t id);
// That of the id which an operand of this one's instruction holds.
Definition *definitions_follow(Definitions *definitions, const Definition *from, size_t operand);
// `value` may be NULL. It is left alone if there is no such decoration.
bool definition_decoration(const Definition *definition, uint32_t decoration, uint32_t *value);
