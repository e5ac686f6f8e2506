// The table of lit.yml's keys, and the readers of those that need no file of their own.
#include "base/path.h"
#include "launch/registry.h"
#include "os/file.h"
#include "suite/values.h"

#include <stddef.h>

enum { CONFIG_VERSION = 1 };

static bool key_version(Loader *loader, const YamlNode *node) {
    int version;
    return value_number(loader, node, 1, &version) &&
           (version == CONFIG_VERSION ||
            diag_error(loader->diag, node->loc,
                       "this file is of version %d, and this gpulit reads version %d", version,
                       CONFIG_VERSION));
}

// The command line's value wins, then the first default, so that a suite can replace a preset's.
static bool key_params(Loader *loader, const YamlNode *node) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries) {
        Variable *given = map_get(loader->scope->given, str_of(entry->name));
        if (given)
            map_put(loader->arena, &loader->scope->variables, str_of(entry->name), given);
        const Variable *known = variable_find(loader, str_of(entry->name));
        Variable param = {"", .is_param = true};
        if (known && known->is_param)
            continue;
        if (entry->value && !value_is_null(entry->value) &&
            !value_text(loader, entry->value, &param.value))
            return false;
        variable_set(loader, entry->name, param);
    }
    return true;
}

static bool key_name(Loader *loader, const YamlNode *node) {
    loader->is_named = true;
    return value_text(loader, node, &loader->scope->config.suite->name);
}

static bool read_root(Loader *loader, const YamlNode *node, const char *name, const char **root) {
    if (!value_path(loader, node, root))
        return false;
    const char *real = file_real_path(loader->arena, *root);
    *root = real ? real : *root;
    variable_set(loader, name, (Variable){*root, .is_path = true});
    return true;
}

static bool key_source_root(Loader *loader, const YamlNode *node) {
    const char **root = &loader->scope->config.suite->source_root;
    return read_root(loader, node, "source_root", root) &&
           (file_is_folder(*root) ||
            diag_error(loader->diag, node->loc, "the source root '%s' is not a folder", *root));
}

static bool key_exec_root(Loader *loader, const YamlNode *node) {
    return loader->discovery->options->exec_root ||
           read_root(loader, node, "exec_root", &loader->scope->config.suite->exec_root);
}

static bool key_mode(Loader *loader, const YamlNode *node) {
    static const RunMode modes[] = {MODE_FULL, MODE_BUILD_ONLY, MODE_RUN_ONLY};
    Words names = WORDS("full", "build-only", "run-only");
    int choice;
    if (!value_choice(loader, node, names, &choice))
        return false;
    RunMode *mode = &loader->discovery->mode;
    if (modes[choice] == MODE_FULL || *mode == MODE_DRY_RUN)
        return true;
    if (*mode != MODE_FULL && *mode != modes[choice])
        return diag_error(loader->diag, node->loc,
                          "the run cannot be both build-only and run-only");
    *mode = modes[choice];
    variable_set(loader, "mode", (Variable){names.items[choice]});
    return true;
}

static bool key_backends(Loader *loader, const YamlNode *node) {
    Words *backends = &loader->scope->config.suite->backends, named = {0};
    if (!value_words(loader, node, &named))
        return false;
    VEC_EACH (name, &named) {
        if (!loader_check_backend(loader, node->loc, *name))
            return false;
        if (loader->has_devices && !words_has(*backends, *name)) {
            diag_report_error(loader->diag, node->loc,
                              "the suite's devices are already found, without those of %s", *name);
            diag_hint(loader->diag, "name it at the top of %s", loader->scope->config.suite->file);
            return false;
        }
        words_add_once(loader->arena, backends, *name);
    }
    return !named.count || environment_pass_masks(loader, node);
}

// Warns of an item with one of the `unlikely` bytes, since it would silently match nothing.
static bool read_names(Loader *loader, const YamlNode *node, const char *unlikely,
                       const char *wanted, Words *names) {
    size_t first = names->count;
    if (!value_words(loader, node, names))
        return false;
    for (size_t i = first; i < names->count; i++)
        if (strpbrk(names->items[i], unlikely))
            diag_warning(loader->diag, node->loc, "'%s' is not %s", names->items[i], wanted);
    return true;
}

