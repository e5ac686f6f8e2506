#include "os/ancestors.h"

#include "os/file.h"

#include <sys/stat.h>
#include <unistd.h>

// The line is "ID (name) state parent ...", and the name may hold anything. 0 if it is not known.
static int parent_of(Arena *arena, int process) {
    enum { LONGEST = 4096 };
    Str line, state, word;
    if (!file_read(arena, str_printf(arena, "/proc/%d/stat", process), LONGEST, &line, NULL))
        return 0;
    while (str_has(line, STR(")")))
        str_cut(line, ')', &word, &line);
    int64_t parent = 0;
    bool found =
        str_next_word(&line, &state) && str_next_word(&line, &word) && str_to_int(word, &parent);
    return found ? (int)parent : 0;
}

Numbers ancestors_list(Arena *arena) {
    Arena scratch = {0};
    Numbers upwards = {0}, downwards = {0};
    for (int process = getppid(); process > 0; process = parent_of(&scratch, process))
        VEC_PUSH(&scratch, &upwards, process);
    while (upwards.count)
        VEC_PUSH(arena, &downwards, upwards.items[--upwards.count]);
    arena_release(&scratch);
    return downwards;
}

uint64_t ancestors_namespace(void) {
    struct stat status;
    return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}
