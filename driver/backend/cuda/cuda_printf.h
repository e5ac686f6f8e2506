// Kernels print into a circular buffer, which the driver empties at each wait, launch, copy and
// load. When it overflows, the oldest output is lost and nothing says so.
#pragma once

#include "backend/cuda/cuda_state.h"

// Before a program is loaded. Enlarges the buffer for the first one that may print.
void cuda_printf_prepare(Session *session, const Program *program);

// Standard output, diverted around one call of the driver so that it can be measured.
typedef struct PrintfWatch {
    int file, real_output; // -1 if it is not diverted
} PrintfWatch;

// Does nothing unless the task may print, and `may_flush` says that kernels may have done so.
PrintfWatch cuda_printf_watch(const Session *session, bool may_flush);
// Passes on what was printed. False after an error, if there was so much that some may have been
// lost.
bool cuda_printf_is_whole(Session *session, PrintfWatch watch);
