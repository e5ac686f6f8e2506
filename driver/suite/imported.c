#include "suite/imported.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "suite/answers.h"
#include "suite/values.h"

#include <errno.h>

enum { LOCK_VERSION = 1 };

typedef struct Lock {
    Loader *reader; // reads its values, which leave no trace in the suite's settings
    const YamlNode *top;
    Import *import;
    const char *owner; // the lit.yml
} Lock;

const char *imported_shown_path(Arena *arena, const char *path) {
    const char *below = path_below(path, file_absolute(arena, "."));
    if (!below)
        return path;
    return !*below ? "." : *below == '-' ? path_join(arena, ".", below) : below;
}

static const char *command_text(Arena *arena, const Import *import, Words more) {
    Words words = words_copy(arena, WORDS("gpulit", "import"));
    VEC_APPEND(arena, &words, &import->options);
    VEC_APPEND(arena, &words, &more);
    VEC_PUSH(arena, &words, imported_shown_path(arena, import->input));
    return words_quote(arena, words);
}

void imported_suggest(Arena *arena, const Import *import, Words more, Diag *diag) {
    diag_hint(diag, "run `%s`", command_text(arena, import, more));
}

static bool refuse(const Lock *lock, const char *file, const char *what, Words more) {
    diag_report_error(lock->reader->diag, (Loc){file, 0}, "%s", what);
    imported_suggest(lock->reader->arena, lock->import, more, lock->reader->diag);
    return false;
}

// The lock is the only record of the import's options, so without it the hint cannot name them.
static bool refuse_lock(const Lock *lock, const char *file, const char *what) {
    const char *prefix = lock->reader->discovery->options->config_prefix;
    refuse(lock, file, what, prefix ? WORDS("--config-prefix", prefix) : (Words){0});
    diag_hint(lock->reader->diag, "add any -D, --lit and --python that the first import had");
    return false;
}

// Drops removed folders from the options, since `gpulit import` would refuse them. Each option is a
// name and a value.
static void forget_removed_folders(Arena *arena, Import *import) {
    Words kept = {0};
    for (size_t i = 0; i + 1 < import->options.count; i += 2) {
        Words option = WORDS(import->options.items[i], import->options.items[i + 1]);
        if (strcmp(option.items[0], "--also") != 0 || file_is_folder(option.items[1]))
            VEC_APPEND(arena, &kept, &option);
    }
    import->options = kept;
    if (!file_is_folder(import->input))
        import->input = import->folder;
}

static bool read_lock(Lock *lock, const char *file) {
    Loader *reader = lock->reader;
    Import *import = lock->import;
    Str text;
    if (!file_exists(file))
        return refuse_lock(lock, file, "this file of the import is missing");
    if (!file_read_text(reader->arena, file, MAX_CONFIG_BYTES, &text, reader->diag))
        return false;
    lock->top = yaml_tree_parse(reader->arena, file, text, reader->diag);
    const YamlNode *version = yaml_tree_get(lock->top, "version");
    const YamlNode *input = yaml_tree_get(lock->top, "folder");
    int64_t number = 0;
    if (!version || !str_to_int(str_of(version->text), &number) || number != LOCK_VERSION ||
        !input || !yaml_tree_get(lock->top, "settings") || !yaml_tree_get(lock->top, "in"))
        return refuse_lock(lock, file, "this is damaged, or is of another version of gpulit");
    const YamlNode *on_top = yaml_tree_get(lock->top, "on_top");
    return value_path(reader, input, &import->input) &&
           (!on_top || value_flag(reader, on_top, &import->is_on_top)) &&
           value_words(reader, yaml_tree_get(lock->top, "options"), &import->options) &&
           value_words(reader, yaml_tree_get(lock->top, "left_out"), &import->left_out) &&
           value_words(reader, yaml_tree_get(lock->top, "failed"), &import->failed);
}

static bool check_files(const Lock *lock) {
    Arena *arena = lock->reader->arena;
    const YamlNode *files = yaml_tree_get(lock->top, "files");
    for (size_t i = 0; files && i < files->map.count; i++) {
        const char *path, *was = files->map.items[i].value->text;
        if (!value_path(lock->reader, files->map.items[i].key, &path))
            return false;
        const char *now = answers_digest_file(arena, path);
        if (strcmp(now, was) != 0)
            return refuse(lock, path,
                          strcmp(now, "absent") == 0   ? "this has been removed since the import"
                          : strcmp(was, "absent") == 0 ? "this has been added since the import"
                                                       : "this has changed since the import",
                          (Words){0});
        VEC_PUSH(arena, &lock->import->files, path);
    }
    return true;
}

// Collects a -D option for each of the run's parameters that Python reads, and that had another
// value at the import.
static bool find_other_params(const Lock *lock, Words *options) {
    Arena *arena = lock->reader->arena;
    Words names = {0};
    if (!value_words(lock->reader, yaml_tree_get(lock->top, "parameters"), &names))
        return false;
    // `*` means that Python looked at all parameters.
    if (words_has(names, "*"))
        VEC_EACH (entry, &lock->reader->scope->given->entries)
            words_add_once(arena, &names, entry->key.ptr);
    VEC_EACH (name, &names) {
        Variable *given = map_get(lock->reader->scope->given, str_of(*name));
        if (!given)
            continue;
        given->read = true;
        const char *param = str_printf(arena, "%s=%s", *name, given->value);
        Words option = WORDS("-D", param);
        if (!words_has(lock->import->options, param))
            VEC_APPEND(arena, options, &option);
    }
    return true;
}

