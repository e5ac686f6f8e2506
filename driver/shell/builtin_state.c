// The builtins that change or show the shell's own state.
#include "base/path.h"
#include "os/file.h"
#include "os/witness.h"
#include "shell/own_builtins.h"

static const struct {
    const char *option;
    int resource;
    rlim_t unit;
} ulimits[] = {
    {"-v", RLIMIT_AS, 1024},
    {"-s", RLIMIT_STACK, 1024},
    {"-n", RLIMIT_NOFILE, 1},
    {"-f", RLIMIT_FSIZE, 1}, // bytes, as in lit, and not a shell's blocks
};

static bool has_one_argument(ShellCall *call) {
    if (call->argv.count != 2)
        shell_refuse(call->context, &call->err, "'%s' supports only one argument",
                     call->argv.items[0]);
    return call->argv.count == 2;
}

// As in lit the folder need not exist yet: `cd %t && mkdir -p %t` works.
int builtin_cd(ShellCall *call) {
    Shell *shell = call->context;
    if (!has_one_argument(call))
        return STATUS_REFUSED;
    const char *name = call->argv.items[1], *path = path_join(shell->arena, shell->cwd, name);
    const char *real = name[0] == '/' ? path : file_real_path(shell->arena, path);
    shell->cwd = real ? real : path_clean(shell->arena, path);
    return 0;
}

int builtin_pushd(ShellCall *call) {
    Shell *shell = call->context;
    VEC_PUSH(shell->arena, &shell->folders, shell->cwd);
    return builtin_cd(call);
}

int builtin_popd(ShellCall *call) {
    Shell *shell = call->context;
    if (call->argv.count != 1)
        return shell_refuse(shell, &call->err, "'popd' does not support arguments");
    if (!shell->folders.count)
        return shell_refuse(shell, &call->err, "popd: directory stack empty");
    shell->cwd = shell->folders.items[--shell->folders.count];
    return 0;
}

int builtin_export(ShellCall *call) {
    Shell *shell = call->context;
    if (!has_one_argument(call))
        return STATUS_REFUSED;
    if (strchr(call->argv.items[1], '='))
        env_put(shell->arena, &shell->env, str_dup(shell->arena, str_of(call->argv.items[1])));
    witness_assignment(call->argv.items[1], shell->cwd);
    return 0;
}

static int compare_names(const void *a, const void *b) {
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    size_t left_len = strcspn(left, "="), right_len = strcspn(right, "=");
    int order = memcmp(left, right, left_len < right_len ? left_len : right_len);
    return order ? order : (left_len > right_len) - (left_len < right_len);
}

int builtin_env(ShellCall *call) {
    Words entries = words_copy(call->arena, call->env.entries);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(*entries.items), compare_names);
    VEC_EACH (entry, &entries)
        buf_printf(&call->out, "%s\n", *entry);
    return 0;
}

int builtin_umask(ShellCall *call) {
    Shell *shell = call->context;
    if (!has_one_argument(call))
        return STATUS_REFUSED;
    const char *text = call->argv.items[1];
    if (!*text || text[strspn(text, "01234567")])
        return shell_refuse(shell, &call->err, "'umask' takes an octal number, not '%s'", text);
    shell->umask = (int)(strtoul(text, NULL, 8) & 0777);
    return 0;
}

// A child can lower a limit and not raise it again, so each resource keeps its last value only.
static void set_limit(Shell *shell, Limit limit) {
    VEC_EACH (earlier, &shell->limits) {
        if (earlier->resource == limit.resource) {
            *earlier = limit;
            return;
        }
    }
    VEC_PUSH(shell->arena, &shell->limits, limit);
}

int builtin_ulimit(ShellCall *call) {
    Shell *shell = call->context;
    if (call->argv.count != 3)
        return shell_refuse(shell, &call->err, "'ulimit' requires two arguments");
    const char *option = call->argv.items[1], *text = call->argv.items[2];
    size_t row = 0;
    while (row < COUNT_OF(ulimits) && strcmp(option, ulimits[row].option) != 0)
        row++;
    if (row == COUNT_OF(ulimits))
        return shell_refuse(shell, &call->err,
                            "'ulimit' does not support option: %s; it has -v, -s, -n and -f",
                            option);
    Limit limit = {ulimits[row].resource, RLIM_INFINITY};
    int64_t count = 0;
    if (strcmp(text, "unlimited") != 0 &&
        (!str_to_int(str_of(text), &count) ||
         __builtin_mul_overflow(count, ulimits[row].unit, &limit.value)))
        return shell_refuse(shell, &call->err, "'ulimit' takes a count or 'unlimited', not '%s'",
                            text);
    set_limit(shell, limit);
    return 0;
}
