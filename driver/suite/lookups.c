// The keys that ask the machine: `features`, `variables` and `tools`.
#include "base/bounds.h"
#include "base/path.h"
#include "base/regex.h"
#include "cache/command.h"
#include "os/clock.h"
#include "os/file.h"
#include "suite/values.h"

#include <limits.h>

// A command of a configuration, with all that it needs to run later.
typedef struct Query {
    Cache *cache;
    const char *script, *folder;
    Env env;
    Loc loc;
} Query;

// The script prints the command's status as its last line and exits with 0, so that the cache keeps
// a failure too.
static bool write_script(Loader *loader, const YamlNode *node, Buf *script) {
    const char *command;
    Entries files = {0};
    if (!value_command(loader, yaml_tree_get(node, "command"), &command) ||
        !value_entries(loader, yaml_tree_get(node, "files"), &files))
        return false;
    if (files.count)
        buf_puts(script, "d=$(mktemp -d) && trap 'rm -rf \"$d\"' EXIT && cd \"$d\" || exit\n");
    VEC_EACH (file, &files) {
        const char *text = "";
        if (strchr(file->name, '/'))
            return diag_error(loader->diag, file->loc, "a name under `files` may not hold '/'");
        if (file->value && !value_text(loader, file->value, &text))
            return false;
        buf_printf(script, "%s > %s || exit\n",
                   words_quote(loader->arena, WORDS("printf", "%s", text)),
                   words_quote(loader->arena, WORDS(file->name)));
    }
    buf_printf(script, "(%s)\nprintf '\\n%%d' $?\n",
               words_quote(loader->arena, WORDS("eval", command)));
    return true;
}

static bool read_query(Loader *loader, const YamlNode *node, Query *query) {
    const YamlNode *cache = yaml_tree_get(node, "cache");
    bool cached = false;
    Buf script = {0};
    bool ok = (!cache || value_flag(loader, cache, &cached)) && write_script(loader, node, &script);
    *query =
        (Query){cached ? loader->discovery->cache : NULL, buf_finish(&script, loader->arena).ptr,
                loader->reading.folder, loader->scope->config.env, node->loc};
    return ok;
}

// Whether the command exits 0. One that gives no answer at all is a warning.
static bool query_run(Arena *arena, const Query *query, Str *output, Diag *diag) {
    Spawn spawn = {
        .argv = WORDS("/bin/sh", "-c", query->script), .env = query->env, .cwd = query->folder};
    double deadline = clock_now() + MAX_QUERY_SECONDS;
    Ran ran = {.exit.status = 127};
    bool hit;
    bool started = query->cache
                       ? cache_run_command(query->cache, arena, spawn, deadline, &ran, &hit, diag)
                       : process_run(arena, spawn, deadline, &ran);
    if (!started || ran.exit.status || ran.exit.timed_out) {
        diag_warning(diag, query->loc, "the command gave no answer (the limit is %d s): it %s",
                     MAX_QUERY_SECONDS, process_describe(arena, ran.exit));
        return false;
    }
    *output = str_slice(ran.out, 0, ran.out.len - strlen("\n0"));
    return str_ends(ran.out, STR("\n0"));
}

static bool probe_feature(void *query) {
    Arena arena = {0};
    Diag diag = {0};
    Str output;
    bool present = query_run(&arena, query, &output, &diag);
    diag_flush(&diag);
    diag_release(&diag);
    arena_release(&arena);
    return present;
}

// `NAME: {from: 11, to: 13}` adds NAME11, NAME12 and NAME13.
static bool add_range(Loader *loader, const Entry *entry) {
    const YamlNode *from = yaml_tree_get(entry->value, "from"),
                   *to = yaml_tree_get(entry->value, "to");
    int first, last;
    if (!from || !to)
        return diag_error(loader->diag, entry->loc, "`from` and `to` go together");
    if (!value_number(loader, from, 0, &first) || !value_number(loader, to, 0, &last))
        return false;
    for (int64_t number = first; number <= last; number++) {
        if (!value_spend(loader, entry->loc, strlen(entry->name)))
            return false;
        features_add(loader->arena, &loader->scope->config.features,
                     str_printf(loader->arena, "%s%d", entry->name, (int)number));
    }
    return true;
}

static void set_feature(Loader *loader, const char *name, bool present) {
    Config *config = &loader->scope->config;
    (present ? features_add : features_remove)(loader->arena, &config->features, name);
    if (!present)
        VEC_PUSH(loader->arena, &config->known_features, name);
}

