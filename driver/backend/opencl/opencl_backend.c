#include "backend/opencl/opencl_state.h"

#include "backend/opencl/opencl_input.h"
#include "os/file.h"

// A CPU runtime makes its machine code at the launch, and only a program from source keeps that.
static Builder builder(const Device *device, const char *path) {
    (void)path;
    return str_is(str_of(device->type), "cpu") ? BUILDER_DEVICE : BUILDER_DRIVER;
}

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

// The loader would call a platform from before 2.1 through a slot that it does not have.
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

static Ending open_context(Session *session) {
    OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    if (opencl->context)
        return ENDED_PASSED;
    if (opencl_api_load(&opencl->cl, session->diag) != LOADED)
        return session_fault(session, true, OPENCL_LIBRARY " cannot be loaded");
    if (!find_device(session, opencl))
        return session_fault(session, true, "OpenCL no longer lists it");
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)opencl->device.platform, 0};
    cl_int status;
    opencl->context = cl->CreateContext(properties, 1, &opencl->device.id, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        return session_fault(session, true, opencl_api_error(session->arena, status));
    cl_uint bits = 0;
    cl->GetDeviceInfo(opencl->device.id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof(bits), &bits, NULL);
    opencl->alignment = bits / 8 > sizeof(cl_long16) ? bits / 8 : sizeof(cl_long16);
    opencl->sub_group_info = find_sub_group_info(session->arena, opencl);
    return ENDED_PASSED;
}

static Ending open_device(Session *session) {
    Ending ending = open_context(session);
    session->runtime = opencl_runtime;
    session->runtime.alignment = ((OpenClState *)session->state)->alignment;
    return ending;
}

// An edited .icd file puts another driver in the place of the one that is loaded.
static void note_vendor_files(Session *session) {
    Words files = opencl_api_vendor_files(session->arena);
    VEC_EACH (file, &files)
        libraries_add(&session->libraries, *file);
}

// Compilers built on clang look in the C folders too.
static Ending start_compiler(Session *session, const KernelBuild *build, Words *system_folders) {
    (void)build;
    *system_folders = words_copy(session->arena, WORDS("/usr/local/include", "/usr/include"));
    note_vendor_files(session);
    return open_context(session);
}

static Str build_log(Arena *arena, const OpenClState *opencl, cl_program handle) {
    const OpenClApi *cl = &opencl->cl;
    size_t size = 0;
    cl->GetProgramBuildInfo(handle, opencl->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = arena_alloc(arena, size + 1);
    cl->GetProgramBuildInfo(handle, opencl->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return str_trim(str_of(log));
}

// A typedef keeps its own name, which the script then does not know as a type.
static bool describe_param(Arena *arena, const OpenClApi *cl, cl_kernel kernel, cl_uint index,
                           Param *param) {
    cl_kernel_arg_address_qualifier space;
    size_t size = 0;
    if (cl->GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof(space), &space,
                             NULL) ||
        cl->GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &size))
        return false;
    char *name = arena_alloc(arena, size + 1);
    cl->GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, size, name, NULL);
    Str type, rest;
    bool pointer = str_cut(str_of(name), '*', &type, &rest);
    type = str_replace(arena, str_trim(type), STR("unsigned "), STR("u"));
    *param = (Param){PARAM_SCALAR, str_dup(arena, type)};
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        param->kind = PARAM_LOCAL;
    else if (!pointer && str_starts(type, STR("image")) && str_ends(type, STR("_t")))
        param->kind = PARAM_IMAGE;
    else if (str_is(type, "sampler_t"))
        param->kind = PARAM_SAMPLER;
    else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        param->kind = PARAM_POINTER;
    return true;
}

