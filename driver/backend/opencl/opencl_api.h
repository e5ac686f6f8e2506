// OpenCL's functions, from the ICD loader.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "base/words.h"
#include "os/library.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>

#define OPENCL_LIBRARY "libOpenCL.so.1"

// X(name without its `cl`, optional)
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(GetPlatformIDs, false)                                                                       \
    X(GetPlatformInfo, false)                                                                      \
    X(GetDeviceIDs, false)                                                                         \
    X(GetDeviceInfo, false)                                                                        \
    X(GetExtensionFunctionAddressForPlatform, false)                                               \
    X(CreateContext, false)                                                                        \
    X(ReleaseContext, false)                                                                       \
    X(ReleaseCommandQueue, false)                                                                  \
    X(CreateCommandQueue, false)                                                                   \
    X(CreateProgramWithSource, false)                                                              \
    X(CreateProgramWithBinary, false)                                                              \
    X(CreateProgramWithIL, true)                                                                   \
    X(BuildProgram, false)                                                                         \
    X(GetProgramInfo, false)                                                                       \
    X(GetProgramBuildInfo, false)                                                                  \
    X(ReleaseProgram, false)                                                                       \
    X(CreateKernel, false)                                                                         \
    X(GetKernelInfo, false)                                                                        \
    X(GetKernelArgInfo, false)                                                                     \
    X(GetKernelWorkGroupInfo, false)                                                               \
    X(GetKernelSubGroupInfo, true)                                                                 \
    X(SetKernelArg, false)                                                                         \
    X(SetKernelArgSVMPointer, true)                                                                \
    X(SetKernelExecInfo, true)                                                                     \
    X(ReleaseKernel, false)                                                                        \
    X(CreateBuffer, false)                                                                         \
    X(CreateSubBuffer, false)                                                                      \
    X(SVMAlloc, true)                                                                              \
    X(SVMFree, true)                                                                               \
    X(GetSupportedImageFormats, false)                                                             \
    X(CreateImage, false)                                                                          \
    X(ReleaseMemObject, false)                                                                     \
    X(CreateSampler, false)                                                                        \
    X(ReleaseSampler, false)                                                                       \
    X(EnqueueReadBuffer, false)                                                                    \
    X(EnqueueWriteBuffer, false)                                                                   \
    X(EnqueueMapBuffer, false)                                                                     \
    X(EnqueueUnmapMemObject, false)                                                                \
    X(EnqueueCopyBuffer, false)                                                                    \
    X(EnqueueReadImage, false)                                                                     \
    X(EnqueueWriteImage, false)                                                                    \
    X(EnqueueNDRangeKernel, false)                                                                 \
    X(GetEventInfo, false)                                                                         \
    X(ReleaseEvent, false)                                                                         \
    X(Flush, false)                                                                                \
    X(Finish, false)

typedef struct OpenClApi {
#define X(name, optional) __typeof__(cl##name) *(name);
    OPENCL_FUNCTIONS(X)
#undef X
} OpenClApi;

typedef struct OpenClDevice {
    cl_platform_id platform;
    cl_device_id id;
} OpenClDevice;
typedef VEC(OpenClDevice) OpenClDevices;

Loaded opencl_api_load(OpenClApi *cl, Diag *diag);
// Where the loader looks for drivers, and then the files in it if that is a folder.
Words opencl_api_vendor_files(Arena *arena);
// Every platform's devices, in the order of their ordinals. A platform that fails is a warning.
OpenClDevices opencl_api_devices(Arena *arena, const OpenClApi *cl, Diag *diag);
// A query's answer of any length, NUL-terminated. Its ptr is NULL if the query failed.
Str opencl_api_device_info(Arena *arena, const OpenClApi *cl, cl_device_id device,
                           cl_device_info query);
Str opencl_api_platform_info(Arena *arena, const OpenClApi *cl, cl_platform_id platform,
                             cl_platform_info query);
// "CL_OUT_OF_RESOURCES", or "error -9999".
const char *opencl_api_error(Arena *arena, cl_int code);
