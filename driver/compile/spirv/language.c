// The command gets a copy of the build's source, which need not be any file's text: it may be a
// mutant, or one shader of a script that holds several.
#include "compile/spirv/language.h"

#include "compile/includes.h"
#include "compile/invoker.h"
#include "compile/spirv/reflect.h"
#include "compile/tokens.h"

static const char *list_entries(Arena *arena, SpirvModules modules) {
    Words names = {0};
    VEC_EACH (module, &modules)
        VEC_EACH (entry, &module->entry_points)
            if (spirv_is_compute(entry))
                words_add_once(arena, &names, entry->name);
    return names.count ? str_printf(arena, "the program has %s", words_join(arena, names, ", "))
                       : "the program has no entry point for compute";
}

Ending spirv_describe_program(Compilation *compilation, Program *program) {
    Arena *arena = compilation->arena;
    SpirvModules modules;
    const char *flaw = spirv_read(arena, program->binary, &modules);
    if (flaw) {
        program->log = str_of(str_printf(arena, "%.*s%s: error: not valid SPIR-V: %s\n",
                                         STR_ARG(program->log), compilation->build->path, flaw));
        return ENDED_FAILED;
    }
    VEC_EACH (name, &compilation->build->kernels) {
        const SpirvModule *module = NULL;
        const EntryPoint *entry = spirv_find_entry(modules, *name, &module);
        ProgramKernel kernel = {*name, entry ? *name : NULL,
                                .params_known = entry && module->has_kernels};
        if (!entry)
            kernel.problem = list_entries(arena, modules);
        if (kernel.params_known)
            kernel.params = spirv_reflect_params(arena, module, entry);
        VEC_PUSH(arena, &program->kernels, kernel);
    }
    return ENDED_PASSED;
}

// Adds the log, with the user's file in place of our copy.
static void add_log(const Invoker *invoker, Program *program, Str log, const char *copy) {
    Arena *arena = invoker->compilation->arena;
    log = str_replace(arena, log, str_of(copy), str_of(invoker->compilation->build->path));
    if (!str_has(program->log, log))
        program->log = str_of(str_printf(arena, "%.*s%.*s", STR_ARG(program->log), STR_ARG(log)));
}

// Debug information names the source, as a sanitizer's reports then do.
static void add_binary(const Invoker *invoker, Buf *joined, Str binary, const char *copy) {
    SpirvModules modules;
    if (!str_has(binary, str_of(copy)) ||
        spirv_read(invoker->compilation->arena, binary, &modules)) {
        buf_add(joined, binary);
        return;
    }
    VEC_EACH (module, &modules)
        spirv_write_renamed(joined, module, copy, invoker->compilation->build->path);
}

// A directive goes on in the next comment after a backslash, of which a compiler would warn.
static Str without_continued_comments(Arena *arena, Str source) {
    char *text = str_dup(arena, source), *backslash = NULL;
    for (Str rest = source, line; str_next_line(&rest, &line);) {
        bool is_comment = str_starts(str_trim(line), STR("//"));
        if (backslash && is_comment)
            *backslash = ' ';
        backslash = is_comment && str_ends(line, STR("\\"))
                        ? text + (line.ptr - source.ptr) + line.len - 1
                        : NULL;
    }
    return (Str){text, source.len};
}

// Joined files each begin with a #line, and GLSL allows nothing before its #version.
static Str without_first_line_mark(Str source) {
    Str line;
    if (str_starts(source, STR("#line ")))
        str_next_line(&source, &line);
    return source;
}

static bool has_tokens(const Tokens *tokens, Words wanted) {
    for (size_t at = 0; at < tokens->all.count; at++) {
        size_t matched = 0;
        while (matched < wanted.count && tokens_is(tokens, at + matched, wanted.items[matched]))
            matched++;
        if (matched == wanted.count)
            return true;
    }
    return false;
}

// Whether the source or one of its headers has these tokens in a row.
static bool code_has(const Compilation *compilation, Words wanted) {
    Arena *arena = compilation->arena;
    Includes includes = includes_trace(arena, compilation->task, compilation->build, (Words){0});
    VEC_PUSH(arena, &includes.headers, (Header){.text = compilation->build->source});
    VEC_EACH (header, &includes.headers) {
        Tokens tokens = tokens_read(arena, header->text);
        if (has_tokens(&tokens, wanted))
            return true;
    }
    return false;
}

