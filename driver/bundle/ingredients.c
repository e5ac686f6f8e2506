#include "bundle/ingredients.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/map.h"
#include "base/path.h"
#include "cache/folder_print.h"
#include "cache/premise.h"
#include "model/test_files.h"
#include "os/file.h"

#include <elf.h>
#include <sys/stat.h>

#define SYSTEM_FOLDERS                                                                             \
    WORDS("/bin", "/etc", "/lib", "/lib64", "/nix", "/opt", "/sbin", "/usr", "/usr/local", "/var")

typedef struct Picker {
    Arena *arena;
    const Source *source;
    const char *folder, *suite; // the test's and the source root, with links resolved
    Words toolkits;             // real paths of the folders that hold compilers
} Picker;

static const char *real_or_clean(Arena *arena, const char *path) {
    const char *real = file_real_path(arena, path);
    return real ? real : path_clean(arena, path);
}

// The folder above a program's `bin` counts as a toolkit, unless it overlaps with the suite.
static void note_toolkit(Picker *picker, const Premise *premise) {
    Arena *arena = picker->arena;
    const char *toolkit = real_or_clean(arena, premise->name);
    if (!(premise->uses & USE_TOOLKIT)) {
        const char *folder = path_folder(arena, toolkit);
        if (strcmp(path_base(folder), "bin") != 0)
            return;
        toolkit = path_folder(arena, folder);
    }
    if (!path_below(picker->suite, toolkit) && !path_below(toolkit, picker->suite))
        words_add_once(arena, &picker->toolkits, toolkit);
}

static const char *folder_with_both(Arena *arena, const char *folder, const char *path) {
    while (!path_below(path, folder))
        folder = path_folder(arena, folder);
    return folder;
}

// Whether a file is the user's, and not the system's or a toolkit's. A system folder such as /opt
// does not rule it out if the test and the file share a deeper folder, as in a checkout there.
static bool is_users(const Picker *picker, const char *real) {
    const char *shared = folder_with_both(picker->arena, picker->folder, real);
    Words roots = SYSTEM_FOLDERS;
    VEC_EACH (root, &roots)
        if (path_below(real, *root) && path_below(*root, shared))
            return false;
    VEC_EACH (toolkit, &picker->toolkits)
        if (path_below(real, *toolkit))
            return false;
    // Outside the suite, skip hidden folders such as ~/.config, where ccache finds its settings.
    return path_below(real, picker->suite) || path_below(real, shared)[0] != '.';
}

// The file's path from the test's folder, so that it is found in another checkout. NULL if it is
// not the user's. Links within the suite are not resolved, since in another checkout they lead to
// that checkout's files.
static const char *portable_name(const Picker *picker, const char *path) {
    Arena *arena = picker->arena;
    const Source *source = picker->source;
    const char *clean = path_clean(arena, path), *real = file_real_path(arena, path);
    if (!real || !is_users(picker, real))
        return NULL;
    if (path_below(clean, source->test->config->suite->source_root) &&
        strcmp(real_or_clean(arena, clean), real) == 0) {
        const char *name = path_relative(arena, clean, path_folder(arena, source->paths.source));
        if (strcmp(real_or_clean(arena, path_join(arena, picker->folder, name)), real) == 0)
            return name;
    }
    bool is_apart = strcmp(folder_with_both(arena, picker->folder, real), "/") == 0;
    return is_apart ? real : path_relative(arena, real, picker->folder);
}

// Programs and libraries are not ingredients: each machine builds its own, and their bytes differ.
static bool is_machine_code(const char *path, Str bytes, mode_t mode) {
    const char *name = path_base(path);
    return words_has(WORDS(".a", ".o", ".so"), path_suffix(name)) || strstr(name, ".so.") ||
           ((mode & S_IXUSR) && str_starts(bytes, STR(ELFMAG)));
}

// False if the file cannot be read, or is machine code.
static bool read_and_hash(const char *path, mode_t mode, HashHex *lines) {
    Arena scratch = {0};
    Str bytes;
    bool counts = file_read(&scratch, path, MAX_DATA_BYTES, &bytes, NULL) &&
                  !is_machine_code(path, bytes, mode);
    if (counts) {
        // Drop a byte-order mark. A file that is not text is hashed as it is.
        file_as_text(path, &bytes, NULL);
        *lines = hash_hex(hash_of_lines(bytes));
    }
    arena_release(&scratch);
    return counts;
}

