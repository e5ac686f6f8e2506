#include "backend/opencl/opencl_compiler.h"

#include "backend/opencl/opencl_input.h"
#include "backend/opencl/opencl_state.h"
#include "backend/opencl/opencl_types.h"
#include "os/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// The .icd files are inputs too, since editing one selects another driver.
static void note_vendor_files(Session *session) {
    Words files = opencl_api_vendor_files(session->arena);
    VEC_EACH (file, &files)
        libraries_add(&session->libraries, *file);
}

// Compilers built on clang look in the C folders too.
static Ending start(Compilation *compilation, Words *system_folders) {
    Session *session = compilation->driver;
    *system_folders = words_copy(session->arena, WORDS("/usr/local/include", "/usr/include"));
    note_vendor_files(session);
    return session->backend->open(session);
}

Str opencl_build_log(Session *session, cl_program handle) {
    Arena *arena = session->arena;
    const OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    size_t size = 0;
    cl->GetProgramBuildInfo(handle, opencl->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = arena_alloc(arena, size + 1);
    cl->GetProgramBuildInfo(handle, opencl->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return str_trim(str_of(log));
}

static const Type *describe_param(Arena *arena, const OpenClApi *cl, cl_kernel kernel,
                                  cl_uint index) {
    cl_kernel_arg_address_qualifier space;
    size_t size = 0;
    if (cl->GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof(space), &space,
                             NULL) ||
        cl->GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &size))
        return type_new(arena, (Type){TYPE_UNKNOWN});
    char *name = arena_alloc(arena, size + 1);
    cl->GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, size, name, NULL);
    Str type, rest;
    bool pointer = str_cut(str_of(name), '*', &type, &rest);
    type = str_replace(arena, str_trim(type), STR("unsigned "), STR("u"));
    const Type *named = type_named(arena, str_dup(arena, type));
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return type_new(arena, (Type){TYPE_LOCAL_POINTER, .element = named});
    if (!pointer && str_starts(type, STR("image")) && str_ends(type, STR("_t")))
        return type_new(arena, (Type){TYPE_IMAGE, named->name});
    if (str_is(type, "sampler_t"))
        return type_new(arena, (Type){TYPE_SAMPLER, named->name});
    if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return type_new(arena, (Type){TYPE_POINTER, .element = named});
    return named;
}

static Words kernel_names(Arena *arena, const OpenClApi *cl, cl_program handle) {
    size_t size = 0;
    cl->GetProgramInfo(handle, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = arena_alloc(arena, size + 1);
    cl->GetProgramInfo(handle, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    return words_split(arena, str_of(names), ";");
}

static const char *list_kernels(Arena *arena, const OpenClApi *cl, cl_program handle) {
    Words known = kernel_names(arena, cl, handle);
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
    for (cl_uint i = 0; i < count; i++)
        VEC_PUSH(arena, &kernel.params, describe_param(arena, cl, created, i));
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
    int lock = opencl_input_lock(session->task, input);
    status = cl->BuildProgram(program->loaded, 1, &opencl->device.id, input->options, NULL, NULL);
    file_close(&lock);
    Str log = opencl_build_log(session, program->loaded);
    program->log = opencl_input_restore(session->arena, input, log);
    return status;
}

typedef struct Built {
    Session *session;
    OpenClInput input;
} Built;

// Standard error is muted: Clang prints counts of errors and warnings there, and this build's are
// not the user's.
static cl_program rebuild(void *context, Str added) {
    const Built *built = context;
    Session *session = built->session;
    const OpenClState *opencl = session->state;
    OpenClInput input = built->input;
    input.source = str_printf(session->arena, "%s%.*s", input.source, STR_ARG(added));
    int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0),
        nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    Program probed = {0};
    cl_int status = build_source(session, &input, &probed);
    dup2(errors, STDERR_FILENO);
    file_close(&errors);
    file_close(&nowhere);
    if (status != CL_SUCCESS && probed.loaded)
        opencl->cl.ReleaseProgram(probed.loaded);
    return status == CL_SUCCESS ? probed.loaded : NULL;
}

// Oclgrind lists a kernel, and then will not make it, if it has a function or a type that it lacks.
static bool is_runnable(Compilation *compilation, const Program *program) {
    const OpenClState *opencl = compilation->driver->state;
    if (!compilation->task->device->simulator)
        return true;
    Words listed = kernel_names(compilation->arena, &opencl->cl, program->loaded);
    VEC_EACH (kernel, &program->kernels)
        if (!kernel->symbol && words_has(listed, kernel->name))
            compilation->reason = str_printf(
                compilation->arena, "%s cannot load %s, which uses something that it lacks",
                compilation->task->device->simulator, kernel->name);
    return !compilation->reason;
}

static Ending compile(const Compiler *compiler, Compilation *compilation, Program *program) {
    (void)compiler;
    Session *session = compilation->driver;
    const KernelBuild *build = compilation->build;
    Arena *arena = session->arena;
    const OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    OpenClInput input;
    if (!opencl_input_make(compilation, &input))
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
    if (!is_runnable(compilation, program))
        return ENDED_SELF_SKIPPED;
    opencl_types_resolve(compilation, rebuild, &(Built){session, input}, program);
    return ENDED_PASSED;
}

const Compiler opencl_compiler = {
    .name = "opencl",
    .suffixes = CONSTANT_LIST(const char *, ".cl", ".opencl"),
    .format = FORMAT_DEVICE_BINARY,
    .place = COMPILES_IN_DRIVER,
    .shows_macros = true,
    .start = start,
    .compile = compile,
};
