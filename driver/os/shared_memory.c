#include "os/shared_memory.h"

#include "base/bounds.h"
#include "base/rounding.h"
#include "os/file.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE (2 * MIB)
// MADV_POPULATE_WRITE of Linux 5.14, and MADV_COLLAPSE of 6.1. Older kernels refuse them, and then
// small pages come as they are touched.
enum { ADVICE_POPULATE = 23, ADVICE_COLLAPSE = 25 };

typedef struct Mapping {
    void *start;
    size_t size;
} Mapping;

static size_t round_up(size_t size) {
    return divide_up(size, HUGE_PAGE) * HUGE_PAGE;
}

static void unmap(void *mapping) {
    munmap(((Mapping *)mapping)->start, ((Mapping *)mapping)->size);
}

// A huge page can be mapped only at a multiple of its size.
static char *map_aligned(Arena *arena, int fd, size_t offset, size_t size, int flags) {
    char *room = mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    Mapping *mapping = ARENA_NEW(arena, Mapping);
    *mapping = (Mapping){room, size + HUGE_PAGE};
    arena_defer(arena, unmap, mapping);
    char *start = mmap(room + -(uintptr_t)room % HUGE_PAGE, size, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_FIXED | flags, fd, (off_t)offset);
    return start == MAP_FAILED ? NULL : start;
}

// Every page is going to be used, and one call costs less than a fault for each.
char *shared_memory_map(Arena *arena, int fd, size_t offset, size_t size) {
    return map_aligned(arena, fd, offset, size, MAP_POPULATE);
}

// Few machines give shared memory huge pages by default, but MADV_COLLAPSE makes one wherever a
// small page exists. Huge pages take a third of the time to make, and next to none to map or free.
static void make_pages(char *start, size_t size) {
    size_t whole = size / HUGE_PAGE * HUGE_PAGE;
    for (size_t at = 0; at < whole; at += HUGE_PAGE)
        start[at] = 0;
    if (whole)
        madvise(start, whole, ADVICE_COLLAPSE);
    madvise(start, size, ADVICE_POPULATE);
}

static void close_shared(void *shared) {
    file_close(&((SharedMemory *)shared)->fd);
}

SharedMemory *shared_memory_new(Arena *arena) {
    SharedMemory *shared = ARENA_NEW(arena, SharedMemory);
    *shared = (SharedMemory){arena, -1};
    arena_defer(arena, close_shared, shared);
    return shared;
}

static void remove_region(void *item) {
    const SharedRegion *region = item;
    SharedMemory *shared = region->owner;
    fallocate(shared->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)region->offset,
              (off_t)round_up(region->size));
    size_t kept = 0;
    VEC_EACH (other, &shared->regions)
        if (*other != region)
            shared->regions.items[kept++] = *other;
    shared->regions.count = kept;
}

SharedRegion *shared_memory_add(SharedMemory *shared, Arena *arena, size_t size) {
    const SharedRegion *last = shared->regions.count ? *VEC_LAST(&shared->regions) : NULL;
    size_t offset = last ? last->offset + round_up(last->size) : 0;
    if (shared->fd < 0)
        shared->fd = memfd_create("gpulit", MFD_CLOEXEC);
    if (shared->fd < 0 || ftruncate(shared->fd, (off_t)(offset + size)) != 0)
        return NULL;
    char *start = map_aligned(arena, shared->fd, offset, size, 0);
    if (!start)
        return NULL;
    make_pages(start, size);
    SharedRegion *region = ARENA_NEW(arena, SharedRegion);
    *region = (SharedRegion){shared, start, size, offset};
    VEC_PUSH(shared->arena, &shared->regions, region);
    arena_defer(arena, remove_region, region);
    return region;
}

const SharedRegion *shared_memory_find(const SharedMemory *shared, const void *byte) {
    VEC_EACH (region, &shared->regions)
        if ((uintptr_t)byte - (uintptr_t)(*region)->start < (*region)->size)
            return *region;
    return NULL;
}