// As read_and_hash, and false too if there is no such file. Many tests use the same files, so the
// hashes are remembered.
static bool hash_file(const char *path, HashHex *lines) {
    typedef struct Known {
        Hash stamp;
        HashHex lines;
        bool counts;
    } Known;
    static Arena arena;
    static Map by_stamp;
    Fingerprint print = fingerprint_take(NULL, path, USE_LOOK, NULL);
    if (!S_ISREG(print.mode))
        return false;
    if (!print.settled)
        return read_and_hash(path, print.mode, lines);
    Known *known = map_get(&by_stamp, (Str){(const char *)&print.stamp, sizeof(Hash)});
    if (!known) {
        known = ARENA_NEW(&arena, Known);
        known->stamp = print.stamp;
        known->counts = read_and_hash(path, print.mode, &known->lines);
        map_put(&arena, &by_stamp, (Str){(const char *)&known->stamp, sizeof(Hash)}, known);
    }
    *lines = known->lines;
    return known->counts;
}

// `name` is a path below a folder that holds the test at hand.
static bool is_another_test(Arena *arena, const Config *config, const char *name) {
    Words parts = words_split(arena, str_of(name), "/");
    VEC_EACH (part, &parts)
        if (strcmp(*part, "Inputs") == 0 || test_files_is_excluded(config, *part))
            return false;
    return test_files_has_suffix(config, name);
}

// Adds each file below a folder separately, since the machine that runs may have only some of them.
// Other tests are left out. Otherwise an edit to one test would make every build that names %S
// stale.
static void add_folder(const Picker *picker, const char *path, json_t *list) {
    Arena *arena = picker->arena;
    const char *folder = portable_name(picker, path), *real = real_or_clean(arena, path);
    struct stat status;
    if (!folder || stat(path, &status) != 0)
        return;
    bool holds_test = path_below(picker->folder, real);
    const FolderPrint *print = folder_print_take(path, &status);
    VEC_EACH (file, &print->files) {
        if (holds_test && is_another_test(arena, picker->source->test->config, *file))
            continue;
        const char *whole = path_join(arena, real, *file);
        const char *name = path_clean(arena, path_join(arena, folder, *file));
        HashHex lines;
        if (is_users(picker, whole) && hash_file(whole, &lines))
            json_object_set_new(list, escape_utf8(arena, name), json_string(lines.text));
    }
}

json_t *ingredients_list(Arena *arena, const Source *source, Str evidence) {
    Picker picker = {arena, source, real_or_clean(arena, path_folder(arena, source->paths.source)),
                     real_or_clean(arena, source->test->config->suite->source_root)};
    // Work on a copy: reading files below adds to the evidence, which may then move in memory.
    evidence = str_copy(arena, evidence);
    Premise premise;
    for (Str rest = evidence; premise_next(&rest, &premise);)
        if (premise.uses & (USE_RUN | USE_TOOLKIT))
            note_toolkit(&picker, &premise);
    json_t *list = json_object();
    for (Str rest = evidence; premise_next(&rest, &premise);)
        if (premise.uses & USE_TREE)
            add_folder(&picker, premise.name, list);
    for (Str rest = evidence; premise_next(&rest, &premise);) {
        const char *name =
            premise.uses & (USE_READ | USE_RUN) ? portable_name(&picker, premise.name) : NULL;
        HashHex lines;
        if (!name || !hash_file(premise.name, &lines))
            continue;
        // A file that was edited during the build gets an empty hash, so the build is always stale.
        json_object_set_new(list, escape_utf8(arena, name),
                            json_string(premise_still_holds(&premise, false) ? lines.text : ""));
    }
    return list;
}

const char *ingredients_find_changed(Arena *arena, const Source *source, const json_t *list) {
    const char *folder = path_folder(arena, source->paths.source), *name;
    const json_t *built;
    json_object_foreach((json_t *)list, name, built) {
        const char *path = path_join(arena, folder, name);
        HashHex lines;
        if (!hash_file(path, &lines) || str_is(str_of(json_string_value(built)), lines.text))
            continue;
        // Ignore gpulit's own reports, one of which may have been in a folder that the build named.
        const char *real = real_or_clean(arena, path);
        if (!folder_print_is_left_out(real))
            return real;
    }
    return NULL;
}
