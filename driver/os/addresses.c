#include "os/addresses.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/personality.h>

static const unsigned long ASK_PERSONALITY = 0xffffffff;

enum { PEGS = 16 };

int addresses_fix_in_child(void *unused) {
    (void)unused;
    personality((unsigned long)personality(ASK_PERSONALITY) | ADDR_NO_RANDOMIZE);
    return 0;
}

bool addresses_are_fixed(void) {
    int persona = personality(ASK_PERSONALITY);
    return persona >= 0 && (persona & ADDR_NO_RANDOMIZE);
}

void addresses_keep_malloc_apart(void) {
    if (addresses_are_fixed())
        mallopt(M_MMAP_MAX, 0);
}

// Linux puts a mapping in the highest gap that fits. Single pages at intervals of half the size
// leave room for small mappings between them, and for a large one only below the last.
void addresses_steer_large_mapping(const void *within, size_t size) {
    uintptr_t step = size / 2, top = (uintptr_t)within / step * step;
    for (uintptr_t peg = 0; peg < PEGS; peg++)
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        (void)mmap((void *)(top - peg * step), 1, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}
