#include "suite/values.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "script/expr.h"

#include <limits.h>
#include <strings.h>

typedef enum Quoting { QUOTING_NONE, QUOTING_SHELL, QUOTING_RUN_LINE } Quoting;

bool value_spend(Loader *loader, Loc loc, size_t bytes) {
    enum { COST_OF_A_STEP = 128 };
    loader->spent += bytes + COST_OF_A_STEP;
    return loader->spent <= MAX_CONFIG_GROWTH ||
           diag_error(loader->diag, loc, "past the limit on a configuration's growth (%zu MiB)",
                      MAX_CONFIG_GROWTH / MIB);
}

Variable *variable_find(const Loader *loader, Str name) {
    Variable *variable = map_get(&loader->scope->variables, name);
    if (variable)
        variable->read = true;
    return variable;
}

void variable_set(Loader *loader, const char *name, Variable variable) {
    Variable *stored = ARENA_NEW(loader->arena, Variable);
    *stored = variable;
    map_put(loader->arena, &loader->scope->variables, str_of(name), stored);
}

// The distinct values of a property over the suite's devices.
static const char *devices_property(Loader *loader, const char *name) {
    Words values = {0};
    VEC_EACH (each, &loader->scope->config.suite->devices) {
        const char *value = strcmp(name, "backend") == 0 ? (*each)->backend
                            : strcmp(name, "type") == 0  ? (*each)->type
                                                         : device_property(*each, name);
        if (value && *value)
            words_add_once(loader->arena, &values, value);
    }
    return words_join(loader->arena, values, ",");
}

static bool unknown_variable(Loader *loader, Loc loc, Str name) {
    Words known = {0};
    VEC_EACH (entry, &loader->scope->variables.entries)
        VEC_PUSH(loader->arena, &known, entry->key.ptr);
    diag_report_error(loader->diag, loc, "no parameter, variable or tool is named '%.*s'",
                      STR_ARG(name));
    const char *nearest = words_nearest(known, name);
    if (nearest)
        diag_hint(loader->diag, "did you mean '${%s}'?", nearest);
    else
        diag_hint(loader->diag, "write '${env.%.*s}' for the environment's, or '$${' for the text",
                  STR_ARG(name));
    return false;
}

// A value of NULL means that there is no such variable.
static bool look_up(Loader *loader, Str name, Variable *found) {
    const Variable *variable = variable_find(loader, name);
    if (str_skip(&name, STR("env."))) {
        const char *key = str_dup(loader->arena, name);
        const char *value = env_get(loader->scope->config.env, key);
        value = value ? value : getenv(key);
        *found = (Variable){value ? value : ""};
    } else if (str_skip(&name, STR("devices."))) {
        if (!loader_need_devices(loader))
            return false;
        *found = (Variable){devices_property(loader, str_dup(loader->arena, name))};
    } else if (str_is(name, "here")) {
        *found = (Variable){loader->reading.folder, .is_path = true};
    } else {
        *found = variable ? *variable : (Variable){0};
    }
    return true;
}

static bool apply_filter(Loader *loader, Loc loc, Str filter, Variable *variable) {
    const char *value = variable->value;
    if (str_is(filter, "folder")) {
        *variable = (Variable){*value ? path_folder(loader->arena, value) : "", .is_path = true};
    } else if (str_is(filter, "real")) {
        const char *real =
            file_real_path(loader->arena, path_join(loader->arena, loader->reading.folder, value));
        *variable = (Variable){*value && real ? real : value, .is_path = true};
    } else if (str_is(filter, "base")) {
        variable->value = path_base(value);
    } else if (str_is(filter, "quote") || str_is(filter, "raw")) {
        variable->is_path = str_is(filter, "quote");
    } else {
        return diag_error(loader->diag, loc,
                          "':%.*s' is none of :folder, :base, :real, :quote, :raw and :-default",
                          STR_ARG(filter));
    }
    return true;
}

