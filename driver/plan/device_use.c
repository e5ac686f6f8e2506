#include "plan/device_use.h"

#include "bundle/bundle.h"
#include "script/gate.h"
#include "script/nodes.h"

// After `%%` a key is only text.
static bool uses_key(Arena *arena, Words keys, Str text) {
    return words_occur_in(keys, text) &&
           words_occur_in(keys, str_replace(arena, text, STR("%%"), STR(" ")));
}

// The keys that lead to a device, directly or through the folder's own substitutions.
static Words find_device_keys(Arena *arena, const Config *config) {
    Words keys = words_copy(arena, WORDS(node_key(NODE_RUN), node_key(NODE_UNFILTERED),
                                         node_key(NODE_LAUNCH), "%{device.", "%{devices."));
    VEC_EACH (toolchain, &config->toolchains)
        VEC_EACH (substitution, &toolchain->substitutions)
            words_add_once(arena, &keys, substitution->key);
    for (size_t known = 0; known < keys.count;) {
        known = keys.count;
        VEC_EACH (substitution, &config->substitutions)
            if (uses_key(arena, keys, str_of(substitution->value)))
                // Any line may match a regex, so a regex adds the empty key, which occurs in every
                // line.
                words_add_once(arena, &keys, substitution->is_regex ? "" : substitution->key);
    }
    return keys;
}

static Words device_keys(Run *run, const Config *config) {
    Str address = {(const char *)&config, sizeof(void *)};
    Words *keys = run_recall(run, MEMO_DEVICE_KEYS, address);
    if (!keys) {
        keys = ARENA_NEW(run->arena, Words);
        *keys = find_device_keys(run->arena, config);
        run_remember(run, MEMO_DEVICE_KEYS, address, keys);
    }
    return *keys;
}

static bool is_device_feature(Run *run, const Config *config, const char *name) {
    if (map_get(&config->features.names, str_of(name)) ||
        features_value(&config->features, str_of(name)))
        return false;
    VEC_EACH (device, &config->suite->devices)
        if (features_has(&(*device)->features, str_of(name)) ||
            features_value(&(*device)->features, str_of(name)))
            return true;
    return vocabulary_has(run_vocabulary(run), name);
}

// A malformed expression is reported where it is evaluated, not here.
static bool depends_on_device(Run *run, Arena *arena, const Config *config, Clause expr) {
    Diag ignored = {0};
    Words names = {0};
    bool depends = false, on_host = false, on_device = false;
    expr_names(arena, expr, &names, &ignored);
    VEC_EACH (name, &names)
        depends |= is_device_feature(run, config, *name);
    // A {{regex}} names no feature, so it is evaluated with and without the devices' features.
    if (!depends && str_has(expr.text, STR("{{"))) {
        FeatureView view = {.host = &config->features};
        expr_evaluate(arena, expr, view, &on_host, &ignored);
        VEC_EACH (device, &config->suite->devices) {
            view.device = &(*device)->features;
            depends |=
                expr_evaluate(arena, expr, view, &on_device, &ignored) && on_device != on_host;
        }
    }
    diag_release(&ignored);
    return depends;
}

static void add_if_conditions(Arena *arena, const Step *step, Clauses *conditions) {
    Str rest = step->text;
    for (size_t at; (at = str_find(rest, STR("%if "))) != STR_NONE;) {
        rest = str_from(rest, at + strlen("%if "));
        VEC_PUSH(arena, conditions,
                 (Clause){str_slice(rest, 0, str_find(rest, STR("%{"))), step->loc});
    }
}

bool device_needed(Run *run, Arena *arena, const Source *source) {
    const Config *config = source->test->config;
    const Script *script = &source->script;
    if (!config->suite->backends.count)
        return false;
    if (script->devices != 1 || script->exclusive || script->driver_rules.count)
        return true;
    Words keys = device_keys(run, config);
    Clauses conditions = source_conditions(arena, source);
    VEC_EACH (step, &script->steps) {
        if (uses_key(arena, keys, step->text))
            return true;
        add_if_conditions(arena, step, &conditions);
    }
    VEC_EACH (condition, &conditions)
        if (depends_on_device(run, arena, config, *condition))
            return true;
    return false;
}

// The outage tells whether the missing device has a few of the device features. The rest are
// treated as unknown.
static bool may_run_without(Run *run, Arena *arena, const Source *source, const Outage *outage,
                            Diag *diag) {
    const Config *config = source->test->config;
    Vocabulary known = {words_copy(arena, outage->lacking)};
    Clauses conditions = source_conditions(arena, source);
    Words names = {0};
    VEC_EACH (condition, &conditions)
        expr_names(arena, *condition, &names, diag);
    VEC_EACH (name, &names)
        if (!is_device_feature(run, config, *name))
            VEC_PUSH(arena, &known.names, *name);
    FeatureView view = {&config->features, &source->built_with, &outage->features};
    Gate gate;
    return gate_decide_build(arena, &source->script, view, &known, &gate, diag) && gate.runs;
}

bool device_outage_matters(Run *run, Arena *arena, const Test *test, const Outage *outage) {
    Source source;
    Diag unheard = {0};
    bool matters = !test->config->disabled.text.ptr && source_load(arena, test, &source, &unheard);
    if (matters && run->options->mode == MODE_RUN_ONLY)
        bundle_host_features(run->options->bundle, arena, &source);
    matters = matters && device_needed(run, arena, &source) &&
              (!outage->backend || words_has(device_backends(arena, &source), outage->backend)) &&
              may_run_without(run, arena, &source, outage, &unheard);
    diag_release(&unheard);
    return matters;
}

Words device_backends(Arena *arena, const Source *source) {
    Words backends = {0};
    VEC_EACH (toolchain, &source->test->config->toolchains) {
        if (words_has(toolchain->suffixes, source->suffix))
            words_add_once(arena, &backends, toolchain->backend);
    }
    return backends.count ? backends : source->test->config->suite->backends;
}

bool device_toolchain_fits(const Toolchain *toolchain, const Source *source, const char *backend) {
    return strcmp(toolchain->backend, backend) == 0 &&
           (!toolchain->suffixes.count || words_has(toolchain->suffixes, source->suffix));
}
