#include "script/expand.h"

#include "base/bounds.h"
#include "script/conditional.h"
#include "script/rewrite.h"
#include "script/standard.h"

#include <ctype.h>

typedef struct Rule {
    Substitution is;
    Str needed;     // a line without this text cannot match
    bool of_device; // its value is expanded before it is inserted
    Regex *regex;   // compiled when first needed
    Str seal;       // for a path, its seal once made; for a node, the seal to put before the value
} Rule;
typedef VEC(Rule) Rules;

typedef struct Expander {
    Arena *arena;
    const Config *config;
    FeatureView features;
    bool every_branch;
    const Features *device; // what %if sees in the value of a device's rule
    Rules defined;          // the latest applies first, and all of them before the rest
    Rules given;
    Seals seals;
    StandardValues standard;
    size_t written;
    int depth;
    Diag *diag;
} Expander;

static void add_rules(Expander *expander, Substitutions substitutions, bool of_device) {
    VEC_EACH (substitution, &substitutions) {
        Str key = str_of(substitution->key);
        Str needed = substitution->is_regex ? rewrite_needed_text(expander->arena, key) : key;
        if (key.len)
            VEC_PUSH(expander->arena, &expander->given, (Rule){*substitution, needed, of_device});
    }
}

static void add_node_rules(Expander *expander, const Expansion *expansion) {
    for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++)
        if (expansion->after_node[kind])
            VEC_PUSH(expander->arena, &expander->given,
                     (Rule){{node_key(kind), expansion->after_node[kind]},
                            str_of(node_key(kind)),
                            .of_device = true,
                            .seal = seal_node(&expander->seals, kind)});
}

static size_t rule_count(const Expander *expander) {
    return expander->defined.count + expander->given.count;
}

// In the order they apply.
static Rule *rule_at(const Expander *expander, size_t index) {
    size_t defined = expander->defined.count;
    return index < defined ? &expander->defined.items[defined - 1 - index]
                           : &expander->given.items[index - defined];
}

// The next rule from `*index` on whose key contains the name, or NULL.
static Rule *find_rule(const Expander *expander, const char *name, size_t *index) {
    while (*index < rule_count(expander)) {
        Rule *rule = rule_at(expander, (*index)++);
        if (strstr(rule->is.key, name))
            return rule;
    }
    return NULL;
}

static bool define(Expander *expander, const Step *step, Rule rule) {
    size_t index = 0;
    const Rule *existing = find_rule(expander, step->name, &index);
    if (existing || standard_has(step->name)) {
        diag_report_error(expander->diag, step->loc, "'%s' is already defined, in the key '%s'",
                          step->name, existing ? existing->is.key : step->name);
        diag_hint(expander->diag, "REDEFINE: changes a substitution");
        return false;
    }
    if (expander->defined.count == MAX_DEFINITIONS)
        return diag_error(expander->diag, step->loc, "past the limit on DEFINE: lines (%d)",
                          MAX_DEFINITIONS);
    VEC_PUSH(expander->arena, &expander->defined, rule);
    return true;
}

static bool redefine(Expander *expander, const Step *step, Rule rule) {
    size_t index = 0;
    Rule *existing = find_rule(expander, step->name, &index);
    const Rule *other = find_rule(expander, step->name, &index);
    // A device's rule with the same key is hidden by the earlier rule, so it is no conflict.
    while (other && other->of_device && strcmp(other->is.key, step->name) == 0)
        other = find_rule(expander, step->name, &index);
    if (!existing && standard_has(step->name)) {
        VEC_PUSH(expander->arena, &expander->given, rule);
        return true;
    }
    if (!existing) {
        diag_report_error(expander->diag, step->loc,
                          "'%s' is not defined before this REDEFINE:", step->name);
        diag_hint(expander->diag, "DEFINE: makes a new substitution");
        return false;
    }
    if (other)
        return diag_error(expander->diag, step->loc, "'%s' is part of several keys: '%s' and '%s'",
                          step->name, existing->is.key, other->is.key);
    if (strcmp(existing->is.key, step->name) != 0)
        return diag_error(expander->diag, step->loc, "'%s' is only a part of the key '%s'",
                          step->name, existing->is.key);
    rule.of_device = existing->of_device;
    *existing = rule;
    return true;
}

