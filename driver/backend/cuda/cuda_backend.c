#include "backend/cuda/cuda_state.h"

#include "backend/cuda/compute_sanitizer.h"
#include "backend/cuda/cuda_memory.h"
#include "backend/cuda/cuda_printf.h"
#include "backend/cuda/cuda_probe.h"
#include "backend/masks.h"
#include "compile/nvrtc/nvrtc.h"
#include "compile/prebuilt.h"

#include <ctype.h>
#include <elf.h>

enum { JIT_LOG_BYTES = 16384 };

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
    if (cuda->context)
        return ENDED_PASSED;
    if (cuda_api_load(&cuda->cu, session->diag) != LOADED)
        return session_fault(session, true, CUDA_LIBRARY " cannot be loaded");
    CudaResult result = cu->Init(0);
    result = result ? result : find_card(session, cu, &cuda->card);
    result = result ? result : cu->DevicePrimaryCtxRetain(&cuda->context, cuda->card);
    result = result ? result : cu->CtxSetCurrent(cuda->context);
    result = result ? result : cu->EventCreate(&cuda->written, CUDA_EVENT_DISABLE_TIMING);
    // Under a sanitizer each buffer has to be an allocation of its own.
    if (!result && session->long_lived && !session->task->sanitize &&
        cu->MemAlloc(&cuda->slab, CUDA_SLAB_BYTES))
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

// Returns a copy of the binary that is aligned and ends with a NUL. The driver caches compiled PTX
// by its text and the driver's version number, so a comment with the libraries' hash keeps a
// rebuilt driver from reusing old entries.
static const char *image_of(Session *session, const Program *program) {
    const char *image = str_dup(session->arena, program->binary);
    if (session->task->format != FORMAT_PTX && !str_starts(program->binary, STR("//")))
        return image;
    return str_printf(session->arena, "%s\n// %s\n", image,
                      hash_hex(libraries_hash(&session->libraries)).text);
}

// Why the driver could load no program of this kind, whatever its text; or NULL.
static const char *find_misfit(CudaResult result, Str log) {
    Words too_new = WORDS(".target is higher than", "cannot be compiled to future architecture");
    if (result == CUDA_FAILURE_NO_BINARY_FOR_GPU || (result && words_occur_in(too_new, log)))
        return "the program is built for another architecture";
    if (result == CUDA_FAILURE_UNSUPPORTED_PTX_VERSION ||
        (result && str_has(log, STR("Unsupported .version"))))
        return "the program's PTX is newer than the driver";
    if (result == CUDA_FAILURE_JIT_COMPILER_NOT_FOUND ||
        result == CUDA_FAILURE_JIT_COMPILATION_DISABLED)
        return "the driver's PTX compiler is missing or turned off";
    return NULL;
}

static Ending load(Session *session, const KernelBuild *build, Program *program, Str *errors) {
    const CudaApi *cu = &((CudaState *)session->state)->cu;
    char log[JIT_LOG_BYTES] = "";
    int options[] = {CUDA_JIT_ERROR_LOG_BUFFER, CUDA_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                     CUDA_JIT_MAX_REGISTERS};
    void *values[] = {log, (void *)(sizeof(log) - 1), (void *)(intptr_t)build->grf};
    bool is_ptx = session->task->format == FORMAT_PTX;
    unsigned count = is_ptx && build->grf ? 3 : 2;
    CudaModule module = NULL;
    cuda_printf_prepare(session, program);
    PrintfWatch watch = cuda_printf_watch(session, session->launches_pending);
    CudaResult result =
        cu->ModuleLoadDataEx(&module, image_of(session, program), count, options, values);
    program->loaded = result ? NULL : module;
    if (!cuda_printf_is_whole(session, watch) && !result)
        return ENDED_MALFORMED;
    const char *misfit = find_misfit(result, str_of(log));
    if (misfit) {
        Compilation compilation = session_compilation(session, build);
        buf_puts(&session->diag->text, log);
        buf_end_line(&session->diag->text);
        session->reason = misfit;
        return compiler_refuse_device(&compilation, misfit, "build it for this card and driver");
    }
    if (result && *log && is_ptx && session->task->is_prebuilt) {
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

// A cubin has a section for writable variables, and a fatbin may be compressed. PTX declares a
// variable with `.global`, which in an instruction such as ld.global follows a letter.
static bool may_have_variables(Session *session, const KernelBuild *build, const Program *program) {
    (void)build;
    if (str_starts(program->binary, STR(ELFMAG)))
        return str_has(program->binary, STR(".nv.global"));
    if (session->task->format == FORMAT_FATBIN)
        return true;
    Str rest = program->binary;
    for (size_t at; (at = str_find(rest, STR(".global"))) != STR_NONE;
         rest = str_from(rest, at + 1))
        if (!at || !isalnum((unsigned char)rest.ptr[at - 1]))
            return true;
    return false;
}

// In PTX, so that a machine with no toolkit can check its cards.
static const char health_source[] = ".version 6.0\n.target sm_50\n.address_size 64\n"
                                    ".visible .entry fill(.param .u64 data, .param .u32 first) {\n"
                                    "  .reg .u32 %i, %block, %size, %first;\n"
                                    "  .reg .u64 %at;\n"
                                    "  ld.param.u64 %at, [data];\n"
                                    "  ld.param.u32 %first, [first];\n"
                                    "  mov.u32 %i, %tid.x;\n"
                                    "  mov.u32 %block, %ctaid.x;\n"
                                    "  mov.u32 %size, %ntid.x;\n"
                                    "  mad.lo.u32 %i, %block, %size, %i;\n"
                                    "  mad.wide.u32 %at, %i, 4, %at;\n"
                                    "  add.u32 %i, %i, %first;\n"
                                    "  st.u32 [%at], %i;\n"
                                    "  ret;\n"
                                    "}\n";
const Backend cuda_backend = {
    .name = "cuda",
    .library = CUDA_LIBRARY,
    .advice = "install NVIDIA's driver " CUDA_LOWEST_DRIVER
              " or later, and in a container pass the GPU in; "
              "`nvidia-smi -L` should list a device",
    .type = "gpu",
    .vendor = "nvidia",
    .probe = cuda_probe,
    .lists = CONSTANT_LIST(PinList, {NVIDIA_MASK, ","}),
    .pins_workers = true,
    .sanitizer = &compute_sanitizer,
    .runtime = &cuda_runtime,
    .layout = {.pads_triples = false, .largest_alignment = 16, .pointer_size = 8},
    .formats = 1U << FORMAT_PTX | 1U << FORMAT_CUBIN | 1U << FORMAT_FATBIN,
    .compilers = CONSTANT_LIST(const Compiler *, &nvrtc_compiler, &prebuilt_ptx, &prebuilt_cubin,
                               &prebuilt_fatbin),
    .health_file = "card-check.ptx",
    .health_source = health_source,
    .state_size = sizeof(CudaState),
    .open = open_device,
    .load = load,
    .open_kernel = cuda_open_kernel,
    .unload = unload,
    .may_have_variables = may_have_variables,
    .lock_pages = cuda_lock_pages,
    .unlock_pages = cuda_unlock_pages,
};
