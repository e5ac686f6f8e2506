// `substitutions`, and `toolchains`, which hold those of one back end.
#include "base/regex.h"
#include "suite/values.h"

typedef enum Position { POSITION_FIRST, POSITION_LAST, POSITION_USUAL } Position;

// One entry, read but not yet applied.
typedef struct Change {
    Substitution is; // with no value, it removes or extends
    const char *before, *after;
    int position;
} Change;

static bool read_options(Loader *loader, const YamlNode *node, Change *change) {
    if (!yaml_tree_check_keys(
            node, WORDS("value", "path", "prepend", "append", "regex", "position"), loader->diag))
        return false;
    const YamlNode *value = yaml_tree_get(node, "value"), *path = yaml_tree_get(node, "path");
    const YamlNode *before = yaml_tree_get(node, "prepend"), *after = yaml_tree_get(node, "append");
    const YamlNode *regex = yaml_tree_get(node, "regex"), *at = yaml_tree_get(node, "position");
    if (!!value + !!path + (before || after) != 1)
        return diag_error(loader->diag, node->loc,
                          "give one of `value`, `path`, or `prepend` and `append`");
    change->is.is_path = path;
    return (!value || value_run_line(loader, value, &change->is.value)) &&
           (!path || value_path(loader, path, &change->is.value)) &&
           (!before || value_run_line(loader, before, &change->before)) &&
           (!after || value_run_line(loader, after, &change->after)) &&
           (!regex || value_flag(loader, regex, &change->is.is_regex)) &&
           (!at || value_choice(loader, at, WORDS("first", "last"), &change->position));
}

static bool read_change(Loader *loader, const Entry *entry, Change *change) {
    *change = (Change){{entry->name, .loc = entry->loc}, .position = POSITION_USUAL};
    if (!entry->value)
        return diag_error(loader->diag, entry->loc, "expected '\"%s\": value'", entry->name);
    // A key with nothing after it expands to the empty text. Only a written `null` or `~` removes
    // it.
    if (value_is_null(entry->value) && entry->value->text[0])
        return true;
    if (entry->value->kind != YAML_KIND_MAP)
        return value_run_line(loader, entry->value, &change->is.value);
    if (!read_options(loader, entry->value, change))
        return false;
    Arena scratch = {0};
    Clause pattern = {str_of(entry->name), entry->loc};
    bool ok = !change->is.is_regex || regex_compile(&scratch, pattern, 0, loader->diag);
    arena_release(&scratch);
    return ok;
}

static Substitution *find(const Substitutions *list, const char *key) {
    VEC_EACH (substitution, list)
        if (strcmp(substitution->key, key) == 0)
            return substitution;
    return NULL;
}

// The folder's substitutions, no longer shared with its parent's, so that they can be edited.
static Substitutions *own_list(Loader *loader) {
    Substitutions *list = &loader->scope->config.substitutions;
    VEC_OWN(loader->arena, list);
    return list;
}

static void insert_at(Arena *arena, Substitutions *list, size_t index, Substitution substitution) {
    index = index < list->count ? index : list->count;
    VEC_PUSH(arena, list, substitution);
    memmove(list->items + index + 1, list->items + index,
            (list->count - 1 - index) * sizeof(Substitution));
    list->items[index] = substitution;
}

void loader_substitute(Loader *loader, Substitution substitution) {
    Substitutions *list = own_list(loader);
    Substitution *existing = find(list, substitution.key);
    if (existing)
        *existing = substitution;
    else
        insert_at(loader->arena, list, loader->reading.inserted++, substitution);
}

static bool extend(Loader *loader, Substitution *substitution, const Change *change) {
    Buf value = {0};
    if (change->before && *change->before)
        buf_printf(&value, "%s ", change->before);
    Str old = str_of(substitution->value);
    if (substitution->is_path)
        buf_add_quoted(&value, str_replace(loader->arena, old, STR("%"), STR("%%")));
    else
        buf_add(&value, old);
    if (change->after && *change->after)
        buf_printf(&value, " %s", change->after);
    size_t size = value.len;
    substitution->value = buf_finish(&value, loader->arena).ptr;
    substitution->is_path = false;
    return value_spend(loader, change->is.loc, size);
}

