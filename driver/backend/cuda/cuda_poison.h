// Writes poison so that compute-sanitizer's initcheck does not take it for the buffer's values.
#pragma once

#include "backend/cuda/cuda_state.h"

// As Runtime.write_poison.
Ending cuda_write_poison(Runtime *runtime, RuntimeMemory *memory, const void *from, size_t size);
