// What the two halves of the CUDA back end share: programs, and launches.
#pragma once

#include "backend/cuda/cuda_api.h"
#include "backend/session.h"

#include "base/bounds.h"

// Small buffers are cut from one allocation, since freeing one waits for the card.
enum { CUDA_SLAB_BYTES = 4 * MIB };

typedef struct CudaState {
    CudaApi cu;
    CudaContext context;
    // Queue 0 is the default stream, which the copies are on too. The others do not wait for it.
    CudaStream streams[MAX_QUEUES];
    CudaEvent written;   // follows the copies before the last launch
    bool writes_pending; // there are later ones
    CudaPointer slab;    // or 0
    size_t slab_used;
    // Made since the last reset, in the task's arena.
    VEC(CudaPointer) allocations;
    VEC(CudaEvent) events;
} CudaState;

extern const Runtime cuda_runtime;
// As Backend.open_kernel.
Ending cuda_open_kernel(Session *session, const Program *program, ProgramKernel *kernel,
                        KernelInfo *info);

// ENDED_PASSED for success. Otherwise it reports that `action` failed, or the fault behind that.
Ending cuda_check(Session *session, CudaResult result, const char *action);
