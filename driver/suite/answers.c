#include "suite/answers.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "suite/values.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

const char *answers_digest(Arena *arena, Str bytes) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < bytes.len; i++) {
        if (bytes.ptr[i] == '\r')
            continue;
        crc ^= (unsigned char)bytes.ptr[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0xEDB88320U & -(crc & 1));
    }
    return str_printf(arena, "%08x", ~crc);
}

const char *answers_digest_file(Arena *arena, const char *path) {
    Arena scratch = {0};
    Str text;
    const char *digest = file_read(&scratch, path, MAX_CONFIG_BYTES, &text, NULL)
                             ? answers_digest(arena, text)
                         : errno == ENOENT || errno == ENOTDIR ? "absent"
                                                               : "unreadable";
    arena_release(&scratch);
    return digest;
}

// Python sees the user's temporary folder, as under lit, and not the one that the run has made.
static Env as_python_sees(const Loader *loader, Env env) {
    return env_with_temp_of(loader->arena, env, loader->discovery->original_env);
}

static const char *digest_of_variable(const Loader *loader, const char *name) {
    const char *value = env_get(as_python_sees(loader, env_of_process()), name);
    return value ? answers_digest(loader->arena, str_of(value)) : "unset";
}

// For a variable that Python hands on unless it is empty.
static const char *emptiness_of_variable(const Loader *loader, const char *name) {
    const char *value = env_get(as_python_sees(loader, env_of_process()), name);
    return value && !*value ? "empty" : "other";
}

static const char *digest_of_file(const Loader *loader, const char *path) {
    return answers_digest_file(loader->arena, path);
}

static const char *kind_of_path(const Loader *loader, const char *path) {
    (void)loader;
    struct stat status;
    if (stat(path, &status) != 0)
        return "absent";
    return S_ISDIR(status.st_mode) ? "folder" : status.st_mode & 0111 ? "program" : "file";
}

static const char *digest_of_link(const Loader *loader, const char *path) {
    char target[PATH_MAX];
    ssize_t len = readlink(path, target, sizeof(target));
    return len < 0 ? "none" : answers_digest(loader->arena, (Str){target, (size_t)len});
}

// Leaves out what gpulit itself puts into folders.
static const char *digest_of_folder(const Loader *loader, const char *path) {
    Arena *arena = loader->arena;
    Words names = {0}, kept = {0};
    Words ours = WORDS("Output", "__pycache__", "lit.yml", ".local.yml", ".imported.yml", ".lock");
    if (!folder_list(arena, path, &names, NULL))
        return "absent";
    VEC_EACH (name, &names) {
        bool is_ours = **name == '.';
        VEC_EACH (ending, &ours)
            is_ours |= str_ends(str_of(*name), str_of(*ending));
        if (!is_ours)
            VEC_PUSH(arena, &kept, *name);
    }
    return answers_digest(arena, str_of(words_join(arena, kept, "/")));
}

static const struct {
    const char *key, *noun;
    bool (*read)(Loader *loader, const YamlNode *node, const char **subject);
    const char *(*ask)(const Loader *loader, const char *subject);
} simple_questions[] = {
    {"variable", "the variable", value_text, digest_of_variable},
    {"empty", "the variable", value_text, emptiness_of_variable},
    {"file", "the file", value_path, digest_of_file},
    {"path", "the path", value_path, kind_of_path},
    {"link", "the link", value_path, digest_of_link},
    {"folder", "the folder", value_path, digest_of_folder},
};

// An answer with no record never differs, since Python did not look at it.
static bool differs(const YamlNode *entry, const char *key, const char *now) {
    const YamlNode *was = yaml_tree_get(entry, key);
    return was && strcmp(was->text, now) != 0;
}

// Rebuilds a command's environment. With `keep`, it has only those variables and the ones that lit
// gives every test.
static bool read_environment(Loader *loader, const YamlNode *entry, Env *env) {
    const YamlNode *keep = yaml_tree_get(entry, "keep");
    Words names = {0};
    *env = keep ? environment_default(loader->arena, (Words){0}) : env_of_process();
    if (!value_words(loader, keep, &names))
        return false;
    VEC_EACH (name, &names)
        if (getenv(*name))
            env_set(loader->arena, env, *name, getenv(*name));
    *env = as_python_sees(loader, *env);
    return environment_read(loader, yaml_tree_get(entry, "environment"), env);
}

