// .cu files through NVRTC, which needs neither a driver nor a card. Runs in a worker.
#pragma once

#include "compile/compiler.h"

extern const Compiler nvrtc_compiler;
