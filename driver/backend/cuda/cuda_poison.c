#include "backend/cuda/cuda_poison.h"

#include "backend/cuda/compute_sanitizer.h"
#include "base/rounding.h"

enum { BLOCK = 256 };

// Each thread copies one byte.
static const char source[] =
    ".version 6.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry " CUDA_UNSEEN_KERNEL "(.param .u64 to, .param .u64 from, .param .u64 size) {\n"
    "  .reg .u32 %thread, %block, %threads, %byte;\n"
    "  .reg .u64 %i, %to, %from, %size;\n"
    "  .reg .pred %past;\n"
    "  ld.param.u64 %to, [to];\n"
    "  ld.param.u64 %from, [from];\n"
    "  ld.param.u64 %size, [size];\n"
    "  mov.u32 %thread, %tid.x;\n"
    "  mov.u32 %block, %ctaid.x;\n"
    "  mov.u32 %threads, %ntid.x;\n"
    "  cvt.u64.u32 %i, %thread;\n"
    "  mad.wide.u32 %i, %block, %threads, %i;\n"
    "  setp.ge.u64 %past, %i, %size;\n"
    "  @%past ret;\n"
    "  add.u64 %from, %from, %i;\n"
    "  add.u64 %to, %to, %i;\n"
    "  ld.u8 %byte, [%from];\n"
    "  st.u8 [%to], %byte;\n"
    "  ret;\n"
    "}\n";

static CudaResult load_kernel(CudaState *cuda) {
    CudaModule module = NULL;
    if (cuda->unseen_copy)
        return 0;
    CudaResult result = cuda->cu.ModuleLoadDataEx(&module, source, 0, NULL, NULL);
    return result ? result
                  : cuda->cu.ModuleGetFunction(&cuda->unseen_copy, module, CUDA_UNSEEN_KERNEL);
}

Ending cuda_write_poison(Runtime *runtime, RuntimeMemory *memory, const void *from, size_t size) {
    Session *session = session_of(runtime);
    CudaState *cuda = session->state;
    const CudaApi *cu = &cuda->cu;
    CudaPointer staging = 0;
    CudaLaunchConfig config = {.grid = {(unsigned)divide_up(size, BLOCK), 1, 1},
                               .block = {BLOCK, 1, 1}};
    void *parameters[] = {&memory->start, &staging, &size};
    Ending ending = runtime->finish(runtime);
    if (ending != ENDED_PASSED || !size)
        return ending;
    CudaResult result = load_kernel(cuda);
    result = result ? result : cu->MemAlloc(&staging, size);
    result = result ? result : cu->MemcpyHtoD(staging, from, size);
    result = result ? result : cu->LaunchKernelEx(&config, cuda->unseen_copy, parameters, NULL);
    result = result ? result : cu->CtxSynchronize();
    if (staging)
        cu->MemFree(staging);
    return cuda_check(session, result, "write the buffer");
}