// Has Python evaluate the configuration again. No file is written.
static bool evaluate(const Lock *lock, Words params, Ran *ran) {
    Arena *arena = lock->reader->arena;
    const char *folder = NULL;
    Words argv =
        words_copy(arena, WORDS(process_self(arena), "import", "--print", lock->import->folder));
    VEC_APPEND(arena, &argv, &lock->import->options);
    VEC_APPEND(arena, &argv, &params);
    VEC_PUSH(arena, &argv, lock->import->input);
    value_path(lock->reader, yaml_tree_get(lock->top, "in"), &folder);
    Spawn spawn = {
        .argv = argv,
        .env = env_with_temp_of(arena, env_of_process(), lock->reader->discovery->original_env),
        .cwd = folder && file_is_folder(folder) ? folder : NULL};
    // No deadline here, since the import has its own time limit.
    if (process_run(arena, spawn, NO_DEADLINE, ran))
        return ran->exit.status == 0;
    ran->err = str_of(strerror(errno));
    return false;
}

// In a dry run this is only a warning, since that machine may have none of the devices.
static bool report_failure(const Lock *lock, const char *change, Str errors) {
    Diag *diag = lock->reader->diag;
    bool tolerated = lock->reader->discovery->mode == MODE_DRY_RUN;
    (tolerated ? diag_warning : diag_report_error)(
        diag, (Loc){lock->owner, 0}, "%s, and the Python configuration cannot be evaluated again",
        change);
    for (Str line; str_next_line(&errors, &line);)
        diag_hint(diag, "| %.*s", STR_ARG(line));
    diag_hint(diag,
              "mend that and run `%s`, or set `imported: frozen` to keep the import's answers",
              command_text(lock->reader->arena, lock->import, (Words){0}));
    return tolerated;
}

static bool refresh(const Lock *lock, bool asks, Str *settings) {
    Loader *reader = lock->reader;
    const YamlNode *always = yaml_tree_get(lock->top, "always");
    const char *change = NULL;
    Words params = {0};
    if (!find_other_params(lock, &params))
        return false;
    if (params.count)
        change = "a parameter is not as it was at the import";
    else if (asks && always)
        change = str_printf(reader->arena, "the configuration %s", always->text);
    else if (asks && !answers_find_change(reader, yaml_tree_get(lock->top, "answers"), &change))
        return false;
    if (!change)
        return true;
    Ran ran = {0};
    if (!evaluate(lock, params, &ran))
        return report_failure(lock, change, ran.err);
    if (!params.count && !hash_eq(hash_of_lines(ran.out), hash_of_lines(*settings))) {
        diag_warning(reader->diag, (Loc){lock->owner, 0},
                     "%s; the import is out of date, so this run takes what Python says now",
                     change);
        imported_suggest(reader->arena, lock->import, (Words){0}, reader->diag);
    }
    *settings = ran.out;
    return true;
}

bool imported_read(Loader *loader, const char *file, const YamlNode *root, Clause *settings) {
    enum { NEEDED, FROZEN };
    Arena *arena = loader->arena;
    const char *stem =
        str_printf(arena, "%.*s.imported", (int)(strlen(file) - strlen(path_suffix(file))), file);
    const char *path = str_printf(arena, "%s.yml", stem);
    const YamlNode *key = yaml_tree_get(root, "imported");
    int choice = NEEDED;
    if (key && !value_choice(loader, key, WORDS("true", "frozen"), &choice))
        return false;
    if (!key && !file_exists(path))
        return true;
    Import *import = ARENA_NEW(arena, Import);
    import->input = import->folder = path_folder(arena, file);
    const char *prefix = loader->discovery->options->config_prefix;
    FolderSettings scope = *loader->scope;
    Loader reader = {arena, loader->discovery, &scope, {import->folder}, .diag = loader->diag};
    Lock lock = {&reader, .import = import, .owner = file};
    if (!file_exists(path))
        return refuse(&lock, file, "this suite has not been imported here",
                      prefix ? WORDS("--config-prefix", prefix) : (Words){0});
    *settings = (Clause){.loc = {path}};
    if (!read_lock(&lock, str_printf(arena, "%s.lock", stem)) ||
        !file_read_text(arena, path, MAX_CONFIG_BYTES, &settings->text, loader->diag))
        return false;
    forget_removed_folders(arena, import);
    if (strcmp(answers_digest(arena, settings->text), yaml_tree_get(lock.top, "settings")->text) !=
        0)
        return refuse(&lock, path,
                      str_printf(arena, "this has been edited; keys of your own belong in %s",
                                 path_base(file)),
                      WORDS("--force"));
    loader->scope->import = import;
    // A command that looks for no device, such as lint, does not repeat the import's questions.
    return check_files(&lock) &&
           refresh(&lock, choice != FROZEN && loader->discovery->inventory, &settings->text);
}
