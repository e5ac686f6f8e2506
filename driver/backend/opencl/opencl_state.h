// What the parts of the OpenCL back end share.
#pragma once

#include "backend/opencl/oclgrind.h"
#include "backend/opencl/opencl_api.h"
#include "backend/session.h"
#include "base/bounds.h"

// Copies have a queue of their own, so that they wait for no launch.
enum { COPY_QUEUE = MAX_QUEUES };

typedef __typeof__(clGetKernelSubGroupInfo) *SubGroupQuery;

// A buffer, an image or a sampler.
struct RuntimeMemory {
    cl_mem whole; // a buffer with its padding and guards, or an image
    cl_mem data;  // a buffer as a kernel gets it
    size_t size, guard;
    size_t padding; // before the front guard, so that the data is aligned
    char *svm;      // the shared virtual memory that `whole` lies in, or NULL
    bool is_unseen; // it holds poison that the sanitizer has not seen being written
    ImageShape shape;
    size_t region[3];     // of an image; zeros for a buffer
    RuntimeMemory *under; // the buffer that holds an image's pixels, or NULL
    cl_mem made_over;     // that buffer's `data` when the image was made
    cl_sampler sampler;
};

typedef struct OpenClKernel {
    cl_kernel kernel;
    cl_program program;
} OpenClKernel;

typedef struct OpenClState {
    OpenClApi cl;
    OpenClDevice device;
    cl_context context;
    cl_command_queue queues[MAX_QUEUES + 1];
    OclgrindLog oclgrind;
    size_t alignment;             // of a sub-buffer
    void *lasting_svm;            // see opencl_expose_addressed
    SubGroupQuery sub_group_info; // NULL if the device has no sub-groups
    VEC(OpenClKernel) kernels;    // of the loaded programs
    // Oclgrind gives a freed buffer's address to a new one, and with it what it knew of which bytes
    // were written. So while it checks for that, buffers are kept until the task's programs are
    // unloaded. The context is then spent, and the next task gets a new one.
    VEC(cl_mem) kept;
    bool is_spent;
    // Made since the last reset, in the task's arena.
    struct {
        VEC(cl_mem) memory;
        VEC(void *) svm;
        VEC(cl_sampler) samplers;
        VEC(cl_event) events;
        size_t events_checked;
    } made;
} OpenClState;

extern const Runtime opencl_runtime;
// As Backend.open_kernel.
Ending opencl_open_kernel(Session *session, const Program *program, ProgramKernel *kernel,
                          KernelInfo *info);

// The device's answer to a query for a number or a set of bits; 0 if it has none.
size_t opencl_limit(const OpenClState *opencl, cl_device_info query);
// Makes the queue if need be.
cl_int opencl_queue(OpenClState *opencl, int number, cl_command_queue *queue);

// ENDED_PASSED for CL_SUCCESS. Otherwise it reports that `action` failed, or the fault behind that.
Ending opencl_check(Session *session, cl_int status, const char *action);