// The compilers' options that move registers apart would move a [[vk::binding]] too.
static bool binds_by_registers(const Invoker *invoker) {
    return invoker->recipe->language->has_registers &&
           code_has(invoker->compilation, WORDS("register", "(")) &&
           !code_has(invoker->compilation, WORDS("vk", ":", ":", "binding"));
}

// glslc says so only of code with no other error. slangc also says so of a function that it could
// not read.
static bool lacks_entry_point(const Invoker *invoker, Str log) {
    return str_has(log, STR("stage: Entry point not found")) ||
           (str_has(log, STR("no function found matching entry point name")) &&
            !code_has(invoker->compilation, WORDS(invoker->kernel, "(")));
}

// This is the script's mistake, which `not` must not take for a fault of the shader.
static Ending refuse_entry_point(const Invoker *invoker) {
    const Compilation *compilation = invoker->compilation;
    diag_report_error(compilation->diag, (Loc){compilation->build->path, 0},
                      "there is no kernel '%s'", invoker->kernel);
    diag_hint(compilation->diag, "%s found no entry point of that name",
              invoker->recipe->compiler.name);
    return ENDED_MALFORMED;
}

// A command with %{kernel} runs once for each, and the modules are joined.
static Ending translate(Invoker *invoker, Program *program) {
    Arena *arena = invoker->compilation->arena;
    const KernelBuild *build = invoker->compilation->build;
    const char *suffix = str_printf(arena, ".%s", invoker->recipe->language->name);
    Str source = without_continued_comments(arena, without_first_line_mark(build->source));
    const char *copy = invoker_write(invoker, source, suffix);
    Words kernels = WORDS("main");
    if (build->kernels.count && recipe_has_place(arena, invoker->recipe, PLACE_KERNEL))
        kernels = build->kernels;
    Ending ending = copy ? ENDED_PASSED : ENDED_MALFORMED;
    Buf binary = {0};
    invoker->has_registers = binds_by_registers(invoker);
    for (size_t i = 0; ending == ENDED_PASSED && i < kernels.count; i++) {
        Program made;
        invoker->kernel = kernels.items[i];
        ending = invoker_run(invoker, copy, build->options, &made);
        if (ending == ENDED_FAILED && lacks_entry_point(invoker, made.log))
            ending = refuse_entry_point(invoker);
        add_binary(invoker, &binary, made.binary, copy);
        add_log(invoker, program, made.log, copy);
    }
    program->binary = buf_finish(&binary, arena);
    return ending;
}

// Drivers trust a shader, and an invalid one may crash them or seem to work. OpenCL's drivers
// check what they are given.
static Ending validate(Invoker *invoker, Program *program) {
    SpirvModules modules;
    spirv_read(invoker->compilation->arena, program->binary, &modules);
    Ending ending = ENDED_PASSED;
    VEC_EACH (module, &modules) {
        if (ending != ENDED_PASSED || module->has_kernels || !invoker->recipe->check.count)
            continue;
        Str log = {0}, bytes = {(const char *)module->words, module->word_count * sizeof(uint32_t)};
        const char *copy = invoker_write(invoker, bytes, ".spv");
        if (!copy)
            return ENDED_MALFORMED;
        ending = invoker_check(invoker, copy, &log);
        add_log(invoker, program, log, copy);
    }
    return ending;
}

static Ending compile(Invoker *invoker, Program *program) {
    Ending ending = ENDED_PASSED;
    if (invoker->recipe->command.count)
        ending = translate(invoker, program);
    else
        program->binary = invoker->compilation->build->source;
    if (ending == ENDED_PASSED)
        ending = spirv_describe_program(invoker->compilation, program);
    if (ending == ENDED_PASSED)
        ending = validate(invoker, program);
    if (ending == ENDED_PASSED)
        program->inputs = invoker_inputs(invoker);
    return ending;
}

const SourceLanguage glsl_language = {
    .name = "glsl", .compile = compile, .gives_spirv = true, .reads_c = true};
const SourceLanguage hlsl_language = {.name = "hlsl",
                                      .compile = compile,
                                      .gives_spirv = true,
                                      .has_registers = true,
                                      .reads_c = true};
// Its `import` brings in code that no #include names.
const SourceLanguage slang_language = {
    .name = "slang", .compile = compile, .gives_spirv = true, .has_registers = true};
const SourceLanguage spvasm_language = {.name = "spvasm", .compile = compile, .gives_spirv = true};
const SourceLanguage spv_language = {
    .name = "spv", .compile = compile, .gives_spirv = true, .is_built = true};
