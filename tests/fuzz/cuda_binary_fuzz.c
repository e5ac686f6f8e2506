#include "compile/cuda/binary.h"
#include "compile/cuda/catalog.h"
#include "compile/cuda/log.h"

// The first line is the name that a LAUNCH gives, and the rest is PTX, a cubin or a fatbin.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Str name, bytes;
    str_cut((Str){(const char *)data, size}, '\n', &name, &bytes);
    CudaContents contents = cuda_binary_read(&arena, bytes, &(Device){0});
    Program program = {0};
    VEC_PUSH(&arena, &program.kernels, catalog_find(&arena, &contents, str_dup(&arena, name)));
    BUG_UNLESS(!program.kernels.items[0].symbol != !program.kernels.items[0].problem);
    VEC_EACH (kernel, &contents.kernels)
        VEC_PUSH(&arena, &program.kernels, catalog_find(&arena, &contents, kernel->symbol));
    Buf body = {0};
    program_put(&body, &program);
    Message message = {.rest = buf_finish(&body, &arena), .fd = -1};
    BUG_UNLESS(program_take(&arena, &message).kernels.count == program.kernels.count);
    cuda_log_for_user(&arena, cuda_log_with_usual_places(&arena, bytes));
    arena_release(&arena);
    return 0;
}
