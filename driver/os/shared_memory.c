#include "os/shared_memory.h"

#include "os/file.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct Mapping {
    void *start;
    size_t size;
} Mapping;

int shared_memory_make(size_t size) {
    int fd = memfd_create("gpulit", MFD_CLOEXEC);
    if (fd >= 0 && ftruncate(fd, (off_t)size) != 0)
        file_close(&fd);
    return fd;
}

static void unmap(void *mapping) {
    munmap(((Mapping *)mapping)->start, ((Mapping *)mapping)->size);
}

char *shared_memory_map(Arena *arena, int fd, size_t size) {
    // Every page is going to be used, and one call costs less than a fault for each.
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0);
    if (start == MAP_FAILED)
        return NULL;
    Mapping *mapping = ARENA_NEW(arena, Mapping);
    *mapping = (Mapping){start, size};
    arena_defer(arena, unmap, mapping);
    return start;
}
