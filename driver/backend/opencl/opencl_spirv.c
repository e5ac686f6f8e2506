#include "backend/opencl/opencl_spirv.h"

#include "backend/opencl/opencl_compiler.h"
#include "backend/opencl/opencl_state.h"
#include "compile/spirv/module.h"

// What the module needs and the device lacks, or NULL.
static const char *find_lack(Session *session, const SpirvModule *module) {
    static const struct {
        uint32_t capability;
        const char *name, *feature;
    } needs[] = {{SpvCapabilityFloat64, "Float64", "aspect-fp64"},
                 {SpvCapabilityFloat16, "Float16", "aspect-fp16"},
                 {SpvCapabilityInt64Atomics, "Int64Atomics", "aspect-atomic64"},
                 {SpvCapabilityImageBasic, "ImageBasic", "images"}};
    const OpenClState *opencl = session->state;
    Arena *arena = session->arena;
    Str taken = str_trim(str_of(
        opencl_api_device_info(arena, &opencl->cl, opencl->device.id, CL_DEVICE_IL_VERSION).ptr));
    const char *version =
        str_printf(arena, "SPIR-V_%u.%u", module->version >> 16, module->version >> 8 & 0xff);
    if (!module->has_kernels)
        return "the SPIR-V is a shader, and no OpenCL kernel";
    if (!opencl->cl.CreateProgramWithIL || !str_has(taken, STR("SPIR-V")))
        return "the device takes no SPIR-V";
    // Some list only the newest version.
    Words versions = words_split(arena, taken, " ");
    words_sort(&versions);
    if (strcmp(version, *VEC_LAST(&versions)) > 0)
        return str_printf(arena, "the program is %s, and the device takes %.*s", version,
                          STR_ARG(taken));
    VEC_EACH (capability, &module->capabilities)
        for (size_t i = 0; i < COUNT_OF(needs); i++)
            if (needs[i].capability == *capability &&
                !features_has(&session->task->device->features, str_of(needs[i].feature)))
                return str_printf(arena,
                                  "the kernel needs the capability %s, and the device lacks %s",
                                  needs[i].name, needs[i].feature);
    return NULL;
}

Ending opencl_spirv_load(Session *session, const KernelBuild *build, Program *program, Str *log) {
    const OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    Arena *arena = session->arena;
    SpirvModules modules;
    const char *flaw = spirv_read(arena, program->binary, &modules);
    if (flaw) {
        *log = str_of(str_printf(arena, "%s: error: not valid SPIR-V: %s\n", build->path, flaw));
        return ENDED_FAILED;
    }
    const SpirvModule *module = modules.items;
    const char *lack = find_lack(session, module);
    if (lack)
        return session_lacks(session, "%s", lack);
    // The options of a source were its compiler's.
    const char *options = session->task->is_prebuilt ? words_join(arena, build->options, " ") : "";
    cl_int status;
    program->loaded = cl->CreateProgramWithIL(opencl->context, module->words,
                                              module->word_count * sizeof(uint32_t), &status);
    if (status == CL_SUCCESS)
        status = cl->BuildProgram(program->loaded, 1, &opencl->device.id, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return ENDED_PASSED;
    Str said = program->loaded ? opencl_build_log(session, program->loaded) : STR("");
    *log = str_of(str_printf(arena, "%.*s\n%s: error: the driver refuses the SPIR-V: %s\n",
                             STR_ARG(said), build->path, opencl_api_error(arena, status)));
    return ENDED_FAILED;
}
