// Reads the ELF files that ptxas writes.
#pragma once

#include "compile/cuda/contents.h"

// Takes any bytes. The result points into them.
CudaContents cubin_read(Arena *arena, Str bytes);
