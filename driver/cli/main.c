#include "base/path.h"
#include "cli/commands.h"
#include "shell/listener.h"
#include "shell/tools.h"
#include "slot/channel.h"
#include "slot/sanitized_program.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const struct {
    const char *name;
    int (*run)(Arena *arena, Words args);
} commands[] = {
    {"devices", command_devices},
    {"launch", command_launch},
    {"filecheck", command_filecheck},
    {"init", command_init},
    {"import", command_import},
    {"lint", command_lint},
    {"mutate", command_mutate},
    {"merge", command_merge},
    {"slurm", command_slurm},
    {"cache", command_cache},
    {"--worker", command_worker},
    {CHANNEL_COMMAND, command_wrapped_launch},
    {SANITIZED_COMMAND, sanitized_program_main},
    {SANITIZED_INSIDE_COMMAND, sanitized_program_inside_main},
    {LISTENER_COMMAND, listener_main},
};

// Opens /dev/null on each closed standard stream, or the first file opened would take its place. It
// is opened read-only, so writes to that stream still fail.
static void fill_closed_streams(void) {
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

static int dispatch(Arena *arena, Words argv) {
    const char *name = argv.count ? path_base(argv.items[0]) : "";
    Words args = words_from(argv, 1);
    if (strcmp(name, "FileCheck") == 0)
        return command_filecheck(arena, args);
    if (tools_has(name))
        return tools_main(arena, argv);
    for (size_t i = 0; args.count && i < COUNT_OF(commands); i++)
        if (strcmp(args.items[0], commands[i].name) == 0)
            return commands[i].run(arena, words_from(args, 1));
    return command_run(arena, args);
}

int main(int argc, char **argv) {
    fill_closed_streams();
    Arena arena = {0};
    int status = dispatch(&arena, (Words){(const char **)argv, (size_t)argc, 0});
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "gpulit: error: cannot write to standard output: %s\n", strerror(errno));
        status = status ? status : EXIT_USAGE;
    }
    arena_release(&arena);
    return status;
}