static bool ask_for_tool(Loader *loader, const YamlNode *entry, const char **change) {
    const YamlNode *recorded = yaml_tree_get(entry, "was");
    const char *name, *was = "";
    Env env;
    if (!value_text(loader, yaml_tree_get(entry, "tool"), &name) ||
        (recorded && !value_text(loader, recorded, &was)) || !read_environment(loader, entry, &env))
        return false;
    const char *found = process_find(loader->arena, name, env, NULL);
    found = found ? file_absolute(loader->arena, found) : "";
    if (strcmp(found, was) != 0)
        *change = str_printf(loader->arena, "the tool %s is %s, and was %s at the import", name,
                             *found ? found : "missing", *was ? was : "missing");
    return true;
}

// Empty words count here, unlike in value_words.
static bool read_argv(Loader *loader, const YamlNode *node, Words *argv) {
    Nodes items = value_items(loader, node);
    VEC_EACH (item, &items) {
        const char *word;
        if (!value_text(loader, *item, &word))
            return false;
        VEC_PUSH(loader->arena, argv, word);
    }
    return argv->count || diag_error(loader->diag, node->loc, "this command is empty");
}

static bool ask_command(Loader *loader, const YamlNode *entry, const char **change) {
    Arena *arena = loader->arena;
    const YamlNode *folder = yaml_tree_get(entry, "in"), *input = yaml_tree_get(entry, "input");
    const char *given = "";
    Words argv = {0};
    Spawn spawn = {0};
    if (!read_argv(loader, yaml_tree_get(entry, "command"), &argv) ||
        (folder && !value_path(loader, folder, &spawn.cwd)) ||
        (input && !value_text(loader, input, &given)) ||
        !read_environment(loader, entry, &spawn.env))
        return false;
    bool merges = yaml_tree_get(entry, "both");
    const char *script = merges ? "printf %s \"$0\" | \"$@\" 2>&1" : "printf %s \"$0\" | \"$@\"";
    if (merges || input)
        spawn.argv = words_copy(arena, WORDS("/bin/sh", "-c", script, given));
    VEC_APPEND(arena, &spawn.argv, &argv);
    Ran ran = {.exit.status = 127};
    process_run(arena, spawn, clock_now() + MAX_QUERY_SECONDS, &ran);
    if (ran.exit.timed_out || differs(entry, "status", str_printf(arena, "%d", ran.exit.status)) ||
        differs(entry, merges ? "both" : "stdout", answers_digest(arena, ran.out)) ||
        differs(entry, "stderr", answers_digest(arena, ran.err)))
        *change = str_printf(arena, "`%s` does not answer as it did at the import",
                             words_quote(arena, argv));
    return true;
}

static bool ask(Loader *loader, const YamlNode *entry, const char **change) {
    if (yaml_tree_get(entry, "command"))
        return ask_command(loader, entry, change);
    if (yaml_tree_get(entry, "tool"))
        return ask_for_tool(loader, entry, change);
    for (size_t i = 0; i < COUNT_OF(simple_questions); i++) {
        const YamlNode *node = yaml_tree_get(entry, simple_questions[i].key);
        const char *subject;
        if (!node)
            continue;
        if (!simple_questions[i].read(loader, node, &subject))
            return false;
        if (differs(entry, "was", simple_questions[i].ask(loader, subject)))
            *change = str_printf(loader->arena, "%s %s is not as it was at the import",
                                 simple_questions[i].noun, subject);
        return true;
    }
    return diag_error(loader->diag, entry->loc, "this is no question that gpulit knows");
}

// Stops at the first change, since Python might not have asked the later questions after it.
bool answers_find_change(Loader *loader, const YamlNode *answers, const char **change) {
    Nodes entries = value_items(loader, answers);
    *change = NULL;
    VEC_EACH (entry, &entries)
        if (!*change && !ask(loader, *entry, change))
            return false;
    return true;
}
