// What a launch script needs from a device. Each back end implements it in the worker. A script in
// a slot reaches that through the Runtime of worker/remote.h.
#pragma once

#include "base/diag.h"
#include "base/words.h"
#include "launch/shader.h"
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
    // NULL unless it is a shader, which has no `params`. Its `required_local` is Shader.local.
    const Shader *shader;
} KernelInfo;

typedef enum ArgumentKind {
    ARGUMENT_BYTES,  // to a shader, push constants
    ARGUMENT_MEMORY, // to a shader, a descriptor
    ARGUMENT_LOCAL,
    ARGUMENT_ADDRESS,  // only to a shader: the address of `memory`, among the push constants
    ARGUMENT_CONSTANT, // only to a shader: the bytes of a specialisation constant
} ArgumentKind;

// Where a shader gets an argument, so that their order does not matter. A descriptor or a constant
// that the shader lacks is passed over. Push constants that no argument covers are zero.
typedef struct ArgumentPlace {
    unsigned set, binding, element; // of a descriptor
    bool is_dynamic;                // the descriptor is, and moves by `dynamic_offset` bytes
    size_t dynamic_offset;
    size_t push_offset; // in bytes
    unsigned constant_id;
} ArgumentPlace;

typedef struct Argument {
    ArgumentKind kind;
    const void *bytes;
    size_t size; // of the bytes, of the local memory, or of a descriptor's range (0: all the rest)
    RuntimeMemory *memory;  // a buffer past its front guard, an image or a sampler; NULL for null
    size_t offset;          // in bytes from there, for a pointer into a buffer
    RuntimeMemory *sampler; // that a shader gets together with the image, or NULL
    ArgumentPlace place;
} Argument;

typedef struct Dispatch {
    RuntimeKernel *kernel;
    VEC(Argument) arguments;
    int dimensions;
    size_t global[3], offset[3];
    size_t local[3];   // zeros leave it to the device, where `chooses_local`
    size_t cluster[3]; // zeros: no cluster
    size_t shared;     // dynamic shared memory
    bool cooperative;  // all work-groups run at once, and may wait for each other
    // Only for a shader. Its `local` sets the constants that size the work-group, except those that
    // are among the arguments.
    size_t sub_group;        // the size that it must run with, or 0
    bool full_sub_groups;    // every sub-group has all its invocations
    bool varying_sub_groups; // their size may be any that the device has
    // As in Amber, the script has stated its needs. So it is left to the driver to judge the
    // shader's SPIR-V extensions, and whether its work-group can have full sub-groups.
    bool is_lax;
    int queue;
    VEC(RuntimeEvent *) after; // ordered on the device, with no wait on the host
} Dispatch;

// Images and samplers have OpenCL's numbers for their enumerations, on every back end.
enum {
    IMAGE_TYPE_2D = 0x10F1,
    IMAGE_TYPE_3D = 0x10F2,
    IMAGE_TYPE_1D = 0x10F4,
    IMAGE_TYPE_OVER_BUFFER = 0x10F6,
    CHANNELS_R = 0x10B0,
    CHANNELS_RG = 0x10B2,
    CHANNELS_RGBA = 0x10B5,
    CHANNEL_SNORM8 = 0x10D0,
    CHANNEL_SNORM16 = 0x10D1,
    CHANNEL_UNORM8 = 0x10D2,
    CHANNEL_UNORM16 = 0x10D3,
    CHANNEL_INT8 = 0x10D7,
    CHANNEL_INT16 = 0x10D8,
    CHANNEL_INT32 = 0x10D9,
    CHANNEL_UINT8 = 0x10DA,
    CHANNEL_UINT16 = 0x10DB,
    CHANNEL_UINT32 = 0x10DC,
    CHANNEL_HALF = 0x10DD,
    CHANNEL_FLOAT = 0x10DE,
    ADDRESS_NONE = 0x1130,
    ADDRESS_CLAMP_TO_EDGE = 0x1131,
    ADDRESS_BORDER = 0x1132,
    ADDRESS_REPEAT = 0x1133,
    ADDRESS_MIRROR = 0x1134,
    FILTER_NEAREST = 0x1140,
    FILTER_LINEAR = 0x1141,
};
typedef struct ImageShape {
    unsigned type, channel_order, channel_type;
    size_t width, height, depth; // 1 along the dimensions that it lacks
    unsigned samples; // 0, or those of each pixel. Then a write clears it, and a read is refused
} ImageShape;
typedef struct SamplerShape {
    bool normalized;
    unsigned addressing, filter;
} SamplerShape;

enum { TENSOR_MAP_BYTES = 128, MOST_TENSOR_RANK = 5 };

// The descriptor by which Hopper copies tiles of an array. Dimensions are in C order.
typedef struct TensorMapShape {
    Scalar type;
    int rank;
    size_t extents[MOST_TENSOR_RANK], box[MOST_TENSOR_RANK];
    size_t strides[MOST_TENSOR_RANK]; // in bytes; the last is the size of the type
    size_t offset;                    // in bytes, from the buffer's start
    unsigned swizzle;                 // 0, 32, 64 or 128 bytes
} TensorMapShape;

