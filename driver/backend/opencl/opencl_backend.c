#include "backend/opencl/opencl_state.h"

#include "backend/masks.h"
#include "backend/opencl/oclgrind_sanitizer.h"
#include "backend/opencl/opencl_compiler.h"
#include "backend/opencl/opencl_input.h"
#include "backend/opencl/opencl_probe.h"
#include "backend/opencl/opencl_spirv.h"
#include "compile/prebuilt.h"

#include <errno.h>

static bool is_device(Arena *arena, const OpenClApi *cl, cl_device_id id, const Device *device) {
    Str name = str_of(opencl_api_device_info(arena, cl, id, CL_DEVICE_NAME).ptr);
    Str uuid = opencl_api_device_info(arena, cl, id, CL_DEVICE_UUID_KHR);
    if (device->uuid && uuid.len == CL_UUID_SIZE_KHR &&
        strcmp(library_uuid_text(arena, (const unsigned char *)uuid.ptr), device->uuid) != 0)
        return false;
    return str_eq(str_trim(name), str_trim(str_of(device->name)));
}

// A test's own environment may show other devices than the probe saw.
static bool find_device(Session *session, OpenClState *opencl) {
    const Device *device = session->task->device;
    OpenClDevices all = opencl_api_devices(session->arena, &opencl->cl, session->diag);
    for (size_t i = 0; i < all.count; i++) {
        opencl->device = all.items[((size_t)device->ordinal + i) % all.count];
        if (is_device(session->arena, &opencl->cl, opencl->device.id, device))
            return true;
    }
    return false;
}

// On a platform older than OpenCL 2.1, the loader would call a function pointer that the platform
// does not have.
static SubGroupQuery find_sub_group_info(Arena *arena, const OpenClState *opencl) {
    const OpenClApi *cl = &opencl->cl;
    Str most = opencl_api_device_info(arena, cl, opencl->device.id, CL_DEVICE_MAX_NUM_SUB_GROUPS);
    if (most.len == sizeof(cl_uint) && *(const cl_uint *)most.ptr && cl->GetKernelSubGroupInfo)
        return cl->GetKernelSubGroupInfo;
    Str extensions = opencl_api_device_info(arena, cl, opencl->device.id, CL_DEVICE_EXTENSIONS);
    if (!str_has(extensions, STR("_subgroups")))
        return NULL;
    return (SubGroupQuery)cl->GetExtensionFunctionAddressForPlatform(opencl->device.platform,
                                                                     "clGetKernelSubGroupInfoKHR");
}

static void close_context(OpenClState *opencl) {
    while (opencl->kept.count)
        opencl->cl.ReleaseMemObject(opencl->kept.items[--opencl->kept.count]);
    for (size_t i = 0; i < COUNT_OF(opencl->queues); i++) {
        if (opencl->queues[i])
            opencl->cl.ReleaseCommandQueue(opencl->queues[i]);
        opencl->queues[i] = NULL;
    }
    opencl->cl.ReleaseContext(opencl->context);
    opencl->context = NULL;
    opencl->is_spent = false;
}

