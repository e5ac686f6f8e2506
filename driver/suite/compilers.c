// `compilers`, which describes the compilers that are commands.
#include "backend/registry.h"
#include "compile/described.h"
#include "suite/values.h"

static bool read_suffixes(Loader *loader, const YamlNode *node, Recipe *recipe) {
    Words *suffixes = &recipe->compiler.suffixes;
    *suffixes = (Words){0};
    if (!value_words(loader, node, suffixes))
        return false;
    VEC_EACH (suffix, suffixes)
        if (**suffix != '.' || strpbrk(*suffix + 1, ".*?/, "))
            return diag_error(loader->diag, node->loc,
                              "'%s' is not a file's suffix from its last dot, such as .cu",
                              *suffix);
    return true;
}

static bool read_gives(Loader *loader, const YamlNode *node, Recipe *recipe) {
    int choice;
    if (!value_choice(loader, node, words_from((Words){format_names, FORMAT_COUNT}, 1), &choice))
        return false;
    recipe->compiler.format = (Format)(choice + 1);
    return true;
}

static bool read_language(Loader *loader, const YamlNode *node, Recipe *recipe) {
    Words names = described_language_names(loader->arena);
    int choice;
    recipe->language = NULL;
    if (value_is_null(node))
        return true;
    if (!value_choice(loader, node, names, &choice))
        return false;
    recipe->language = described_language(names.items[choice]);
    return true;
}

static bool read_words(Loader *loader, const YamlNode *node, Words *words) {
    const char *text;
    if (!value_run_line(loader, node, &text))
        return false;
    if (!words_unquote(loader->arena, str_of(text), words))
        return diag_error(loader->diag, node->loc, "a quote is not closed");
    VEC_EACH (word, words)
        if (!recipe_check_word(loader->arena, *word, node->loc, loader->diag))
            return false;
    return true;
}

static bool read_any_command(Loader *loader, const YamlNode *node, Words *command) {
    *command = (Words){0};
    if (!read_words(loader, node, command))
        return false;
    VEC_EACH (word, command) {
        if (words_has(WORDS("|", "||", "&&", ";", "<", ">", "2>&1"), *word)) {
            diag_report_error(loader->diag, node->loc,
                              "no shell reads a compiler's command, so it cannot have '%s'", *word);
            diag_hint(loader->diag, "put the steps in a script, and name that");
            return false;
        }
    }
    return recipe_has_place(loader->arena, &(Recipe){.command = *command}, PLACE_SOURCE) ||
           diag_error(loader->diag, node->loc, "the command has no %%{source}");
}

static bool read_command(Loader *loader, const YamlNode *node, Recipe *recipe) {
    recipe->loc = node->loc;
    return read_any_command(loader, node, &recipe->command);
}

static bool read_check(Loader *loader, const YamlNode *node, Recipe *recipe) {
    recipe->check = (Words){0};
    if (!recipe->command.count)
        recipe->loc = node->loc;
    return value_is_null(node) || read_any_command(loader, node, &recipe->check);
}

static bool read_default(Loader *loader, const YamlNode *node, Recipe *recipe) {
    if (!yaml_tree_check_keys(node, WORDS("add", "unless", "for_registers"), loader->diag))
        return false;
    const YamlNode *add = yaml_tree_get(node, "add");
    const YamlNode *registers = yaml_tree_get(node, "for_registers");
    Words words = {0}, unless = {0};
    bool for_registers = false;
    if (!add)
        return diag_error(loader->diag, node->loc, "a default needs `add`, the option to add");
    if (!read_words(loader, add, &words) ||
        !value_words(loader, yaml_tree_get(node, "unless"), &unless) ||
        (registers && !value_flag(loader, registers, &for_registers)))
        return false;
    VEC_EACH (word, &words)
        VEC_PUSH(loader->arena, &recipe->defaults, (DefaultOption){*word, unless, for_registers});
    return true;
}

static bool read_defaults(Loader *loader, const YamlNode *node, Recipe *recipe) {
    Nodes items = value_items(loader, node);
    memset(&recipe->defaults, 0, sizeof(recipe->defaults));
    VEC_EACH (item, &items)
        if (!read_default(loader, *item, recipe))
            return false;
    return true;
}

