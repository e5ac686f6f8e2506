// The state of one NVRTC build, and the call of NVRTC for it.
#pragma once

#include "compile/cuda/kernels.h"
#include "compile/nvrtc/nvrtc_api.h"
#include "compile/nvrtc/nvrtc_headers.h"

typedef struct NvrtcJob {
    Compilation *compilation;
    const NvrtcApi *nvrtc;
    Words options;
    CudaHeaders headers;
} NvrtcJob;

// What makes a build quicker, and must change nothing else. Zeroed, it is a plain build.
typedef struct NvrtcShortcut {
    Str first_lines; // go before the source
    Words options;   // go after the job's
} NvrtcShortcut;

NvrtcResult nvrtc_job_run(const NvrtcJob *job, NvrtcShortcut shortcut, CudaRun *run);