// `reference` is what stands between the braces: name[:filter]...[:-default]
static bool insert(Loader *loader, Loc loc, Str reference, Quoting quoting, Buf *out) {
    size_t default_at = str_find(reference, STR(":-"));
    Str name, filters, filter;
    str_cut(str_slice(reference, 0, default_at), ':', &name, &filters);
    Variable variable;
    if (!look_up(loader, name, &variable))
        return false;
    if (default_at != STR_NONE && !(variable.value && *variable.value)) {
        buf_add(out, str_from(reference, default_at + 2));
        return true;
    }
    if (!variable.value)
        return unknown_variable(loader, loc, name);
    while (filters.len) {
        str_cut(filters, ':', &filter, &filters);
        if (!value_spend(loader, loc, strlen(variable.value)) ||
            !apply_filter(loader, loc, filter, &variable))
            return false;
    }
    Str value = str_of(variable.value);
    if (variable.is_path && quoting == QUOTING_RUN_LINE)
        value = str_replace(loader->arena, value, STR("%"), STR("%%"));
    (variable.is_path && quoting != QUOTING_NONE && value.len ? buf_add_quoted : buf_add)(out,
                                                                                          value);
    return value_spend(loader, loc, value.len);
}

static bool interpolate_into(Loader *loader, const YamlNode *node, Quoting quoting, Buf *out) {
    Str rest = str_of(node->text), reference;
    for (size_t at; (at = str_find(rest, STR("${"))) != STR_NONE;) {
        bool escaped = at > 0 && rest.ptr[at - 1] == '$';
        buf_add(out, str_slice(rest, 0, at));
        rest = str_from(rest, at + 2);
        if (escaped)
            buf_putc(out, '{');
        else if (!str_cut(rest, '}', &reference, &rest))
            return diag_error(loader->diag, node->loc, "'${' has no '}'; write '$${' for the text");
        else if (!insert(loader, node->loc, reference, quoting, out))
            return false;
    }
    buf_add(out, rest);
    return true;
}

static bool interpolate(Loader *loader, const YamlNode *node, Quoting quoting, const char **text) {
    if (node->kind != YAML_KIND_SCALAR) {
        diag_report_error(loader->diag, node->loc, "expected text, and this is a %s",
                          node->kind == YAML_KIND_LIST ? "list" : "map");
        diag_hint(loader->diag, "quote text that holds ': ', or starts with '{' or '['");
        return false;
    }
    Buf out = {0};
    bool ok = value_spend(loader, node->loc, strlen(node->text)) &&
              interpolate_into(loader, node, quoting, &out);
    hash_add(&loader->scope->config.values, buf_str(&out));
    *text = buf_finish(&out, loader->arena).ptr;
    return ok;
}

bool value_is_null(const YamlNode *node) {
    return node->kind == YAML_KIND_SCALAR && !node->quoted &&
           words_has(WORDS("", "~", "null"), node->text);
}

bool value_text(Loader *loader, const YamlNode *node, const char **text) {
    return interpolate(loader, node, QUOTING_NONE, text);
}

bool value_run_line(Loader *loader, const YamlNode *node, const char **text) {
    return interpolate(loader, node, QUOTING_RUN_LINE, text);
}

bool value_command(Loader *loader, const YamlNode *node, const char **text) {
    return interpolate(loader, node, QUOTING_SHELL, text);
}

bool value_path(Loader *loader, const YamlNode *node, const char **path) {
    if (!value_text(loader, node, path))
        return false;
    *path = path_clean(loader->arena, path_join(loader->arena, loader->reading.folder, *path));
    return true;
}

bool flag_parse(const char *text, bool *flag) {
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(text, spellings[i]) == 0) {
            *flag = i % 2;
            return true;
        }
    }
    return false;
}

bool value_flag(Loader *loader, const YamlNode *node, bool *flag) {
    const char *text;
    return value_text(loader, node, &text) &&
           (flag_parse(text, flag) ||
            diag_error(loader->diag, node->loc, "expected true or false, not '%s'", text));
}

