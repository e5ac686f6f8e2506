// Things that are known by their place in a list, such as jobs, lanes and cards.
#pragma once

#include "base/vec.h"

enum { NONE = -1 };

typedef VEC(int) Numbers;