// Makes `out` the line's text, within the limits.
static bool update(Expander *expander, Clause *line, Buf *out) {
    expander->written += out->len;
    if (out->len <= MAX_COMMAND_BYTES && expander->written <= MAX_EXPANSION_BYTES) {
        line->text = buf_finish(out, expander->arena);
        return true;
    }
    buf_release(out);
    return diag_error(expander->diag, line->loc,
                      "past the limit on substitution growth (%zu MiB a line, %zu MiB a test)",
                      MAX_COMMAND_BYTES / MIB, MAX_EXPANSION_BYTES / MIB);
}

static void replace_all(Str text, Str key, Str value, Buf *out) {
    for (size_t at; out->len <= MAX_COMMAND_BYTES && (at = str_find(text, key)) != STR_NONE;) {
        buf_add(out, str_slice(text, 0, at));
        buf_add(out, value);
        text = str_from(text, at + key.len);
    }
    buf_add(out, text);
}

static bool expand_once(Expander *expander, Clause *line);

static bool find_value(Expander *expander, Rule *rule, Clause *value) {
    value->text = str_of(rule->is.value);
    if (rule->is.is_path) {
        if (!rule->seal.len)
            rule->seal = seal_path(&expander->seals, value->text);
        value->text = rule->seal;
    }
    if (rule->is.is_path || !rule->of_device)
        return true;
    if (++expander->depth > MAX_NESTING)
        return diag_error(expander->diag, value->loc,
                          "'%s' uses itself, and passes the limit on nesting (%d levels)",
                          rule->is.key, MAX_NESTING);
    bool ok = expand_once(expander, value);
    expander->depth--;
    if (ok && rule->seal.len) {
        Buf both = {0};
        buf_add(&both, rule->seal);
        buf_add(&both, value->text);
        value->text = buf_finish(&both, expander->arena);
    }
    return ok;
}

static bool apply(Expander *expander, Rule *rule, Clause *line) {
    if (!str_has(line->text, rule->needed))
        return true;
    if (rule->is.is_regex && !rule->regex) {
        Clause pattern = {str_of(rule->is.key), rule->is.loc};
        if (!(rule->regex = regex_compile(expander->arena, pattern, 0, expander->diag)))
            return false;
    }
    Clause value = {.loc = line->loc};
    if (!find_value(expander, rule, &value))
        return false;
    Buf out = {0};
    if (!rule->regex) {
        replace_all(line->text, rule->needed, value.text, &out);
    } else if (!rewrite_all(rule->regex, line->text, value, &out, expander->diag)) {
        buf_release(&out);
        return false;
    }
    if (!update(expander, line, &out))
        return false;
    line->text = seal_percents(&expander->seals, line->text);
    return true;
}

static bool resolve(Expander *expander, Clause *line, FeatureView features) {
    return expander->every_branch
               ? conditional_flatten(expander->arena, line, expander->diag)
               : conditional_resolve(expander->arena, line, features, expander->diag);
}

static bool expand_once(Expander *expander, Clause *line) {
    line->text = seal_percents(&expander->seals, line->text);
    FeatureView features = expander->features;
    features.device = expander->depth ? expander->device : features.device;
    if (!resolve(expander, line, features))
        return false;
    for (size_t i = 0; i < rule_count(expander); i++)
        if (!apply(expander, rule_at(expander, i), line))
            return false;
    line->text = standard_substitute(&expander->standard, &expander->seals, line->text);
    line->text = expander->depth ? line->text : str_trim_right(line->text);
    return true;
}

static bool expand_until_stable(Expander *expander, Clause *line) {
    int limit = expander->config->recursion_limit;
    Str written = str_trim(line->text);
    for (int pass = 0; pass <= limit; pass++) {
        Str before = line->text;
        if (!expand_once(expander, line))
            return false;
        if (!limit || str_eq(before, line->text))
            return true;
    }
    return diag_error(
        expander->diag, line->loc,
        "recursive substitution of '%.*s' did not complete in the recursion limit (%d)",
        STR_ARG(str_slice(written, 0, 200)), limit);
}