static Ending open_device(Session *session) {
    OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    if (opencl->is_spent)
        close_context(opencl);
    if (opencl->context)
        return ENDED_PASSED;
    if (opencl_api_load(&opencl->cl, session->diag) != LOADED)
        return session_fault(session, true, OPENCL_LIBRARY " cannot be loaded");
    if (!find_device(session, opencl))
        return session_fault(session, true, "OpenCL no longer lists it");
    Str name = opencl_api_device_info(session->arena, cl, opencl->device.id, CL_DEVICE_NAME);
    if (str_starts(name, STR("Oclgrind")) && !session->task->sanitize &&
        !oclgrind_open_log(session->libraries.arena, &opencl->oclgrind))
        return session_fault(session, true, strerror(errno));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)opencl->device.platform, 0};
    cl_int status;
    opencl->context = cl->CreateContext(properties, 1, &opencl->device.id, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        return session_fault(session, true, opencl_api_error(session->arena, status));
    size_t bits = opencl_limit(opencl, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    opencl->alignment = bits / 8 > sizeof(cl_long16) ? bits / 8 : sizeof(cl_long16);
    opencl->sub_group_info = find_sub_group_info(session->arena, opencl);
    return ENDED_PASSED;
}

static bool load_binary(Session *session, const char *options, Program *program) {
    const OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    const unsigned char *bytes = (const unsigned char *)str_dup(session->arena, program->binary);
    cl_int status;
    cl_program handle = cl->CreateProgramWithBinary(opencl->context, 1, &opencl->device.id,
                                                    &program->binary.len, &bytes, NULL, &status);
    if (status != CL_SUCCESS)
        return false;
    if (cl->BuildProgram(handle, 1, &opencl->device.id, options, NULL, NULL) == CL_SUCCESS)
        program->loaded = handle;
    else
        cl->ReleaseProgram(handle);
    return program->loaded;
}

// A driver may reject a binary for reasons of its own, so this falls back on the source.
static Ending load(Session *session, const KernelBuild *build, Program *program, Str *log) {
    if (session->task->format == FORMAT_SPIRV)
        return opencl_spirv_load(session, build, program, log);
    OpenClInput input;
    Compilation compilation = session_compilation(session, build);
    if (!opencl_input_make(&compilation, &input)) {
        session->reason = compilation.reason;
        return ENDED_SELF_SKIPPED;
    }
    if (!input.keeps_variables && load_binary(session, input.options, program))
        return ENDED_PASSED;
    compilation.includes = includes_trace(session->arena, session->task, build, (Words){0});
    *program = (Program){0};
    Ending ending = opencl_compiler.compile(&opencl_compiler, &compilation, program);
    *log = program->log;
    return ending;
}

static void save(Session *session, Program *program) {
    const OpenClApi *cl = &((OpenClState *)session->state)->cl;
    size_t size = 0;
    if (cl->GetProgramInfo(program->loaded, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL))
        return;
    char *bytes = arena_alloc(session->arena, size);
    if (!cl->GetProgramInfo(program->loaded, CL_PROGRAM_BINARIES, sizeof(bytes), &bytes, NULL))
        program->binary = (Str){bytes, size};
}

static void unload(Session *session, Program *program) {
    OpenClState *opencl = session->state;
    size_t kept = 0;
    VEC_EACH (opened, &opencl->kernels) {
        if (opened->program == program->loaded)
            opencl->cl.ReleaseKernel(opened->kernel);
        else
            opencl->kernels.items[kept++] = *opened;
    }
    opencl->kernels.count = kept;
    opencl->is_spent = opencl->kept.count && !kept;
    opencl->cl.ReleaseProgram(program->loaded);
}

// PoCL and NVIDIA's driver report no size for variables, so the source is searched too.
static bool may_have_variables(Session *session, const KernelBuild *build, const Program *program) {
    const OpenClState *opencl = session->state;
    size_t size = 0;
    if (session->task->format == FORMAT_SPIRV)
        return true;
    if (opencl_limit(opencl, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE))
        opencl->cl.GetProgramBuildInfo(program->loaded, opencl->device.id,
                                       CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof(size),
                                       &size, NULL);
    Compilation compilation = session_compilation(session, build);
    return size || opencl_input_may_have_variables(&compilation);
}

const Backend opencl_backend = {
    .name = "opencl",
    .library = OPENCL_LIBRARY,
    .advice = "install your GPU vendor's OpenCL driver, or PoCL to run on the CPU "
              "(apt install pocl-opencl-icd); `clinfo -l` should list a device",
    .probe = opencl_probe,
    .lists = CONSTANT_LIST(PinList, {NVIDIA_MASK, ","}, {INTEL_MASK, ","}, {AMD_OPENCL_MASK, ","},
                           {POCL_LIST, " "}),
    .sanitizer = &oclgrind_sanitizer,
    .runtime = &opencl_runtime,
    .layout = {.pads_triples = true, .largest_alignment = sizeof(cl_long16), .pointer_size = 8},
    .formats = 1U << FORMAT_DEVICE_BINARY | 1U << FORMAT_SPIRV,
    .compilers = CONSTANT_LIST(const Compiler *, &opencl_compiler, &prebuilt_spv),
    .health_file = "card-check.cl",
    .health_source = "kernel void fill(global int *data, int first) {\n"
                     "    data[get_global_id(0)] = first + get_global_id(0);\n"
                     "}\n",
    .state_size = sizeof(OpenClState),
    .open = open_device,
    .load = load,
    .open_kernel = opencl_open_kernel,
    .save = save,
    .unload = unload,
    .may_have_variables = may_have_variables,
};
