#include "compile/cuda/language.h"

#include "base/path.h"
#include "compile/cuda/binary.h"
#include "compile/cuda/kernels.h"
#include "compile/cuda/log.h"
#include "compile/cuda/shield.h"
#include "os/file.h"

#include <errno.h>
#include <unistd.h>

// A folder of the user's under a plain path.
typedef struct Alias {
    const char *link, *folder;
} Alias;

typedef struct CudaJob {
    const Invoker *invoker;
    Compilation *compilation;
    const char *source; // the user's file, as #include can name it
    Words options;
    Str forced; // see includes_take_forced
    VEC(Alias) aliases;
} CudaJob;

// The same file or folder through a link, or NULL after a diagnostic. A file is reached through its
// folder, so that it still finds the headers beside it.
static const char *alias_of(CudaJob *job, const char *path) {
    Arena *arena = job->compilation->arena;
    bool is_folder = file_is_folder(path);
    Alias alias = {str_printf(arena, "%s/link-%zu-", job->invoker->folder, job->aliases.count),
                   is_folder ? path : path_folder(arena, path)};
    if (symlink(alias.folder, alias.link) != 0) {
        diag_report_error(job->compilation->diag, (Loc){alias.link, 0}, "cannot make the link: %s",
                          strerror(errno));
        return NULL;
    }
    VEC_PUSH(arena, &job->aliases, alias);
    return is_folder ? alias.link : path_join(arena, alias.link, path_base(path));
}

// A path that does not exist is left alone, since it may be a list with commas.
static bool make_paths_plain(CudaJob *job) {
    const Compilation *compilation = job->compilation;
    Arena *arena = compilation->arena;
    job->options = words_copy(arena, compilation->build->options);
    PathOption option;
    for (size_t at = 0; includes_next_option(job->options, &at, &option);) {
        const char **word = &job->options.items[option.word];
        const char *path = path_join(arena, compilation->task->cwd, *word + option.offset);
        if (invoker_is_plain(*word + option.offset) || !file_exists(path))
            continue;
        if (!(path = alias_of(job, path)))
            return false;
        *word = str_printf(arena, "%.*s%s", (int)option.offset, *word, path);
    }
    const char *source = compilation->build->path;
    job->source = strpbrk(source, "\"\n") ? alias_of(job, source) : source;
    return job->source != NULL;
}

static const char *pointer_name(Arena *arena, size_t index) {
    return str_printf(arena, "gpulit_kernel_%zu", index);
}

// Taking a kernel's address instantiates a template and keeps a static kernel, and the pointer's
// relocation gives the symbol.
static Str text_for(const CudaJob *job, const CudaRun *run) {
    Arena *arena = job->compilation->arena;
    Buf text = {0};
    task_define_macros(&text, job->compilation->build);
    buf_add(&text, job->forced);
    buf_printf(&text, strchr(job->source, '"') ? "#include <%s>\n" : "#include \"%s\"\n",
               job->source);
    buf_add(&text, run->added);
    if (run->expressions.count)
        buf_puts(&text, "#line 1 \"" CUDA_LOG_NAMES "\"\n");
    for (size_t i = 0; i < run->expressions.count; i++)
        buf_printf(&text, "__device__ const void *%s = (const void *)%s;\n", pointer_name(arena, i),
                   run->expressions.items[i]);
    return buf_finish(&text, arena);
}

// gcc writes the include chain as `In file included from A:1,` and more lines of `from B:2,`.
static bool take_include_step(Str *line) {
    Str step = str_trim(*line);
    str_skip(&step, STR("In file included "));
    if (!str_skip(&step, STR("from ")) || !(str_ends(step, STR(",")) || str_ends(step, STR(":"))))
        return false;
    *line = str_slice(step, 0, step.len - 1);
    return true;
}

// The log with the user's paths in place of ours.
static Str without_our_files(const CudaJob *job, Str log, const char *own_file) {
    Arena *arena = job->compilation->arena;
    VEC_EACH (alias, &job->aliases)
        log = str_replace(arena, log, str_of(alias->link), str_of(alias->folder));
    Buf out = {0};
    for (Str line; str_next_line(&log, &line);) {
        if (!take_include_step(&line))
            buf_printf(&out, "%.*s\n", STR_ARG(line));
        else if (!str_has(line, str_of(job->invoker->folder)))
            buf_printf(&out, "In file included from %.*s:\n", STR_ARG(line));
    }
    return str_replace(arena, buf_finish(&out, arena), str_of(own_file),
                       str_of(job->compilation->build->path));
}

static Ending run_command(void *context, CudaRun *run) {
    const CudaJob *job = context;
    Compilation *compilation = job->compilation;
    Arena *arena = compilation->arena;
    const char *path = invoker_write(job->invoker, text_for(job, run), ".cu");
    if (!path)
        return ENDED_MALFORMED;
    Program made;
    Ending ending = invoker_run(job->invoker, path, job->options, &made);
    run->log = without_our_files(job, made.log, path);
    if (ending != ENDED_PASSED)
        return ending;
    run->binary = made.binary;
    CudaContents contents = cuda_binary_read(arena, made.binary, compilation->task->device);
    for (size_t i = 0; i < run->expressions.count; i++)
        VEC_PUSH(arena, &run->symbols, map_get(&contents.pointers, str_of(pointer_name(arena, i))));
    if (contents.is_complete || contents.pointers.entries.count)
        return ENDED_PASSED;
    diag_report_error(compilation->diag, job->invoker->recipe->loc,
                      "what the compiler %s wrote is not PTX, a cubin or an uncompressed fatbin",
                      job->invoker->recipe->compiler.name);
    return ENDED_MALFORMED;
}

// A compiler that lacks its host compiler, or is too old for the card, exits as it does for a bad
// source. An empty source tells the two apart, since such a compiler fails on that too.
static Ending check_compiler(const CudaJob *job, Program *program) {
    const Compilation *compilation = job->compilation;
    const char *path = invoker_write(job->invoker, STR("\n"), ".cu");
    Program made;
    Ending ending = path ? invoker_run(job->invoker, path, (Words){0}, &made) : ENDED_MALFORMED;
    if (ending == ENDED_PASSED)
        return ENDED_FAILED;
    program->log = STR("");
    if (ending != ENDED_FAILED)
        return ending;
    const char *trouble = str_printf(compilation->arena, "cannot compile even an empty file for %s",
                                     compilation->task->device->kind);
    return invoker_report_missing(job->invoker, trouble, made.log);
}

static Ending compile(Invoker *invoker, Program *program) {
    CudaJob job = {invoker, invoker->compilation};
    Ending ending =
        make_paths_plain(&job) ? shield_headers(invoker, &job.options) : ENDED_MALFORMED;
    if (job.compilation->build->macros.count)
        job.forced =
            includes_take_forced(job.compilation->arena, job.compilation->task->cwd, &job.options);
    if (ending == ENDED_PASSED)
        ending = cuda_kernels_compile(job.compilation, run_command, &job, program);
    if (ending == ENDED_FAILED && !str_has(program->log, str_of(job.compilation->build->path)))
        return check_compiler(&job, program);
    // What was read through a link in our folder cannot be checked once that is gone.
    if (ending == ENDED_PASSED && !job.aliases.count)
        program->inputs = invoker_inputs(invoker);
    return ending;
}

const SourceLanguage cuda_language = {.name = "cuda", .compile = compile, .reads_c = true};
