// `when`: blocks that apply under a condition, or once for each word of a list.
#include "base/regex.h"
#include "os/file.h"
#include "script/lint.h"
#include "script/near_features.h"
#include "suite/values.h"

typedef bool Condition(Loader *loader, const YamlNode *node, bool *holds);

static bool all_hold(Loader *loader, Clauses expressions, const Device *device, bool *holds) {
    FeatureView view = {&loader->scope->config.features,
                        .device = device ? &device->features : NULL};
    *holds = true;
    VEC_EACH (expr, &expressions)
        if (*holds && !expr_evaluate(loader->arena, *expr, view, holds, loader->diag))
            return false;
    return true;
}

// `if` sees only the host's features, so warn of a device's feature, which would never hold.
static void refuse_device_features(Arena *arena, const Config *config, Clauses list, Diag *diag) {
    NearFeatures near = {arena, config};
    Vocabulary of_devices = {0};
    VEC_EACH (clause, &list) {
        Words names = {0};
        Diag reported_later = {0};
        expr_names(arena, *clause, &names, &reported_later);
        diag_release(&reported_later);
        VEC_EACH (name, &names) {
            if (near_is_suites_own(&near, *name))
                continue;
            if (!of_devices.names.count)
                inventory_vocabulary(arena, &of_devices.names, &of_devices.prefixes);
            if (!vocabulary_has(&of_devices, *name))
                continue;
            diag_doubt(diag, clause->loc, "'%s' is a device's, and `if` sees only the host", *name);
            diag_hint(diag, "write `any_device`, or list it under `known_features:`");
        }
    }
}

// Reads the expressions and lints them, since a misspelt feature would silently switch a folder
// off.
static bool read_expressions(Loader *loader, const YamlNode *node, bool of_devices, Clauses *list) {
    if (!value_expressions(loader, node, false, list))
        return false;
    if (loader->reading.is_preset)
        return true;
    Arena scratch = {0};
    Vocabulary vocabulary = {0};
    if (of_devices)
        inventory_vocabulary(&scratch, &vocabulary.names, &vocabulary.prefixes);
    const Config *config = &loader->scope->config;
    Diag doubts = {.strict = config->strict || loader->discovery->strict};
    lint_features(&scratch, &(Script){.required = *list}, config, &vocabulary, &doubts);
    if (!of_devices && config->suite->backends.count)
        refuse_device_features(&scratch, config, *list, &doubts);
    bool ok = !doubts.errors;
    diag_append(loader->diag, &doubts);
    arena_release(&scratch);
    return ok;
}

static bool on_host(Loader *loader, const YamlNode *node, bool *holds) {
    // A preset may add host features once it has seen the devices, and a suite must see those.
    if (!loader->reading.is_preset && (loader->deferred.count || loader->listing.lister) &&
        !loader_need_devices(loader))
        return false;
    Clauses expressions = {0};
    return read_expressions(loader, node, false, &expressions) &&
           all_hold(loader, expressions, NULL, holds);
}

static bool on_any_device(Loader *loader, const YamlNode *node, bool *holds) {
    Clauses expressions = {0};
    if (!loader_need_devices(loader) || !read_expressions(loader, node, true, &expressions))
        return false;
    *holds = false;
    VEC_EACH (device, &loader->scope->config.suite->devices)
        if (!*holds && !all_hold(loader, expressions, *device, holds))
            return false;
    return true;
}

static bool param_is_on(Loader *loader, const YamlNode *node, bool *holds) {
    const char *name;
    if (!value_text(loader, node, &name))
        return false;
    const Variable *param = variable_find(loader, str_of(name));
    *holds = param && (param->given || *param->value);
    if (*holds)
        flag_parse(param->value, holds);
    return true;
}

static bool is_not_empty(Loader *loader, const YamlNode *node, bool *holds) {
    const char *text = "";
    bool ok = value_text(loader, node, &text);
    *holds = *text;
    return ok;
}

static bool exists(Loader *loader, const YamlNode *node, bool *holds) {
    const char *path;
    if (!is_not_empty(loader, node, holds) || !value_path(loader, node, &path))
        return false;
    *holds = *holds && file_exists(path);
    return true;
}