static bool key_suffixes(Loader *loader, const YamlNode *node) {
    FolderSettings *scope = loader->scope;
    if (loader->reading.is_preset && scope->config.suffixes.count && !scope->preset_suffixes &&
        !loader->is_local)
        return true;
    if (scope->preset_suffixes && !loader->reading.is_preset && !loader->is_local)
        scope->config.suffixes = (Words){0};
    scope->preset_suffixes = loader->reading.is_preset;
    return read_names(loader, node, "*?/, ", "the end of a file's name, such as .cl",
                      &scope->config.suffixes);
}

static bool key_excludes(Loader *loader, const YamlNode *node) {
    return read_names(loader, node, "/",
                      "a name without its folder; use that folder's lit.local.yml",
                      &loader->scope->config.excludes);
}

static bool key_run(Loader *loader, const YamlNode *node) {
    Clauses *run = &loader->scope->config.run;
    *run = (Clauses){0};
    return value_run_lines(loader, node, run);
}

static bool key_preamble(Loader *loader, const YamlNode *node) {
    return value_run_lines(loader, node, &loader->scope->config.preamble);
}

static bool key_recover(Loader *loader, const YamlNode *node) {
    const char *command = NULL;
    if (!value_is_null(node) && !value_run_line(loader, node, &command))
        return false;
    loader->scope->config.recover = command ? (Clause){str_of(command), node->loc} : (Clause){0};
    return true;
}

static bool key_disabled(Loader *loader, const YamlNode *node) {
    const char *text;
    bool off = true;
    if (!value_text(loader, node, &text))
        return false;
    if (flag_parse(text, &off))
        text = "disabled: true";
    loader->scope->config.disabled = off && *text ? (Clause){str_of(text), node->loc} : (Clause){0};
    return true;
}

// A bare name is looked up when a test runs.
static bool read_program(Loader *loader, const YamlNode *node, const char *ours,
                         const char **program) {
    if (!value_text(loader, node, program))
        return false;
    // As a program, `true` would pass every test.
    bool flag;
    if (flag_parse(*program, &flag))
        return diag_error(loader->diag, node->loc, "expected `%s` or a program's name, not '%s'",
                          ours, *program);
    if (value_is_null(node) || strcmp(*program, ours) == 0)
        *program = NULL;
    else if (strchr(*program, '/'))
        return value_path(loader, node, program);
    return true;
}

static bool key_shell(Loader *loader, const YamlNode *node) {
    return read_program(loader, node, "internal", &loader->scope->config.shell);
}

static bool key_filecheck(Loader *loader, const YamlNode *node) {
    return read_program(loader, node, "builtin", &loader->scope->config.filecheck);
}

static bool key_launch_format(Loader *loader, const YamlNode *node) {
    Words names = script_format_names(loader->arena);
    int choice;
    if (!value_choice(loader, node, names, &choice))
        return false;
    loader->scope->config.launch_format = choice ? names.items[choice] : NULL;
    return true;
}

static bool key_skip_statuses(Loader *loader, const YamlNode *node) {
    Nodes items = value_items(loader, node);
    VEC_EACH (item, &items) {
        int status;
        if (!value_number(loader, *item, 1, &status))
            return false;
        VEC_PUSH(loader->arena, &loader->scope->config.skip_statuses, status);
    }
    return true;
}

static ParallelismGroup *find_group(const Suite *suite, const char *name) {
    VEC_EACH (group, &suite->groups)
        if (strcmp(group->name, name) == 0)
            return group;
    return NULL;
}

static bool key_parallelism_groups(Loader *loader, const YamlNode *node) {
    Suite *suite = loader->scope->config.suite;
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries) {
        if (!entry->value)
            return diag_error(loader->diag, entry->loc, "write '%s: N', to run N at once",
                              entry->name);
        if (!find_group(suite, entry->name))
            VEC_PUSH(loader->arena, &suite->groups, (ParallelismGroup){entry->name});
        if (!value_spend(loader, entry->loc, suite->groups.count) ||
            !value_number(loader, entry->value, 1, &find_group(suite, entry->name)->limit))
            return false;
    }
    return true;
}

