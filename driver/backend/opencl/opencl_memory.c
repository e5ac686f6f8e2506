// A buffer that needs an address lies in coarse-grained shared virtual memory (SVM). It has buffer
// objects over that memory like any other, for copies and for arguments.
#include "backend/opencl/opencl_memory.h"

cl_mem opencl_keep(Session *session, cl_mem memory) {
    if (memory)
        VEC_PUSH(session->arena, &((OpenClState *)session->state)->made.memory, memory);
    return memory;
}

// Why no buffer can have an address here, or NULL.
static const char *obstacle_to_svm(const Session *session) {
    const OpenClState *opencl = session->state;
    // Managed memory that outgrows the card can hang it, for every process that uses it.
    if (features_has(&session->task->device->features, STR("nvidia")))
        return "NVIDIA's shared virtual memory is not used, since it may be managed memory";
    if (!opencl->cl.SVMAlloc ||
        !(opencl_limit(opencl, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return "the device has no shared virtual memory";
    return NULL;
}

static size_t whole_size(const RuntimeMemory *buffer) {
    return buffer->padding + buffer->size + 2 * buffer->guard;
}

static cl_mem make_part(Session *session, const RuntimeMemory *buffer, size_t offset, size_t size,
                        cl_int *status) {
    const OpenClApi *cl = &((OpenClState *)session->state)->cl;
    cl_buffer_region region = {buffer->padding + buffer->guard + offset, size};
    return opencl_keep(session, cl->CreateSubBuffer(buffer->whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                    &region, status));
}

static cl_int make_storage(Session *session, RuntimeMemory *buffer, bool in_svm) {
    OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    if (in_svm) {
        buffer->svm = cl->SVMAlloc(opencl->context, CL_MEM_READ_WRITE, whole_size(buffer), 0);
        if (!buffer->svm)
            return CL_MEM_OBJECT_ALLOCATION_FAILURE;
        VEC_PUSH(session->arena, &opencl->made.svm, buffer->svm);
    }
    cl_int status;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (in_svm ? CL_MEM_USE_HOST_PTR : 0);
    buffer->whole = buffer->data =
        opencl_keep(session, cl->CreateBuffer(opencl->context, flags, whole_size(buffer),
                                              buffer->svm, &status));
    if (status == CL_SUCCESS && buffer->guard)
        buffer->data = make_part(session, buffer, 0, buffer->size, &status);
    return status;
}

static Ending allocate(Session *session, size_t size, size_t guard, bool in_svm,
                       RuntimeMemory **memory) {
    const OpenClState *opencl = session->state;
    *memory = ARENA_NEW(session->arena, RuntimeMemory);
    **memory = (RuntimeMemory){.size = size, .guard = guard, .padding = -guard % opencl->alignment};
    return opencl_check(session, make_storage(session, *memory, in_svm),
                        str_printf(session->arena, "allocate %zu bytes", size));
}

Ending opencl_allocate(Runtime *runtime, size_t size, size_t guard, RuntimeMemory **memory) {
    return allocate(session_of(runtime), size, guard, false, memory);
}

static char *address_of(const RuntimeMemory *buffer) {
    return buffer->svm + buffer->padding + buffer->guard;
}

Ending opencl_allocate_addressed(Runtime *runtime, size_t size, size_t guard,
                                 RuntimeMemory **memory, uint64_t *address) {
    Session *session = session_of(runtime);
    const char *obstacle = obstacle_to_svm(session);
    if (obstacle)
        return session_lacks(session, "a pointer in a struct or a buffer needs an address, and %s",
                             obstacle);
    Ending ending = allocate(session, size, guard, true, memory);
    if (ending == ENDED_PASSED)
        *address = (uintptr_t)address_of(*memory);
    return ending;
}

static Ending move_to_svm(Session *session, RuntimeMemory *buffer) {
    OpenClState *opencl = session->state;
    Ending ending = session->runtime.finish(&session->runtime);
    if (ending != ENDED_PASSED)
        return ending;
    cl_mem before = buffer->whole;
    cl_command_queue queue;
    cl_int status = opencl_queue(opencl, COPY_QUEUE, &queue);
    status = status ? status : make_storage(session, buffer, true);
    status = status ? status
                    : opencl->cl.EnqueueCopyBuffer(queue, before, buffer->whole, 0, 0,
                                                   whole_size(buffer), 0, NULL, NULL);
    status = status ? status : opencl->cl.Finish(queue);
    return opencl_check(session, status, "move the buffer to shared virtual memory");
}

// PoCL cannot make an image over a sub-buffer. On a CPU, a separate buffer at the same address
// works instead.
Ending opencl_prepare_for_image(Session *session, RuntimeMemory *buffer) {
    const OpenClState *opencl = session->state;
    const Device *device = session->task->device;
    if (!buffer->guard || !features_has(&device->features, STR("pocl")) || !device_is_cpu(device) ||
        obstacle_to_svm(session))
        return ENDED_PASSED;
    Ending ending = buffer->svm ? ENDED_PASSED : move_to_svm(session, buffer);
    if (ending != ENDED_PASSED)
        return ending;
    cl_int status;
    buffer->data = opencl_keep(
        session, opencl->cl.CreateBuffer(opencl->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                         buffer->size, address_of(buffer), &status));
    return opencl_check(session, status, "make the buffer under the image");
}

// A sub-buffer cannot be empty, so one at the buffer's end takes a byte of the guard.
static size_t size_from(const RuntimeMemory *buffer, size_t offset) {
    return offset < buffer->size ? buffer->size - offset : buffer->guard != 0;
}

// Maps the whole buffer, copies `from` there unless that is NULL, and unmaps it.
static Ending touch(Session *session, RuntimeMemory *buffer, cl_map_flags flags, const void *from) {
    OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    size_t size = buffer->size + 2 * buffer->guard;
    cl_command_queue queue;
    cl_int status = opencl_queue(opencl, COPY_QUEUE, &queue);
    void *to = status ? NULL
                      : cl->EnqueueMapBuffer(queue, buffer->whole, CL_TRUE, flags, buffer->padding,
                                             size, 0, NULL, NULL, &status);
    if (to && from)
        memcpy(to, from, size);
    if (to)
        status = cl->EnqueueUnmapMemObject(queue, buffer->whole, to, 0, NULL, NULL);
    status = status ? status : cl->Finish(queue);
    return opencl_check(session, status, "write the buffer");
}

// Oclgrind takes no note of what is written through a mapping that may also be read.
Ending opencl_write_poison(Runtime *runtime, RuntimeMemory *memory, const void *from, size_t size) {
    (void)size;
    memory->is_unseen = true;
    return touch(session_of(runtime), memory, CL_MAP_READ | CL_MAP_WRITE, from);
}

// Oclgrind's record of a buffer is arbitrary if it first meets it through a pointer to its middle.
static Ending count_as_written(Session *session, RuntimeMemory *buffer) {
    Ending ending = session->runtime.finish(&session->runtime);
    buffer->is_unseen = false;
    return ending == ENDED_PASSED ? touch(session, buffer, CL_MAP_WRITE, NULL) : ending;
}

Ending opencl_prepare_pointer(Session *session, RuntimeMemory *buffer, size_t offset) {
    const OpenClState *opencl = session->state;
    bool is_aligned = offset % opencl->alignment == 0;
    Ending ending = offset && buffer->is_unseen ? count_as_written(session, buffer) : ENDED_PASSED;
    if (ending != ENDED_PASSED)
        return ending;
    if (!offset || buffer->svm || (is_aligned && size_from(buffer, offset)))
        return ENDED_PASSED;
    const char *obstacle = obstacle_to_svm(session);
    if (!obstacle)
        return move_to_svm(session, buffer);
    if (is_aligned)
        return session_lacks(session, "a pointer to a buffer's end needs an address, and %s",
                             obstacle);
    return session_lacks(session,
                         "a pointer is %zu bytes into its buffer, a sub-buffer here must start at "
                         "a multiple of %zu, and %s",
                         offset, opencl->alignment, obstacle);
}

cl_int opencl_pass_pointer(Session *session, cl_kernel kernel, cl_uint index,
                           const RuntimeMemory *buffer, size_t offset) {
    const OpenClApi *cl = &((OpenClState *)session->state)->cl;
    if (buffer->svm)
        return cl->SetKernelArgSVMPointer(kernel, index, address_of(buffer) + offset);
    cl_int status = CL_SUCCESS;
    cl_mem part = offset ? make_part(session, buffer, offset, size_from(buffer, offset), &status)
                         : buffer->data;
    return status ? status : cl->SetKernelArg(kernel, index, sizeof(cl_mem), &part);
}

// A kernel keeps its list of SVM pointers after a reset, and drivers reject an empty list. So once
// a list has been set, every launch replaces it, if necessary with one allocation that is never
// freed.
cl_int opencl_expose_addressed(Session *session, cl_kernel kernel) {
    OpenClState *opencl = session->state;
    const OpenClApi *cl = &opencl->cl;
    size_t count = opencl->made.svm.count;
    if (count && !opencl->lasting_svm)
        opencl->lasting_svm = cl->SVMAlloc(opencl->context, CL_MEM_READ_WRITE, 1, 0);
    if (!opencl->lasting_svm)
        return count ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
    return cl->SetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                 (count ? count : 1) * sizeof(void *),
                                 count ? opencl->made.svm.items : &opencl->lasting_svm);
}

static const size_t origin[3];

// A blocking write may return once the bytes are taken, and other queues would not wait for them.
Ending opencl_write(Runtime *runtime, RuntimeMemory *memory, size_t offset, const void *from,
                    size_t size) {
    if (memory->under)
        return opencl_write(runtime, memory->under, memory->under->guard + offset, from, size);
    OpenClState *opencl = session_of(runtime)->state;
    cl_command_queue queue;
    cl_int status = opencl_queue(opencl, COPY_QUEUE, &queue);
    if (status == CL_SUCCESS && memory->region[0])
        status = opencl->cl.EnqueueWriteImage(queue, memory->whole, CL_TRUE, origin, memory->region,
                                              0, 0, from, 0, NULL, NULL);
    else if (status == CL_SUCCESS)
        status = opencl->cl.EnqueueWriteBuffer(queue, memory->whole, CL_TRUE,
                                               memory->padding + offset, size, from, 0, NULL, NULL);
    status = status ? status : opencl->cl.Finish(queue);
    return opencl_check(session_of(runtime), status, "write the buffer");
}

Ending opencl_read(Runtime *runtime, RuntimeMemory *memory, size_t offset, void *to, size_t size) {
    if (memory->under)
        return opencl_read(runtime, memory->under, memory->under->guard + offset, to, size);
    OpenClState *opencl = session_of(runtime)->state;
    Ending ending = runtime->finish(runtime);
    if (ending != ENDED_PASSED)
        return ending;
    cl_command_queue queue;
    cl_int status = opencl_queue(opencl, COPY_QUEUE, &queue);
    if (status == CL_SUCCESS && memory->region[0])
        status = opencl->cl.EnqueueReadImage(queue, memory->whole, CL_TRUE, origin, memory->region,
                                             0, 0, to, 0, NULL, NULL);
    else if (status == CL_SUCCESS)
        status = opencl->cl.EnqueueReadBuffer(queue, memory->whole, CL_TRUE,
                                              memory->padding + offset, size, to, 0, NULL, NULL);
    return opencl_check(session_of(runtime), status, "read the buffer");
}
