#include "backend/cuda/cuda_state.h"

#include "backend/cuda/cuda_images.h"
#include "backend/cuda/cuda_limits.h"
#include "backend/cuda/cuda_memory.h"
#include "backend/cuda/cuda_poison.h"
#include "backend/cuda/cuda_printf.h"
#include "backend/cuda/cuda_tensor_map.h"

// Larger clusters have to be asked for.
enum { PORTABLE_CLUSTER_BLOCKS = 8, WARP_SIZE = 32 };

// Whether the error comes from the card or the MPS server, and not from a kernel.
static bool means_lost(CudaResult result) {
    static const CudaResult lost[] = {
        CUDA_FAILURE_DEVICE_UNAVAILABLE,
        CUDA_FAILURE_NO_DEVICE,
        CUDA_FAILURE_ECC_UNCORRECTABLE,
        CUDA_FAILURE_NVLINK_UNCORRECTABLE,
        CUDA_FAILURE_CONTEXT_IS_DESTROYED,
        CUDA_FAILURE_LAUNCH_TIMEOUT,
        CUDA_FAILURE_UNKNOWN,
    };
    for (size_t i = 0; i < COUNT_OF(lost); i++)
        if (lost[i] == result)
            return true;
    return result >= CUDA_FAILURE_MPS_CONNECTION_FAILED &&
           result <= CUDA_FAILURE_MPS_CLIENT_TERMINATED;
}

static Ending wait_for_launches(Session *session) {
    const CudaApi *cu = &((CudaState *)session->state)->cu;
    PrintfWatch watch = cuda_printf_watch(session, true);
    CudaResult result = cu->CtxSynchronize();
    bool is_whole = cuda_printf_is_whole(session, watch);
    if (result)
        return session_fault(session, means_lost(result),
                             cuda_api_error(session->arena, cu, result));
    session->launches_pending = 0;
    return is_whole ? ENDED_PASSED : ENDED_MALFORMED;
}

// After a kernel faults, every call fails. So this waits for the launches, to see whether one of
// them is the cause.
Ending cuda_check(Session *session, CudaResult result, const char *action) {
    if (!result)
        return ENDED_PASSED;
    const char *error = cuda_api_error(session->arena, &((CudaState *)session->state)->cu, result);
    Ending ending =
        means_lost(result) ? session_fault(session, true, error) : wait_for_launches(session);
    if (ending != ENDED_PASSED)
        return ending;
    diag_report_error(session->diag, session->runtime.loc, "cannot %s: %s", action, error);
    return ENDED_FAILED;
}

static Ending finish(Runtime *runtime) {
    Session *session = session_of(runtime);
    return session->launches_pending ? wait_for_launches(session) : ENDED_PASSED;
}

size_t cuda_attribute(const CudaState *cuda, int attribute) {
    int value = 0;
    return cuda->cu.DeviceGetAttribute(&value, attribute, cuda->card) ? 0 : (size_t)value;
}

size_t cuda_kernel_attribute(const CudaApi *cu, CudaFunction function, int attribute) {
    int value = 0;
    return cu->FuncGetAttribute(&value, attribute, function) ? 0 : (size_t)value;
}

// Drivers report parameter sizes from CUDA 12.4 on.
static void read_param_sizes(Arena *arena, const CudaApi *cu, CudaFunction function,
                             ProgramKernel *kernel) {
    if (!cu->FuncGetParamInfo)
        return;
    CudaResult result;
    for (size_t offset, size;
         !(result = cu->FuncGetParamInfo(function, kernel->params.count, &offset, &size));)
        VEC_PUSH(arena, &kernel->params, type_new(arena, (Type){TYPE_UNKNOWN, .size = size}));
    kernel->params_known = result == CUDA_FAILURE_INVALID_VALUE;
}

