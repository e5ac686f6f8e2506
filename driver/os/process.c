#include "os/process.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/signals.h"
#include "os/witness.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const double KILL_WAIT = 5, POLL_STEP = 0.002;

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *process_find(Arena *arena, const char *name, Env env, const char *cwd) {
    if (strchr(name, '/')) {
        const char *path = cwd ? path_join(arena, cwd, name) : file_absolute(arena, name);
        if (is_program(path))
            return path;
        witness_path(path, CONTACT_LOOK);
        return NULL;
    }
    const char *search = env_get(env, "PATH");
    for (Str rest = str_of(search ? search : "/usr/bin:/bin"), folder; rest.len;) {
        str_cut(rest, ':', &folder, &rest);
        const char *path = path_join(arena, folder.len ? str_dup(arena, folder) : ".", name);
        if (*name && (path = process_find(arena, path, env, cwd)))
            return path;
    }
    return NULL;
}

const char *process_self(Arena *arena) {
    const char *path = file_real_path(arena, "/proc/self/exe");
    return path ? path : "/proc/self/exe";
}

int process_core_count(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof(cores), &cores) == 0)
        return CPU_COUNT(&cores);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

size_t process_allow_descriptors(size_t wanted) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted)
        return wanted;
    struct rlimit raised = {wanted < limit.rlim_max ? wanted : limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

// What the child needs, worked out before vfork since it may not allocate.
typedef struct Child {
    const Spawn *spawn;
    const char *program;
    char **argv, **envp;
    const sigset_t *changed;
    pid_t parent;
    volatile int error;
} Child;

static bool place_descriptors(const int wanted[4]) {
    int fds[4];
    // A source below 4 could be overwritten before its turn, so it moves out of the way first.
    for (int i = 0; i < 4; i++) {
        fds[i] = wanted[i] > 0 || i == 3 ? wanted[i] : open("/dev/null", O_RDWR | O_CLOEXEC);
        if (fds[i] > 0 && fds[i] < 4)
            fds[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, 4);
    }
    for (int i = 0; i < 4; i++)
        if ((i < 3 || fds[i] > 0) && dup2(fds[i], i) < 0)
            return false;
    return true;
}

// Uses the raw system call, since libc's sigaction refuses libc's internal signals. Those may be
// ignored here: posix_spawn, which make uses, leaves them so.
static void reset_signals(const sigset_t *changed) {
    enum { FIRST_OF_LIBC = 32 };
    static const struct sigaction by_default; // all zero, in the kernel's layout too
    for (int number = 1; number < NSIG; number++)
        if (sigismember(changed, number) == 1 || (number >= FIRST_OF_LIBC && number < SIGRTMIN))
            syscall(SYS_rt_sigaction, number, &by_default, NULL, (size_t)(NSIG / CHAR_BIT));
}

// Returns an errno.
static int exec_child(const Child *child) {
    const Spawn *spawn = child->spawn;
    reset_signals(child->changed);
    if (spawn->own_group)
        setpgid(0, 0);
    if (spawn->die_with_parent && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != child->parent))
        return ESRCH;
    if ((spawn->cwd && chdir(spawn->cwd) != 0) || !place_descriptors(spawn->fds))
        return errno;
    if (spawn->closes_others)
        syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
    int error = spawn->prepare ? spawn->prepare(spawn->context) : 0;
    if (error)
        return error;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execve(child->program, child->argv, child->envp);
    return errno;
}

// vfork, since posix_spawn cannot set a parent-death signal, a limit or a seccomp filter.
__attribute__((noinline)) static pid_t start_child(Child *child) {
    pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (pid == 0) {
        child->error = exec_child(child); // NOLINT(clang-analyzer-unix.Vfork)
        _exit(127);
    }
    return pid;
}

