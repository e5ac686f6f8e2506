// A lender for a process that has no coordinator, and so starts its workers itself.
#pragma once

#include "worker/loan.h"

// It takes no card. Its workers end when the arena is released.
Lender own_lender(Arena *arena);
