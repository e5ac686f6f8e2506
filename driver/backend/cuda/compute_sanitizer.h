// NVIDIA's compute-sanitizer: its options, and the reading of its log.
#pragma once

#include "backend/sanitizer.h"

// The kernel that writes poison. The tool is told not to watch it, so that a buffer which holds
// only poison still counts as never written.
#define CUDA_UNSEEN_KERNEL "gpulit_unseen_copy"

extern const Sanitizer compute_sanitizer;