bool value_number(Loader *loader, const YamlNode *node, int least, int *number) {
    const char *text;
    int64_t value;
    if (!value_text(loader, node, &text))
        return false;
    if (!str_to_int(str_of(text), &value) || value < least || value > INT_MAX)
        return diag_error(loader->diag, node->loc, "expected a whole number from %d up, not '%s'",
                          least, text);
    *number = (int)value;
    return true;
}

bool value_seconds(Loader *loader, const YamlNode *node, double *seconds) {
    const char *text;
    return value_text(loader, node, &text) &&
           ((str_to_real(str_of(text), seconds) && *seconds >= 0) ||
            diag_error(loader->diag, node->loc, "expected a number of seconds, not '%s'", text));
}

bool value_choice(Loader *loader, const YamlNode *node, Words choices, int *choice) {
    const char *text;
    if (!value_text(loader, node, &text))
        return false;
    for (*choice = 0; (size_t)*choice < choices.count; ++*choice)
        if (strcmp(choices.items[*choice], text) == 0)
            return true;
    return diag_error(loader->diag, node->loc, "expected one of %s, not '%s'",
                      words_join(loader->arena, choices, ", "), text);
}

Nodes value_items(Loader *loader, const YamlNode *node) {
    Nodes items = {0};
    if (node && node->kind == YAML_KIND_LIST)
        items = (Nodes){node->list.items, node->list.count, 0};
    else if (node && !value_is_null(node))
        VEC_PUSH(loader->arena, &items, node);
    return items;
}

static bool read_clauses(Loader *loader, const YamlNode *node, Quoting quoting, Clauses *clauses) {
    Nodes items = value_items(loader, node);
    VEC_EACH (item, &items) {
        const char *text;
        if (!interpolate(loader, *item, quoting, &text))
            return false;
        if (*text)
            VEC_PUSH(loader->arena, clauses, (Clause){str_of(text), (*item)->loc});
    }
    return true;
}

bool value_words(Loader *loader, const YamlNode *node, Words *words) {
    Clauses clauses = {0};
    bool ok = read_clauses(loader, node, QUOTING_NONE, &clauses);
    VEC_EACH (clause, &clauses)
        VEC_PUSH(loader->arena, words, clause->text.ptr);
    return ok;
}

bool value_run_lines(Loader *loader, const YamlNode *node, Clauses *lines) {
    return read_clauses(loader, node, QUOTING_RUN_LINE, lines);
}

bool value_expressions(Loader *loader, const YamlNode *node, bool allow_star, Clauses *list) {
    Clauses lines = {0};
    if (!read_clauses(loader, node, QUOTING_NONE, &lines))
        return false;
    VEC_EACH (line, &lines) {
        Words pieces = words_split(loader->arena, line->text, ","), names = {0};
        VEC_EACH (piece, &pieces) {
            Clause expr = {str_of(*piece), line->loc};
            if (!(allow_star && str_is(expr.text, "*")) &&
                !expr_names(loader->arena, expr, &names, loader->diag))
                return false;
            VEC_PUSH(loader->arena, list, expr);
        }
    }
    return true;
}

static bool add_entry(Loader *loader, const YamlNode *key, const YamlNode *value, Entries *list) {
    Entry entry = {.loc = key->loc, .value = value};
    if (!value_text(loader, key, &entry.name))
        return false;
    if (*entry.name)
        VEC_PUSH(loader->arena, list, entry);
    return true;
}

bool value_entries(Loader *loader, const YamlNode *node, Entries *entries) {
    Nodes items = value_items(loader, node);
    VEC_EACH (item, &items) {
        if ((*item)->kind != YAML_KIND_MAP && !add_entry(loader, *item, NULL, entries))
            return false;
        VEC_EACH (pair, &(*item)->map)
            if (!add_entry(loader, pair->key, pair->value, entries))
                return false;
    }
    return true;
}