// A key that the folder does not define itself is extended in every toolchain that does.
static bool extend_inherited(Loader *loader, const Change *change) {
    Config *config = &loader->scope->config;
    Substitution *own = find(own_list(loader), change->is.key);
    if (own)
        return extend(loader, own, change);
    bool found = false;
    VEC_OWN(loader->arena, &config->toolchains);
    VEC_EACH (toolchain, &config->toolchains) {
        if (!find(&toolchain->substitutions, change->is.key))
            continue;
        Substitutions *list = &toolchain->substitutions;
        VEC_OWN(loader->arena, list);
        found = true;
        if (!value_spend(loader, change->is.loc, list->capacity * sizeof(Substitution)) ||
            !extend(loader, find(list, change->is.key), change))
            return false;
    }
    return found || diag_error(loader->diag, change->is.loc,
                               "there is no substitution '%s' to add to", change->is.key);
}

static void remove_key(Loader *loader, const char *key) {
    Substitutions *list = own_list(loader);
    for (Substitution *found; (found = find(list, key)); list->count--) {
        size_t index = (size_t)(found - list->items);
        loader->reading.inserted -= index < loader->reading.inserted;
        memmove(found, found + 1, (list->count - index - 1) * sizeof(Substitution));
    }
}

static bool apply_change(Loader *loader, const Change *change) {
    Substitutions *list = own_list(loader);
    if (change->before || change->after)
        return extend_inherited(loader, change);
    if (!change->is.value) {
        remove_key(loader, change->is.key);
    } else if (change->position == POSITION_USUAL) {
        loader_substitute(loader, change->is);
    } else {
        bool first = change->position == POSITION_FIRST;
        insert_at(loader->arena, list, first ? 0 : list->count, change->is);
        loader->reading.inserted += first;
    }
    return value_spend(loader, change->is.loc, list->count);
}

bool key_substitutions(Loader *loader, const YamlNode *node) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries) {
        Change change;
        if (!read_change(loader, entry, &change) || !apply_change(loader, &change))
            return false;
    }
    return true;
}

static bool read_toolchain_substitutions(Loader *loader, const YamlNode *node,
                                         Substitutions *list) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries) {
        Change change;
        if (!read_change(loader, entry, &change))
            return false;
        if (!change.is.value || change.is.is_regex || change.is.is_path)
            return diag_error(loader->diag, entry->loc, "a toolchain's substitution is plain text");
        VEC_PUSH(loader->arena, list, change.is);
    }
    return true;
}

static bool read_toolchain(Loader *loader, const YamlNode *node, Toolchain *toolchain) {
    Words keys = WORDS("backend", "suffixes", "substitutions", "environment", "launch_options");
    if (!yaml_tree_check_keys(node, keys, loader->diag))
        return false;
    const YamlNode *backend = yaml_tree_get(node, "backend");
    if (!backend)
        return diag_error(loader->diag, node->loc, "a toolchain needs a `backend`");
    Env env = {0};
    Clauses options = {0};
    if (!value_text(loader, backend, &toolchain->backend) ||
        !loader_check_backend(loader, backend->loc, toolchain->backend) ||
        !value_words(loader, yaml_tree_get(node, "suffixes"), &toolchain->suffixes) ||
        !environment_read(loader, yaml_tree_get(node, "environment"), &env) ||
        !value_run_lines(loader, yaml_tree_get(node, "launch_options"), &options))
        return false;
    toolchain->environment = env.entries;
    VEC_EACH (option, &options)
        VEC_PUSH(loader->arena, &toolchain->launch_options, option->text.ptr);
    return read_toolchain_substitutions(loader, yaml_tree_get(node, "substitutions"),
                                        &toolchain->substitutions);
}

bool key_toolchains(Loader *loader, const YamlNode *node) {
    Nodes items = value_items(loader, node);
    VEC_EACH (item, &items) {
        Toolchain toolchain = {0};
        if (!read_toolchain(loader, *item, &toolchain))
            return false;
        VEC_PUSH(loader->arena, &loader->scope->config.toolchains, toolchain);
    }
    return true;
}
