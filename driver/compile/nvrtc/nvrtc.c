#include "compile/nvrtc/nvrtc.h"

#include "compile/nvrtc/nvrtc_shortcuts.h"

#include <stdlib.h>

// The number before any dot, or 0.
static int major_of(const Device *device, const char *value) {
    Str major, rest;
    int64_t number = 0;
    str_cut(str_of(features_value(&device->features, str_of(value))), '.', &major, &rest);
    return str_to_int(major, &number) ? (int)number : 0;
}

static int sm_of(const Device *device) {
    return major_of(device, "sm");
}

// A worker compiles for one kind of card, so it keeps the first NVRTC that it chose.
static Ending start(Compilation *compilation, Words *system_folders) {
    NvrtcApi *nvrtc = compilation->state;
    const Device *device = compilation->task->device;
    NvrtcNeed need = {sm_of(device), major_of(device, "cuda-version")};
    if (nvrtc->version ||
        nvrtc_api_load(compilation->libraries->arena, nvrtc, need, compilation->diag) == LOADED) {
        *system_folders = nvrtc->header_folders;
        return ENDED_PASSED;
    }
    diag_report_error(compilation->diag, (Loc){compilation->task->path, 0},
                      "compiling it needs NVRTC (libnvrtc.so), which cannot be loaded");
    diag_hint(compilation->diag, "install the CUDA toolkit, or set CUDA_PATH to its folder");
    compilation->reason = "NVRTC was not found";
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
    int wanted = sm_of(device), best = nvrtc_api_architecture(arena, nvrtc, wanted);
    if (best && best < wanted)
        return str_printf(arena, "--gpu-architecture=compute_%d", best);
    return str_printf(arena, "--gpu-architecture=sm_%d", wanted);
}

static const char *named_architecture(Words options) {
    const char *name = find_option(options, "arch");
    return name ? name : find_option(options, "gpu-architecture");
}

// The architecture that the build needs and this NVRTC does not have, or NULL.
static const char *unknown_architecture(const Compilation *compilation, const NvrtcApi *nvrtc) {
    Arena *arena = compilation->arena;
    const char *named = named_architecture(compilation->build->options);
    int sm = sm_of(compilation->task->device);
    if (!named)
        return sm && !nvrtc_api_architecture(arena, nvrtc, sm) ? str_printf(arena, "sm_%d", sm)
                                                               : NULL;
    Str digits = str_of(named);
    if (!str_skip(&digits, STR("sm_")) && !str_skip(&digits, STR("compute_")))
        return NULL;
    sm = (int)strtol(digits.ptr, NULL, 10);
    return sm > 0 && nvrtc_api_architecture(arena, nvrtc, sm) != sm ? named : NULL;
}

static Words options_of(Compilation *compilation, const NvrtcApi *nvrtc, const KernelBuild *build) {
    Arena *arena = compilation->arena;
    Words options = words_copy(arena, build->options);
    if (!named_architecture(options))
        VEC_PUSH(arena, &options, architecture_option(arena, nvrtc, compilation->task->device));
    if (build->grf)
        VEC_PUSH(arena, &options, str_printf(arena, "--maxrregcount=%d", build->grf));
    // Its own cache would start the driver in every compiler worker.
    if (nvrtc->version >= 1209 && !find_option(options, "no-cache"))
        VEC_PUSH(arena, &options, "--no-cache");
    // Without it, tests in different folders can share a precompiled header.
    if (compilation->includes.headers.count || compilation->includes.obstacle)
        VEC_PUSH(arena, &options,
                 str_printf(arena, "-I%s", task_folder(arena, compilation->task, build)));
    VEC_EACH (folder, &nvrtc->header_folders)
        VEC_PUSH(arena, &options, str_printf(arena, "-I%s", *folder));
    return options;
}

static Ending run_nvrtc(void *context, CudaRun *run) {
    const NvrtcJob *job = context;
    NvrtcResult result = nvrtc_run_quickly(job, run);
    if (!result)
        return ENDED_PASSED;
    if (result == NVRTC_FAILURE_COMPILATION || result == NVRTC_FAILURE_INVALID_OPTION)
        return ENDED_FAILED;
    diag_report_error(job->compilation->diag, (Loc){job->compilation->build->path, 0},
                      "NVRTC failed: %s", job->nvrtc->GetErrorString(result));
    return ENDED_MALFORMED;
}

// Whether NVRTC objects to host code, or misses a header or a name of the C++ library.
static bool needs_host_compiler(Str log) {
    Words signs = WORDS("in JIT mode", "namespace \"std\" has no member");
    return words_occur_in(signs, log) ||
           (str_has(log, STR("open source file")) && str_has(log, STR("include <")));
}

static Ending compile(const Compiler *compiler, Compilation *compilation, Program *program) {
    (void)compiler;
    const NvrtcApi *nvrtc = compilation->state;
    const KernelBuild *build = compilation->build;
    const char *unknown = unknown_architecture(compilation, nvrtc);
    if (unknown)
        return compiler_refuse_device(
            compilation, str_printf(compilation->arena, "NVRTC cannot build for %s", unknown),
            str_printf(compilation->arena,
                       "this is NVRTC %d.%d; install a toolkit that knows it (CUDA 12 has sm_50 "
                       "and later) and name it with -D cuda_path=FOLDER",
                       nvrtc->version / 100, nvrtc->version % 100));
    NvrtcJob job = {compilation, nvrtc, .options = options_of(compilation, nvrtc, build),
                    .headers = cuda_headers_make(compilation->arena, build, &compilation->includes,
                                                 nvrtc->header_folders)};
    Ending ending = cuda_kernels_compile(compilation, run_nvrtc, &job, program);
    if (ending == ENDED_FAILED && needs_host_compiler(program->log))
        compilation->advice = "NVRTC takes no host code, and has neither the C++ library nor the "
                              "system's headers; for those, add the line `COMPILER: nvcc`";
    return ending;
}

const Compiler nvrtc_compiler = {
    .name = "nvrtc",
    .suffixes = CONSTANT_LIST(const char *, ".cu", ".cuh"),
    .format = FORMAT_CUBIN,
    .place = COMPILES_IN_WORKER,
    .line_option = "-lineinfo",
    .state_size = sizeof(NvrtcApi),
    .start = start,
    .compile = compile,
};