static bool key_parallelism_group(Loader *loader, const YamlNode *node) {
    const char **name = &loader->scope->config.parallelism_group;
    *name = NULL;
    if (value_is_null(node))
        return true;
    return value_text(loader, node, name) &&
           (find_group(loader->scope->config.suite, *name) ||
            diag_error(loader->diag, node->loc, "no `parallelism_groups` gives '%s' a limit",
                       *name));
}

static bool key_error(Loader *loader, const YamlNode *node) {
    const char *text;
    return value_text(loader, node, &text) && diag_error(loader->diag, node->loc, "%s", text);
}

static bool key_warning(Loader *loader, const YamlNode *node) {
    const char *text;
    if (!value_text(loader, node, &text))
        return false;
    diag_warning(loader->diag, node->loc, "%s", text);
    return true;
}

static KeyReader key_reset;

typedef enum KeyKind {
    KEY_CALL,
    KEY_WORDS,
    KEY_EXPRESSIONS,
    KEY_XFAILS,
    KEY_FLAG,
    KEY_NUMBER,
    KEY_SECONDS,
} KeyKind;

typedef struct Key {
    const char *name;
    KeyKind kind;
    size_t offset, size; // of its field in FolderSettings, if `reset` can clear that
    KeyReader *read;
    bool first;      // it applies before the other keys of its block, in this table's order
    bool suite_only; // it cannot stand in a lit.local.yml
} Key;

#define FIELD(name) offsetof(FolderSettings, name), sizeof(((FolderSettings *)0)->name)

static const Key keys[] = {
    {"version", .read = key_version, .first = true},
    {"params", .read = key_params, .first = true},
    {"name", .read = key_name, .first = true, .suite_only = true},
    {"source_root", .read = key_source_root, .first = true, .suite_only = true},
    {"exec_root", .read = key_exec_root, .first = true, .suite_only = true},
    {"sanitize", .read = key_sanitize, .first = true, .suite_only = true},
    {"reset", .read = key_reset, .first = true},
    {"parallelism_groups", .read = key_parallelism_groups, .first = true},
    {"use", .read = key_use},
    {"imported", .read = key_imported, .suite_only = true},
    {"folders", .read = key_folders, .suite_only = true},
    {"backends", .read = key_backends},
    {"sycl_ls", .read = key_sycl_ls, .suite_only = true},
    {"mode", .read = key_mode, .suite_only = true},
    {"suffixes", KEY_CALL, FIELD(config.suffixes), key_suffixes},
    {"excludes", KEY_CALL, FIELD(config.excludes), key_excludes},
    {"standalone", KEY_FLAG, FIELD(standalone)},
    {"disabled", KEY_CALL, FIELD(config.disabled), key_disabled},
    {"features", KEY_CALL, FIELD(config.features), key_features},
    {"known_features", KEY_WORDS, FIELD(config.known_features)},
    {"requires", KEY_EXPRESSIONS, FIELD(config.required)},
    {"unsupported", KEY_EXPRESSIONS, FIELD(config.unsupported)},
    {"xfail", KEY_XFAILS, FIELD(config.xfail)},
    {"run", KEY_CALL, FIELD(config.run), key_run},
    {"preamble", KEY_CALL, FIELD(config.preamble), key_preamble},
    {"substitutions", KEY_CALL, FIELD(config.substitutions), key_substitutions},
    {"recursion_limit", KEY_NUMBER, FIELD(config.recursion_limit)},
    {"toolchains", KEY_CALL, FIELD(config.toolchains), key_toolchains},
    {"compilers", KEY_CALL, FIELD(config.compilers), key_compilers},
    {"cached_programs", KEY_WORDS, FIELD(config.cached_programs)},
    {"variables", .read = key_variables},
    {"tools", .read = key_tools},
    {"environment", KEY_CALL, FIELD(config.env), key_environment},
    {"pass_environment", .read = key_pass_environment},
    {"probe_environment", .read = key_probe_environment},
    {"path", .read = key_path},
    {"timeout", KEY_SECONDS, FIELD(config.timeout)},
    {"retries", KEY_NUMBER, FIELD(config.retries)},
    {"shell", .read = key_shell},
    {"pipefail", KEY_FLAG, offsetof(FolderSettings, config.pipefail)},
    {"filecheck", .read = key_filecheck},
    {"no_directives", KEY_WORDS, FIELD(config.no_directives)},
    {"launch_format", .read = key_launch_format},
    {"strict", KEY_FLAG, FIELD(config.strict)},
    {"extra_directives", KEY_FLAG, FIELD(config.extra_directives)},
    {"shared_build", KEY_FLAG, FIELD(config.shared_build)},
    {"unmarked_lines_build", KEY_FLAG, FIELD(config.unmarked_lines_build)},
    {"expand_run_twice", KEY_FLAG, FIELD(config.expand_run_twice)},
    {"all_twins_features", KEY_WORDS, FIELD(config.all_twins_features)},
    {"parallelism_group", .read = key_parallelism_group},
    {"skip_markers", KEY_WORDS, FIELD(config.skip_markers)},
    {"skip_statuses", KEY_CALL, FIELD(config.skip_statuses), key_skip_statuses},
    {"recover", .read = key_recover},
    {"framework", .read = key_framework},
    {"ctest", .read = key_ctest, .suite_only = true},
    {"programs", KEY_WORDS, FIELD(programs)},
    {"cases", KEY_CALL, FIELD(config.case_rules), key_cases},
    {"disabled_lists", KEY_CALL, FIELD(config.disabled_lists), key_disabled_lists},
    {"when", .read = key_when},
    {"with_devices", .read = key_with_devices},
    {"error", .read = key_error},
    {"warning", .read = key_warning},
};