pid_t process_spawn(const Spawn *spawn) {
    Arena arena = {0};
    Child child = {spawn,
                   spawn->program,
                   words_argv(&arena, spawn->argv),
                   words_argv(&arena, spawn->env.entries),
                   signals_changed(),
                   spawn->die_with_parent ? getpid() : 0,
                   0};
    if (!child.program)
        child.program = process_find(&arena, child.argv[0], spawn->env, spawn->cwd);
    if (child.program) {
        witness_path(child.program, CONTACT_RUN);
        witness_command(spawn->argv, spawn->cwd);
    }
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t pid = child.program ? start_child(&child) : -1;
    int error = !child.program ? ENOENT : pid < 0 ? errno : child.error;
    if (pid > 0 && error)
        waitpid(pid, NULL, 0);
    sigprocmask(SIG_SETMASK, &before, NULL);
    arena_release(&arena);
    errno = error;
    return error ? -1 : pid;
}

int process_exit_fd(pid_t pid) {
    return (int)syscall(SYS_pidfd_open, pid, 0);
}

Exit process_wait(pid_t pid, double deadline) {
    int status = 0, ended = -1;
    pid_t reaped = 0;
    while (!(reaped = TEMP_FAILURE_RETRY(waitpid(pid, &status, isinf(deadline) ? 0 : WNOHANG))) &&
           clock_now() < deadline) {
        ended = ended < 0 ? process_exit_fd(pid) : ended;
        poll(&(struct pollfd){ended, POLLIN, 0}, 1,
             clock_poll_timeout(ended < 0 ? clock_now() + POLL_STEP : deadline));
    }
    file_close(&ended);
    if (reaped <= 0)
        return (Exit){-SIGKILL, reaped == 0};
    return (Exit){WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), false};
}

Exit process_wait_interruptibly(pid_t pid, double deadline) {
    const double step = 0.05;
    Exit exit;
    do
        exit = process_wait(pid, fmin(deadline, clock_now() + step));
    while (exit.timed_out && !signals_interrupt() && clock_now() < deadline);
    return exit;
}

Exit process_end(pid_t pid) {
    BUG_UNLESS(pid > 1);
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    return process_wait(pid, clock_now() + KILL_WAIT);
}

bool process_kill(pid_t pid) {
    return !process_end(pid).timed_out;
}

// Reads both pipes until they close, or until the child has ended and they are empty.
static void collect(struct pollfd watched[3], Buf streams[2], double deadline) {
    while ((watched[0].fd >= 0 || watched[1].fd >= 0) && clock_now() < deadline) {
        if (poll(watched, 3, clock_poll_timeout(deadline)) <= 0)
            continue;
        if (!watched[0].revents && !watched[1].revents)
            return;
        for (int i = 0; i < 2; i++) {
            char bytes[16384];
            ssize_t got = watched[i].revents ? read(watched[i].fd, bytes, sizeof(bytes)) : -1;
            if (got == 0)
                file_close(&watched[i].fd);
            else if (got > 0 && streams[i].len < MAX_SOURCE_BYTES)
                buf_add(&streams[i], (Str){bytes, (size_t)got});
        }
    }
}

bool process_run(Arena *arena, Spawn spawn, double deadline, Ran *ran) {
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    bool piped = pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0;
    spawn.fds[1] = out[1];
    spawn.fds[2] = err[1];
    spawn.own_group = spawn.die_with_parent = true;
    pid_t pid = piped ? process_spawn(&spawn) : -1;
    file_close(&out[1]);
    file_close(&err[1]);
    struct pollfd watched[3] = {{out[0], POLLIN, 0}, {err[0], POLLIN, 0}, {-1, POLLIN, 0}};
    if (pid > 0) {
        Buf streams[2] = {0};
        watched[2].fd = process_exit_fd(pid);
        collect(watched, streams, deadline);
        *ran = (Ran){process_wait(pid, deadline), buf_finish(&streams[0], arena),
                     buf_finish(&streams[1], arena)};
        if (ran->exit.timed_out)
            process_kill(pid);
    }
    for (int i = 0; i < 3; i++)
        file_close(&watched[i].fd);
    return pid > 0;
}

const char *process_describe(Arena *arena, Exit exit) {
    if (exit.timed_out)
        return "timed out";
    if (exit.status >= 0)
        return str_printf(arena, "exited with status %d", exit.status);
    return str_printf(arena, "was ended by signal %d (%s)", -exit.status, strsignal(-exit.status));
}
