// What a launch script needs from a device. Each back end has one in its worker, which the script
// reaches from its slot through the one of worker/remote.h.
#pragma once

#include "base/diag.h"
#include "base/words.h"
#include "launch/type.h"
#include "model/verdict.h"

typedef struct RuntimeKernel RuntimeKernel;
typedef struct RuntimeMemory RuntimeMemory;
typedef struct RuntimeEvent RuntimeEvent;

typedef struct KernelInfo {
    RuntimeKernel *kernel;
    bool params_known;
    Types params;
    size_t max_local;           // the largest work-group that it reports
    size_t required_local[3];   // zeros if it has none
    size_t required_cluster[3]; // likewise
    int registers;              // 0 if unknown
} KernelInfo;

typedef enum ArgumentKind { ARGUMENT_BYTES, ARGUMENT_MEMORY, ARGUMENT_LOCAL } ArgumentKind;

typedef struct Argument {
    ArgumentKind kind;
    const void *bytes;
    size_t size;           // of the bytes, or of the local memory
    RuntimeMemory *memory; // a buffer past its front guard, an image or a sampler; NULL for null
} Argument;

typedef struct Dispatch {
    RuntimeKernel *kernel;
    VEC(Argument) arguments;
    int dimensions;
    size_t global[3], offset[3];
    size_t local[3];   // zeros leave it to the device, where `chooses_local`
    size_t cluster[3]; // zeros: no cluster
    size_t shared;     // dynamic shared memory
    int queue;
    VEC(RuntimeEvent *) after; // ordered on the device, with no wait on the host
} Dispatch;

// OpenCL's own numbers for the enumerations.
typedef struct ImageShape {
    unsigned type, channel_order, channel_type;
    size_t width, height, depth;
} ImageShape;
typedef struct SamplerShape {
    bool normalized;
    unsigned addressing, filter;
} SamplerShape;

// Each function gives ENDED_PASSED, or writes the cause to the Diag at `loc`. One that gives
// nothing back may be put off, and then a later `read`, `finish` or `sub_group_size` fails for it.
// What they make belongs to the runtime until `reset`. Those marked optional may be NULL.
typedef struct Runtime Runtime;
struct Runtime {
    void *state;
    Diag *diag;
    Loc loc; // the caller sets it to the directive at work
    Layout layout;
    size_t alignment;   // a power of two; guards are a multiple of it
    bool chooses_local; // it can launch without a work-group size
    bool is_strict;     // a likely mistake in the script is an error
    bool unguarded;     // buffers get no guards

    // `build` is an index into what launch_script_builds gave.
    Ending (*find_kernel)(Runtime *, Arena *, size_t build, const char *name, KernelInfo *info);
    // The size that the kernel runs with at this work-group size; 0 if it has no sub-groups.
    Ending (*sub_group_size)(Runtime *, const Dispatch *dispatch, size_t *size);
    // `size` bytes with `guard` more on each side. Offsets below count from the front guard.
    Ending (*allocate)(Runtime *, size_t size, size_t guard, RuntimeMemory **memory);
    // Optional. Zeroed memory in the arena's keeping, which `write` and `read` reach cheaply.
    Ending (*make_copy)(Runtime *, Arena *, size_t size, char **copy);
    // `from` must stay as it is until the next `read`, which first waits for every launch so far.
    Ending (*write)(Runtime *, RuntimeMemory *memory, size_t offset, const void *from, size_t size);
    Ending (*read)(Runtime *, RuntimeMemory *memory, size_t offset, void *to, size_t size);
    // `done` is NULL if no event is wanted.
    Ending (*launch)(Runtime *, const Dispatch *dispatch, RuntimeEvent **done);
    Ending (*finish)(Runtime *);
    // Optional. An image is read and written whole, with `read` and `write`.
    Ending (*make_image)(Runtime *, const ImageShape *shape, RuntimeMemory **memory);
    Ending (*make_sampler)(Runtime *, const SamplerShape *shape, RuntimeMemory **memory);
    // Optional. Begins and ends a second run of the same directives, in which the programs'
    // variables start afresh and what kernels print is dropped.
    Ending (*rerun)(Runtime *, bool begins);
    // Optional. Asked during long computations; it fails at a timeout or an interrupt.
    Ending (*check_time)(Runtime *);
    // Frees memory and events, and keeps the programs.
    void (*reset)(Runtime *);
};
