#include "compile/spirv/module.h"

#include <string.h>

enum { HEADER_WORDS = 5, VERSION_WORD = 1 };

const char *instruction_string(const Instruction *instruction, size_t index) {
    if (index >= instruction->count)
        return "";
    const char *text = (const char *)&instruction->operands[index];
    return memchr(text, 0, (instruction->count - index) * sizeof(uint32_t)) ? text : "";
}

static void add_instruction(Arena *arena, SpirvModule *module, Instruction instruction) {
    uint32_t first = instruction_operand(&instruction, 0);
    VEC_PUSH(arena, &module->instructions, instruction);
    if (instruction.opcode == SpvOpCapability) {
        VEC_PUSH(arena, &module->capabilities, first);
        module->has_kernels |= first == SpvCapabilityKernel;
    } else if (instruction.opcode == SpvOpExtension) {
        VEC_PUSH(arena, &module->extensions, instruction_string(&instruction, 0));
    } else if (instruction.opcode == SpvOpEntryPoint) {
        VEC_PUSH(arena, &module->entry_points,
                 (EntryPoint){instruction_string(&instruction, 2), first,
                              instruction_operand(&instruction, 1)});
    }
}

// It ends where the next begins: the magic number is the start of no instruction.
static const char *read_module(Arena *arena, const uint32_t *words, size_t count,
                               SpirvModule *module) {
    size_t at = HEADER_WORDS;
    bool is_in_function = false;
    if (count <= at)
        return "it is cut short";
    *module = (SpirvModule){words, .version = words[VERSION_WORD]};
    while (at < count && words[at] != SpvMagicNumber) {
        size_t length = words[at] >> SpvWordCountShift;
        uint32_t opcode = words[at] & SpvOpCodeMask;
        if (!length)
            return str_printf(arena, "the instruction at word %zu has no length", at);
        if (length > count - at)
            return "it is cut short";
        add_instruction(arena, module, (Instruction){opcode, &words[at + 1], length - 1});
        is_in_function = opcode == SpvOpFunction || (is_in_function && opcode != SpvOpFunctionEnd);
        at += length;
    }
    module->word_count = at;
    return is_in_function ? "it is cut short" : NULL;
}

const char *spirv_read(Arena *arena, Str binary, SpirvModules *modules) {
    size_t count = binary.len / sizeof(uint32_t);
    uint32_t *words = ARENA_ARRAY(arena, uint32_t, count + 1);
    *modules = (SpirvModules){0};
    if (count)
        memcpy(words, binary.ptr, count * sizeof(uint32_t));
    if (words[0] == __builtin_bswap32(SpvMagicNumber))
        for (size_t i = 0; i < count; i++)
            words[i] = __builtin_bswap32(words[i]);
    if (words[0] != SpvMagicNumber)
        return "it does not begin with SPIR-V's magic number";
    if (binary.len % sizeof(uint32_t))
        return "its size is no multiple of 4 bytes";
    for (size_t at = 0; at < count;) {
        SpirvModule module;
        const char *flaw = read_module(arena, words + at, count - at, &module);
        if (flaw)
            return flaw;
        VEC_PUSH(arena, modules, module);
        at += module.word_count;
    }
    return NULL;
}

bool spirv_is_compute(const EntryPoint *entry) {
    return entry->model == SpvExecutionModelGLCompute || entry->model == SpvExecutionModelKernel;
}

const EntryPoint *spirv_find_entry(SpirvModules modules, const char *name,
                                   const SpirvModule **module) {
    VEC_EACH (each, &modules) {
        *module = each;
        VEC_EACH (entry, &each->entry_points)
            if (spirv_is_compute(entry) && strcmp(entry->name, name) == 0)
                return entry;
    }
    return NULL;
}

static void write_words(Buf *out, const uint32_t *words, size_t count) {
    buf_add(out, (Str){(const char *)words, count * sizeof(uint32_t)});
}

void spirv_write_renamed(Buf *out, const SpirvModule *module, const char *from, const char *to) {
    size_t length = strlen(to), padded = length / sizeof(uint32_t) + 1;
    write_words(out, module->words, HEADER_WORDS);
    VEC_EACH (each, &module->instructions) {
        if (each->opcode != SpvOpString || strcmp(instruction_string(each, 1), from) != 0) {
            write_words(out, each->operands - 1, each->count + 1);
            continue;
        }
        uint32_t first = (uint32_t)(2 + padded) << SpvWordCountShift | SpvOpString;
        write_words(out, (uint32_t[]){first, instruction_operand(each, 0)}, 2);
        buf_puts(out, to);
        buf_add(out, (Str){"\0\0\0", padded * sizeof(uint32_t) - length});
    }
}
