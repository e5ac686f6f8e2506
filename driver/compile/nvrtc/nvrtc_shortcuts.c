#include "compile/nvrtc/nvrtc_shortcuts.h"

#include "base/bounds.h"
#include "compile/precompiled.h"
#include "compile/tokens.h"

#include <sys/stat.h>

// cuda_fp16.h may lead to a few dozen headers, and its precompiled form has 8 MB and saves 10 ms.
// A block header of CUB leads to several hundred, has 170 MB and saves over a second.
enum { LEAST_HEADERS = 100, LEAST_MIB = 24, LIKELY_BYTES_PER_HEADER = 200 * 1024 };

#define NO_MESSAGES "--pch-messages=false"
// Parts of the names that --minimal leaves out, and of the macro that tells of it.
#define RUNTIME_SIGNS                                                                              \
    "cuda CUDA_ CUDART CU_ CUuuid CUstream CUevent tex surf RTC _VERSION libraryProp"

typedef struct Start {
    const NvrtcJob *job;
    Str lines;
} Start;

// Precompiles without the FOR macros, which the toolkit's headers never see. It must give no
// warning, since the builds that use the result would not show it.
static bool precompile(void *context, const char *path) {
    const Start *start = context;
    Compilation compilation = *start->job->compilation;
    KernelBuild empty = {STR(""), "precompiled.cu"};
    compilation.build = &empty;
    NvrtcJob job = *start->job;
    job.compilation = &compilation;
    job.headers = cuda_headers_make(compilation.arena, &empty, &compilation.includes,
                                    job.nvrtc->header_folders);
    NvrtcShortcut creating = {
        start->lines, WORDS(str_printf(compilation.arena, "--create-pch=%s", path), NO_MESSAGES)};
    CudaRun run = {0};
    return !nvrtc_job_run(&job, creating, &run) && !str_trim(run.log).len &&
           !inputs_find_changed(compilation.includes.toolkit, NULL);
}

static size_t add_files(Hash *key, Inputs inputs, const char *part_of_path) {
    size_t count = 0;
    VEC_EACH (input, &inputs) {
        if (!S_ISREG(input->print.mode) || !strstr(input->path, part_of_path))
            continue;
        Hash parts[] = {input->print.shape, input->print.content, input->print.times};
        hash_add(key, str_of(input->path));
        hash_add(key, (Str){(const char *)parts, sizeof(parts)});
        count++;
    }
    return count;
}

static bool has_own_start(Words options) {
    PathOption option;
    for (size_t at = 0; includes_next_option(options, &at, &option);)
        if (option.kind != NAMES_FOLDER)
            return true;
    VEC_EACH (word, &options)
        if (**word == '-' && strstr(*word, "-pch"))
            return true;
    return false;
}

// False if the build has nothing that is worth precompiling.
static bool describe_start(Start *start, Precompiled *wanted) {
    const NvrtcJob *job = start->job;
    const Compilation *compilation = job->compilation;
    const Includes *includes = &compilation->includes;
    Arena *arena = compilation->arena;
    if (!job->nvrtc->shares_headers || !compilation->task->cache || includes->obstacle ||
        includes->is_shadowed || includes->is_dated || has_own_start(compilation->build->options))
        return false;
    Hash family = hash_of(STR("precompiled by NVRTC"));
    size_t count = add_files(&family, includes->toolkit, "");
    Str lines = count < LEAST_HEADERS
                    ? STR("")
                    : cuda_headers_leading(arena, compilation->build, includes, &job->headers);
    if (!lines.len)
        return false;
    start->lines = str_of(str_printf(arena, "%.*s#pragma nv_hdrstop\n", STR_ARG(lines)));
    hash_add(&family, lines);
    add_files(&family, compilation->libraries->inputs, "libnvrtc");
    *wanted = (Precompiled){family,          family,     count * LIKELY_BYTES_PER_HEADER,
                            LEAST_MIB * MIB, precompile, start};
    hash_add_words(&wanted->key, job->options);
    hash_add_int(&wanted->key, (uintptr_t)job->nvrtc->Version);
    CudaHeaders own =
        cuda_headers_make(arena, &(KernelBuild){0}, &(Includes){.obstacle = ""}, (Words){0});
    hash_add_words(&wanted->key, own.texts);
    return true;
}

static bool run_with_precompiled(const NvrtcJob *job, CudaRun *run) {
    Arena *arena = job->compilation->arena;
    Cache *cache = job->compilation->task->cache;
    Start start = {job};
    Precompiled wanted;
    const char *path =
        describe_start(&start, &wanted) ? precompiled_obtain(arena, cache, &wanted) : NULL;
    if (!path)
        return false;
    NvrtcShortcut using = {start.lines,
                           WORDS(str_printf(arena, "--use-pch=%s", path), NO_MESSAGES)};
    bool has_passed = !nvrtc_job_run(job, using, run);
    bool was_refused = str_has(run->log, str_of(path));
    if (has_passed && was_refused)
        precompiled_give_up(arena, cache, &wanted);
    return has_passed && !was_refused;
}

static bool may_name_runtime(Arena *arena, Str text) {
    Tokens tokens = tokens_read(arena, text);
    Words signs = words_split(arena, STR(RUNTIME_SIGNS), " ");
    VEC_EACH (token, &tokens.all)
        if (token->kind == TOKEN_WORD && words_occur_in(signs, token->text) &&
            !str_starts(token->text, STR("__CUDA_ARCH")))
            return true;
    return tokens.is_unclear;
}

// --minimal leaves out textures, surfaces and the device runtime, and saves a sixth of a small
// build.
static bool run_minimal(const NvrtcJob *job, CudaRun *run) {
    const Compilation *compilation = job->compilation;
    const Includes *includes = &compilation->includes;
    Arena *arena = compilation->arena;
    bool needs_all = job->nvrtc->version < 1204 || includes->toolkit.count || includes->obstacle ||
                     may_name_runtime(arena, compilation->build->source);
    VEC_EACH (option, &compilation->build->options)
        needs_all |=
            !str_starts(str_of(*option), STR("-I")) && may_name_runtime(arena, str_of(*option));
    VEC_EACH (header, &includes->headers)
        needs_all = needs_all || may_name_runtime(arena, header->text);
    return !needs_all && !nvrtc_job_run(job, (NvrtcShortcut){.options = WORDS("--minimal")}, run);
}

NvrtcResult nvrtc_run_quickly(const NvrtcJob *job, CudaRun *run) {
    CudaRun asked = *run;
    if (run_minimal(job, run) || run_with_precompiled(job, run))
        return 0;
    *run = asked;
    return nvrtc_job_run(job, (NvrtcShortcut){0}, run);
}
