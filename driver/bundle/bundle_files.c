#include "bundle/bundle_files.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "os/file.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static Words temp_files(Arena *arena, TestPaths own) {
    const char *folder = path_folder(arena, own.temp);
    Words names, paths = {0};
    folder_list(arena, folder, &names, NULL);
    VEC_EACH (name, &names)
        if (test_owns_file(arena, own, *name))
            VEC_PUSH(arena, &paths, path_join(arena, folder, *name));
    return paths;
}

bool bundle_files_clear(Arena *arena, TestPaths own, Diag *diag) {
    Words paths = temp_files(arena, own);
    VEC_EACH (path, &paths)
        if (!folder_remove(*path, diag))
            return false;
    return true;
}

// The copy is named by the hash of its bytes.
static bool store_content(const char *path, const char *folder, HashHex *name, Diag *diag) {
    Arena arena = {0};
    Str bytes;
    bool ok = file_read(&arena, path, MAX_DATA_BYTES, &bytes, diag);
    if (ok) {
        *name = hash_hex(hash_of(bytes));
        const char *copy = path_join(&arena, folder, name->text);
        ok = file_exists(copy) || file_publish(copy, bytes, diag);
    }
    arena_release(&arena);
    return ok;
}

// Makes a link from one %t file to another relative, so that it works where %t is another path.
static const char *portable_link(Arena *arena, const char *target, const char *path,
                                 const char *temp) {
    if (!str_starts(str_of(target), str_of(temp)))
        return target;
    return path_relative(arena, path_clean(arena, target), path_folder(arena, path));
}

typedef struct Written {
    struct stat status;
    int leg;
} Written;

static int leg_of(Arena *arena, FileHistory *history, const char *path, const struct stat *status) {
    Written *known = map_get(&history->files, str_of(path));
    if (!known || known->status.st_ino != status->st_ino ||
        memcmp(&known->status.st_mtim, &status->st_mtim, sizeof(status->st_mtim)) != 0) {
        known = ARENA_NEW(arena, Written);
        *known = (Written){*status, history->leg};
        map_put(arena, &history->files, str_of(path), known);
    }
    return known->leg;
}

// Adds one path to `list`. For a folder, appends its entries to `paths`. Pipes and sockets are
// skipped.
static bool store_entry(Arena *arena, const char *path, const char *temp, const char *folder,
                        FileHistory *history, json_t *list, Words *paths, Diag *diag) {
    struct stat status;
    char target[PATH_MAX] = {0};
    HashHex content = {0};
    Words names = {0};
    if (lstat(path, &status) != 0 ||
        (S_ISLNK(status.st_mode) && readlink(path, target, sizeof(target) - 1) < 0))
        return diag_error(diag, (Loc){path, 0}, "cannot read: %s", strerror(errno));
    if ((S_ISREG(status.st_mode) && !store_content(path, folder, &content, diag)) ||
        (S_ISDIR(status.st_mode) && !folder_list(arena, path, &names, diag)))
        return false;
    if (!*target && !*content.text && !S_ISDIR(status.st_mode))
        return true;
    VEC_EACH (name, &names)
        VEC_PUSH(arena, paths, path_join(arena, path, *name));
    json_t *entry = json_pack("{ss ss* ss* sb}", "suffix", path + strlen(temp), "content",
                              *content.text ? content.text : NULL, "link",
                              *target ? portable_link(arena, target, path, temp) : NULL,
                              "executable", S_ISREG(status.st_mode) && status.st_mode & S_IXUSR);
    int leg = S_ISDIR(status.st_mode) ? 0 : leg_of(arena, history, path, &status);
    if (leg)
        json_object_set_new(entry, "leg", json_integer(leg));
    return json_array_append_new(list, entry) == 0 ||
           diag_error(diag, (Loc){path, 0}, "a bundle holds only names that are valid UTF-8");
}

