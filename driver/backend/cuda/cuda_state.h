// What the parts of the CUDA back end share.
#pragma once

#include "backend/cuda/cuda_api.h"
#include "backend/session.h"

#include "base/bounds.h"

// Small buffers are cut from one allocation, since freeing one waits for the card.
enum { CUDA_SLAB_BYTES = 4 * MIB };

struct RuntimeMemory {
    CudaPointer start; // of the front guard
    CudaPointer data;
    bool is_variable;
    ImageShape shape; // of an image
    CudaArray array;  // in place of the pointers, for an image that is not over a buffer
};

typedef struct CudaState {
    CudaApi cu;
    CudaDevice card;
    CudaContext context;
    // Queue 0 is the default stream, which the copies are on too. The others do not wait for it.
    CudaStream streams[MAX_QUEUES];
    CudaEvent written;   // recorded after the copies that came before the last launch
    bool writes_pending; // there have been copies since
    CudaPointer slab;    // or 0
    size_t slab_used;
    CudaFunction unseen_copy; // see cuda_poison.c; NULL until it is needed
    // The size of the printf buffer, once a program that may print has been loaded.
    size_t printf_bytes;
    // Made since the last reset, in the task's arena.
    struct {
        VEC(CudaPointer) allocations;
        VEC(CudaArray) arrays;
        VEC(CudaImageHandle) textures, surfaces;
        VEC(CudaEvent) events;
    } made;
} CudaState;

extern const Runtime cuda_runtime;
// As Backend.open_kernel.
Ending cuda_open_kernel(Session *session, const Program *program, ProgramKernel *kernel,
                        KernelInfo *info);

// Both give 0 for an attribute that the driver does not know.
size_t cuda_attribute(const CudaState *cuda, int attribute);
size_t cuda_kernel_attribute(const CudaApi *cu, CudaFunction function, int attribute);

// ENDED_PASSED for success. Otherwise it reports that `action` failed, or the fault behind that.
Ending cuda_check(Session *session, CudaResult result, const char *action);
