#include "model/settings.h"

#include "base/version.h"

// Whether a variable may differ when a run is resumed after a new login, or in another batch job.
// The device masks say only which cards the run got, and a test on a device is pinned whatever they
// say.
static bool is_incidental(const Config *config, Str name) {
    bool is_mask = str_ends(name, STR("_VISIBLE_DEVICES")) ||
                   words_has_str(WORDS("GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK"), name);
    return words_has_str(ENV_TEMP_NAMES, name) ||
           words_has_str(WORDS("SSH_AUTH_SOCK", "_", "SHLVL", "PWD", "OLDPWD"), name) ||
           str_starts(name, STR("SLURM_")) || (is_mask && config->suite->backends.count);
}

static void add_environment(Arena *arena, const Config *config, SettingList *settings) {
    Words names = {0};
    VEC_EACH (entry, &config->env.entries) {
        Str name, value;
        str_cut(str_of(*entry), '=', &name, &value);
        if (is_incidental(config, name))
            continue;
        VEC_PUSH(arena, &names, str_printf(arena, "the variable %.*s", STR_ARG(name)));
        VEC_PUSH(arena, settings, (Setting){*VEC_LAST(&names), hash_of(value)});
    }
    Hash all = {0};
    words_sort(&names);
    hash_add_words(&all, names);
    VEC_PUSH(arena, settings, (Setting){"the set of environment variables", all});
}

static Setting setting_of_feature(Arena *arena, Str name) {
    return (Setting){str_printf(arena, "the feature %.*s", STR_ARG(name)), .feature = name.ptr};
}

static void add_features(Arena *arena, const Config *config, SettingList *settings) {
    Hash all = {0};
    VEC_EACH (entry, &config->features.names.entries) {
        const Feature *feature = entry->value;
        if (feature->context)
            VEC_PUSH(arena, settings, setting_of_feature(arena, entry->key));
        else if (feature->present)
            hash_add(&all, entry->key);
    }
    VEC_PUSH(arena, settings, (Setting){"the set of features", all});
}

SettingList settings_of(Arena *arena, const Config *config) {
    SettingList settings = {0};
    VEC_PUSH(arena, &settings, (Setting){"the release of gpulit", hash_of(STR(GPULIT_VERSION))});
    Hash rest = config->values;
    VEC_EACH (file, &config->files) {
        VEC_PUSH(arena, &settings, (Setting){file->path, file->lines});
        hash_add(&rest, str_of(file->path));
    }
    add_environment(arena, config, &settings);
    add_features(arena, config, &settings);
    // The substitutions from `tools` are looked up, not read from a file, so Config.values lacks
    // them.
    VEC_EACH (substitution, &config->substitutions)
        hash_add(&rest, str_of(substitution->value));
    VEC_PUSH(arena, &settings, (Setting){"the configuration", rest});
    return settings;
}

Hash settings_text_hash(const Config *config) {
    Hash all = {0};
    VEC_EACH (file, &config->files)
        hash_add(&all, (Str){(const char *)&file->lines, sizeof file->lines});
    return all;
}

Hash setting_state(const Setting *setting, const Config *config) {
    if (!setting->feature)
        return setting->state;
    return (Hash){features_has(&config->features, str_of(setting->feature))};
}

SettingList settings_probed(Arena *arena, const Config *config) {
    SettingList settings = {0};
    VEC_EACH (entry, &config->features.names.entries) {
        const Feature *feature = entry->value;
        if (!feature->context || feature->probe)
            continue;
        Setting setting = setting_of_feature(arena, entry->key);
        setting.state = setting_state(&setting, config);
        VEC_PUSH(arena, &settings, setting);
    }
    return settings;
}