// The `%{name}` that the text starts with; empty if there is none.
static Str leading_name(Str text) {
    size_t end = 2;
    while (end < text.len && (isalnum((unsigned char)text.ptr[end]) ||
                              (text.ptr[end] && strchr("-_:./", text.ptr[end]))))
        end++;
    bool named = end > 2 && end < text.len && text.ptr[end] == '}' &&
                 !isdigit((unsigned char)text.ptr[2]) && !str_starts(text, STR("%{readfile:"));
    return str_slice(text, 0, named ? end + 1 : 0);
}

static bool doubt_name(Expander *expander, Loc loc, Str name) {
    Words keys = {0};
    for (size_t i = 0; i < rule_count(expander); i++)
        VEC_PUSH(expander->arena, &keys, rule_at(expander, i)->is.key);
    standard_add_keys(expander->arena, &keys);
    if (words_has_str(keys, name)) {
        bool ok = diag_doubt(expander->diag, loc, "'%.*s' is left unexpanded", STR_ARG(name));
        diag_hint(expander->diag, "define it before the substitution that uses it");
        return ok;
    }
    bool ok = diag_doubt(expander->diag, loc, "undefined substitution '%.*s'", STR_ARG(name));
    const char *nearest = words_nearest(keys, name);
    if (nearest)
        diag_hint(expander->diag, "did you mean '%s'?", nearest);
    else
        diag_hint(expander->diag, "define it, or write '%%%.*s' for the text itself",
                  STR_ARG(name));
    return ok;
}

// Refuses a misspelt placeholder, in a suite whose toolchains define keys such as
// %GPU_CHECK_PLACEHOLDER. Left as text, it would be taken for a program's argument, and the check
// that it stands for would never be made.
static bool check_placeholders(Expander *expander, Clause line) {
    Str ending = STR("_PLACEHOLDER"), rest = line.text;
    Words known = {0};
    if (!str_has(rest, ending))
        return true;
    VEC_EACH (toolchain, &expander->config->toolchains)
        VEC_EACH (substitution, &toolchain->substitutions)
            if (str_ends(str_of(substitution->key), ending))
                words_add_once(expander->arena, &known, substitution->key);
    for (size_t at; known.count && (at = str_find(rest, STR("%"))) != STR_NONE;) {
        size_t end = at + 1;
        while (end < rest.len && (isalnum((unsigned char)rest.ptr[end]) || rest.ptr[end] == '_'))
            end++;
        Str name = str_slice(rest, at, end);
        rest = str_from(rest, end);
        if (!str_has(name, ending) || words_has_str(known, name))
            continue;
        diag_report_error(expander->diag, line.loc, "unknown placeholder '%.*s'", STR_ARG(name));
        const char *nearest = words_nearest(known, name);
        if (nearest)
            diag_hint(expander->diag, "did you mean '%s'?", nearest);
        return false;
    }
    return true;
}

static bool check_leftovers(Expander *expander, Clause line) {
    if (!check_placeholders(expander, line))
        return false;
    if (str_has(line.text, STR("%T"))) {
        bool ok = diag_doubt(expander->diag, line.loc,
                             "%%T is no substitution since lit 22, and stays as it is");
        diag_hint(expander->diag,
                  "use %%{t:folder} for the folder of %%t, or write %%%%T for the text itself");
        if (!ok)
            return false;
    }
    Str rest = line.text;
    for (size_t at; (at = str_find(rest, STR("%{"))) != STR_NONE; rest = str_from(rest, at + 2)) {
        Str name = leading_name(str_from(rest, at));
        if (name.len)
            return doubt_name(expander, line.loc, name);
    }
    if (str_has(line.text, STR("%{ ")) && str_has(line.text, STR("%}")))
        return diag_doubt(expander->diag, line.loc,
                          "'%%{ ... %%}' is left in the command: no %%if or %%else took it");
    return true;
}

static bool finish(Expander *expander, Clause *line, Audience audience, Nodes *nodes) {
    if (!expand_until_stable(expander, line) || !check_leftovers(expander, *line))
        return false;
    Buf out = {0};
    seals_open(&expander->seals, str_trim(line->text), audience, &out, nodes);
    return update(expander, line, &out);
}

