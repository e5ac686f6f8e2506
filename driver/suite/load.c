#include "suite/load.h"

#include "backend/registry.h"
#include "base/bounds.h"
#include "base/embedded.h"
#include "base/path.h"
#include "os/file.h"
#include "os/process.h"
#include "suite/ctest/tests.h"
#include "suite/imported.h"
#include "suite/values.h"

#include <unistd.h>

static bool apply_as(Loader *loader, Reading reading, const YamlNode *block) {
    if (++loader->depth > MAX_NESTING)
        return diag_error(loader->diag, block->loc, "`use` nests deeper than the limit of %d",
                          MAX_NESTING);
    Reading outer = loader->reading;
    size_t count = loader->scope->config.substitutions.count;
    loader->reading = reading;
    bool ok = block_apply(loader, block);
    loader->reading = outer;
    // The inner file's substitutions went in front of those that the outer one has so far.
    if (outer.inserted && loader->scope->config.substitutions.count > count)
        loader->reading.inserted += loader->scope->config.substitutions.count - count;
    loader->depth--;
    return ok;
}

static const YamlNode *parse_file(Loader *loader, const char *file, Str text) {
    VEC_PUSH(loader->arena, &loader->scope->used, file);
    VEC_PUSH(loader->arena, &loader->scope->config.files, (ConfigFile){file, hash_of_lines(text)});
    return yaml_tree_parse(loader->arena, file, text, loader->diag);
}

// A file's imported settings apply before its own keys, so that those override them.
static bool apply_imported(Loader *loader, const char *file, const YamlNode *root) {
    Clause settings = {0};
    if (!imported_read(loader, file, root, &settings))
        return false;
    if (!settings.loc.file)
        return true;
    // A parameter's first default wins, so the file's own `params` go first.
    YamlNode *own_params = ARENA_NEW(loader->arena, YamlNode);
    *own_params = (YamlNode){YAML_KIND_MAP, root->loc, ""};
    VEC_EACH (pair, &root->map)
        if (strcmp(pair->key->text, "params") == 0)
            VEC_PUSH(loader->arena, &own_params->map, *pair);
    Reading reading = {path_folder(loader->arena, file)};
    const YamlNode *imported = parse_file(loader, settings.loc.file, settings.text);
    return imported && apply_as(loader, reading, own_params) && apply_as(loader, reading, imported);
}

// imported_read has dealt with it.
bool key_imported(Loader *loader, const YamlNode *node) {
    (void)loader, (void)node;
    return true;
}

static bool apply_file(Loader *loader, const char *file) {
    Str text;
    if (!file_read_text(loader->arena, file, MAX_CONFIG_BYTES, &text, loader->diag))
        return false;
    const YamlNode *root = parse_file(loader, file, text);
    return root && (loader->is_local || apply_imported(loader, file, root)) &&
           apply_as(loader, (Reading){path_folder(loader->arena, file)}, root);
}

static bool unknown_preset(Loader *loader, Loc loc, const char *name) {
    Words known = embedded_list(loader->arena, "presets");
    const char *nearest = words_nearest(known, str_of(name));
    diag_report_error(loader->diag, loc, "unknown preset '%s'", name);
    if (nearest)
        diag_hint(loader->diag, "did you mean '%s'?", nearest);
    else
        diag_hint(loader->diag, "the presets are %s; a file's name ends in .yml",
                  words_join(loader->arena, known, ", "));
    return false;
}

static bool use_preset(Loader *loader, Loc loc, const char *name) {
    const char *file = str_printf(loader->arena, "config/presets/%s.yml", name);
    Str text;
    if (!embedded_find(file + strlen("config/"), &text))
        return unknown_preset(loader, loc, name);
    VEC_PUSH(loader->arena, &loader->scope->used, name);
    const YamlNode *root = yaml_tree_parse(loader->arena, file, text, loader->diag);
    if (root && apply_as(loader, (Reading){loader->reading.folder, .is_preset = true}, root))
        return true;
    if (!loader->reading.is_preset)
        diag_hint(loader->diag, "the preset is used at %s:%d", loc.file, loc.line);
    return false;
}

static bool use_one(Loader *loader, const YamlNode *node) {
    const char *name;
    if (!value_text(loader, node, &name))
        return false;
    bool is_file = strchr(name, '/') || words_has(WORDS(".yml", ".yaml"), path_suffix(name));
    if (is_file && !value_path(loader, node, &name))
        return false;
    if (words_has(loader->scope->used, name))
        return true;
    if (is_file && !file_exists(name))
        return diag_error(loader->diag, node->loc, "there is no file '%s'", name);
    return is_file ? apply_file(loader, name) : use_preset(loader, node->loc, name);
}

bool key_use(Loader *loader, const YamlNode *node) {
    Nodes items = value_items(loader, node);
    VEC_EACH (item, &items)
        if (!use_one(loader, *item))
            return false;
    return true;
}

