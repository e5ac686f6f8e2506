#include "compile/nvrtc/nvrtc.h"

#include "compile/nvrtc/nvrtc_api.h"
#include "compile/nvrtc/nvrtc_headers.h"
#include "compile/signature.h"

// Where NVRTC places errors in name expressions.
#define NAME_MAP "__nv_name_map("

typedef struct NvrtcJob {
    Compilation *compilation;
    const NvrtcApi *nvrtc;
    const KernelBuild *build;
    Words options;
    CudaHeaders headers;
    bool with_signatures;
} NvrtcJob;

static Ending start(Compilation *compilation, Words *system_folders) {
    NvrtcApi *nvrtc = compilation->state;
    if (nvrtc->version ||
        nvrtc_api_load(compilation->libraries->arena, nvrtc, compilation->diag) == LOADED) {
        *system_folders = nvrtc->header_folders;
        return ENDED_PASSED;
    }
    diag_report_error(compilation->diag, (Loc){compilation->task->path, 0},
                      "compiling it needs NVRTC (libnvrtc.so), which cannot be loaded");
    diag_hint(compilation->diag, "install the CUDA toolkit, or set CUDA_PATH to its folder");
    return ENDED_TOOL_MISSING;
}

// The value of `-name` or `--name`, after an `=` or as the next word. NULL if it is not given.
static const char *find_option(Words options, const char *name) {
    for (size_t i = 0; i < options.count; i++) {
        Str word = str_of(options.items[i]);
        if (!(str_skip(&word, STR("--")) || str_skip(&word, STR("-"))) ||
            !str_skip(&word, str_of(name)))
            continue;
        if (str_skip(&word, STR("=")))
            return word.ptr;
        if (!word.len)
            return i + 1 < options.count ? options.items[i + 1] : "";
    }
    return NULL;
}

// For a card that is newer than NVRTC, the driver compiles the PTX of the latest one it knows.
static const char *architecture_option(Arena *arena, const NvrtcApi *nvrtc, const Device *device) {
    int64_t wanted = 0;
    int count = 0, best = 0;
    str_to_int(str_of(features_value(&device->features, STR("sm"))), &wanted);
    nvrtc->GetNumSupportedArchs(&count);
    int *known = ARENA_ARRAY(arena, int, (size_t)count);
    nvrtc->GetSupportedArchs(known);
    for (int i = 0; i < count; i++)
        if (known[i] <= wanted && known[i] > best)
            best = known[i];
    if (best && best < wanted)
        return str_printf(arena, "--gpu-architecture=compute_%d", best);
    return str_printf(arena, "--gpu-architecture=sm_%d", (int)wanted);
}

static Words options_of(Compilation *compilation, const NvrtcApi *nvrtc, const KernelBuild *build) {
    Arena *arena = compilation->arena;
    Words options = words_copy(arena, build->options);
    if (!find_option(options, "arch") && !find_option(options, "gpu-architecture"))
        VEC_PUSH(arena, &options, architecture_option(arena, nvrtc, compilation->task->device));
    if (build->grf)
        VEC_PUSH(arena, &options, str_printf(arena, "--maxrregcount=%d", build->grf));
    // Its own cache would start the driver in every compiler worker.
    if (nvrtc->version >= 1209 && !find_option(options, "no-cache"))
        VEC_PUSH(arena, &options, "--no-cache");
    VEC_PUSH(arena, &options,
             str_printf(arena, "-I%s", task_folder(arena, compilation->task, build)));
    VEC_EACH (folder, &nvrtc->header_folders)
        VEC_PUSH(arena, &options, str_printf(arena, "-I%s", *folder));
    return options;
}

static Str fetch(Arena *arena, NvrtcProgram handle, NvrtcResult (*measure)(NvrtcProgram, size_t *),
                 NvrtcResult (*get)(NvrtcProgram, char *)) {
    size_t size = 0;
    if (measure(handle, &size) || !size)
        return STR("");
    char *bytes = arena_alloc(arena, size + 1);
    return get(handle, bytes) ? STR("") : (Str){bytes, size};
}

static void read_results(const NvrtcJob *job, NvrtcProgram handle, Words names, Program *program) {
    const NvrtcApi *nvrtc = job->nvrtc;
    Arena *arena = job->compilation->arena;
    program->binary = fetch(arena, handle, nvrtc->GetCUBINSize, nvrtc->GetCUBIN);
    if (!program->binary.len)
        program->binary = fetch(arena, handle, nvrtc->GetPTXSize, nvrtc->GetPTX);
    VEC_EACH (name, &names) {
        ProgramKernel kernel = {*name};
        const char *lowered = NULL;
        if (!nvrtc->GetLoweredName(handle, *name, &lowered))
            kernel.symbol = str_dup(arena, str_of(lowered));
        if (job->with_signatures &&
            !nvrtc->GetLoweredName(handle, cuda_signature_expression(arena, *name), &lowered))
            cuda_signature_read(arena, lowered, &kernel);
        VEC_PUSH(arena, &program->kernels, kernel);
    }
}

