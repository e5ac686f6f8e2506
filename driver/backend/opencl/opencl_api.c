#include "backend/opencl/opencl_api.h"

#include "base/path.h"
#include "os/file.h"

Loaded opencl_api_load(OpenClApi *cl, Diag *diag) {
    static const LibrarySymbol symbols[] = {
#define X(name, optional) {"cl" #name, offsetof(OpenClApi, name), optional},
        OPENCL_FUNCTIONS(X)
#undef X
            {0}};
    return library_load(OPENCL_LIBRARY, symbols, cl, diag);
}

static void add_devices(Arena *arena, const OpenClApi *cl, cl_platform_id platform,
                        OpenClDevices *devices, Diag *diag) {
    cl_uint count = 0;
    cl_int status = cl->GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    cl_device_id *ids = ARENA_ARRAY(arena, cl_device_id, count);
    if (status == CL_SUCCESS && count)
        status = cl->GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL);
    if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND) {
        Str name = opencl_api_platform_info(arena, cl, platform, CL_PLATFORM_NAME);
        diag_warning(diag, NOWHERE, "%s: the platform '%.*s' cannot list its devices: %s",
                     OPENCL_LIBRARY, STR_ARG(name), opencl_api_error(arena, status));
    }
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        VEC_PUSH(arena, devices, (OpenClDevice){platform, ids[i]});
}

Words opencl_api_vendor_files(Arena *arena) {
    const char *place = getenv("OCL_ICD_VENDORS");
    place = place && *place ? place : "/etc/OpenCL/vendors";
    Words files = words_copy(arena, WORDS(place)), names;
    folder_list(arena, place, &names, NULL);
    VEC_EACH (name, &names)
        VEC_PUSH(arena, &files, path_join(arena, place, *name));
    return files;
}

OpenClDevices opencl_api_devices(Arena *arena, const OpenClApi *cl, Diag *diag) {
    cl_uint count = 0;
    cl_int status = cl->GetPlatformIDs(0, NULL, &count);
    cl_platform_id *platforms = ARENA_ARRAY(arena, cl_platform_id, count);
    if (status == CL_SUCCESS && count)
        status = cl->GetPlatformIDs(count, platforms, NULL);
    if (status != CL_SUCCESS && status != CL_PLATFORM_NOT_FOUND_KHR)
        diag_warning(diag, NOWHERE, "%s cannot list its platforms: %s", OPENCL_LIBRARY,
                     opencl_api_error(arena, status));
    OpenClDevices devices = {0};
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        add_devices(arena, cl, platforms[i], &devices, diag);
    return devices;
}

Str opencl_api_device_info(Arena *arena, const OpenClApi *cl, cl_device_id device,
                           cl_device_info query) {
    size_t size = 0;
    if (cl->GetDeviceInfo(device, query, 0, NULL, &size) != CL_SUCCESS)
        return (Str){0};
    char *bytes = arena_alloc(arena, size + 1);
    bool answered = !size || cl->GetDeviceInfo(device, query, size, bytes, NULL) == CL_SUCCESS;
    return answered ? (Str){bytes, size} : (Str){0};
}

Str opencl_api_platform_info(Arena *arena, const OpenClApi *cl, cl_platform_id platform,
                             cl_platform_info query) {
    size_t size = 0;
    if (cl->GetPlatformInfo(platform, query, 0, NULL, &size) != CL_SUCCESS)
        return (Str){0};
    char *text = arena_alloc(arena, size + 1);
    bool answered = cl->GetPlatformInfo(platform, query, size, text, NULL) == CL_SUCCESS;
    return answered ? str_of(text) : (Str){0};
}

#define NAMED(code) [-(code)] = #code

const char *opencl_api_error(Arena *arena, cl_int code) {
    static const char *const names[] = {
        NAMED(CL_DEVICE_NOT_FOUND),
        NAMED(CL_DEVICE_NOT_AVAILABLE),
        NAMED(CL_COMPILER_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        NAMED(CL_OUT_OF_RESOURCES),
        NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
        NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
        NAMED(CL_BUILD_PROGRAM_FAILURE),
        NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
        NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_DEVICE_TYPE),
        NAMED(CL_INVALID_PLATFORM),
        NAMED(CL_INVALID_DEVICE),
        NAMED(CL_INVALID_CONTEXT),
        NAMED(CL_INVALID_QUEUE_PROPERTIES),
        NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_HOST_PTR),
        NAMED(CL_INVALID_MEM_OBJECT),
        NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
        NAMED(CL_INVALID_IMAGE_SIZE),
        NAMED(CL_INVALID_SAMPLER),
        NAMED(CL_INVALID_BINARY),
        NAMED(CL_INVALID_BUILD_OPTIONS),
        NAMED(CL_INVALID_PROGRAM),
        NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
        NAMED(CL_INVALID_KERNEL_NAME),
        NAMED(CL_INVALID_KERNEL_DEFINITION),
        NAMED(CL_INVALID_KERNEL),
        NAMED(CL_INVALID_ARG_INDEX),
        NAMED(CL_INVALID_ARG_VALUE),
        NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_KERNEL_ARGS),
        NAMED(CL_INVALID_WORK_DIMENSION),
        NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_WORK_ITEM_SIZE),
        NAMED(CL_INVALID_GLOBAL_OFFSET),
        NAMED(CL_INVALID_EVENT_WAIT_LIST),
        NAMED(CL_INVALID_EVENT),
        NAMED(CL_INVALID_OPERATION),
        NAMED(CL_INVALID_BUFFER_SIZE),
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
        NAMED(CL_INVALID_PROPERTY),
    };
    bool named = code < 0 && code > -(cl_int)COUNT_OF(names) && names[-code];
    return named ? names[-code] : str_printf(arena, "error %d", code);
}
