// Declares buffers on the host, and shows them to expressions.
#pragma once

#include "launch/execution.h"

bool buffer_declare(Execution *execution, const BufferPlan *plan);
// How many bytes the section's buffers will take, as far as that is known before any is declared.
size_t buffers_foresee(Execution *execution);
// Scope.view: reads the buffer back if a kernel has had it, and checks its guards.
bool buffer_view(Scope *scope, size_t place, bool initial, BufferView *view);
// Like buffer_view, but uses the host's copy as it is: it reads nothing back and checks nothing.
BufferView buffer_peek(Execution *execution, size_t place, bool initial);
// All of its scalars, with no gaps between them.
const char *buffer_dense(Arena *arena, const BufferView *view);
