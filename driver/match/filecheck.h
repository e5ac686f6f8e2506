// FileCheck as a function, for the shell in a slot's process and for `gpulit filecheck`.
#pragma once

#include "match/tool.h"

// The exit status: 0 if all checks hold, 1 if one fails, 2 for bad usage or a malformed check.
int filecheck_run(Arena *arena, const ToolCall *call);