static bool read_advice(Loader *loader, const YamlNode *node, Recipe *recipe) {
    recipe->advice = NULL;
    return value_is_null(node) || value_text(loader, node, &recipe->advice);
}

static bool read_line_info(Loader *loader, const YamlNode *node, Recipe *recipe) {
    recipe->compiler.line_option = NULL;
    return value_is_null(node) || value_text(loader, node, &recipe->compiler.line_option);
}

static const struct {
    const char *name;
    bool (*read)(Loader *, const YamlNode *, Recipe *);
} fields[] = {
    {"suffixes", read_suffixes}, {"gives", read_gives},         {"language", read_language},
    {"command", read_command},   {"defaults", read_defaults},   {"advice", read_advice},
    {"check", read_check},       {"line_info", read_line_info},
};

static bool read_recipe(Loader *loader, const Entry *entry, Recipe *recipe) {
    const char *names[COUNT_OF(fields)];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        names[i] = fields[i].name;
    if (!yaml_tree_check_keys(entry->value, (Words){names, COUNT_OF(fields)}, loader->diag))
        return false;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const YamlNode *value = yaml_tree_get(entry->value, fields[i].name);
        if (value && !fields[i].read(loader, value, recipe))
            return false;
    }
    bool is_built = recipe->language && recipe->language->is_built;
    if (!(recipe->command.count || is_built) || recipe->compiler.format == FORMAT_DEVICE_BINARY)
        return diag_error(loader->diag, entry->loc, "the compiler %s needs `command` and `gives`",
                          entry->name);
    if (recipe->language &&
        recipe->language->gives_spirv != (recipe->compiler.format == FORMAT_SPIRV))
        return diag_error(loader->diag, entry->loc, "the language %s does not give %s",
                          recipe->language->name, format_names[recipe->compiler.format]);
    if (!(recipe->language && recipe->language->gives_spirv) &&
        (recipe->check.count || recipe_has_place(loader->arena, recipe, PLACE_KERNEL)))
        return diag_error(loader->diag, entry->loc,
                          "`check` and %%{kernel} need a `language` of shaders, such as glsl");
    if (recipe->command.count && (recipe->language || recipe->defaults.count) &&
        !recipe_has_place(loader->arena, recipe, PLACE_OPTIONS))
        return diag_error(loader->diag, recipe->loc,
                          "with `language` or `defaults`, the command needs %%{options}");
    return true;
}

static bool check_name(Loader *loader, const Entry *entry) {
    if (!entry->value || strpbrk(entry->name, " \t"))
        return diag_error(loader->diag, entry->loc,
                          "expected one word and a description, as in 'name: {command: ...}'");
    Words backends = backend_names(loader->arena);
    VEC_EACH (backend, &backends) {
        VEC_EACH (compiler, &backend_find(*backend)->compilers)
            if (strcmp((*compiler)->name, entry->name) == 0)
                return diag_error(loader->diag, entry->loc,
                                  "the compiler %s is built in; give this one another name",
                                  entry->name);
    }
    return true;
}

// An entry for a compiler that is already known changes only the keys that it gives. The compiler
// keeps its place in the list.
static bool apply_entry(Loader *loader, const Entry *entry) {
    Compilers *list = &loader->scope->config.compilers;
    size_t at = 0;
    while (at < list->count && strcmp(list->items[at]->name, entry->name) != 0)
        at++;
    Recipe *recipe = ARENA_NEW(loader->arena, Recipe);
    *recipe = at < list->count ? *(const Recipe *)list->items[at] : described_new(entry->name);
    if (!read_recipe(loader, entry, recipe))
        return false;
    if (at == list->count)
        VEC_PUSH(loader->arena, list, NULL);
    VEC_OWN(loader->arena, list);
    list->items[at] = &recipe->compiler;
    return value_spend(loader, entry->loc, list->count * sizeof(void *));
}

bool key_compilers(Loader *loader, const YamlNode *node) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries)
        if (!check_name(loader, entry) || !apply_entry(loader, entry))
            return false;
    return true;
}