static bool add_line(Expander *expander, const Step *step, FeatureView features, RunLines *lines) {
    // lit's lines keep the space after `RUN:`, and keys such as " clang " rely on it.
    Clause line = {str_of(str_printf(expander->arena, " %.*s", STR_ARG(step->text))), step->loc};
    bool runs = str_has(step->text, STR("%{run}"));
    if (runs && expander->config->expand_run_twice)
        line.text = str_replace(expander->arena, line.text, STR("%%%%"), STR("%%"));
    line.text = seal_percents(&expander->seals, line.text);
    Nodes nodes = {0};
    if ((runs && !resolve(expander, &line, features)) ||
        !finish(expander, &line, expander->config->shell ? FOR_EXTERNAL_SHELL : FOR_INTERNAL_SHELL,
                &nodes))
        return false;
    int number = (int)lines->count + 1, counts[NODE_KIND_COUNT] = {0};
    VEC_EACH (node, &nodes) {
        node->command = number;
        node->number = ++counts[node->kind];
    }
    VEC_PUSH(expander->arena, lines, (RunLine){line.text, line.loc, number, nodes});
    return true;
}

static bool add_definition(Expander *expander, const Step *step) {
    Rule rule = {{step->name, str_dup(expander->arena, step->text), .loc = step->loc},
                 str_of(step->name)};
    return (step->kind == STEP_DEFINE ? define : redefine)(expander, step, rule);
}

static void begin(Expander *expander, Arena *arena, const Expansion *expansion, Diag *diag) {
    *expander = (Expander){.arena = arena,
                           .config = expansion->config,
                           .features = expansion->features,
                           .every_branch = expansion->every_branch,
                           .device = expansion->features.device,
                           .seals = {arena},
                           .standard = {expansion->paths},
                           .diag = diag};
    // A shared build cannot depend on the device, so only the %if of a line with %{run} sees one.
    if (expansion->config->shared_build)
        expander->features.device = NULL;
    add_rules(expander, expansion->config->substitutions, false);
    add_node_rules(expander, expansion);
    add_rules(expander, expansion->device_substitutions, true);
}

bool script_expand(Arena *arena, const Script *script, const Expansion *expansion, RunLines *lines,
                   Diag *diag) {
    Expander expander;
    begin(&expander, arena, expansion, diag);
    *lines = (RunLines){0};
    VEC_EACH (step, &script->steps)
        if (!(step->kind == STEP_RUN ? add_line(&expander, step, expansion->features, lines)
                                     : add_definition(&expander, step)))
            return false;
    return true;
}

// Values in lit.yml are written for a shell, with quotes around paths. This removes those.
static const Config *without_quotes(Arena *arena, const Config *config) {
    Config *plain = ARENA_NEW(arena, Config);
    *plain = *config;
    plain->substitutions = (Substitutions){0};
    VEC_EACH (each, &config->substitutions) {
        Substitution substitution = *each;
        Words words = {0};
        if (!each->is_path && !each->is_regex && strpbrk(each->value, "'\"") &&
            words_unquote(arena, str_of(each->value), &words))
            substitution.value = words_join(arena, words, " ");
        VEC_PUSH(arena, &plain->substitutions, substitution);
    }
    return plain;
}

bool script_expand_text(Arena *arena, const Script *script, const Expansion *expansion,
                        Clause *text, Diag *diag) {
    Expander expander;
    Expansion plain = *expansion;
    plain.config = without_quotes(arena, expansion->config);
    begin(&expander, arena, &plain, diag);
    VEC_EACH (step, &script->steps)
        if (step->kind != STEP_RUN && step->loc.line < text->loc.line &&
            !add_definition(&expander, step))
            return false;
    if (str_has(text->text, STR("\0")))
        return diag_error(diag, text->loc, "the line holds a NUL byte");
    bool strict = diag->strict;
    Nodes nodes = {0};
    diag->strict = true;
    bool ok = finish(&expander, text, FOR_NO_SHELL, &nodes);
    diag->strict = strict;
    return ok &&
           (!nodes.count || diag_error(diag, text->loc, "'%s' has a meaning only in a RUN line",
                                       node_key(nodes.items[0].kind)));
}