Ending cuda_open_kernel(Session *session, const Program *program, ProgramKernel *kernel,
                        KernelInfo *info) {
    const CudaApi *cu = &((CudaState *)session->state)->cu;
    CudaFunction function = NULL;
    CudaResult result = cu->ModuleGetFunction(&function, program->loaded, kernel->symbol);
    if (result == CUDA_FAILURE_NOT_FOUND) {
        kernel->symbol = NULL;
        return ENDED_PASSED;
    }
    if (result)
        return cuda_check(session, result, "load the kernel");
    *info = (KernelInfo){
        .kernel = (RuntimeKernel *)function,
        .max_local = cuda_kernel_attribute(cu, function, CUDA_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .registers = (int)cuda_kernel_attribute(cu, function, CUDA_FUNC_ATTRIBUTE_NUM_REGS),
    };
    for (int i = 0; i < 3; i++)
        info->required_cluster[i] =
            cuda_kernel_attribute(cu, function, CUDA_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + i);
    memcpy(info->required_local, kernel->required_local, sizeof(info->required_local));
    if (!kernel->params_known)
        read_param_sizes(session->arena, cu, function, kernel);
    return ENDED_PASSED;
}

static Ending sub_group_size(Runtime *runtime, const Dispatch *dispatch, size_t *size) {
    (void)runtime, (void)dispatch;
    *size = WARP_SIZE;
    return ENDED_PASSED;
}

// ENDED_PASSED unless the dispatch asks for what CUDA or the device does not have.
static Ending admit(Session *session, const Dispatch *dispatch) {
    VEC_EACH (argument, &dispatch->arguments)
        if (argument->kind == ARGUMENT_LOCAL)
            return session_malformed(session, "CUDA has no local() arguments; use shared=BYTES");
    if (dispatch->cluster[0] && !cuda_attribute(session->state, CUDA_CLUSTER_LAUNCH))
        return session_lacks(session, "the device has no clusters, which came with Hopper");
    if (dispatch->cooperative && !cuda_attribute(session->state, CUDA_COOPERATIVE_LAUNCH))
        return session_lacks(session, "the device has no cooperative launches");
    for (int i = 0; i < 3; i++) {
        if (dispatch->offset[i])
            return session_lacks(session, "CUDA has no global offset");
        if (dispatch->global[i] % dispatch->local[i])
            return session_malformed(session, "on CUDA, local= must divide global=");
    }
    const char *excess = cuda_check_axes(session, dispatch);
    return excess ? session_refuse_launch(session, excess) : ENDED_PASSED;
}

static void **parameters_of(Arena *arena, const Dispatch *dispatch) {
    void **parameters = ARENA_ARRAY(arena, void *, dispatch->arguments.count);
    CudaPointer *pointers = ARENA_ARRAY(arena, CudaPointer, dispatch->arguments.count);
    for (size_t i = 0; i < dispatch->arguments.count; i++) {
        const Argument *argument = &dispatch->arguments.items[i];
        if (argument->memory)
            pointers[i] = argument->memory->data + argument->offset;
        parameters[i] = argument->kind == ARGUMENT_BYTES ? (void *)argument->bytes : &pointers[i];
    }
    return parameters;
}

static CudaLaunchConfig config_of(Arena *arena, const Dispatch *dispatch, CudaStream stream) {
    CudaLaunchConfig config = {.shared = (unsigned)dispatch->shared,
                               .stream = stream,
                               .attributes = ARENA_ARRAY(arena, CudaLaunchAttribute, 2)};
    CudaLaunchAttribute cluster = {CUDA_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
    for (int i = 0; i < 3; i++) {
        config.grid[i] = (unsigned)(dispatch->global[i] / dispatch->local[i]);
        config.block[i] = (unsigned)dispatch->local[i];
        cluster.value.cluster[i] = (unsigned)dispatch->cluster[i];
    }
    if (dispatch->cluster[0])
        config.attributes[config.attribute_count++] = cluster;
    if (dispatch->cooperative)
        config.attributes[config.attribute_count++] =
            (CudaLaunchAttribute){CUDA_LAUNCH_ATTRIBUTE_COOPERATIVE, {.cooperative = 1}};
    return config;
}

static CudaResult enqueue(Session *session, const Dispatch *dispatch,
                          const CudaLaunchConfig *config) {
    const CudaApi *cu = &((CudaState *)session->state)->cu;
    CudaFunction function = (CudaFunction)dispatch->kernel;
    const size_t *cluster = dispatch->cluster[0]
                                ? dispatch->cluster
                                : session_kernel_info(session, dispatch->kernel)->required_cluster;
    // The results are ignored: if one of these calls fails, so does the launch.
    if (dispatch->shared)
        cu->FuncSetAttribute(function, CUDA_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             (int)dispatch->shared);
    if (cluster[0] * cluster[1] * cluster[2] > PORTABLE_CLUSTER_BLOCKS)
        cu->FuncSetAttribute(function, CUDA_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    CudaResult result = 0;
    VEC_EACH (event, &dispatch->after)
        result = result ? result : cu->StreamWaitEvent(config->stream, (CudaEvent)*event, 0);
    if (result)
        return result;
    return cu->LaunchKernelEx(config, function, parameters_of(session->arena, dispatch), NULL);
}

static Ending record(Session *session, CudaStream stream, RuntimeEvent **done) {
    CudaState *cuda = session->state;
    CudaEvent event = NULL;
    CudaResult result = cuda->cu.EventCreate(&event, CUDA_EVENT_DISABLE_TIMING);
    if (!result) {
        VEC_PUSH(session->arena, &cuda->made.events, event);
        result = cuda->cu.EventRecord(event, stream);
    }
    *done = (RuntimeEvent *)event;
    return cuda_check(session, result, "record an event");
}

// A copy may return before its last bytes arrive, so the queue is made to wait for them.
static CudaResult prepare_queue(CudaState *cuda, int queue) {
    CudaResult result = cuda->writes_pending ? cuda->cu.EventRecord(cuda->written, NULL) : 0;
    cuda->writes_pending = false;
    if (result || !queue)
        return result;
    if (!cuda->streams[queue])
        result = cuda->cu.StreamCreate(&cuda->streams[queue], CUDA_STREAM_NON_BLOCKING);
    return result ? result : cuda->cu.StreamWaitEvent(cuda->streams[queue], cuda->written, 0);
}

static Ending launch(Runtime *runtime, const Dispatch *dispatch, RuntimeEvent **done) {
    Session *session = session_of(runtime);
    CudaState *cuda = session->state;
    Ending ending = admit(session, dispatch);
    if (ending != ENDED_PASSED)
        return ending;
    CudaResult result = prepare_queue(cuda, dispatch->queue);
    CudaLaunchConfig config = config_of(session->arena, dispatch, cuda->streams[dispatch->queue]);
    // Under CUDA_LAUNCH_BLOCKING, a launch prints its own output too.
    PrintfWatch watch = cuda_printf_watch(session, true);
    result = result ? result : enqueue(session, dispatch, &config);
    bool is_whole = cuda_printf_is_whole(session, watch);
    if (result) {
        const char *excess = cuda_explain_refusal(session, dispatch, &config);
        return excess ? session_refuse_launch(session, excess)
                      : cuda_check(session, result, "launch the kernel");
    }
    session_note_launch(session);
    if (!is_whole)
        return ENDED_MALFORMED;
    return done ? record(session, config.stream, done) : ENDED_PASSED;
}

static void reset(Runtime *runtime) {
    CudaState *cuda = session_of(runtime)->state;
    finish(runtime);
    VEC_EACH (texture, &cuda->made.textures)
        cuda->cu.TexObjectDestroy(*texture);
    VEC_EACH (surface, &cuda->made.surfaces)
        cuda->cu.SurfObjectDestroy(*surface);
    VEC_EACH (array, &cuda->made.arrays)
        cuda->cu.ArrayDestroy(*array);
    VEC_EACH (allocation, &cuda->made.allocations)
        cuda->cu.MemFree(*allocation);
    VEC_EACH (event, &cuda->made.events)
        cuda->cu.EventDestroy(*event);
    cuda->slab_used = 0;
    memset(&cuda->made, 0, sizeof(cuda->made));
}

const Runtime cuda_runtime = {
    .sub_group_size = sub_group_size,
    .find_variable = cuda_find_variable,
    .allocate = cuda_allocate,
    .allocate_addressed = cuda_allocate_addressed,
    .write = cuda_write,
    .write_poison = cuda_write_poison,
    .read = cuda_read,
    .launch = launch,
    .finish = finish,
    .make_image = cuda_make_image,
    .make_buffer_image = cuda_make_buffer_image,
    .image_handle = cuda_image_handle,
    .make_tensor_map = cuda_make_tensor_map,
    .reset = reset,
};
