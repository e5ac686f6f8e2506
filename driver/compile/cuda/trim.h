// NVRTC makes a variable of every constant in the toolkit's C++ headers: over 800 for one of CUB's.
// The driver spends about 5 microseconds on each, at every load, while it holds the card.
#pragma once

#include "base/str.h"

// The cubin without the variables that its PTX does not use. No code or data changes or moves: only
// their symbols are removed, with the relocations that would have stored their addresses.
Str cubin_trim(Arena *arena, Str cubin, Str ptx);
