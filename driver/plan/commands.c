#include "plan/commands.h"

#include "device/pin.h"
#include "launch/launch_script.h"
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

static void add_toolchains(Arena *arena, const Source *source, const char *backend,
                           Expansion *expansion) {
    const Test *test = source->test;
    Words options = words_copy(arena, WORDS(""));
    VEC_EACH (toolchain, &test->config->toolchains) {
        if (!device_toolchain_fits(toolchain, source, backend))
            continue;
        VEC_EACH (substitution, &toolchain->substitutions)
            add(arena, &expansion->device_substitutions, substitution->key, substitution->value);
        VEC_APPEND(arena, &options, &toolchain->launch_options);
    }
    expansion->after_node[NODE_LAUNCH] = words_join(arena, options, " ");
    expansion->after_node[NODE_RUN] = expansion->after_node[NODE_UNFILTERED] =
        defines(test->config, "%{launcher}") ? " %{launcher}" : "";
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
static void add_case_keys(Arena *arena, const Source *source, Expansion *expansion) {
    const char *own = test_case_temp(arena, source->test, source->paths);
    expansion->after_node[NODE_CASE] = "";
    VEC_PUSH(arena, &expansion->device_substitutions,
             (Substitution){"%{case-temp}", own, .is_path = true});
}

static Expansion expansion_for(Arena *arena, const Source *source, const Target *target) {
    const Config *config = source->test->config;
    Features *own = ARENA_NEW(arena, Features);
    if (config->shared_build)
        *own = build_targets(arena, target->all);
    features_add_all(arena, own, &source->built_with);
    features_remove(arena, own, FEATURE_BUILD_MODE);
    Expansion expansion = {
        .config = config,
        .paths = source->paths,
        .features = {&config->features, own, target->device ? &target->device->features : NULL},
    };
    Substitutions *list = &expansion.device_substitutions;
    if (config->suite->backends.count)
        expansion.after_node[NODE_AUX] = "";
    if (config->framework)
        add_case_keys(arena, source, &expansion);
    if (target->backend)
        add_toolchains(arena, source, target->backend, &expansion);
    if (target->device)
        add_properties(arena, target, list);
    else if (target->backend)
        VEC_PUSH(arena, list, (Substitution){"%\\{devices?\\.[\\w:]+\\}", "any", .is_regex = true});
    return expansion;
}

bool commands_expand(Arena *arena, const Source *source, const Target *target, RunLines *lines,
                     Diag *diag) {
    Expansion expansion = expansion_for(arena, source, target);
    return script_expand(arena, &source->script, &expansion, lines, diag);
}

bool commands_expand_text(Arena *arena, const Source *source, const Target *target, Clause *text,
                          Diag *diag) {
    Expansion expansion = expansion_for(arena, source, target);
    return script_expand_text(arena, &source->script, &expansion, text, diag);
}

// A substitution that is not defined stays in the name, where the error about the file shows it.
Words commands_expand_files(Arena *arena, const Source *source, const Target *target, int line) {
    Words pairs = {0};
    Clauses names =
        launch_script_files(arena, source->paths.source, source->text, source->launch_format);
    VEC_EACH (name, &names) {
        if (!str_has(name->text, STR("%")))
            continue;
        VEC_PUSH(arena, &pairs, str_dup(arena, name->text));
        name->loc.line = line;
        Diag unheard = {0};
        commands_expand_text(arena, source, target, name, &unheard);
        diag_release(&unheard);
        VEC_PUSH(arena, &pairs, str_dup(arena, name->text));
    }
    return pairs;
}

// The two branches of an %if together may not be a valid command. So the lines are parsed as for an
// external shell, where that is no error.
Tree commands_possible(Arena *arena, const Source *source, const char *backend) {
    Expansion expansion = expansion_for(arena, source, &(Target){backend});
    expansion.every_branch = true;
    RunLines lines;
    Diag unheard = {0};
    script_expand(arena, &source->script, &expansion, &lines, &unheard);
    diag_release(&unheard);
    Tree tree = {0};
    VEC_EACH (line, &lines)
        VEC_PUSH(arena, &tree.lines, syntax_outline(arena, *line));
    return tree;
}

LaunchUses commands_possible_launches(Arena *arena, const Source *source, const char *backend) {
    Tree tree = commands_possible(arena, source, backend);
    return launch_uses(arena, source->test->config, &tree);
}

Words commands_pin(Arena *arena, const Source *source, const char *backend, Devices devices) {
    Env env = {devices.count ? pin_join(arena, devices) : (Words){0}};
    VEC_EACH (toolchain, &source->test->config->toolchains)
        if (device_toolchain_fits(toolchain, source, backend))
            VEC_EACH (entry, &toolchain->environment)
                env_put(arena, &env, *entry);
    return env.entries;
}
