// .cu files through NVRTC, which needs neither a driver nor a card.
#pragma once

#include "backend/session.h"
#include "compile/nvrtc/nvrtc_api.h"

// As Backend.start_compiler and Backend.compile. A zeroed NvrtcApi is not loaded yet.
Ending cuda_compile_start(Session *session, NvrtcApi *nvrtc);
Ending cuda_compile(Session *session, const NvrtcApi *nvrtc, const KernelBuild *build,
                    const Includes *includes, Program *program);