static bool read_pair(Loader *loader, const YamlNode *node, const char *pair[2]) {
    if (node->list.count != 2)
        return diag_error(loader->diag, node->loc,
                          "expected a list of two, as [\"${name}\", text]");
    return value_text(loader, node->list.items[0], &pair[0]) &&
           value_text(loader, node->list.items[1], &pair[1]);
}

static bool equals(Loader *loader, const YamlNode *node, bool *holds) {
    const char *pair[2];
    if (!read_pair(loader, node, pair))
        return false;
    *holds = strcmp(pair[0], pair[1]) == 0;
    return true;
}

#define WORD_SEPARATORS " \t\n,;"

static bool has_word(Loader *loader, const YamlNode *node, bool *holds) {
    const char *pair[2];
    if (!read_pair(loader, node, pair))
        return false;
    *holds = words_has(words_split(loader->arena, str_of(pair[0]), WORD_SEPARATORS), pair[1]);
    return true;
}

static bool matches(Loader *loader, const YamlNode *node, bool *holds) {
    const char *pair[2];
    if (!read_pair(loader, node, pair))
        return false;
    Arena scratch = {0};
    Regex *regex = regex_compile(&scratch, (Clause){str_of(pair[1]), node->loc}, 0, loader->diag);
    RegexFound found =
        regex ? regex_search(regex, str_of(pair[0]), 0, loader->diag) : REGEX_TOO_COSTLY;
    arena_release(&scratch);
    *holds = found == REGEX_YES;
    return found != REGEX_TOO_COSTLY;
}

static const struct {
    const char *name;
    Condition *test;
} conditions[] = {
    {"if", on_host},        {"any_device", on_any_device}, {"param", param_is_on},
    {"exists", exists},     {"not_empty", is_not_empty},   {"equals", equals},
    {"has_word", has_word}, {"matches", matches},
};

// Conditions are tried in the order written, so that a cheap one that fails saves a probe.
static bool apply_rule(Loader *loader, const YamlNode *rule) {
    bool holds = true;
    VEC_EACH (pair, &rule->map)
        for (size_t i = 0; holds && i < COUNT_OF(conditions); i++)
            if (strcmp(pair->key->text, conditions[i].name) == 0 &&
                !conditions[i].test(loader, pair->value, &holds))
                return false;
    const YamlNode *block = yaml_tree_get(rule, holds ? "then" : "else");
    return !block || block_apply(loader, block);
}

static bool apply_loop(Loader *loader, const YamlNode *rule) {
    const YamlNode *loop = yaml_tree_get(rule, "for"), *list = yaml_tree_get(rule, "in");
    if (!loop || !list)
        return loop || list ? diag_error(loader->diag, rule->loc, "`for` and `in` go together")
                            : apply_rule(loader, rule);
    const YamlNode *separator = yaml_tree_get(rule, "separator");
    const char *name, *separators = WORD_SEPARATORS;
    Words words = {0};
    if ((separator && !value_text(loader, separator, &separators)) ||
        !value_text(loader, loop, &name) || !value_words(loader, list, &words))
        return false;
    if (list->kind == YAML_KIND_SCALAR && words.count)
        words = words_split(loader->arena, str_of(words.items[0]), separators);
    VEC_EACH (word, &words) {
        variable_set(loader, name, (Variable){*word});
        if (!value_spend(loader, rule->loc, 0) || !apply_rule(loader, rule))
            return false;
    }
    return true;
}

static bool check_rule(const YamlNode *rule, Diag *diag) {
    const char *names[COUNT_OF(conditions) + 5] = {"then", "else", "for", "in", "separator"};
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        names[5 + i] = conditions[i].name;
    if (!yaml_tree_check_keys(rule, (Words){names, COUNT_OF(names)}, diag))
        return false;
    const YamlNode *then = yaml_tree_get(rule, "then"), *otherwise = yaml_tree_get(rule, "else");
    if (!then && !otherwise)
        return diag_error(diag, rule->loc, "a rule of `when` needs `then` or `else`");
    return (!then || block_check(then, diag)) && (!otherwise || block_check(otherwise, diag));
}

bool key_when(Loader *loader, const YamlNode *node) {
    Nodes rules = value_items(loader, node);
    VEC_EACH (rule, &rules)
        if (!check_rule(*rule, loader->diag) || !apply_loop(loader, *rule))
            return false;
    return true;
}
