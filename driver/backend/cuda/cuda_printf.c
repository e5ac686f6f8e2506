#include "backend/cuda/cuda_printf.h"

#include "os/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WANTED_BYTES = 128 * MIB, DOCUMENTED_DEFAULT = MIB };

// NVIDIA does not document what a call takes of the buffer. On an H200, one that prints a single
// byte takes this much.
enum { BYTES_PER_CALL = 256 };

// A fatbin may be compressed.
static bool may_print(const Session *session, const Program *program) {
    return session->task->format == FORMAT_FATBIN || str_has(program->binary, STR("vprintf"));
}

// The size cannot change once a kernel that prints has been launched. If the driver refuses ours,
// the buffer keeps the size that it has.
void cuda_printf_prepare(Session *session, const Program *program) {
    CudaState *cuda = session->state;
    if (!may_print(session, program))
        return;
    session->may_print = true;
    if (cuda->printf_bytes)
        return;
    cuda->cu.CtxSetLimit(CUDA_LIMIT_PRINTF_FIFO_SIZE, WANTED_BYTES);
    if (cuda->cu.CtxGetLimit(&cuda->printf_bytes, CUDA_LIMIT_PRINTF_FIFO_SIZE) ||
        cuda->printf_bytes < BYTES_PER_CALL)
        cuda->printf_bytes = DOCUMENTED_DEFAULT;
}

PrintfWatch cuda_printf_watch(const Session *session, bool may_flush) {
    PrintfWatch watch = {-1, -1};
    if (!session->may_print || !may_flush)
        return watch;
    fflush(stdout);
    watch = (PrintfWatch){memfd_create("printf", MFD_CLOEXEC),
                          fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
    if (watch.file < 0 || watch.real_output < 0 || dup2(watch.file, STDOUT_FILENO) < 0) {
        file_close(&watch.file);
        file_close(&watch.real_output);
    }
    return watch;
}

// Gives the number of bytes.
static size_t pass_on(PrintfWatch watch) {
    fflush(stdout);
    dup2(watch.real_output, STDOUT_FILENO);
    char bytes[65536];
    size_t total = 0;
    for (ssize_t got; (got = pread(watch.file, bytes, sizeof(bytes), (off_t)total)) > 0;
         total += (size_t)got)
        file_write_fd(STDOUT_FILENO, (Str){bytes, (size_t)got});
    file_close(&watch.file);
    file_close(&watch.real_output);
    return total;
}

bool cuda_printf_is_whole(Session *session, PrintfWatch watch) {
    if (watch.file < 0)
        return true;
    size_t printed = pass_on(watch);
    size_t limit = ((CudaState *)session->state)->printf_bytes / BYTES_PER_CALL;
    if (printed < limit)
        return true;
    diag_report_error(session->diag,
                      session->launches_pending ? session->last_launch : session->runtime.loc,
                      "the kernel printed %zu bytes, so CUDA's printf buffer may have overflowed "
                      "and lost earlier lines",
                      printed);
    diag_hint(session->diag,
              "print less than %zu bytes in a launch, or put the results in a BUFFER", limit);
    return false;
}
