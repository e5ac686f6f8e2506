// Indices into a list, as of jobs, lanes or cards. NONE is no index.
#pragma once

#include "base/vec.h"

enum { NONE = -1 };

typedef VEC(int) Numbers;
