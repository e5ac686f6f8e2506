#include "compile/prebuilt.h"

#include "compile/cuda/binary.h"
#include "compile/cuda/catalog.h"
#include "compile/spirv/language.h"

// The driver refuses bytes past ASCII even in comments.
static Str as_ascii(Arena *arena, Str source) {
    char *text = str_dup(arena, source);
    for (size_t i = 0; i < source.len; i++)
        if ((unsigned char)text[i] > 127)
            text[i] = '?';
    return (Str){text, source.len};
}

Ending prebuilt_read(Compilation *compilation, Format format, Str bytes, Program *program) {
    const KernelBuild *build = compilation->build;
    Arena *arena = compilation->arena;
    program->binary = format == FORMAT_PTX ? as_ascii(arena, bytes) : bytes;
    if (format == FORMAT_SPIRV)
        return spirv_describe_program(compilation, program);
    CudaContents contents = cuda_binary_read(arena, program->binary, compilation->task->device);
    // The driver is not told a program's size, and would read past its end.
    if (contents.is_cut_short) {
        diag_report_error(compilation->diag, (Loc){build->path, 0}, "the %s is cut short",
                          format_names[format]);
        return ENDED_MALFORMED;
    }
    VEC_EACH (name, &build->kernels)
        VEC_PUSH(arena, &program->kernels, catalog_find(arena, &contents, *name));
    VEC_EACH (name, &build->variables)
        VEC_PUSH(arena, &program->variables, catalog_find_variable(arena, &contents, *name));
    return ENDED_PASSED;
}

static Ending take_as_it_is(const Compiler *compiler, Compilation *compilation, Program *program) {
    return prebuilt_read(compilation, compiler->format, compilation->build->source, program);
}

#define PREBUILT(word, its_format)                                                                 \
    {                                                                                              \
        .name = (word), .suffixes = CONSTANT_LIST(const char *, "." word), .format = (its_format), \
        .place = COMPILES_IN_SLOT, .takes_prebuilt = true, .compile = take_as_it_is                \
    }

const Compiler prebuilt_ptx = PREBUILT("ptx", FORMAT_PTX);
const Compiler prebuilt_cubin = PREBUILT("cubin", FORMAT_CUBIN);
const Compiler prebuilt_fatbin = PREBUILT("fatbin", FORMAT_FATBIN);
const Compiler prebuilt_spv = PREBUILT("spv", FORMAT_SPIRV);
