#include "cache/folder_print.h"

#include "base/map.h"
#include "base/path.h"
#include "os/file.h"

// Names that are left out, since running tests or committing them changes these.
#define LEFT_OUT_NAMES                                                                             \
    WORDS("Output", ".gpulit", ".lit_test_times.txt", ".git", ".svn", "__pycache__")

enum { MOST_ENTRIES = 10000, MOST_REMEMBERED_ENTRIES = 20 * MOST_ENTRIES };

typedef struct Walk {
    Arena arena;
    FolderPrint *print;
    const char *root; // its real path
    Words folders;    // below the root, in the order in which they are listed
    Map visited;      // a set of identities, since links may form a loop
    size_t entries;
} Walk;

static struct {
    Arena arena;
    Map prints; // by identity
    size_t entries;
} memory;

static struct {
    Arena arena;
    Words paths;
} left_out;

void folder_print_leave_out(const char *path) {
    Arena *arena = &left_out.arena;
    if (path)
        words_add_once(arena, &left_out.paths, file_real_so_far(arena, file_absolute(arena, path)));
}

bool folder_print_is_left_out(const char *real_path) {
    return words_has(left_out.paths, real_path);
}

static Str identity_of(Arena *arena, const struct stat *status) {
    uint64_t fields[] = {status->st_dev, status->st_ino};
    return str_copy(arena, (Str){(const char *)fields, sizeof(fields)});
}

static void add_folder(Walk *walk, const char *name, const struct stat *status) {
    Str identity = identity_of(&walk->arena, status);
    if (map_get(&walk->visited, identity))
        return;
    map_put(&walk->arena, &walk->visited, identity, walk);
    VEC_PUSH(&walk->arena, &walk->folders, name);
}

// A folder's own times are left out, since they also change when a left-out entry does.
static void add_entry(Walk *walk, const char *name) {
    FolderPrint *print = walk->print;
    const char *path = path_join(&walk->arena, walk->root, name);
    if (words_has(LEFT_OUT_NAMES, path_base(name)) || folder_print_is_left_out(path))
        return;
    walk->entries++;
    hash_add(&print->state, str_of(name));
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    hash_add_int(&print->state, status.st_mode);
    if (S_ISDIR(status.st_mode))
        add_folder(walk, name, &status);
    if (!S_ISREG(status.st_mode))
        return;
    hash_add_int(&print->state, status.st_size);
    hash_add(&print->state, (Str){(const char *)&status.st_mtim, sizeof(status.st_mtim)});
    hash_add(&print->times, (Str){(const char *)&status.st_ctim, sizeof(status.st_ctim)});
    VEC_PUSH(&memory.arena, &print->files, str_dup(&memory.arena, str_of(name)));
}

static void list_folder(Walk *walk, const char *folder) {
    Words names;
    folder_list(&walk->arena, path_join(&walk->arena, walk->root, folder), &names, NULL);
    VEC_EACH (name, &names) {
        walk->print->is_cut_short = walk->entries == MOST_ENTRIES;
        if (walk->print->is_cut_short)
            return;
        add_entry(walk, *folder ? path_join(&walk->arena, folder, *name) : *name);
    }
}

const FolderPrint *folder_print_take(const char *path, const struct stat *status) {
    if (memory.entries > MOST_REMEMBERED_ENTRIES) {
        arena_release(&memory.arena);
        memset(&memory, 0, sizeof(memory));
    }
    Walk walk = {0};
    Str identity = identity_of(&walk.arena, status);
    walk.print = map_get(&memory.prints, identity);
    if (!walk.print) {
        walk.print = ARENA_NEW(&memory.arena, FolderPrint);
        map_put(&memory.arena, &memory.prints, str_copy(&memory.arena, identity), walk.print);
        const char *real = file_real_path(&walk.arena, path);
        walk.root = real ? real : path;
        add_folder(&walk, "", status);
        for (size_t i = 0; i < walk.folders.count && !walk.print->is_cut_short; i++)
            list_folder(&walk, walk.folders.items[i]);
        memory.entries += 1 + walk.entries;
    }
    arena_release(&walk.arena);
    return walk.print;
}
