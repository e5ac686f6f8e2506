// A test's environment: lit's short list of variables, and the keys that add to it.
#include "base/path.h"
#include "os/file.h"
#include "suite/values.h"

#include <fnmatch.h>

// What lit 23 lets through on Linux, and two that lit 22 did.
static const char *const passed_by_lit =
    "ADB ADB_SERVER_SOCKET ANDROID_SERIAL ASAN_OPTIONS ASAN_SYMBOLIZER_PATH AVRLIT_BOARD "
    "AVRLIT_PORT CLANG CLANG_TOOLCHAIN_PROGRAM_TIMEOUT DFLTCC FILECHECK_OPTS GTEST_FILTER HOME "
    "HWASAN_OPTIONS HWASAN_SYMBOLIZER_PATH LD_LIBRARY_PATH LD_PRELOAD LIBRARY_PATH LLDB "
    "LLVM_PROFILE_FILE LLVM_SYMBOLIZER_PATH LSAN_OPTIONS LSAN_SYMBOLIZER_PATH MSAN_OPTIONS "
    "MSAN_SYMBOLIZER_PATH QEMU_CPU QEMU_LD_PREFIX RTSAN_OPTIONS SANITIZER_IGNORE_CVE_2016_2143 "
    "SDKROOT SOURCE_DATE_EPOCH SSH_AUTH_SOCK TEMP TEMPDIR TERM TMP TMPDIR TSAN_OPTIONS "
    "TSAN_SYMBOLIZER_PATH UBSAN_OPTIONS UBSAN_SYMBOLIZER_PATH";

// Two lists of folders, either of which may be empty or NULL.
static const char *join_lists(Arena *arena, const char *first, const char *second) {
    first = first ? first : "";
    second = second ? second : "";
    return str_printf(arena, "%s%s%s", first, *first && *second ? ":" : "", second);
}

Env environment_default(Arena *arena, Words path) {
    Words folders = {0}, names = words_split(arena, str_of(passed_by_lit), " ");
    VEC_EACH (folder, &path)
        VEC_PUSH(arena, &folders, file_absolute(arena, *folder));
    Env env = {0};
    env_set(arena, &env, "PATH",
            join_lists(arena, words_join(arena, folders, ":"), getenv("PATH")));
    env_put(arena, &env, "LLVM_DISABLE_CRASH_REPORT=1");
    VEC_EACH (name, &names) {
        const char *value = getenv(*name);
        if (value && *value)
            env_set(arena, &env, *name, value);
    }
    return env;
}

static bool read_folders(Loader *loader, const YamlNode *node, const char **list) {
    Words folders = {0};
    if (!value_words(loader, node, &folders))
        return false;
    VEC_EACH (folder, &folders)
        *folder =
            path_clean(loader->arena, path_join(loader->arena, loader->reading.folder, *folder));
    *list = words_join(loader->arena, folders, ":");
    return true;
}

// `{prepend: folders, append: folders}` around a list such as LD_LIBRARY_PATH.
static bool extend_list(Loader *loader, const YamlNode *node, const char **value) {
    const char *before, *after;
    if (!yaml_tree_check_keys(node, WORDS("prepend", "append"), loader->diag) ||
        !read_folders(loader, yaml_tree_get(node, "prepend"), &before) ||
        !read_folders(loader, yaml_tree_get(node, "append"), &after))
        return false;
    *value = join_lists(loader->arena, join_lists(loader->arena, before, *value), after);
    return true;
}

static bool change(Loader *loader, const Entry *entry, Env *env) {
    if (!value_spend(loader, entry->loc, env->entries.count * sizeof(char *)))
        return false;
    bool assigns = strchr(entry->name, '=');
    if (assigns == (entry->value != NULL) || entry->name[0] == '=') {
        diag_report_error(loader->diag, entry->loc, "expected 'NAME: value' or 'NAME=value'");
        diag_hint(loader->diag, "`pass_environment` lets a variable through as it is");
        return false;
    }
    if (!entry->value) {
        env_put(loader->arena, env, entry->name);
        return true;
    }
    if (value_is_null(entry->value)) {
        env_unset(loader->arena, env, entry->name);
        return true;
    }
    const char *value = env_get(*env, entry->name);
    if (!(entry->value->kind == YAML_KIND_MAP ? extend_list : value_text)(loader, entry->value,
                                                                          &value))
        return false;
    env_set(loader->arena, env, entry->name, value);
    return value_spend(loader, entry->loc, strlen(value));
}

bool environment_read(Loader *loader, const YamlNode *node, Env *env) {
    Entries entries = {0};
    if (!value_entries(loader, node, &entries))
        return false;
    VEC_EACH (entry, &entries)
        if (!change(loader, entry, env))
            return false;
    return true;
}

bool key_environment(Loader *loader, const YamlNode *node) {
    return environment_read(loader, node, &loader->scope->config.env);
}

bool key_probe_environment(Loader *loader, const YamlNode *node) {
    return environment_read(loader, node, &loader->scope->probe_env);
}

// Lets matching variables through, unless the configuration has set them. An empty value is passed
// on too, since an empty CUDA_VISIBLE_DEVICES hides every device.
static bool pass_matching(Loader *loader, const YamlNode *node, Words patterns) {
    Words ours = env_of_process().entries;
    Env *env = &loader->scope->config.env;
    VEC_EACH (entry, &ours) {
        const char *name = str_dup(loader->arena, (Str){*entry, strcspn(*entry, "=")});
        VEC_EACH (pattern, &patterns)
            if (fnmatch(*pattern, name, 0) == 0 && !env_get(*env, name))
                env_put(loader->arena, env, *entry);
    }
    return value_spend(loader, node->loc, ours.count * (patterns.count + sizeof(Str)));
}

bool key_pass_environment(Loader *loader, const YamlNode *node) {
    Words patterns = {0};
    return value_words(loader, node, &patterns) && pass_matching(loader, node, patterns);
}

bool environment_pass_masks(Loader *loader, const YamlNode *node) {
    return pass_matching(loader, node,
                         WORDS("*_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "GPU_DEVICE_ORDINAL",
                               "ZE_AFFINITY_MASK", "ZE_FLAT_DEVICE_HIERARCHY",
                               "ZE_ENABLE_PCI_ID_DEVICE_ORDER"));
}

bool key_path(Loader *loader, const YamlNode *node) {
    Env *env = &loader->scope->config.env;
    const char *folders;
    if (!read_folders(loader, node, &folders))
        return false;
    const char *path = join_lists(loader->arena, folders, env_get(*env, "PATH"));
    env_set(loader->arena, env, "PATH", path);
    return value_spend(loader, node->loc, strlen(path) + env->entries.count * sizeof(char *));
}