bool key_folders(Loader *loader, const YamlNode *node) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries) {
        const char *folder = path_clean(loader->arena, entry->name);
        if (!entry->value || *folder == '/' || path_below(folder, ".."))
            return diag_error(loader->diag, entry->loc,
                              "expected 'FOLDER: {keys}', for a folder below the source root");
        if (!block_check(entry->value, loader->diag))
            return false;
        const char *path =
            path_join(loader->arena, loader->scope->config.suite->source_root, folder);
        if (!file_is_folder(path))
            diag_warning(loader->diag, entry->loc, "there is no folder '%s'", path);
        VEC_PUSH(loader->arena, &loader->scope->folders,
                 (FolderBlock){strcmp(folder, ".") == 0 ? "" : folder, entry->value});
    }
    return true;
}

bool key_with_devices(Loader *loader, const YamlNode *node) {
    if (loader->has_devices)
        return block_apply(loader, node);
    Reading reading = {loader->reading.folder, loader->reading.is_preset};
    VEC_PUSH(loader->arena, &loader->deferred, (Deferred){node, reading});
    return true;
}

static bool read_lister(Loader *loader, const YamlNode *node, const DeviceLister *lister) {
    Words settings = lister->choosing_settings;
    VEC_APPEND(loader->arena, &settings, &lister->other_settings);
    Words keys = settings;
    VEC_PUSH(loader->arena, &keys, "known_when_building");
    if (!yaml_tree_check_keys(node, keys, loader->diag))
        return false;
    loader->listing = (ListerRequest){lister};
    VEC_EACH (name, &settings) {
        const YamlNode *value = yaml_tree_get(node, *name);
        const char *text = "";
        if (value && !value_text(loader, value, &text))
            return false;
        map_put(loader->arena, &loader->listing.settings, str_of(*name), (void *)text);
    }
    return value_words(loader, yaml_tree_get(node, "known_when_building"),
                       &loader->scope->config.suite->known_when_building);
}

bool key_sycl_ls(Loader *loader, const YamlNode *node) {
    return read_lister(loader, node, &sycl_lister);
}

bool loader_check_backend(Loader *loader, Loc loc, const char *name) {
    Words known = backend_names(loader->arena);
    VEC_APPEND(loader->arena, &known, &sycl_lister.backends);
    return words_has(known, name) ||
           diag_error(loader->diag, loc, "unknown back end '%s'; they are %s", name,
                      words_join(loader->arena, known, ", "));
}

static bool find_devices(Loader *loader) {
    Suite *suite = loader->scope->config.suite;
    Env env = loader->scope->config.env;
    VEC_EACH (entry, &loader->scope->probe_env.entries)
        env_put(loader->arena, &env, *entry);
    Inventory *inventory = loader->discovery->inventory;
    if (!inventory || !suite->backends.count)
        return true;
    Survey found = {0};
    bool ok = loader->listing.lister
                  ? inventory_find_listed(inventory, &loader->listing, env, &found,
                                          &loader->scope->config.features, loader->diag)
                  : inventory_find(inventory, suite->backends, env, suite->sanitize, &found,
                                   loader->diag);
    suite->devices = found.devices;
    suite->outages = found.outages;
    return ok;
}

bool loader_need_devices(Loader *loader) {
    if (loader->has_devices)
        return true;
    loader->has_devices = true;
    if (!find_devices(loader))
        return false;
    VEC_EACH (deferred, &loader->deferred)
        if (!apply_as(loader, deferred->reading, deferred->block))
            return false;
    return true;
}

// Whether the folder can be written to, or else made.
static bool is_writable(Arena *arena, const char *folder) {
    while (!file_exists(folder) && strcmp(folder, "/") != 0)
        folder = path_folder(arena, folder);
    return access(folder, W_OK) == 0;
}

static const char *name_for_folder(Arena *arena, const Suite *suite) {
    return str_replace(arena, str_of(suite->name), STR("/"), STR("-")).ptr;
}

const char *load_exec_root_under(Arena *arena, const char *folder, const Suite *suite) {
    return file_absolute(arena,
                         str_printf(arena, "%s/%s.out", folder, name_for_folder(arena, suite)));
}

// A suite in a read-only place keeps its outputs and records among the user's own files.
static void settle_exec_root(Loader *loader) {
    Arena *arena = loader->arena;
    Suite *suite = loader->scope->config.suite;
    const char *chosen = loader->discovery->options->exec_root;
    if (chosen) {
        suite->exec_root = load_exec_root_under(arena, chosen, suite);
        return;
    }
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (!state || !*state)
        state = home && *home ? path_join(arena, home, ".local/state") : NULL;
    if (!state || is_writable(arena, suite->exec_root))
        return;
    const char *moved = file_absolute(
        arena, str_printf(arena, "%s/gpulit/%s-%.8s", state, name_for_folder(arena, suite),
                          hash_hex(hash_of(str_of(suite->file))).text));
    if (!is_writable(arena, moved))
        return;
    if (loader->discovery->mode != MODE_DRY_RUN) {
        diag_warning(loader->diag, (Loc){suite->file, 0}, "%s is read-only, so tests run in %s",
                     suite->exec_root, moved);
        diag_hint(loader->diag, "`exec_root:` or --exec-root chooses the place");
    }
    suite->exec_root = moved;
}

