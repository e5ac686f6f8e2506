// Reads the declarations of PTX. Whether it is valid is for the driver to say.
#pragma once

#include "compile/cuda/contents.h"

// Takes any bytes. Text that it cannot follow gives incomplete contents.
CudaContents ptx_read(Arena *arena, Str text);
