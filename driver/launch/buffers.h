// Device buffers, their copies on the host, and the guard bytes around them.
#pragma once

#include "launch/execution.h"

bool buffer_declare(Execution *execution, const BufferPlan *plan);
// Scope.view: reads the buffer back if a kernel has had it, and checks its guards.
bool buffer_view(Scope *scope, size_t place, bool initial, BufferView *view);
// Checks the guards of every buffer that has not been read back.
bool buffers_check_guards(Execution *execution);
// Reads back the watched buffers that an earlier launch had, so that each change has one cause.
bool buffers_before_launch(Execution *execution, const LaunchPlan *launch);
// Fails if the launch that wrote the checked buffer, which must have been viewed, changed one of
// the EXPECT's inputs too. A kernel that wipes its input would otherwise agree with the reference.
bool buffers_check_inputs(Execution *execution, const ExpectPlan *expect);
