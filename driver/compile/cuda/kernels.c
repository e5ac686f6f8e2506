#include "compile/cuda/kernels.h"

#include "compile/cuda/binary.h"
#include "compile/cuda/catalog.h"
#include "compile/cuda/log.h"
#include "compile/cuda/signature.h"
#include "compile/cuda/spelling.h"
#include "compile/cuda/structs.h"

typedef struct Name {
    const char *text;
    bool is_variable;
} Name;
typedef VEC(Name) Names;

typedef struct Search {
    Compilation *compilation;
    CudaRunner *runner;
    void *context;
    Names names; // those that the compiler has not refused, kernels first
    StructQueries structs;
    Program refused; // the other kernels and variables
    CudaRun run;     // the latest
} Search;

// The expressions are those of the names, then of the structs, then of the kernels' signatures.
static void ask_for_types(const Search *search, Names names, CudaRun *run) {
    Arena *arena = search->compilation->arena;
    for (size_t i = 0; i < search->structs.count; i++)
        VEC_PUSH(arena, &run->expressions,
                 cuda_structs_expression(arena, &search->structs.items[i], i));
    for (size_t i = 0; i < names.count && !names.items[i].is_variable; i++)
        VEC_PUSH(arena, &run->expressions,
                 cuda_signature_expression(arena, run->expressions.items[i]));
    if (run->expressions.count == names.count)
        return;
    Buf added = {0};
    cuda_signature_add_templates(&added);
    cuda_structs_add_templates(&added, search->structs);
    run->added = buf_finish(&added, arena);
}

static Ending run_with(Search *search, Names names, bool with_types) {
    Arena *arena = search->compilation->arena;
    CudaRun *run = &search->run;
    *run = (CudaRun){0};
    VEC_EACH (name, &names)
        VEC_PUSH(arena, &run->expressions,
                 name->is_variable
                     ? str_printf(arena, "&%s", name->text)
                     : spelling_for_compiler(arena, spelling_of_launch(arena, name->text)));
    if (with_types)
        ask_for_types(search, names, run);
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
    Names all = search->names;
    bool log_tells = false;
    for (size_t i = 0; i < all.count; i++)
        log_tells |= cuda_log_error_at(arena, log, CUDA_LOG_NAMES, i) != NULL;
    search->names = (Names){0};
    for (size_t i = 0; i < all.count; i++) {
        Ending ending =
            log_tells ? ENDED_PASSED : run_with(search, (Names){&all.items[i], 1}, false);
        if (ending != ENDED_PASSED && ending != ENDED_FAILED)
            return ending;
        const char *error = log_tells ? cuda_log_error_at(arena, log, CUDA_LOG_NAMES, i)
                                      : our_error(search, ending);
        Name name = all.items[i];
        if (!error)
            VEC_PUSH(arena, &search->names, name);
        else if (name.is_variable)
            VEC_PUSH(arena, &search->refused.variables, (ProgramVariable){name.text, NULL, error});
        else
            VEC_PUSH(arena, &search->refused.kernels, refuse(arena, &plain, name.text, error));
    }
    return ENDED_PASSED;
}

// Finds the cause of an error in the added text. A source with an unclosed construct causes such
// errors too, so it is first compiled alone. Its macros, or a language before C++11, may also break
// the signature templates.
static Ending find_fault(Search *search) {
    Str log = search->run.log;
    size_t count = search->names.count;
    Ending ending = run_with(search, (Names){0}, false);
    CudaRun alone = search->run;
    if (ending == ENDED_PASSED)
        ending = sort_names(search, log);
    if (ending != ENDED_PASSED || (!search->names.count && !search->structs.count)) {
        search->run = alone;
        return ending;
    }
    if (search->names.count < count)
        ending = run_with(search, search->names, true);
    if (search->names.count == count || our_error(search, ending))
        ending = run_with(search, search->names, false);
    const char *error = our_error(search, ending);
    if (!error)
        return ending;
    diag_report_error(search->compilation->diag, (Loc){search->compilation->task->path, 0},
                      "the compiler refuses the kernels' names: %s", error);
    return ENDED_MALFORMED;
}