static const char *list_kernels(Arena *arena, const OpenClApi *cl, cl_program handle) {
    size_t size = 0;
    cl->GetProgramInfo(handle, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = arena_alloc(arena, size + 1);
    cl->GetProgramInfo(handle, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    Words known = words_split(arena, str_of(names), ";");
    return known.count ? str_printf(arena, "the program has %s", words_join(arena, known, ", "))
                       : NULL;
}

static ProgramKernel describe_kernel(Arena *arena, const OpenClApi *cl, cl_program handle,
                                     const char *name) {
    cl_int status;
    cl_kernel created = cl->CreateKernel(handle, name, &status);
    if (status != CL_SUCCESS)
        return (ProgramKernel){name, .problem = status == CL_INVALID_KERNEL_NAME
                                                    ? list_kernels(arena, cl, handle)
                                                    : opencl_api_error(arena, status)};
    ProgramKernel kernel = {name, name};
    cl_uint count = 0;
    kernel.params_known = !cl->GetKernelInfo(created, CL_KERNEL_NUM_ARGS, sizeof(count), &count, 0);
    for (cl_uint i = 0; i < count; i++) {
        Param param = {PARAM_UNKNOWN};
        describe_param(arena, cl, created, i, &param);
        VEC_PUSH(arena, &kernel.params, param);
    }
    cl->ReleaseKernel(created);
    return kernel;
}

static cl_int build_source(Session *session, OpenClInput *input, Program *program) {
    const OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    cl_int status;
    program->loaded =
        cl->CreateProgramWithSource(opencl->context, 1, &input->source, NULL, &status);
    if (status != CL_SUCCESS)
        return status;
    int lock = opencl_input_lock(session, input);
    status = cl->BuildProgram(program->loaded, 1, &opencl->device.id, input->options, NULL, NULL);
    file_close(&lock);
    Str log = build_log(session->arena, opencl, program->loaded);
    program->log = opencl_input_restore(session->arena, input, log);
    return status;
}

static Ending compile(Session *session, const KernelBuild *build, Includes *includes,
                      Program *program) {
    Arena *arena = session->arena;
    const OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    OpenClInput input;
    if (!opencl_input_make(session, build, includes, &input))
        return ENDED_SELF_SKIPPED;
    cl_int status = build_source(session, &input, program);
    // NVIDIA's compiler writes bad PTX for the argument types of a kernel that has no arguments.
    if (status == CL_BUILD_PROGRAM_FAILURE &&
        str_has(program->log, STR("Parsing error near '}'"))) {
        cl->ReleaseProgram(program->loaded);
        input.options += strlen(OPENCL_ARGUMENT_INFO);
        status = build_source(session, &input, program);
    }
    if (status == CL_INVALID_BUILD_OPTIONS)
        program->log = str_of(str_printf(arena, "%.*s\nthe compiler refuses the options: %s",
                                         STR_ARG(program->log), input.options));
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS)
        return ENDED_FAILED;
    session->runtime.loc = (Loc){build->path, 0};
    if (status != CL_SUCCESS)
        return opencl_check(session, status, "build it") == ENDED_DEVICE_LOST ? ENDED_DEVICE_LOST
                                                                              : ENDED_MALFORMED;
    VEC_EACH (name, &build->kernels)
        if (!program_kernel(program, *name))
            VEC_PUSH(arena, &program->kernels, describe_kernel(arena, cl, program->loaded, *name));
    return ENDED_PASSED;
}

// A driver may refuse a binary for reasons of its own, and the source is at hand.
static Ending load(Session *session, const KernelBuild *build, Program *program, Str *log) {
    const OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    OpenClInput input;
    if (!opencl_input_make(session, build, &(Includes){0}, &input))
        return ENDED_SELF_SKIPPED;
    const unsigned char *bytes = (const unsigned char *)str_dup(session->arena, program->binary);
    cl_int status;
    cl_program handle = cl->CreateProgramWithBinary(opencl->context, 1, &opencl->device.id,
                                                    &program->binary.len, &bytes, NULL, &status);
    if (status == CL_SUCCESS &&
        !cl->BuildProgram(handle, 1, &opencl->device.id, input.options, NULL, NULL)) {
        program->loaded = handle;
        return ENDED_PASSED;
    }
    if (status == CL_SUCCESS)
        cl->ReleaseProgram(handle);
    Includes includes = includes_trace(session->arena, session->task, build, (Words){0});
    *program = (Program){0};
    Ending ending = compile(session, build, &includes, program);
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
    ((OpenClState *)session->state)->cl.ReleaseProgram(program->loaded);
}

const Backend opencl_backend = {
    "opencl", sizeof(OpenClState), builder, start_compiler, compile, open_device, load, save,
    unload,
};
