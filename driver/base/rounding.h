// Division that rounds up.
#pragma once

#include <stddef.h>

static inline size_t divide_up(size_t count, size_t by) {
    return (count + by - 1) / by;
}