// A struct as the program's compiler has laid it out.
typedef struct SourceMember {
    const char *name;
    bool exists;
    size_t offset, size;
    const Type *type; // of its elements, if it is an array; NULL if that is not known
} SourceMember;
typedef struct SourceStruct {
    const char *name;
    size_t size;
    VEC(SourceMember) members; // those that the build asked about, in that order
} SourceStruct;

// Each function returns ENDED_PASSED, or writes the cause to the Diag at `loc`. A function with no
// result may be queued, and its failure is then returned by a later `read`, `finish` or
// `sub_group_size`. ENDED_SELF_SKIPPED means that the device lacks something, which `reason` names.
// What the functions make belongs to the runtime until `reset`. Those marked optional may be NULL.
typedef struct Runtime Runtime;
struct Runtime {
    void *state;
    Diag *diag;
    Loc loc; // the caller sets it to the current directive
    const char *reason;
    Layout layout;
    bool chooses_local; // it can launch without a work-group size
    bool is_strict;     // a likely mistake in the script is an error
    bool unguarded;     // buffers get no guards

    // `build` is an index into what launch_script_builds gave.
    Ending (*find_kernel)(Runtime *, Arena *, size_t build, const char *name, KernelInfo *info);
    // Optional. The shader of that name, or NULL. It needs no device.
    const Shader *(*find_shader)(Runtime *, size_t build, const char *name);
    // Optional. NULL where the source has no such type, or its compiler cannot tell.
    Ending (*find_struct)(Runtime *, size_t build, const char *name, const SourceStruct **found);
    // Optional. A variable of the program, to read and write as a buffer with no guards.
    Ending (*find_variable)(Runtime *, size_t build, const char *name, RuntimeMemory **memory,
                            size_t *size);
    // The size that the kernel runs with at this work-group size; 0 if it has no sub-groups.
    Ending (*sub_group_size)(Runtime *, const Dispatch *dispatch, size_t *size);
    // `size` bytes with `guard` more on each side. Offsets below count from the front guard.
    Ending (*allocate)(Runtime *, size_t size, size_t guard, RuntimeMemory **memory);
    // Optional. The same for a buffer that kernels reach through a pointer in a struct or in
    // another buffer. The address is that of the first byte past the front guard.
    Ending (*allocate_addressed)(Runtime *, size_t size, size_t guard, RuntimeMemory **memory,
                                 uint64_t *address);
    // Optional. Zeroed memory in the arena's keeping, which `write` and `read` reach cheaply.
    Ending (*make_copy)(Runtime *, Arena *, size_t size, char **copy);
    // `from` must stay as it is until the next `read`, which first waits for every launch so far.
    // So does a write to a variable, which any launch may be using.
    Ending (*write)(Runtime *, RuntimeMemory *memory, size_t offset, const void *from, size_t size);
    Ending (*read)(Runtime *, RuntimeMemory *memory, size_t offset, void *to, size_t size);
    // Optional. Writes a whole buffer, guards too, in a way that a sanitizer does not see. Scripts
    // have it only while the sanitizer looks for reads of memory that was never written.
    Ending (*write_poison)(Runtime *, RuntimeMemory *memory, const void *from, size_t size);
    // `done` is NULL if no event is wanted.
    Ending (*launch)(Runtime *, const Dispatch *dispatch, RuntimeEvent **done);
    Ending (*finish)(Runtime *);
    // Optional. An image is read and written whole, with `read` and `write`.
    Ending (*make_image)(Runtime *, const ImageShape *shape, RuntimeMemory **memory);
    Ending (*make_sampler)(Runtime *, const SamplerShape *shape, RuntimeMemory **memory);
    // Optional. An image whose pixels are the buffer's bytes, from its front guard on.
    Ending (*make_buffer_image)(Runtime *, const ImageShape *shape, RuntimeMemory *buffer,
                                RuntimeMemory **memory);
    // Optional, for an API whose kernels take an image as a number: a texture object, or with no
    // sampler a surface object.
    Ending (*image_handle)(Runtime *, RuntimeMemory *image, const SamplerShape *sampler,
                           uint64_t *handle);
    // Optional.
    Ending (*make_tensor_map)(Runtime *, const TensorMapShape *shape, RuntimeMemory *buffer,
                              char descriptor[TENSOR_MAP_BYTES]);
    // Optional. The build's variables start afresh, for a combination that shares it with the last.
    Ending (*renew)(Runtime *, size_t build);
    // Optional. Waits until the machine can spare this much memory, which is held until the next
    // such call, or until the script ends. It comes while the runtime holds no device memory.
    Ending (*reserve)(Runtime *, size_t host_bytes);
    // Optional. Long work on the host comes next, so the card can go to another test. It follows
    // `reset`. The next call that needs the device waits for a card, and kernels stay valid.
    void (*give_back)(Runtime *);
    // Optional. Begins and ends a second run of the same directives, in which the programs'
    // variables start afresh and what kernels print is dropped. It ends before `give_back`.
    Ending (*rerun)(Runtime *, bool begins);
    // Optional. Asked during long computations; it fails at a timeout or an interrupt.
    Ending (*check_time)(Runtime *);
    // Frees memory and events, and keeps the programs.
    void (*reset)(Runtime *);
};