// The settings that every suite starts from.
static Loader begin_suite(Arena *arena, Discovery *discovery, const Map *params, const char *file,
                          Diag *diag) {
    static const char *const modes[] = {[MODE_FULL] = "full",
                                        [MODE_DRY_RUN] = "dry-run",
                                        [MODE_BUILD_ONLY] = "build-only",
                                        [MODE_RUN_ONLY] = "run-only"};
    const char *folder = path_folder(arena, file);
    Suite *suite = ARENA_NEW(arena, Suite);
    *suite = (Suite){path_base(folder), file, folder, folder};
    FolderSettings *scope = ARENA_NEW(arena, FolderSettings);
    scope->config = (Config){.suite = suite,
                             .env = environment_default(arena, discovery->options->path),
                             .pipefail = true};
    Loader loader = {arena, discovery, scope, {folder}, .diag = diag};
    scope->given = params;
    scope->variables = *params;
    variable_set(&loader, "source_root", (Variable){folder, .is_path = true});
    variable_set(&loader, "exec_root", (Variable){folder, .is_path = true});
    variable_set(&loader, "gpulit", (Variable){process_self(arena), .is_path = true});
    variable_set(&loader, "mode", (Variable){modes[discovery->mode]});
    if (discovery->options->sanitize)
        loader_set_sanitize(&loader, discovery->options->sanitize);
    return loader;
}

static FolderSettings *end_suite(Loader *loader) {
    if (!loader_need_devices(loader))
        return NULL;
    Suite *suite = loader->scope->config.suite;
    if (loader->scope->build_tree.program && !loader->is_named)
        suite->name = ctest_project_name(loader->arena, suite->source_root);
    loader_prepare_sanitizers(loader);
    settle_exec_root(loader);
    return loader->scope;
}

FolderSettings *load_suite(Arena *arena, Discovery *discovery, const Map *params, const char *file,
                           Diag *diag) {
    Loader loader = begin_suite(arena, discovery, params, file, diag);
    return apply_file(&loader, file) ? end_suite(&loader) : NULL;
}

FolderSettings *load_presets(Arena *arena, Discovery *discovery, const Map *params,
                             const char *file, Words presets, Diag *diag) {
    Loader loader = begin_suite(arena, discovery, params, file, diag);
    VEC_EACH (name, &presets)
        if (!use_preset(&loader, NOWHERE, *name))
            return NULL;
    return end_suite(&loader);
}

FolderSettings *load_build_tree(Arena *arena, Discovery *discovery, const Map *params,
                                const char *file, const char *shared, Diag *diag) {
    Loader loader = begin_suite(arena, discovery, params, file, diag);
    if (!(shared ? apply_file(&loader, shared) : use_preset(&loader, NOWHERE, ctest_preset)))
        return NULL;
    loader.scope->config.suite->source_root = path_folder(arena, file);
    return end_suite(&loader);
}

// Lists and maps stay shared with the parent until they are changed; see base/vec.h.
static FolderSettings *inherit(Arena *arena, const FolderSettings *parent) {
    FolderSettings *scope = ARENA_NEW(arena, FolderSettings);
    *scope = *parent;
    return scope;
}

static bool apply_folder_blocks(Loader *loader, const char *folder) {
    Arena *arena = loader->arena;
    const char *root = loader->scope->config.suite->source_root;
    VEC_EACH (each, &loader->scope->folders)
        if (strcmp(each->folder, folder) == 0 &&
            !apply_as(loader, (Reading){path_clean(arena, path_join(arena, root, folder))},
                      each->block))
            return false;
    return true;
}

const FolderSettings *load_local(Arena *arena, Discovery *discovery, const FolderSettings *parent,
                                 const char *folder, const char *file, Diag *diag) {
    bool has_file = file_exists(file), has_block = false;
    VEC_EACH (each, &parent->folders)
        has_block |= strcmp(each->folder, folder) == 0;
    // Skip files below a broken one: they would only add errors about names that it should have
    // defined.
    if (parent->config.broken || (!has_file && !has_block))
        return parent;
    Loader loader = {
        arena,       discovery, inherit(arena, parent), .is_local = true, .has_devices = true,
        .diag = diag};
    size_t said = diag->text.len;
    if (apply_folder_blocks(&loader, folder) &&
        (!has_file || apply_file(&loader, str_dup(arena, str_of(file)))))
        return loader.scope;
    FolderSettings *scope = inherit(arena, parent);
    scope->config.broken = str_dup(arena, str_trim(str_from(buf_str(&diag->text), said)));
    scope->config.disabled = (Clause){0};
    discovery->broken = true;
    return scope;
}
