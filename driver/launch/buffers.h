// Device buffers, their copies on the host, and the guard bytes around them.
#pragma once

#include "launch/execution.h"

bool buffer_declare(Execution *execution, const BufferPlan *plan);
// Scope.view: reads the buffer back if a kernel has had it, and checks its guards.
bool buffer_view(Scope *scope, size_t slot, bool initial, BufferView *view);
// Checks the guards of every buffer that has not been read back.
bool buffers_check_guards(Execution *execution);
