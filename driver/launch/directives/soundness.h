// Whether a script's checks can fail, as far as its text shows.
#pragma once

#include "launch/model.h"

// Rejects an EXPECT that no kernel can make fail, and sets `script->checks`. Notes for each EXPECT
// which of the kernel's inputs its wanted values depend on. False after a diagnostic.
bool soundness_examine(Arena *arena, LaunchScript *script, Section *section, Diag *diag);
