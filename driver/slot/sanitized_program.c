#include "slot/sanitized_program.h"

#include "backend/registry.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, WRONG_USE = 2 };

Words sanitized_program_prefix(Arena *arena, const char *backend, Sanitize checks,
                               const char *log) {
    return words_copy(arena, WORDS(process_self(arena), SANITIZED_COMMAND, backend,
                                   words_join(arena, sanitize_names(arena, checks), ","), log));
}

const char *sanitized_program_failure_file(Arena *arena, const char *log) {
    return str_printf(arena, "%s.failed", log);
}

static int refuse(const char *command) {
    fprintf(stderr, "gpulit: error: %s is for gpulit's own use\n", command);
    return WRONG_USE;
}

_Noreturn static void become(Arena *arena, Words command, Env env) {
    execvpe(command.items[0], words_argv(arena, command), words_argv(arena, env.entries));
    fprintf(stderr, "gpulit: error: cannot start %s: %s\n", command.items[0], strerror(errno));
    _exit(CANNOT_RUN);
}

// The child keeps all that this process was given: its streams, its signals and its limits.
static pid_t start(Arena *arena, Words command, Env env) {
    pid_t pid = fork();
    if (pid == 0)
        become(arena, command, env);
    return pid;
}

static int end_as(int status) {
    if (status < 0)
        signals_die(-status);
    return status;
}

// By this name any descendant can open the pipe, whichever descriptors it has closed.
static const char *name_of(Arena *arena, int fd) {
    return str_printf(arena, "/proc/%d/fd/%d", (int)getpid(), fd);
}

static void pass_on(int from, int to) {
    char bytes[65536];
    for (ssize_t got; (got = read(from, bytes, sizeof(bytes))) > 0;)
        file_write_fd(to, (Str){bytes, (size_t)got});
}

static Exit follow(pid_t tool, int reports, int log) {
    enum { MILLISECONDS = 10 };
    for (;;) {
        poll(&(struct pollfd){reports, POLLIN, 0}, 1, MILLISECONDS);
        Exit exit = process_wait(tool, 0);
        pass_on(reports, log);
        if (!exit.timed_out)
            return exit;
    }
}

static int report_failure(Arena *arena, const char *log, const char *cause) {
    fprintf(stderr, "gpulit: error: %s\n", cause);
    file_publish(sanitized_program_failure_file(arena, log), str_of(cause), NULL);
    return CANNOT_RUN;
}

int sanitized_program_main(Arena *arena, Words args) {
    const Sanitizer *sanitizer = args.count > 3 ? backend_sanitizer(args.items[0]) : NULL;
    SanitizerUse use = {0};
    Diag unheard = {0};
    bool is_known =
        sanitizer && sanitize_parse((Clause){str_of(args.items[1])}, &use.checks, &unheard);
    diag_release(&unheard);
    if (!is_known)
        return refuse(SANITIZED_COMMAND);
    const char *log_path = args.items[2];
    Words command = words_from(args, 3);
    Env env = env_of_process();
    // The test itself runs the tool, which cannot watch another of its kind.
    if (sanitizer_is_watching(sanitizer, env) ||
        (sanitizer->sign && str_is(str_of(sanitizer->program), path_base(command.items[0]))))
        become(arena, command, env);
    // For a program that is, or runs, `gpulit launch`.
    if (use.checks & SANITIZE_MEMORY)
        env_set(arena, &env, "GPULIT_NO_GUARDS", "1");
    int log = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC), reports[2], ending[2];
    if (log < 0 || pipe2(reports, O_CLOEXEC | O_NONBLOCK) || pipe2(ending, O_CLOEXEC | O_NONBLOCK))
        return report_failure(arena, log_path,
                              str_printf(arena, "its log cannot be kept: %s", strerror(errno)));
    use.log = name_of(arena, reports[1]);
    Words words = sanitizer_prefix(arena, sanitizer, use, &env);
    Words inside = WORDS(process_self(arena), SANITIZED_INSIDE_COMMAND, name_of(arena, ending[1]));
    VEC_APPEND(arena, &words, &inside);
    VEC_APPEND(arena, &words, &command);
    pid_t tool = start(arena, words, env);
    Exit exit = tool < 0 ? (Exit){CANNOT_RUN} : follow(tool, reports[0], log);
    int status;
    if (read(ending[0], &status, sizeof(status)) == sizeof(status))
        return end_as(status);
    return report_failure(
        arena, log_path,
        str_printf(arena, "it %s before the program's end", process_describe(arena, exit)));
}

int sanitized_program_inside_main(Arena *arena, Words args) {
    int ending = args.count > 1 ? open(args.items[0], O_WRONLY | O_CLOEXEC) : -1;
    if (ending < 0)
        return refuse(SANITIZED_INSIDE_COMMAND);
    pid_t pid = start(arena, words_from(args, 1), env_of_process());
    int status = pid < 0 ? CANNOT_RUN : process_wait(pid, NO_DEADLINE).status;
    return !file_write_fd(ending, (Str){(const char *)&status, sizeof(status)});
}
