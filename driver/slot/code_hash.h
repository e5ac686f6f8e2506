// Tells whether two programs do the same, whatever their names, lines and sources are.
#pragma once

#include "base/hash.h"

// A hash of the instructions and data in a compiler's binary. It takes any bytes, and hashes all of
// those that it cannot look into. Zero for none.
Hash code_hash(Str binary);
