#include "plan/commands.h"

#include "device/pin.h"
#include "plan/device_use.h"
#include "script/expand.h"
#include "suite/cases.h"

static void add(Arena *arena, Substitutions *list, const char *key, const char *value) {
    VEC_EACH (earlier, list) {
        if (strcmp(earlier->key, key) == 0) {
            earlier->value = value;
            return;
        }
    }
    VEC_PUSH(arena, list, (Substitution){.key = key, .value = value});
}

static bool defines(const Config *config, const char *key) {
    VEC_EACH (substitution, &config->substitutions)
        if (strcmp(substitution->key, key) == 0)
            return true;
    return false;
}

static void add_toolchains(Arena *arena, const Test *test, const char *backend,
                           Substitutions *list) {
    Words launch = words_copy(arena, WORDS(MARK_LAUNCH));
    VEC_EACH (toolchain, &test->config->toolchains) {
        if (!device_toolchain_fits(toolchain, test, backend))
            continue;
        VEC_EACH (substitution, &toolchain->substitutions)
            add(arena, list, substitution->key, substitution->value);
        VEC_APPEND(arena, &launch, &toolchain->launch_options);
    }
    bool launcher = defines(test->config, "%{launcher}");
    add(arena, list, "%{launch}", words_join(arena, launch, " "));
    add(arena, list, "%{run}", launcher ? MARK_RUN " %{launcher}" : MARK_RUN);
    add(arena, list, "%{run-unfiltered-devices}",
        launcher ? MARK_UNFILTERED " %{launcher}" : MARK_UNFILTERED);
}

// %{device.NAME} is one word. %{devices.NAME} joins the values of all the test's devices.
static void add_properties(Arena *arena, const Target *target, Substitutions *list) {
    VEC_EACH (property, &target->device->properties.entries)
        VEC_PUSH(arena, list,
                 (Substitution){.key = str_printf(arena, "%%{device.%s}", property->key.ptr),
                                .value = property->value,
                                .is_path = *(const char *)property->value != '\0'});
    Words names = {0};
    VEC_EACH (device, &target->all)
        VEC_EACH (property, &(*device)->properties.entries)
            words_add_once(arena, &names, property->key.ptr);
    VEC_EACH (name, &names) {
        Words values = {0};
        VEC_EACH (device, &target->all) {
            const char *value = device_property(*device, *name);
            if (value && *value)
                words_add_once(arena, &values, value);
        }
        VEC_PUSH(arena, list,
                 (Substitution){str_printf(arena, "%%{devices.%s}", *name),
                                words_join(arena, values, ",")});
        VEC_PUSH(arena, list,
                 (Substitution){str_printf(arena, "%%{devices.%s:words}", *name),
                                words_join(arena, values, " ")});
    }
}

static Features build_targets(Arena *arena, Devices devices) {
    Features targets = {0};
    VEC_EACH (device, &devices) {
        Words names = features_names(arena, &(*device)->features);
        VEC_EACH (name, &names)
            if (str_starts(str_of(*name), STR("target-")))
                features_add(arena, &targets, *name);
    }
    return targets;
}

// The cases of a file run at the same time, and share its %t.
static void add_case_keys(Arena *arena, const Source *source, Substitutions *list) {
    const char *own = str_printf(arena, "%s.%.12s", source->paths.temp,
                                 hash_hex(hash_of(str_of(source->test->path))).text);
    add(arena, list, CASE_KEY, MARK_CASE);
    VEC_PUSH(arena, list, (Substitution){"%{case-temp}", own, .is_path = true});
}

bool commands_expand(Arena *arena, const Source *source, const Target *target, Clauses *commands,
                     Diag *diag) {
    const Config *config = source->test->config;
    Features own = config->shared_build ? build_targets(arena, target->all) : (Features){0};
    features_add_all(arena, &own, &source->built_with);
    features_remove(arena, &own, FEATURE_BUILD_MODE);
    Expansion expansion = {
        .config = config,
        .paths = source->paths,
        .features = {&config->features, &own, target->device ? &target->device->features : NULL},
    };
    Substitutions *list = &expansion.device_substitutions;
    if (config->suite->backends.count)
        add(arena, list, "%{run-aux}", MARK_AUX);
    if (config->framework)
        add_case_keys(arena, source, list);
    if (target->backend)
        add_toolchains(arena, source->test, target->backend, list);
    if (target->device)
        add_properties(arena, target, list);
    else if (target->backend)
        VEC_PUSH(arena, list, (Substitution){"%\\{devices?\\.[\\w:]+\\}", "any", .is_regex = true});
    return script_expand(arena, &source->script, &expansion, commands, diag);
}

Words commands_pin(Arena *arena, const Test *test, const char *backend, Devices devices) {
    Env env = {devices.count ? pin_join(arena, devices) : (Words){0}};
    VEC_EACH (toolchain, &test->config->toolchains)
        if (device_toolchain_fits(toolchain, test, backend))
            VEC_EACH (entry, &toolchain->environment)
                env_put(arena, &env, *entry);
    return env.entries;
}

Str commands_unmark_log(Arena *arena, Str log) {
    static const char *const spellings[][2] = {{MARK_RUN, "%{run}"},
                                               {MARK_UNFILTERED, "%{run-unfiltered-devices}"},
                                               {MARK_LAUNCH, "%{launch}"}};
    if (!str_has(log, STR("gpulit:")))
        return log;
    Buf shown = {0};
    for (Str line; log.len;) {
        bool ended = str_cut(log, '\n', &line, &log);
        // A program's own output stays as it is.
        for (size_t i = 0; i < COUNT_OF(spellings) && !str_starts(line, STR("# | ")); i++)
            line = str_replace(arena, line, str_of(spellings[i][0]), str_of(spellings[i][1]));
        buf_add(&shown, line);
        buf_puts(&shown, ended ? "\n" : "");
    }
    return buf_finish(&shown, arena);
}
