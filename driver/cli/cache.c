#include "cache/command.h"
#include "cli/args.h"
#include "cli/commands.h"
#include "os/clock.h"
#include "os/file.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum { EXIT_NOT_STARTED = 127, EXIT_BY_SIGNAL = 128 };

static const char intro[] =
    "usage: gpulit cache [show|trim|clear]\n"
    "       gpulit cache run [--] COMMAND...\n"
    "\n"
    "Shows, trims or clears the build cache.\n"
    "\n"
    "Actions:\n"
    "  show                        say where the cache is and what it holds (the default)\n"
    "  trim                        drop the least recently used entries until it fits its limit\n"
    "  clear                       drop every entry\n"
    "  run                         run one compiler command through the cache\n"
    "\n"
    "Environment:\n"
    "  GPULIT_CACHE_DIR            the folder; by default gpulit in $XDG_CACHE_HOME or ~/.cache\n"
    "  GPULIT_CACHE_SIZE           the limit, such as 500M or 20G; by default 5G\n"
    "  GPULIT_CACHE_EXPLAIN        if set, each compiler command says why it hit or missed\n";

typedef struct Request {
    Arena *arena;
    Cache *cache;
    Words command;
    Diag diag;
} Request;

static const char *size_text(Arena *arena, uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes / 1024;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1024;
    return str_printf(arena, "%.1f %s", size, units[unit]);
}

static int print_usage(Request *request, bool trim) {
    CacheUsage usage = cache_measure(request->cache, trim, &request->diag);
    printf("folder:  %s\nentries: %" PRIu64 "\nsize:    %s\nlimit:   %s\n", usage.folder,
           usage.entries, size_text(request->arena, usage.bytes),
           size_text(request->arena, usage.limit));
    return EXIT_WELL;
}

static int show(Request *request) {
    return print_usage(request, false);
}

static int trim(Request *request) {
    return print_usage(request, true);
}

static int clear(Request *request) {
    return cache_clear(request->cache, &request->diag) ? show(request) : EXIT_USAGE;
}

static int run(Request *request) {
    Spawn spawn = {.argv = request->command, .env = env_of_process()};
    Ran ran;
    bool hit;
    if (!cache_run_command(request->cache, request->arena, spawn, NO_DEADLINE, &ran, &hit,
                           &request->diag)) {
        diag_report_error(&request->diag, NOWHERE, "cannot run '%s': %s", spawn.argv.items[0],
                          strerror(errno));
        return EXIT_NOT_STARTED;
    }
    cache_trim(request->cache, &request->diag);
    if (!file_write_fd(STDOUT_FILENO, ran.out) || !file_write_fd(STDERR_FILENO, ran.err)) {
        diag_report_error(&request->diag, NOWHERE, "cannot write the output: %s", strerror(errno));
        return EXIT_INCOMPLETE;
    }
    return ran.exit.status < 0 ? EXIT_BY_SIGNAL - ran.exit.status : ran.exit.status;
}

typedef struct Action {
    const char *name;
    int (*perform)(Request *request);
    bool takes_command;
} Action;

static const Action actions[] = {
    {"show", show}, {"trim", trim}, {"clear", clear}, {"run", run, true}};

static const Action *find_action(const char *name) {
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (strcmp(actions[i].name, name) == 0)
            return &actions[i];
    return NULL;
}

static int perform(Request *request, const char *name) {
    const Action *action = find_action(name);
    Diag *diag = &request->diag;
    if (!action)
        diag_report_error(diag, NOWHERE, "unknown action '%s': use show, trim, clear or run", name);
    else if (action->takes_command != (request->command.count > 0))
        diag_report_error(diag, NOWHERE, "`gpulit cache %s` %s", name,
                          action->takes_command ? "needs a command" : "takes no arguments");
    else if (!request->cache && !action->takes_command)
        diag_report_error(diag, NOWHERE, "there is no cache: set GPULIT_CACHE_DIR or HOME");
    else
        return action->perform(request);
    return EXIT_USAGE;
}

int command_cache(Arena *arena, Words args) {
    Usage usage = {"gpulit cache", intro, (ArgGroup[]){{0}}};
    Words words = {0};
    int status;
    // The options and @files after `run` belong to the command that is to be run.
    if (args.count > 1 && strcmp(args.items[0], "run") == 0 &&
        (args.items[1][0] != '-' || strcmp(args.items[1], "--") == 0)) {
        Words command = words_from(args, args.items[1][0] == '-' ? 2 : 1);
        VEC_PUSH(arena, &words, args.items[0]);
        VEC_APPEND(arena, &words, &command);
    } else if (!args_parse(arena, &usage, args, &words, &status)) {
        return status;
    }
    Request request = {arena, cache_open(arena, env_of_process()), words_from(words, 1)};
    status = perform(&request, words.count ? words.items[0] : "show");
    diag_flush(&request.diag);
    diag_release(&request.diag);
    return status;
}