static const Key *find_key(const char *name) {
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(keys[i].name, name) == 0)
            return &keys[i];
    return NULL;
}

static bool key_reset(Loader *loader, const YamlNode *node) {
    Words names = {0};
    if (!value_words(loader, node, &names))
        return false;
    VEC_EACH (name, &names) {
        const Key *key = find_key(*name);
        if (!key || !key->size)
            return diag_error(loader->diag, node->loc, "'%s' is not a key that can be reset",
                              *name);
        memset((char *)loader->scope + key->offset, 0, key->size);
    }
    return true;
}

static bool apply_key(Loader *loader, const Key *key, const YamlNode *node) {
    if (key->suite_only && loader->is_local)
        return diag_error(loader->diag, node->loc, "'%s' is of the whole suite, and belongs in %s",
                          key->name, loader->scope->config.suite->file);
    void *field = (char *)loader->scope + key->offset;
    switch (key->kind) {
    case KEY_CALL:
        return key->read(loader, node);
    case KEY_WORDS:
        return value_words(loader, node, field);
    case KEY_EXPRESSIONS:
    case KEY_XFAILS:
        return value_expressions(loader, node, key->kind == KEY_XFAILS, field);
    case KEY_FLAG:
        return value_flag(loader, node, field);
    case KEY_NUMBER:
        return value_number(loader, node, 0, field);
    case KEY_SECONDS:
        return value_seconds(loader, node, field);
    }
    BUG("unknown kind of key");
}

bool block_check(const YamlNode *block, Diag *diag) {
    const char *names[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        names[i] = keys[i].name;
    return value_is_null(block) ||
           yaml_tree_check_keys(block, (Words){names, COUNT_OF(keys)}, diag);
}

bool block_apply(Loader *loader, const YamlNode *node) {
    // A later version may have keys that this one does not know.
    const YamlNode *version = yaml_tree_get(node, "version");
    if ((version && !key_version(loader, version)) || !block_check(node, loader->diag) ||
        !value_spend(loader, node->loc, 0))
        return false;
    for (const Key *key = keys; key->first; key++) {
        const YamlNode *value = yaml_tree_get(node, key->name);
        if (value && !apply_key(loader, key, value))
            return false;
    }
    VEC_EACH (pair, &node->map) {
        const Key *key = find_key(pair->key->text);
        if (!key->first && !apply_key(loader, key, pair->value))
            return false;
    }
    return true;
}
