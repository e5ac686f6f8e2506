#include "compile/cuda/kernels.h"

#include "compile/cuda/binary.h"
#include "compile/cuda/catalog.h"
#include "compile/cuda/log.h"
#include "compile/cuda/signature.h"
#include "compile/cuda/spelling.h"

typedef struct Search {
    Compilation *compilation;
    CudaRunner *runner;
    void *context;
    Words names; // those that the compiler has not refused
    ProgramKernels refused;
    CudaRun run; // the latest
} Search;

static Ending run_with(Search *search, Words names, bool with_signatures) {
    Arena *arena = search->compilation->arena;
    CudaRun *run = &search->run;
    *run = (CudaRun){.has_templates = with_signatures && names.count};
    VEC_EACH (name, &names)
        VEC_PUSH(arena, &run->expressions,
                 spelling_for_compiler(arena, spelling_of_launch(arena, *name)));
    for (size_t i = 0; run->has_templates && i < names.count; i++)
        VEC_PUSH(arena, &run->expressions,
                 cuda_signature_expression(arena, run->expressions.items[i]));
    Ending ending = search->runner(search->context, run);
    run->log = cuda_log_with_usual_places(arena, run->log);
    return ending;
}

static const char *our_error(const Search *search, Ending ending) {
    return ending == ENDED_FAILED ? cuda_log_our_error(search->compilation->arena, search->run.log)
                                  : NULL;
}

static CudaContents contents_of(const Search *search) {
    const Compilation *compilation = search->compilation;
    return cuda_binary_read(compilation->arena, search->run.binary, compilation->task->device);
}

// `plain` is what the source gives by itself, which lacks its templates and perhaps static kernels.
static ProgramKernel refuse(Arena *arena, const CudaContents *plain, const char *name,
                            const char *error) {
    Spelling spelling = spelling_of_launch(arena, name);
    const char *nearest = catalog_nearest(arena, plain, spelling.name);
    ProgramKernel kernel = {name, .problem = error};
    if (spelling.has_params && nearest && strcmp(nearest, spelling.name) == 0) {
        kernel.problem =
            str_printf(arena, "%s; %s", error, catalog_overload_hint(arena, plain, spelling.name));
    } else if (!spelling.has_params && strstr(error, "overloaded function")) {
        kernel.is_overloaded = true;
        kernel.problem = catalog_overload_hint(arena, plain, name);
    } else if (strstr(error, "instance of function template")) {
        kernel.problem =
            str_printf(arena, "%s; give it the template arguments that it takes", error);
    } else if (nearest && strcmp(nearest, spelling.name) != 0) {
        kernel.problem = str_printf(arena, "%s; did you mean '%s'?", error, nearest);
    }
    return kernel;
}

// Moves the names that the compiler objects to from `names` to `refused`. Where `log` does not say
// which they are, each is tried alone.
static Ending sort_names(Search *search, Str log) {
    Arena *arena = search->compilation->arena;
    CudaContents plain = contents_of(search);
    Words all = search->names;
    bool log_tells = false;
    for (size_t i = 0; i < all.count; i++)
        log_tells |= cuda_log_name_error(arena, log, i) != NULL;
    search->names = (Words){0};
    for (size_t i = 0; i < all.count; i++) {
        Ending ending = log_tells ? ENDED_PASSED : run_with(search, WORDS(all.items[i]), false);
        if (ending != ENDED_PASSED && ending != ENDED_FAILED)
            return ending;
        const char *error =
            log_tells ? cuda_log_name_error(arena, log, i) : our_error(search, ending);
        if (error)
            VEC_PUSH(arena, &search->refused, refuse(arena, &plain, all.items[i], error));
        else
            VEC_PUSH(arena, &search->names, all.items[i]);
    }
    return ENDED_PASSED;
}

// After an error in the added text. A source that ends badly causes such errors too, so it is tried
// alone first. Its macros, or a language before C++11, may also break the signatures' templates.
static Ending find_fault(Search *search) {
    Str log = search->run.log;
    Ending ending = run_with(search, (Words){0}, false);
    CudaRun alone = search->run;
    if (ending == ENDED_PASSED)
        ending = sort_names(search, log);
    if (ending != ENDED_PASSED || !search->names.count) {
        search->run = alone;
        return ending;
    }
    if (search->refused.count)
        ending = run_with(search, search->names, true);
    if (!search->refused.count || our_error(search, ending))
        ending = run_with(search, search->names, false);
    const char *error = our_error(search, ending);
    if (!error)
        return ending;
    diag_report_error(search->compilation->diag, (Loc){search->compilation->task->path, 0},
                      "the compiler refuses the kernels' names: %s", error);
    return ENDED_MALFORMED;
}

static ProgramKernel describe(const Search *search, const CudaContents *contents, size_t index) {
    Arena *arena = search->compilation->arena;
    const CudaRun *run = &search->run;
    const char *name = search->names.items[index], *symbol = run->symbols.items[index];
    const ProgramKernel *found = symbol ? catalog_with_symbol(contents, symbol) : NULL;
    if (!symbol || (!found && contents->is_complete))
        return (ProgramKernel){name, .problem = "it is not a __global__ function of this source"};
    ProgramKernel kernel = found ? *found : (ProgramKernel){.symbol = symbol};
    kernel.name = name;
    const char *signature =
        run->has_templates ? run->symbols.items[search->names.count + index] : NULL;
    if (signature)
        cuda_signature_read(arena, signature, &kernel);
    cuda_signature_refine(arena, &kernel);
    return kernel;
}

Ending cuda_kernels_compile(Compilation *compilation, CudaRunner *runner, void *context,
                            Program *program) {
    Arena *arena = compilation->arena;
    Search search = {compilation, runner, context};
    VEC_EACH (name, &compilation->build->kernels)
        words_add_once(arena, &search.names, *name);
    Ending ending = run_with(&search, search.names, true);
    if (our_error(&search, ending))
        ending = find_fault(&search);
    program->log = cuda_log_for_user(arena, search.run.log);
    if (ending != ENDED_PASSED)
        return ending;
    program->binary = search.run.binary;
    CudaContents contents = contents_of(&search);
    for (size_t i = 0; i < search.names.count; i++)
        VEC_PUSH(arena, &program->kernels, describe(&search, &contents, i));
    VEC_APPEND(arena, &program->kernels, &search.refused);
    return ENDED_PASSED;
}
