#include "os/host_memory.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"

#include <stdint.h>

// The memory controller's files, in one version of cgroups.
typedef struct Controller {
    const char *name; // in /proc/self/cgroup
    const char *mount, *limits[2], *usage;
    const char *idle_files; // the key in memory.stat of the pages that the kernel drops first
} Controller;

static const Controller controllers[] = {
    {"", "/sys/fs/cgroup", {"memory.max", "memory.high"}, "memory.current", "inactive_file"},
    {"memory",
     "/sys/fs/cgroup/memory",
     {"memory.limit_in_bytes"},
     "memory.usage_in_bytes",
     "total_inactive_file"},
};

static Str read_in(Arena *arena, const char *folder, const char *name) {
    Str text = {0};
    return file_read(arena, str_printf(arena, "%s/%s", folder, name), MIB, &text, NULL) ? text
                                                                                        : STR("");
}

// Returns `otherwise` if the text is not a number, as "max" is not.
static size_t number_or(Str text, size_t otherwise) {
    int64_t number = 0;
    return str_to_int(str_trim(text), &number) && number >= 0 ? (size_t)number : otherwise;
}

// The word after the key that starts a line.
static Str value_of(Str text, const char *key) {
    for (Str line, word; str_next_line(&text, &line);)
        if (str_next_word(&line, &word) && str_is(word, key) && str_next_word(&line, &word))
            return word;
    return STR("");
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t room_in(Arena *arena, const Controller *controller, const char *folder) {
    size_t limit = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(controller->limits) && controller->limits[i]; i++)
        limit = smaller(limit, number_or(read_in(arena, folder, controller->limits[i]), SIZE_MAX));
    if (limit == SIZE_MAX)
        return limit;
    size_t used = number_or(read_in(arena, folder, controller->usage), 0);
    Str idle = value_of(read_in(arena, folder, "memory.stat"), controller->idle_files);
    used -= smaller(used, number_or(idle, 0));
    return limit - smaller(limit, used);
}

// The least room in any group from the top down to this one. Missing folders are skipped: a
// container may have its own group mounted as the top, while its path names the host's groups.
static size_t room_above(Arena *arena, const char *root, const Controller *controller, Str group) {
    const char *folder = str_printf(arena, "%s%s", root, controller->mount);
    size_t room = room_in(arena, controller, folder);
    Words parts = words_split(arena, group, "/");
    VEC_EACH (part, &parts) {
        folder = path_join(arena, folder, *part);
        room = smaller(room, room_in(arena, controller, folder));
    }
    return room;
}

size_t host_memory_available(const char *root) {
    Arena arena = {0};
    Str kibibytes = value_of(read_in(&arena, root, "proc/meminfo"), "MemAvailable:");
    size_t room = kibibytes.len ? number_or(kibibytes, 0) * 1024 : SIZE_MAX;
    // Each line is "ID:CONTROLLER,...:PATH".
    Str groups = read_in(&arena, root, "proc/self/cgroup");
    for (Str line, id, names, group; str_next_line(&groups, &line);) {
        if (!str_cut(line, ':', &id, &line) || !str_cut(line, ':', &names, &group))
            continue;
        for (size_t i = 0; i < COUNT_OF(controllers); i++)
            if (str_is(names, controllers[i].name) ||
                words_has(words_split(&arena, names, ","), controllers[i].name))
                room = smaller(room, room_above(&arena, root, &controllers[i], group));
    }
    arena_release(&arena);
    return room;
}
