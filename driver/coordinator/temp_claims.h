// Keeps concurrent runs, even on several machines, from using the same %t. A run claims the usual
// %t of its tests when it starts, and keeps them until it ends. A test whose %t another run has
// claimed gets one in a spare folder. So no run waits, and a test may itself run gpulit.
#pragma once

#include "model/test.h"

// Sets Test.spare_folder where it is needed. The claims last until the arena is released and the
// processes that were forked since have ended. Gives a warning for each suite that cannot be
// locked.
Words temp_claims_take(Arena *arena, Tests tests);