json_t *bundle_files_store(Arena *arena, TestPaths own, const char *folder, FileHistory *history,
                           Diag *diag) {
    json_t *list = json_array();
    Words paths = temp_files(arena, own);
    for (size_t i = 0; i < paths.count; i++) {
        if (!store_entry(arena, paths.items[i], own.temp, folder, history, list, &paths, diag)) {
            json_decref(list);
            return NULL;
        }
    }
    history->leg++;
    return list;
}

// True if the path is reached from %t's folder through no link and no `..`.
static bool is_safe(Arena *arena, const char *home, const char *path) {
    const char *parent = path_folder(arena, path), *real = file_real_path(arena, parent);
    return strcmp(path, path_clean(arena, path)) == 0 && real && strcmp(real, parent) == 0 &&
           path_below(real, home);
}

static bool restore_content(const char *folder, const char *name, const char *path, Diag *diag) {
    Arena arena = {0};
    const char *copy = path_join(&arena, folder, path_base(name));
    Str bytes;
    bool ok = file_read(&arena, copy, MAX_DATA_BYTES, &bytes, diag) &&
              (strcmp(hash_hex(hash_of(bytes)).text, name) == 0 ||
               diag_error(diag, (Loc){copy, 0}, "this file of the bundle is damaged")) &&
              file_publish(path, bytes, diag);
    arena_release(&arena);
    return ok;
}

static bool restore_entry(const json_t *entry, const char *folder, const char *path, Diag *diag) {
    const char *content = json_string_value(json_object_get(entry, "content"));
    const char *link = json_string_value(json_object_get(entry, "link"));
    if (!content && !link)
        return folder_make(path, diag);
    if (content && !restore_content(folder, content, path, diag))
        return false;
    bool executable = json_is_true(json_object_get(entry, "executable"));
    return (content ? !executable || chmod(path, 0755) == 0 : symlink(link, path) == 0) ||
           diag_error(diag, (Loc){path, 0}, "cannot write: %s", strerror(errno));
}

static Map by_suffix(Arena *arena, const json_t *list) {
    Map entries = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = json_array_get(list, i);
        map_put(arena, &entries, str_of(json_string_value(json_object_get(entry, "suffix"))),
                entry);
    }
    return entries;
}

// Removes the files in which the two lists differ. Other files stay as the run commands left them.
static bool remove_outdated(Arena *arena, const Map *wanted, const Map *present, const char *home,
                            const char *stem, Diag *diag) {
    const Map *lists[] = {wanted, present};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VEC_EACH (entry, &lists[i]->entries) {
            const char *path = str_printf(arena, "%s%.*s", stem, STR_ARG(entry->key));
            if (!json_equal(entry->value, map_get(lists[!i], entry->key)) &&
                is_safe(arena, home, path) && !folder_remove(path, diag))
                return false;
        }
    }
    return true;
}

bool bundle_files_restore(Arena *arena, const json_t *list, const json_t *before,
                          const char *folder, TestPaths own, Diag *diag) {
    Loc record = {path_join(arena, folder, "build.json"), 0};
    const char *home = file_real_path(arena, path_folder(arena, own.temp));
    if (!home || !json_is_array(list))
        return diag_error(diag, record, "the record is damaged: it has no list of files");
    const char *stem = path_join(arena, home, path_base(own.temp));
    Map wanted = by_suffix(arena, list), present = by_suffix(arena, before);
    if (before ? !remove_outdated(arena, &wanted, &present, home, stem, diag)
               : !bundle_files_clear(arena, own, diag))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        const char *suffix = json_string_value(json_object_get(entry, "suffix"));
        if (json_equal(entry, map_get(&present, str_of(suffix))))
            continue;
        const char *path = str_printf(arena, "%s%s", stem, suffix ? suffix : "");
        struct stat status;
        if (!suffix || !is_safe(arena, home, path) || lstat(path, &status) == 0)
            return diag_error(diag, record,
                              "the record is damaged: '%%t%s' is not a new file of %%t",
                              suffix ? suffix : "");
        if (!restore_entry(entry, folder, path, diag))
            return false;
    }
    return true;
}
