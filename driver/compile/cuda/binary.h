// Reads whatever the CUDA driver loads. Like the driver, it tells the formats by their first bytes.
#pragma once

#include "compile/cuda/contents.h"

// Takes any bytes, and the result points into them. The device picks among a fatbin's members.
CudaContents cuda_binary_read(Arena *arena, Str bytes, const Device *device);
