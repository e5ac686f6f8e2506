#include "backend/cuda/cuda_state.h"

#include "base/path.h"

enum { JIT_LOG_BYTES = 16384 };

static bool is_ptx(const char *path) {
    return strcmp(path_suffix(path), ".ptx") == 0;
}

static Builder builder(const Device *device, const char *path) {
    (void)device;
    return is_ptx(path) ? BUILDER_DEVICE : BUILDER_TOOLKIT;
}

static Ending start_compiler(Session *session, const KernelBuild *build, Words *system_folders) {
    CudaState *cuda = session->state;
    Ending ending = is_ptx(build->path) ? ENDED_PASSED : cuda_compile_start(session, &cuda->nvrtc);
    *system_folders = cuda->nvrtc.header_folders;
    return ending;
}

// PTX is its own binary, which the driver compiles as it loads, and caches. It refuses bytes past
// ASCII even in comments.
static Ending compile(Session *session, const KernelBuild *build, Includes *includes,
                      Program *program) {
    const CudaState *cuda = session->state;
    if (!is_ptx(build->path))
        return cuda_compile(session, &cuda->nvrtc, build, includes, program);
    includes->obstacle = "the driver caches PTX";
    char *text = str_dup(session->arena, build->source);
    for (size_t i = 0; i < build->source.len; i++)
        if ((unsigned char)text[i] > 127)
            text[i] = '?';
    program->binary = (Str){text, build->source.len};
    VEC_EACH (name, &build->kernels)
        VEC_PUSH(session->arena, &program->kernels, (ProgramKernel){*name, *name});
    return ENDED_PASSED;
}

// By UUID, since the worker may see other cards than the probe did.
static CudaResult find_card(Session *session, const CudaApi *cu, CudaDevice *card) {
    const Device *device = session->task->device;
    if (!device->uuid)
        return cu->DeviceGet(card, device->ordinal);
    int count = 0;
    CudaResult result = cu->DeviceGetCount(&count);
    for (int i = 0; !result && i < count; i++)
        if (!cu->DeviceGet(card, i) &&
            str_is(str_of(cuda_api_uuid(session->arena, cu, *card)), device->uuid))
            return 0;
    return result ? result : CUDA_FAILURE_NO_DEVICE;
}

static Ending open_device(Session *session) {
    CudaState *cuda = session->state;
    const CudaApi *cu = &cuda->cu;
    session->runtime = cuda_runtime;
    if (cuda->context)
        return ENDED_PASSED;
    if (cuda_api_load(&cuda->cu, session->diag) != LOADED)
        return session_fault(session, true, CUDA_LIBRARY " cannot be loaded");
    CudaDevice card = 0;
    CudaResult result = cu->Init(0);
    result = result ? result : find_card(session, cu, &card);
    result = result ? result : cu->DevicePrimaryCtxRetain(&cuda->context, card);
    result = result ? result : cu->CtxSetCurrent(cuda->context);
    result = result ? result : cu->EventCreate(&cuda->written, CUDA_EVENT_DISABLE_TIMING);
    // Under a sanitizer each buffer has to be an allocation of its own.
    if (!result && session->long_lived && cu->MemAlloc(&cuda->slab, CUDA_SLAB_BYTES))
        cuda->slab = 0;
    return result ? session_fault(session, true, cuda_api_error(session->arena, cu, result))
                  : ENDED_PASSED;
}

// "ptxas application ptx input, line 5; error   : cause" becomes "file:5: error: cause".
static Str with_usual_places(Arena *arena, Str log, const char *path) {
    Buf out = {0};
    for (Str line, number, kind, cause; str_next_line(&log, &line);) {
        size_t at = str_find(line, STR(", line "));
        if (at != STR_NONE &&
            str_cut(str_from(line, at + strlen(", line ")), ';', &number, &kind) &&
            str_cut(kind, ':', &kind, &cause))
            buf_printf(&out, "%s:%.*s: %s:%.*s\n", path, STR_ARG(number),
                       str_has(kind, STR("warning")) ? "warning" : "error", STR_ARG(cause));
        else
            buf_printf(&out, "%.*s\n", STR_ARG(line));
    }
    return buf_finish(&out, arena);
}

static Ending load(Session *session, const KernelBuild *build, Program *program, Str *errors) {
    const CudaApi *cu = &((CudaState *)session->state)->cu;
    char log[JIT_LOG_BYTES] = "";
    int options[] = {CUDA_JIT_ERROR_LOG_BUFFER, CUDA_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                     CUDA_JIT_MAX_REGISTERS};
    void *values[] = {log, (void *)(sizeof(log) - 1), (void *)(intptr_t)build->grf};
    unsigned count = is_ptx(build->path) && build->grf ? 3 : 2;
    CudaModule module = NULL;
    // The copy is aligned, and ends with a NUL.
    CudaResult result = cu->ModuleLoadDataEx(&module, str_dup(session->arena, program->binary),
                                             count, options, values);
    program->loaded = result ? NULL : module;
    if (result && *log && is_ptx(build->path)) {
        *errors = with_usual_places(session->arena, str_of(log), build->path);
        return ENDED_FAILED;
    }
    session->runtime.loc = (Loc){build->path, 0};
    Ending ending = cuda_check(session, result, "load the program");
    if (result && *log)
        diag_hint(session->diag, "%s", log);
    return ending == ENDED_FAILED ? ENDED_MALFORMED : ending;
}

static void unload(Session *session, Program *program) {
    ((CudaState *)session->state)->cu.ModuleUnload(program->loaded);
}

const Backend cuda_backend = {
    "cuda", sizeof(CudaState), builder, start_compiler, compile, open_device, load, NULL, unload,
};