static int count_keys(const YamlNode *node, Words keys) {
    int count = 0;
    VEC_EACH (key, &keys)
        count += yaml_tree_get(node, *key) != NULL;
    return count;
}

static bool add_found_feature(Loader *loader, const Entry *entry) {
    const YamlNode *node = entry->value, *how;
    Features *features = &loader->scope->config.features;
    const char *text;
    Words keys = WORDS("command", "files", "cache", "exists", "value", "from", "to");
    if (!yaml_tree_check_keys(node, keys, loader->diag))
        return false;
    if (count_keys(node, WORDS("command", "exists", "value", "from")) > 1)
        return diag_error(loader->diag, node->loc,
                          "give only one of `command`, `exists`, `value` and `from`");
    if (yaml_tree_get(node, "command")) {
        Query *query = ARENA_NEW(loader->arena, Query);
        features_add_lazy(loader->arena, features, entry->name, probe_feature, query);
        VEC_PUSH(loader->arena, &loader->scope->config.known_features, entry->name);
        return read_query(loader, node, query);
    }
    if ((how = yaml_tree_get(node, "exists"))) {
        if (!value_path(loader, how, &text))
            return false;
        set_feature(loader, entry->name, file_exists(text));
    } else if ((how = yaml_tree_get(node, "value"))) {
        if (!value_text(loader, how, &text))
            return false;
        set_feature(loader, entry->name, *text);
        features_set_value(loader->arena, features, entry->name, *text ? text : NULL);
    } else if (yaml_tree_get(node, "from") || yaml_tree_get(node, "to")) {
        return add_range(loader, entry);
    } else {
        return diag_error(loader->diag, node->loc,
                          "give one of `command`, `exists`, `value`, or `from` and `to`");
    }
    return true;
}

bool key_features(Loader *loader, const YamlNode *node) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries) {
        bool present = true;
        if (node->kind == YAML_KIND_SCALAR && strpbrk(entry->name, ", "))
            return diag_error(loader->diag, entry->loc, "write several features as a list, [a, b]");
        if (entry->value && entry->value->kind == YAML_KIND_MAP) {
            if (!add_found_feature(loader, entry))
                return false;
        } else if (!entry->value || value_flag(loader, entry->value, &present)) {
            set_feature(loader, entry->name, present);
        } else {
            return false;
        }
    }
    return true;
}

// Narrows the text to the pattern's first group, or to its whole match, or to nothing.
static bool keep_match(Loader *loader, const YamlNode *node, Str *text) {
    const char *pattern;
    if (!value_text(loader, node, &pattern))
        return false;
    Arena scratch = {0};
    Regex *regex = regex_compile(&scratch, (Clause){str_of(pattern), node->loc}, REGEX_MULTILINE,
                                 loader->diag);
    RegexFound found = regex ? regex_search(regex, *text, 0, loader->diag) : REGEX_TOO_COSTLY;
    *text = found == REGEX_YES ? regex_group(regex, regex_group(regex, 1).ptr ? 1 : 0) : STR("");
    arena_release(&scratch);
    return found != REGEX_TOO_COSTLY;
}

// A command that fails and a file that is absent both give the empty text.
static bool fetch_text(Loader *loader, const YamlNode *node, Str *text) {
    const YamlNode *how;
    const char *written;
    if (count_keys(node, WORDS("value", "path", "file", "command")) != 1)
        return diag_error(loader->diag, node->loc,
                          "give one of `value`, `path`, `file` and `command`");
    if (yaml_tree_get(node, "command")) {
        Query query;
        if (!read_query(loader, node, &query))
            return false;
        if (!query_run(loader->arena, &query, text, loader->diag))
            *text = STR("");
    } else if ((how = yaml_tree_get(node, "file"))) {
        return value_path(loader, how, &written) &&
               (!file_exists(written) ||
                file_read_text(loader->arena, written, MAX_CONFIG_BYTES, text, loader->diag));
    } else {
        how = yaml_tree_get(node, "path");
        if (!(how ? value_path(loader, how, &written)
                  : value_text(loader, yaml_tree_get(node, "value"), &written)))
            return false;
        *text = str_of(written);
    }
    return true;
}

