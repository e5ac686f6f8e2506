#include "slot/mirror.h"

#include "base/hash.h"
#include "base/path.h"
#include "os/file.h"

#include <errno.h>
#include <unistd.h>

// Links all that is beside `path`. The file itself gets no link, which a write would go through.
static bool link_neighbours(Arena *arena, const char *root, const char *path, Diag *diag) {
    const char *folder = path_folder(arena, path);
    Words names = {0};
    // A folder far above may well be unreadable.
    folder_list(arena, folder, &names, NULL);
    VEC_EACH (name, &names) {
        const char *target = path_join(arena, folder, *name);
        const char *link = str_printf(arena, "%s%s", root, target);
        if (strcmp(*name, path_base(path)) != 0 && symlink(target, link) != 0 && errno != EEXIST)
            return diag_error(diag, (Loc){link, 0}, "cannot make the link: %s", strerror(errno));
    }
    return strcmp(folder, "/") == 0 || link_neighbours(arena, root, folder, diag);
}

const char *mirror_write(Arena *arena, const char *folder, const char *path, Str text, Diag *diag) {
    const char *beside = file_real_path(arena, path_folder(arena, path));
    path = beside ? path_join(arena, beside, path_base(path)) : path_clean(arena, path);
    // Each file has a tree of its own, since it is a link in the tree of any other.
    const char *root = str_printf(arena, "%s/%.16s", folder, hash_hex(hash_of(str_of(path))).text);
    const char *copy = str_printf(arena, "%s%s", root, path);
    if (!file_exists(copy) &&
        !(folder_make(path_folder(arena, copy), diag) && link_neighbours(arena, root, path, diag)))
        return NULL;
    return file_publish(copy, text, diag) ? copy : NULL;
}
