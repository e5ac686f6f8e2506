// The key `sanitize`, and what it and --sanitize change in a suite.
#include "backend/registry.h"
#include "suite/values.h"

void loader_set_sanitize(Loader *loader, Sanitize checks) {
    Arena *arena = loader->arena;
    Config *config = &loader->scope->config;
    config->suite->sanitize = checks;
    Words all = sanitize_names(arena, SANITIZE_ALL), chosen = sanitize_names(arena, checks);
    VEC_EACH (name, &all)
        (words_has(chosen, *name) ? features_add : features_remove)(arena, &config->features,
                                                                    sanitize_feature(arena, *name));
    (checks ? features_add : features_remove)(arena, &config->features, "sanitize");
}

bool key_sanitize(Loader *loader, const YamlNode *node) {
    Words names = {0};
    Sanitize checks = 0;
    bool is_on = false;
    if (!value_words(loader, node, &names))
        return false;
    const char *text = words_join(loader->arena, names, ",");
    if (!*text || flag_parse(text, &is_on))
        text = is_on ? "all" : "none";
    if (!sanitize_parse((Clause){str_of(text), node->loc}, &checks, loader->diag))
        return false;
    if (loader->has_devices)
        return diag_error(loader->diag, node->loc,
                          "`sanitize` changes which devices there are, so it must come before "
                          "anything that asks about them");
    if (!loader->discovery->options->has_sanitize)
        loader_set_sanitize(loader, checks);
    return true;
}

void loader_prepare_sanitizers(Loader *loader) {
    Config *config = &loader->scope->config;
    VEC_EACH (backend, &config->suite->backends)
        if (config->suite->sanitize && backend_sanitizer(*backend))
            sanitizer_prepare_builds(loader->arena, backend_sanitizer(*backend), &config->env);
}