static bool read_variable(Loader *loader, const YamlNode *node, Variable *variable) {
    if (node->kind != YAML_KIND_MAP)
        return value_text(loader, node, &variable->value);
    const YamlNode *match = yaml_tree_get(node, "match");
    Words keys = WORDS("value", "path", "file", "command", "files", "cache", "match");
    Str text = STR("");
    if (!yaml_tree_check_keys(node, keys, loader->diag) || !fetch_text(loader, node, &text) ||
        !value_spend(loader, node->loc, text.len) || (match && !keep_match(loader, match, &text)))
        return false;
    *variable = (Variable){str_dup(loader->arena, str_trim(text)), yaml_tree_get(node, "path")};
    return true;
}

bool key_variables(Loader *loader, const YamlNode *node) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries) {
        Variable variable = {""};
        if (entry->value && !read_variable(loader, entry->value, &variable))
            return false;
        variable_set(loader, entry->name, variable);
    }
    return true;
}

typedef struct Tool {
    Words names, folders, fallbacks;
    bool required, feature, substitute;
} Tool;

static bool read_tool(Loader *loader, const YamlNode *node, Tool *tool) {
    if (!node || node->kind != YAML_KIND_MAP)
        return value_words(loader, node, &tool->names);
    const YamlNode *required = yaml_tree_get(node, "required");
    const YamlNode *feature = yaml_tree_get(node, "feature");
    const YamlNode *substitute = yaml_tree_get(node, "substitute");
    Words keys = WORDS("names", "in", "else_in", "required", "feature", "substitute");
    if (!yaml_tree_check_keys(node, keys, loader->diag) ||
        (feature && !value_flag(loader, feature, &tool->feature)))
        return false;
    tool->required = !tool->feature;
    return value_words(loader, yaml_tree_get(node, "names"), &tool->names) &&
           value_words(loader, yaml_tree_get(node, "in"), &tool->folders) &&
           value_words(loader, yaml_tree_get(node, "else_in"), &tool->fallbacks) &&
           (!required || value_flag(loader, required, &tool->required)) &&
           (!substitute || value_flag(loader, substitute, &tool->substitute));
}

static const char *find_tool(Loader *loader, const Tool *tool) {
    Arena *arena = loader->arena;
    Words folders = words_copy(arena, tool->folders);
    const char *path = env_get(loader->scope->config.env, "PATH");
    if (path && *path)
        VEC_PUSH(arena, &folders, path);
    VEC_APPEND(arena, &folders, &tool->fallbacks);
    Env env = {0};
    env_set(arena, &env, "PATH", words_join(arena, folders, ":"));
    VEC_EACH (name, &tool->names) {
        const char *found = process_find(arena, *name, env, loader->reading.folder);
        if (found)
            return path_clean(arena, path_join(arena, loader->reading.folder, found));
    }
    return NULL;
}

// The name as a word of its own: not a part of a path, an option, or a longer name.
static const char *word_pattern(Arena *arena, const char *name) {
    Buf pattern = {0};
    buf_puts(&pattern, "(?<![-.^/\\\\<%{=\\w])");
    regex_escape(&pattern, str_of(name));
    buf_puts(&pattern, "(?![-.+/\\w])");
    return buf_finish(&pattern, arena).ptr;
}

static bool add_tool(Loader *loader, const Entry *entry) {
    Tool tool = {.required = true, .substitute = true};
    if (!read_tool(loader, entry->value, &tool))
        return false;
    bool is_key = entry->name[0] == '%';
    const char *name = entry->name + is_key;
    if (!tool.names.count)
        VEC_PUSH(loader->arena, &tool.names, name);
    const char *path = find_tool(loader, &tool);
    if (!path && tool.required) {
        diag_report_error(loader->diag, entry->loc, "cannot find the program %s",
                          words_join(loader->arena, tool.names, " or "));
        diag_hint(loader->diag, "put its folder on PATH, or give it with --path");
        return false;
    }
    variable_set(loader, name, (Variable){path ? path : "", .is_path = true});
    if (tool.feature)
        set_feature(loader, name, path);
    if (tool.substitute && path)
        loader_substitute(loader,
                          (Substitution){is_key ? entry->name : word_pattern(loader->arena, name),
                                         path, .is_regex = !is_key, .is_path = true, entry->loc});
    return value_spend(loader, entry->loc, tool.names.count * PATH_MAX);
}

bool key_tools(Loader *loader, const YamlNode *node) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries)
        if (!add_tool(loader, entry))
            return false;
    return true;
}
