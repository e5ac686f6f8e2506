#include "backend/registry.h"
#include "backend/session.h"
#include "base/bounds.h"
#include "base/path.h"
#include "cli/args.h"
#include "cli/commands.h"
#include "device/inventory.h"
#include "os/file.h"

// Automake's status for a skip, which gpulit's own suites take as one too.
enum { EXIT_SKIPPED = 77 };

typedef struct LaunchOptions {
    const char *selector, *format;
    bool no_guards;
} LaunchOptions;

static const Arg launch_args[] = {
    {"--device", ARG_TEXT, offsetof(LaunchOptions, selector), "SEL",
     "the first device that matches: opencl:cpu, cuda:1, a UUID"},
    {"--format", ARG_TEXT, offsetof(LaunchOptions, format), "piglit",
     "read the file as one of piglit's program tests"},
    {"--no-guards", ARG_FLAG, offsetof(LaunchOptions, no_guards), NULL,
     "no guard bytes, so that a sanitizer sees accesses just outside a buffer"},
    {0},
};

static Words backends_for(Arena *arena, const char *path) {
    const char *suffix = path_suffix(path);
    if (words_has(WORDS(".cu", ".ptx"), suffix))
        return words_copy(arena, WORDS("cuda"));
    if (words_has(WORDS(".cl", ".program_test"), suffix))
        return words_copy(arena, WORDS("opencl"));
    return words_copy(arena, WORDS("opencl", "cuda"));
}

static const Device *choose_device(Arena *arena, const char *path, const char *selector,
                                   Diag *diag) {
    Words backends = backends_for(arena, path), others = {0};
    VEC_EACH (backend, &backends) {
        Devices devices = {0};
        probe_backend(arena, *backend, &devices, diag);
        VEC_EACH (device, &devices) {
            if (!selector || inventory_matches(*device, selector))
                return *device;
            VEC_PUSH(arena, &others, (*device)->id);
        }
    }
    if (others.count) {
        diag_report_error(diag, NOWHERE, "--device %s matches no device for this file", selector);
        diag_hint(diag, "it can run on %s", words_join(arena, others, ", "));
    } else {
        diag_report_error(diag, (Loc){path, 0}, "there is no device to run it on");
        diag_hint(diag, "%s", inventory_advice(arena, backends));
    }
    return NULL;
}

static Ending launch_here(Arena *arena, Task *task, bool unguarded, const char **reason,
                          Diag *diag) {
    Session session = {.libraries = {arena}, .unguarded = unguarded};
    Ending ending = task_plan(arena, task, reason, diag);
    if (ending == ENDED_PASSED)
        ending = session_begin(&session, arena, task, diag);
    if (ending != ENDED_PASSED)
        return ending;
    ending = session_run(&session, ARENA_ARRAY(arena, Program, task->builds.count));
    session_end(&session);
    *reason = session.reason;
    return ending;
}

static int launch_file(Arena *arena, const LaunchOptions *options, Words words, Diag *diag) {
    Task task = {.path = file_absolute(arena, words.items[0]),
                 .format = options->format,
                 .options = words_from(words, 1),
                 .cwd = file_absolute(arena, ".")};
    if (!file_read(arena, task.path, MAX_SOURCE_BYTES, &task.text, diag))
        return EXIT_USAGE;
    task.device = choose_device(arena, task.path, options->selector, diag);
    if (!task.device)
        return EXIT_INCOMPLETE;
    const char *reason = NULL;
    switch (launch_here(arena, &task, options->no_guards, &reason, diag)) {
    case ENDED_PASSED:
        return EXIT_WELL;
    case ENDED_FAILED:
        return EXIT_TEST_FAILED;
    case ENDED_MALFORMED:
        return EXIT_USAGE;
    case ENDED_SELF_SKIPPED:
        diag_warning(diag, (Loc){task.path, 0}, "unsupported on %s: %s", task.device->id, reason);
        return EXIT_SKIPPED;
    default:
        return EXIT_INCOMPLETE;
    }
}

int command_launch(Arena *arena, Words args) {
    LaunchOptions options = {.no_guards = str_is(str_of(getenv("GPULIT_NO_GUARDS")), "1")};
    const ArgGroup groups[] = {{"Options", launch_args, &options}, {0}};
    const Usage usage = {
        "gpulit launch",
        "usage: gpulit launch [options] FILE [-- COMPILER_OPTION...]\n\n"
        "Builds one kernel file and carries out its launch script in this process, with no cache,\n"
        "where a debugger or a sanitizer can watch it. RUN and REQUIRES lines are not read.\n\n"
        "  compute-sanitizer gpulit launch --no-guards scan.cu -- -lineinfo\n"
        "  oclgrind --data-races gpulit launch scan.cl\n",
        groups};
    Words words = {0};
    int status;
    if (!args_parse(arena, &usage, args, &words, &status))
        return status;
    Diag diag = {0};
    if (!words.count || (words.count > 1 && !words_has(args, "--")))
        diag_report_error(&diag, NOWHERE, "give one kernel file; compiler options go after `--`");
    else if (options.format && strcmp(options.format, "piglit") != 0)
        diag_report_error(&diag, NOWHERE, "--format knows only piglit, not '%s'", options.format);
    status = diag.errors ? EXIT_USAGE : launch_file(arena, &options, words, &diag);
    diag_flush(&diag);
    return status;
}
