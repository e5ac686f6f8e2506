// A SPIR-V module, split into its instructions. The bytes may be anything, so nothing here or in
// the rest of this folder trusts them.
#pragma once

#include "base/buf.h"
#include "base/words.h"

#include <spirv/unified1/spirv.h>

typedef struct Instruction {
    uint32_t opcode;
    const uint32_t *operands;
    size_t count;
} Instruction;
typedef VEC(Instruction) Instructions;

// 0 past the last one. No id is 0.
static inline uint32_t instruction_operand(const Instruction *instruction, size_t index) {
    return index < instruction->count ? instruction->operands[index] : 0;
}
// The string that starts at this operand; "" if it has no end.
const char *instruction_string(const Instruction *instruction, size_t index);

typedef struct EntryPoint {
    const char *name;
    uint32_t model, function;
} EntryPoint;

typedef struct SpirvModule {
    const uint32_t *words; // in this machine's byte order
    size_t word_count;
    uint32_t version; // 0x00010300 for 1.3
    Instructions instructions;
    VEC(uint32_t) capabilities;
    Words extensions;
    VEC(EntryPoint) entry_points;
    bool has_kernels; // for OpenCL, in place of shaders
} SpirvModule;

// A program is one module or several in a row, since some compilers take one entry point at a time.
typedef VEC(SpirvModule) SpirvModules;

// Gives what is wrong with the bytes, or NULL.
const char *spirv_read(Arena *arena, Str binary, SpirvModules *modules);
// The compute shader or OpenCL kernel of that name, and the module that has it; or NULL.
const EntryPoint *spirv_find_entry(SpirvModules modules, const char *name,
                                   const SpirvModule **module);
bool spirv_is_compute(const EntryPoint *entry);
// Appends the module, with another file's name in its debug information.
void spirv_write_renamed(Buf *out, const SpirvModule *module, const char *from, const char *to);
