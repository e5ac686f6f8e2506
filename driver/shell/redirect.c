#include "base/path.h"
#include "os/witness.h"
#include "shell/arguments.h"
#include "shell/own_builtins.h"
#include "shell/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static const int open_flags[] = {
    [REDIRECT_READ] = O_RDONLY,
    [REDIRECT_WRITE] = O_WRONLY | O_CREAT | O_TRUNC,
    [REDIRECT_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
    [REDIRECT_UPDATE] = O_RDWR | O_CREAT,
};

// Opened here, these would be gpulit's own streams and not the command's.
static const char *const standard_names[][3] = {
    {"/dev/stdin", "/dev/stdout", "/dev/stderr"},
    {"/dev/fd/0", "/dev/fd/1", "/dev/fd/2"},
    {"/proc/self/fd/0", "/proc/self/fd/1", "/proc/self/fd/2"},
};

// The descriptor that the redirection copies, or -1.
static int copied_fd(const Redirect *redirect) {
    const char *target = redirect->target.text;
    if (redirect->kind == REDIRECT_COPY)
        return target[0] >= '0' && target[0] <= '2' && !target[1] ? target[0] - '0' : -1;
    for (size_t i = 0; i < COUNT_OF(standard_names); i++)
        for (int fd = 0; fd < 3; fd++)
            if (strcmp(target, standard_names[i][fd]) == 0)
                return fd;
    return -1;
}

static bool open_file(Shell *shell, Arena *arena, Stage *stage, const Redirect *redirect) {
    Words names = {0};
    if (!arguments_add(shell, arena, &redirect->target, &names, &stage->problem))
        return false;
    if (names.count > 1) {
        shell_refuse(shell, &stage->problem, "the redirection to '%s' matches %zu files",
                     redirect->target.text, names.count);
        return false;
    }
    OpenFile file = {names.items[0], path_join(arena, shell->cwd, names.items[0]), -1,
                     redirect->kind != REDIRECT_READ, -1};
    if (redirect->kind == REDIRECT_READ || redirect->kind == REDIRECT_UPDATE)
        witness_path(file.path, CONTACT_READ);
    shell_begin_wait(shell);
    file.fd = open(file.path, open_flags[redirect->kind] | O_CLOEXEC | O_NOCTTY, 0666);
    shell_end_wait(shell);
    if (file.fd < 0) {
        buf_printf(&stage->problem, "%s:%d: error: cannot open %s: %s\n", shell->loc.file,
                   shell->loc.line, file.path, strerror(errno));
        shell_stop(shell, ENDED_MALFORMED);
        return false;
    }
    struct stat status;
    if (!stage->builtin && redirect->fd && file.written && fstat(file.fd, &status) == 0 &&
        S_ISREG(status.st_mode))
        file.search_from = status.st_size;
    VEC_PUSH(arena, &stage->files, file);
    stage->ports[redirect->fd] = (Port){PORT_FILE, .fd = file.fd};
    return true;
}

static bool apply(Shell *shell, Arena *arena, Stage *stage, const Redirect *redirect) {
    int copied = copied_fd(redirect);
    bool closes = redirect->kind == REDIRECT_COPY && strcmp(redirect->target.text, "-") == 0;
    if (redirect->fd > 2 || (redirect->kind == REDIRECT_COPY && copied < 0 && !closes) ||
        (copied >= 0 && !copied != !redirect->fd)) {
        shell_refuse(shell, &stage->problem,
                     "unsupported redirection of descriptor %d to '%s': the internal shell has "
                     "input 0 and outputs 1 and 2",
                     redirect->fd, redirect->target.text);
        return false;
    }
    if (copied < 0 && !closes)
        return open_file(shell, arena, stage, redirect);
    stage->ports[redirect->fd] = closes ? (Port){PORT_NOTHING} : stage->ports[copied];
    return true;
}

bool stage_redirect(Shell *shell, Arena *arena, Stage *stage, bool last) {
    Port *ports = stage->ports;
    ports[0] = (Port){PORT_PREVIOUS};
    ports[1] = (Port){PORT_CHANNEL, last ? TO_OUT : TO_NEXT};
    ports[2] = (Port){PORT_CHANNEL, TO_ERR};
    VEC_EACH (redirect, &stage->command->redirects)
        if (!apply(shell, arena, stage, redirect))
            return false;
    // lit refuses this too. It is most often a typo, such as `echo 2> file` for `echo 2 > file`.
    bool lone_echo = stage->builtin && !stage->piped && stage->builtin->run == builtin_echo;
    if (lone_echo && (ports[0].kind == PORT_FILE || ports[2].kind == PORT_FILE)) {
        shell_refuse(shell, &stage->problem, "stdin and stderr redirects not supported for echo");
        return false;
    }
    return true;
}
