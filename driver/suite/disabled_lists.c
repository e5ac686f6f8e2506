#include "suite/disabled_lists.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"

#include <jansson.h>

// An entry is a regular expression, except that `*` stands for any text.
static bool entry_matches(Arena *arena, const char *entry, const char *name) {
    if (!strpbrk(entry, "\\^$.|?*+()[]{}"))
        return strcmp(entry, name) == 0;
    Diag ignored = {0};
    Clause pattern = {str_replace(arena, str_of(entry), STR("*"), STR(".*"))};
    Regex *regex = regex_compile(arena, pattern, REGEX_WHOLE, &ignored);
    bool matches = regex && regex_search(regex, str_of(name), 0, &ignored) == REGEX_YES;
    diag_release(&ignored);
    return matches;
}

// The program's parser may accept a file that Jansson rejects, so such a file counts as naming
// every case.
static bool file_names(Arena *arena, const char *path, const char *name) {
    Str text;
    if (!file_read(arena, path, MAX_CONFIG_BYTES, &text, NULL))
        return false;
    json_t *list = json_loadb(text.ptr, text.len, JSON_DISABLE_EOF_CHECK, NULL), *entry;
    bool named = !list;
    size_t index;
    json_array_foreach(json_object_get(list, "DisabledTests"), index, entry) {
        named = named ||
                (json_is_string(entry) && entry_matches(arena, json_string_value(entry), name));
    }
    json_decref(list);
    return named;
}

static Words find_lists(Arena *arena, const Config *config, const char *start) {
    Words lists = {0}, names;
    const char *variable = config->disabled_lists.variable, *folder = config->disabled_lists.folder;
    const char *chosen = variable ? env_get(config->env, variable) : NULL;
    if (chosen && *chosen)
        VEC_PUSH(arena, &lists, path_join(arena, start, chosen));
    for (const char *above = start; folder && strcmp(above, "/") != 0;
         above = path_folder(arena, above)) {
        const char *place = path_join(arena, above, folder);
        if (!folder_list(arena, place, &names, NULL))
            continue;
        VEC_EACH (name, &names)
            if (strcmp(path_suffix(*name), ".json") == 0)
                VEC_PUSH(arena, &lists, path_join(arena, place, *name));
        break;
    }
    return lists;
}

bool disabled_lists_name(const Config *config, const char *folder, const char *name) {
    Arena arena = {0};
    Words lists = find_lists(&arena, config, folder);
    bool named = false;
    VEC_EACH (list, &lists)
        named = named || file_names(&arena, *list, name);
    arena_release(&arena);
    return named;
}