static NvrtcResult run_nvrtc(const NvrtcJob *job, Words names, Program *program) {
    const NvrtcApi *nvrtc = job->nvrtc;
    Arena *arena = job->compilation->arena;
    NvrtcProgram handle = NULL;
    *program = (Program){0};
    Buf source = {0};
    if (task_define_macros(&source, job->build))
        buf_puts(&source, "#line 1\n");
    buf_add(&source, job->build->source);
    if (job->with_signatures && names.count)
        cuda_signature_add_templates(&source);
    NvrtcResult result = nvrtc->CreateProgram(&handle, buf_finish(&source, arena).ptr,
                                              job->build->path, (int)job->headers.names.count,
                                              job->headers.texts.items, job->headers.names.items);
    if (result)
        return result;
    VEC_EACH (name, &names) {
        nvrtc->AddNameExpression(handle, *name);
        if (job->with_signatures)
            nvrtc->AddNameExpression(handle, cuda_signature_expression(arena, *name));
    }
    result = nvrtc->CompileProgram(handle, (int)job->options.count, job->options.items);
    program->log = str_of(fetch(arena, handle, nvrtc->GetProgramLogSize, nvrtc->GetProgramLog).ptr);
    if (!result)
        read_results(job, handle, names, program);
    nvrtc->DestroyProgram(&handle);
    return result;
}

// The first thing that the log holds against a name expression, or NULL.
static const char *name_complaint(Arena *arena, Str log) {
    for (Str line; str_next_line(&log, &line);) {
        size_t at = str_find(line, STR("error: "));
        if (str_starts(line, STR(NAME_MAP)) && at != STR_NONE)
            return str_dup(arena, str_from(line, at + strlen("error: ")));
    }
    return NULL;
}

// A LAUNCH of a kernel that is not there is the script's mistake, which must not pass for a compile
// error. So the source is tried alone, and then with each name.
static NvrtcResult sort_out_names(const NvrtcJob *job, Words names, Program *program) {
    Arena *arena = job->compilation->arena;
    NvrtcResult result = run_nvrtc(job, (Words){0}, program);
    if (result)
        return result;
    Words good = {0};
    VEC(ProgramKernel) missing = {0};
    VEC_EACH (name, &names) {
        run_nvrtc(job, WORDS(*name), program);
        const char *problem = name_complaint(arena, program->log);
        if (problem)
            VEC_PUSH(arena, &missing, (ProgramKernel){*name, .problem = problem});
        else
            VEC_PUSH(arena, &good, *name);
    }
    result = run_nvrtc(job, good, program);
    VEC_APPEND(arena, &program->kernels, &missing);
    return result;
}

// Turns NVRTC's `file(3): error` into the `file:3: error` that editors know.
static Str with_usual_places(Arena *arena, Str log) {
    Buf out = {0};
    for (Str line; str_next_line(&log, &line);) {
        size_t close = str_find(line, STR("): "));
        const char *open = close == STR_NONE ? NULL : memrchr(line.ptr, '(', close);
        size_t at = open ? (size_t)(open - line.ptr) : 0;
        int64_t number;
        if (at && line.ptr[0] != ' ' && str_to_int(str_slice(line, at + 1, close), &number)) {
            buf_printf(&out, "%.*s:%lld", (int)at, line.ptr, (long long)number);
            line = str_from(line, close + 1);
        }
        buf_add(&out, line);
        buf_putc(&out, '\n');
    }
    return buf_finish(&out, arena);
}

static Ending compile(const Compiler *compiler, Compilation *compilation, Program *program) {
    (void)compiler;
    const NvrtcApi *nvrtc = compilation->state;
    const KernelBuild *build = compilation->build;
    const Includes *includes = &compilation->includes;
    Arena *arena = compilation->arena;
    NvrtcJob job = {compilation, nvrtc, build, .options = options_of(compilation, nvrtc, build),
                    .headers = cuda_headers_make(arena, build, includes, nvrtc->header_folders)};
    Words names = {0};
    VEC_EACH (name, &build->kernels)
        words_add_once(arena, &names, *name);
    job.with_signatures = !str_is(str_of(find_option(build->options, "std")), "c++03");
    NvrtcResult result = run_nvrtc(&job, names, program);
    if (result == NVRTC_FAILURE_COMPILATION && name_complaint(arena, program->log))
        result = sort_out_names(&job, names, program);
    program->log = with_usual_places(arena, program->log);
    if (!result)
        return ENDED_PASSED;
    if (result == NVRTC_FAILURE_COMPILATION || result == NVRTC_FAILURE_INVALID_OPTION)
        return ENDED_FAILED;
    diag_report_error(compilation->diag, (Loc){build->path, 0}, "NVRTC failed: %s",
                      nvrtc->GetErrorString(result));
    return ENDED_MALFORMED;
}

const Compiler nvrtc_compiler = {
    .name = "nvrtc",
    .suffixes = CONSTANT_LIST(const char *, ".cu", ".cuh"),
    .format = FORMAT_CUBIN,
    .place = COMPILES_IN_WORKER,
    .state_size = sizeof(NvrtcApi),
    .start = start,
    .compile = compile,
};
