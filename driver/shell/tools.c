#include "shell/tools.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "shell/own_builtins.h"
#include "shell/prefixes.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define TOOL_NAMES "count", "not", "split-file"

bool tools_has(const char *name) {
    return words_has(WORDS(TOOL_NAMES), name);
}

static int run_not(Arena *arena, Words argv) {
    Negations negations = {0};
    prefix_take(arena, &argv, &(Env){0}, &negations);
    if (!argv.count) {
        fputs("usage: not [--crash] COMMAND...\n", stderr);
        return 1;
    }
    // Spawn takes descriptor 0 to mean /dev/null.
    Spawn spawn = {.argv = argv,
                   .env = env_of_process(),
                   .fds = {fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), STDOUT_FILENO, STDERR_FILENO}};
    if (negation_expects_crash(negations))
        negation_quiet_crash(arena, &spawn.env);
    pid_t pid = process_spawn(&spawn);
    file_close(&spawn.fds[0]);
    if (pid < 0) {
        fprintf(stderr, "not: cannot start '%s': %s\n", argv.items[0], strerror(errno));
        return STATUS_REFUSED;
    }
    return negation_apply(negations, process_wait(pid, NO_DEADLINE).status);
}

static int run_builtin(Arena *arena, Words argv) {
    ShellCall call = {.arena = arena,
                      .argv = argv,
                      .env = env_of_process(),
                      .cwd = file_absolute(arena, "."),
                      .in = STR("")};
    Diag diag = {0};
    int status = 2;
    bool needs_input = strcmp(argv.items[0], "count") == 0 ? argv.count == 2 : words_has(argv, "-");
    if (!needs_input ||
        file_read_fd(arena, STDIN_FILENO, "standard input", MAX_DATA_BYTES, &call.in, &diag))
        status = own_builtin_find(argv.items[0], false)->is.run(&call);
    diag_flush(&diag);
    file_write_fd(STDOUT_FILENO, buf_finish(&call.out, arena));
    file_write_fd(STDERR_FILENO, buf_finish(&call.err, arena));
    return status;
}

int tools_main(Arena *arena, Words argv) {
    argv = words_copy(arena, argv);
    argv.items[0] = path_base(argv.items[0]);
    return (strcmp(argv.items[0], "not") == 0 ? run_not : run_builtin)(arena, argv);
}

bool tools_add_to_path(Arena *arena, const char *folder, const char *filecheck, Env *env,
                       Diag *diag) {
    const char *self = process_self(arena);
    const char *checker = filecheck ? process_find(arena, filecheck, *env, folder) : self;
    if (!checker)
        return diag_error(diag, NOWHERE, "the suite's FileCheck, '%s', is not installed",
                          filecheck);
    // The folder is named after the links' targets, so that another run never has to change it.
    Str targets = str_of(words_quote(arena, WORDS(self, checker)));
    const char *links =
        str_printf(arena, "%s/.gpulit-%.16s", folder, hash_hex(hash_of(targets)).text);
    if (!folder_make(links, diag))
        return false;
    Words names = WORDS("FileCheck", TOOL_NAMES);
    VEC_EACH (name, &names) {
        const char *link = path_join(arena, links, *name);
        if (symlink(strcmp(*name, "FileCheck") == 0 ? checker : self, link) != 0 && errno != EEXIST)
            return diag_error(diag, (Loc){link, 0}, "cannot make the link: %s", strerror(errno));
    }
    const char *path = env_get(*env, "PATH");
    env_set(arena, env, "PATH", str_printf(arena, "%s:%s", links, path ? path : "/usr/bin:/bin"));
    return true;
}
