#include "backend/cuda/cuda_memory.h"

#include "backend/cuda/cuda_images.h"
#include "backend/cuda/cuda_printf.h"

// The alignment of the driver's own allocations, which a texture over a buffer needs.
enum { ALIGNMENT = 512 };
// Below this size, locking takes longer than the copies gain by it.
enum { LEAST_PINNED = 2 * MIB };

Ending cuda_allocate(Runtime *runtime, size_t size, size_t guard, RuntimeMemory **memory) {
    Session *session = session_of(runtime);
    CudaState *cuda = session->state;
    size_t total = (size + 2 * guard + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    CudaPointer start = cuda->slab + cuda->slab_used;
    if (cuda->slab && total <= CUDA_SLAB_BYTES - cuda->slab_used) {
        cuda->slab_used += total;
    } else {
        CudaResult result = cuda->cu.MemAlloc(&start, size + 2 * guard);
        if (result)
            return cuda_check(session, result,
                              str_printf(session->arena, "allocate %zu bytes", size));
        VEC_PUSH(session->arena, &cuda->made.allocations, start);
    }
    *memory = ARENA_NEW(session->arena, RuntimeMemory);
    **memory = (RuntimeMemory){start, start + guard};
    return ENDED_PASSED;
}

Ending cuda_allocate_addressed(Runtime *runtime, size_t size, size_t guard, RuntimeMemory **memory,
                               uint64_t *address) {
    Ending ending = cuda_allocate(runtime, size, guard, memory);
    if (ending == ENDED_PASSED)
        *address = (*memory)->data;
    return ending;
}

Ending cuda_find_variable(Runtime *runtime, size_t build, const char *name, RuntimeMemory **memory,
                          size_t *size) {
    Session *session = session_of(runtime);
    CudaState *cuda = session->state;
    const Program *program = &session->programs[build];
    const char *symbol = program_need_variable(program, name, runtime->loc, session->diag);
    if (!symbol)
        return ENDED_MALFORMED;
    CudaPointer start = 0;
    CudaResult result = cuda->cu.ModuleGetGlobal(&start, size, program->loaded, symbol);
    if (result == CUDA_FAILURE_NOT_FOUND)
        return session_malformed(
            session, "the program has no __device__ or __constant__ variable '%s'", name);
    session->gave_variable = true;
    *memory = ARENA_NEW(session->arena, RuntimeMemory);
    **memory = (RuntimeMemory){start, start, .is_variable = true};
    return cuda_check(session, result, "find the variable");
}

Ending cuda_write(Runtime *runtime, RuntimeMemory *memory, size_t offset, const void *from,
                  size_t size) {
    Session *session = session_of(runtime);
    CudaState *cuda = session->state;
    // Any earlier launch may be using a variable, though it takes none as an argument.
    Ending ending = memory->is_variable ? runtime->finish(runtime) : ENDED_PASSED;
    if (ending != ENDED_PASSED)
        return ending;
    cuda->writes_pending = true;
    PrintfWatch watch = cuda_printf_watch(session, session->launches_pending);
    CudaResult result = memory->array ? cuda_image_write(&cuda->cu, memory, from)
                                      : cuda->cu.MemcpyHtoD(memory->start + offset, from, size);
    if (!cuda_printf_is_whole(session, watch) && !result)
        return ENDED_MALFORMED;
    return cuda_check(session, result, memory->array ? "write the image" : "write the buffer");
}

Ending cuda_read(Runtime *runtime, RuntimeMemory *memory, size_t offset, void *to, size_t size) {
    Session *session = session_of(runtime);
    CudaState *cuda = session->state;
    Ending ending = runtime->finish(runtime);
    if (ending != ENDED_PASSED)
        return ending;
    if (memory->array)
        return cuda_check(session, cuda_image_read(&cuda->cu, memory, to), "read the image");
    return cuda_check(session, cuda->cu.MemcpyDtoH(to, memory->start + offset, size),
                      "read the buffer");
}

// The card reaches page-locked memory directly, at about five times the speed. Where the system
// will not lock it, the copies are only slower.
bool cuda_lock_pages(Session *session, char *start, size_t size) {
    const CudaState *cuda = session->state;
    return size >= LEAST_PINNED && !cuda->cu.MemHostRegister(start, size, 0);
}

void cuda_unlock_pages(Session *session, char *start) {
    ((CudaState *)session->state)->cu.MemHostUnregister(start);
}
