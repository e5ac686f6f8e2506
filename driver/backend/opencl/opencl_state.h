// What the two halves of the OpenCL back end share: programs, and launches.
#pragma once

#include "backend/opencl/oclgrind.h"
#include "backend/opencl/opencl_api.h"
#include "backend/session.h"
#include "base/bounds.h"

// Copies have a queue of their own, so that they wait for no launch.
enum { COPY_QUEUE = MAX_QUEUES };

typedef __typeof__(clGetKernelSubGroupInfo) *SubGroupQuery;

typedef struct OpenClState {
    OpenClApi cl;
    OpenClDevice device;
    cl_context context;
    cl_command_queue queues[MAX_QUEUES + 1];
    OclgrindLog oclgrind;
    size_t alignment;
    SubGroupQuery sub_group_info; // NULL if the device has no sub-groups
    VEC(cl_kernel) kernels;       // of the task's programs, which are unloaded together
    // Made since the last reset, in the task's arena.
    struct {
        VEC(cl_mem) memory;
        VEC(cl_sampler) samplers;
        VEC(cl_event) events;
        size_t events_checked;
    } made;
} OpenClState;

extern const Runtime opencl_runtime;
// As Backend.open_kernel.
Ending opencl_open_kernel(Session *session, const Program *program, ProgramKernel *kernel,
                          KernelInfo *info);

// ENDED_PASSED for CL_SUCCESS. Otherwise it reports that `action` failed, or the fault behind that.
Ending opencl_check(Session *session, cl_int status, const char *action);
