// %{launch}: gets the programs without holding a card, then runs the script in this process against
// a device's worker.
#pragma once

#include "launch/report.h"
#include "slot/request.h"
#include "worker/loan.h"

// With no lender, the vendor's library is loaded into this process, where a tool can watch it. What
// kernels print then goes straight to standard output, and not into the report.
LaunchReport launcher_run(Arena *arena, const LaunchRequest *request, const Lender *lender);
