#include "bundle/ingredients.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/path.h"
#include "cache/premise.h"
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

// What lies beside a program's `bin` was installed with it, unless the tests are there as well.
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

// A checkout may be in /usr/src or /opt, and what lies in there with the test is the user's.
static bool is_users(const Picker *picker, const char *real) {
    const char *shared = folder_with_both(picker->arena, picker->folder, real);
    Words roots = SYSTEM_FOLDERS;
    VEC_EACH (root, &roots)
        if (path_below(real, *root) && path_below(*root, shared))
            return false;
    VEC_EACH (toolkit, &picker->toolkits)
        if (path_below(real, *toolkit))
            return false;
    // Such as ~/.config, where a wrapper like ccache finds its settings.
    return path_below(real, picker->suite) || path_below(real, shared)[0] != '.';
}

// From the test's folder, so that it is found in a checkout elsewhere; NULL if it is not the
// user's. Within the suite links are left alone, since the other checkout's lead to that one's
// files.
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

// Each machine builds its own programs and libraries, and no two builds need have the same bytes.
static bool is_machine_code(const char *path, Str bytes, mode_t mode) {
    const char *name = path_base(path);
    return words_has(WORDS(".a", ".o", ".so"), path_suffix(name)) || strstr(name, ".so.") ||
           ((mode & S_IXUSR) && str_starts(bytes, STR(ELFMAG)));
}

// False if there is no such file, or it is of a kind that does not count.
static bool hash_file(const char *path, HashHex *lines) {
    Arena scratch = {0};
    struct stat status;
    Str bytes;
    bool counts = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                  file_read(&scratch, path, MAX_DATA_BYTES, &bytes, NULL) &&
                  !is_machine_code(path, bytes, status.st_mode);
    if (counts) {
        // This drops a byte-order mark. What is no text counts as it is.
        file_as_text(path, &bytes, NULL);
        *lines = hash_hex(hash_of_lines(bytes));
    }
    arena_release(&scratch);
    return counts;
}

json_t *ingredients_list(Arena *arena, const Source *source, Str evidence) {
    Picker picker = {arena, source, real_or_clean(arena, path_folder(arena, source->paths.source)),
                     real_or_clean(arena, source->test->config->suite->source_root)};
    // Reading these files adds to the evidence, which may then move.
    evidence = str_copy(arena, evidence);
    Premise premise;
    for (Str rest = evidence; premise_next(&rest, &premise);)
        if (premise.uses & (USE_RUN | USE_TOOLKIT))
            note_toolkit(&picker, &premise);
    json_t *list = json_object();
    for (Str rest = evidence; premise_next(&rest, &premise);) {
        const char *name =
            premise.uses & (USE_READ | USE_RUN) ? portable_name(&picker, premise.name) : NULL;
        HashHex lines;
        if (!name || !hash_file(premise.name, &lines))
            continue;
        // One that was edited during the build matches nothing.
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
        if (hash_file(path, &lines) && !str_is(str_of(json_string_value(built)), lines.text))
            return real_or_clean(arena, path);
    }
    return NULL;
}
