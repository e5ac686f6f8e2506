#include "compile/prebuilt.h"

// The driver refuses bytes past ASCII even in comments.
static Str as_ascii(Arena *arena, Str source) {
    char *text = str_dup(arena, source);
    for (size_t i = 0; i < source.len; i++)
        if ((unsigned char)text[i] > 127)
            text[i] = '?';
    return (Str){text, source.len};
}

static Ending take_as_it_is(const Compiler *compiler, Compilation *compilation, Program *program) {
    const KernelBuild *build = compilation->build;
    Arena *arena = compilation->arena;
    program->binary =
        compiler->format == FORMAT_PTX ? as_ascii(arena, build->source) : build->source;
    VEC_EACH (name, &build->kernels)
        VEC_PUSH(arena, &program->kernels, (ProgramKernel){*name, *name});
    return ENDED_PASSED;
}

#define PREBUILT(word, its_format)                                                                 \
    {                                                                                              \
        .name = word, .suffixes = CONSTANT_LIST(const char *, "." word), .format = (its_format),   \
        .place = COMPILES_IN_SLOT, .takes_prebuilt = true, .compile = take_as_it_is                \
    }

const Compiler prebuilt_ptx = PREBUILT("ptx", FORMAT_PTX);
const Compiler prebuilt_cubin = PREBUILT("cubin", FORMAT_CUBIN);
const Compiler prebuilt_fatbin = PREBUILT("fatbin", FORMAT_FATBIN);