// Stops asking about the structs at which the latest run has errors. False if there are none.
static bool drop_refused_structs(Search *search) {
    Arena *arena = search->compilation->arena;
    StructQueries all = search->structs;
    search->structs = (StructQueries){0};
    for (size_t i = 0; i < all.count; i++)
        if (!cuda_log_error_at(arena, search->run.log, CUDA_LOG_STRUCTS, i))
            VEC_PUSH(arena, &search->structs, all.items[i]);
    return search->structs.count < all.count;
}

// The symbol of an expression after those of the names, or NULL if it was not asked for.
static const char *type_symbol(const Search *search, size_t index) {
    index += search->names.count;
    return index < search->run.symbols.count ? search->run.symbols.items[index] : NULL;
}

static ProgramKernel describe(const Search *search, const CudaContents *contents, size_t index) {
    Arena *arena = search->compilation->arena;
    const CudaRun *run = &search->run;
    const char *name = search->names.items[index].text, *symbol = run->symbols.items[index];
    const ProgramKernel *found = symbol ? catalog_with_symbol(contents, symbol) : NULL;
    if (!symbol || (!found && contents->is_complete))
        return (ProgramKernel){name, .problem = "it is not a __global__ function of this source"};
    ProgramKernel kernel = found ? *found : (ProgramKernel){.symbol = symbol};
    kernel.name = name;
    const char *signature = type_symbol(search, search->structs.count + index);
    if (signature)
        kernel.params = cuda_signature_types(arena, signature);
    kernel.params_known |= signature != NULL;
    cuda_signature_refine(arena, &kernel);
    return kernel;
}

static ProgramVariable describe_variable(const Search *search, const CudaContents *contents,
                                         size_t index) {
    const char *name = search->names.items[index].text, *symbol = search->run.symbols.items[index];
    if (symbol && (words_has(contents->variables, symbol) || !contents->is_complete))
        return (ProgramVariable){name, symbol};
    return (ProgramVariable){name, .problem = "the source has that name for something else"};
}

static void describe_all(const Search *search, Program *program) {
    Arena *arena = search->compilation->arena;
    CudaContents contents = contents_of(search);
    for (size_t i = 0; i < search->names.count; i++) {
        if (search->names.items[i].is_variable)
            VEC_PUSH(arena, &program->variables, describe_variable(search, &contents, i));
        else
            VEC_PUSH(arena, &program->kernels, describe(search, &contents, i));
    }
    VEC_APPEND(arena, &program->kernels, &search->refused.kernels);
    VEC_APPEND(arena, &program->variables, &search->refused.variables);
    for (size_t i = 0; i < search->structs.count; i++) {
        const char *symbol = type_symbol(search, i);
        SourceStruct found;
        if (symbol && cuda_structs_read(arena, &search->structs.items[i], symbol, &found))
            VEC_PUSH(arena, &program->structs, found);
    }
}

static void add_names(Search *search, Words texts, bool are_variables) {
    Arena *arena = search->compilation->arena;
    Words distinct = {0};
    VEC_EACH (text, &texts)
        words_add_once(arena, &distinct, *text);
    VEC_EACH (text, &distinct)
        VEC_PUSH(arena, &search->names, (Name){*text, are_variables});
}

Ending cuda_kernels_compile(Compilation *compilation, CudaRunner *runner, void *context,
                            Program *program) {
    Arena *arena = compilation->arena;
    Search search = {compilation, runner, context, .structs = cuda_structs_to_ask(compilation)};
    add_names(&search, compilation->build->kernels, false);
    add_names(&search, compilation->build->variables, true);
    Ending ending = run_with(&search, search.names, true);
    if (ending == ENDED_FAILED && drop_refused_structs(&search))
        ending = run_with(&search, search.names, true);
    if (our_error(&search, ending))
        ending = find_fault(&search);
    program->log = cuda_log_for_user(arena, search.run.log);
    if (ending != ENDED_PASSED)
        return ending;
    program->binary = search.run.binary;
    describe_all(&search, program);
    return ENDED_PASSED;
}
