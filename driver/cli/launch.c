#include "backend/registry.h"
#include "base/bounds.h"
#include "base/path.h"
#include "cli/args.h"
#include "cli/commands.h"
#include "cli/debug_args.h"
#include "cli/option_tables.h"
#include "device/inventory.h"
#include "launch/launch_script.h"
#include "launch/registry.h"
#include "os/clock.h"
#include "os/file.h"
#include "plan/commands.h"
#include "slot/launcher.h"
#include "suite/discover.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

typedef struct LaunchOptions {
    const char *selector, *format;
    bool no_guards;
    DebugOptions debug;
} LaunchOptions;

static const Arg launch_args[] = {
    {"--device", ARG_TEXT, offsetof(LaunchOptions, selector), "SEL",
     "the first device that matches: opencl:cpu, cuda:1, a UUID"},
    {"--format", ARG_TEXT, offsetof(LaunchOptions, format), "NAME",
     "read the file in another format: piglit or amber"},
    {"--no-guards", ARG_FLAG, offsetof(LaunchOptions, no_guards), NULL,
     "no guard bytes, so that a sanitizer sees accesses just outside a buffer"},
    {0},
};

// Those whose compilers take the suffix; if none does, all that can launch.
static Words backends_for(Arena *arena, const char *suffix) {
    Words names = backend_names(arena), fitting = {0}, able = {0};
    VEC_EACH (name, &names) {
        const Backend *backend = backend_find(*name);
        bool fits = words_has(backend->suffixes, suffix);
        VEC_EACH (compiler, &backend->compilers)
            fits |= words_has((*compiler)->suffixes, suffix);
        if (backend->runtime)
            VEC_PUSH(arena, &able, *name);
        if (fits)
            VEC_PUSH(arena, &fitting, *name);
    }
    return fitting.count ? fitting : able;
}

// The first device that matches, of the first of the back ends that has one. That back end and
// those before it are taken off the list. `others` gets the devices that do not match.
static const Device *next_device(Arena *arena, Words *backends, const char *selector, Words *others,
                                 Diag *diag) {
    while (backends->count) {
        Devices devices = {0};
        backend_find(backends->items[0])->probe(arena, &devices, diag);
        *backends = words_from(*backends, 1);
        VEC_EACH (device, &devices) {
            if (!selector || inventory_matches(*device, selector))
                return *device;
            VEC_PUSH(arena, others, (*device)->id);
        }
    }
    return NULL;
}

static void report_no_device(Arena *arena, const char *path, const char *selector, Words backends,
                             Words others, Diag *diag) {
    if (others.count) {
        diag_report_error(diag, NOWHERE, "--device %s matches no device for this file", selector);
        diag_hint(diag, "it can run on %s", words_join(arena, others, ", "));
    } else {
        diag_report_error(diag, (Loc){path, 0}, "there is no device to run it on");
        diag_hint(diag, "%s", inventory_advice(arena, backends));
    }
}

static bool needs_suite(Arena *arena, const LaunchRequest *request, const LaunchScript *script) {
    Clauses files = launch_script_files(arena, request->path, request->text, request->format);
    VEC_EACH (file, &files)
        if (str_has(file->text, STR("%")))
            return true;
    return script->source_name.text.len || script->compiler.text.len ||
           (request->device && !backend_find(request->device->backend)->compilers.count);
}

// SOURCE:, COMPILER: and file() use the substitutions and compilers of the file's suite. A file
// that is in none has those of the back ends' presets. So does a back end with no built-in
// compiler. Any other script runs whatever lit.yml says.
static bool load_source(Arena *arena, const LaunchRequest *request, Source *source, Diag *diag) {
    Diag unheard = {0};
    const LaunchScript *script =
        launch_script_parse(arena, request->path, request->text, request->format, &unheard);
    diag_release(&unheard);
    const char *suffix = script_format_find(request->format)->source_suffix;
    *source = (Source){.suffix = suffix ? suffix : path_suffix(request->path)};
    if (!script || !needs_suite(arena, request, script))
        return true;
    Discovery discovery = {&(SuiteOptions){.exec_root = NULL}, MODE_FULL};
    const Test *test =
        discover_file(arena, &discovery, request->path, backends_for(arena, ""), diag);
    if (!test)
        return false;
    // DEFINE lines are read, and the file needs no RUN line.
    Config *config = ARENA_NEW(arena, Config);
    Test *copy = ARENA_NEW(arena, Test);
    *config = *test->config;
    config->run = (Clauses){0};
    VEC_PUSH(arena, &config->run, (Clause){STR("%{launch}"), {request->path}});
    *copy = (Test){config, test->path, test->file};
    return source_load(arena, copy, source, diag);
}

static void remove_folder(void *path) {
    folder_remove(path, NULL);
}

static bool use_suite(Arena *arena, const Source *source, LaunchRequest *request, Diag *diag) {
    const char *temp = getenv("TMPDIR");
    char *folder = str_printf(arena, "%s/gpulit-XXXXXX", temp ? temp : P_tmpdir);
    if (!mkdtemp(folder))
        return diag_error(diag, (Loc){folder, 0}, "cannot make the folder: %s", strerror(errno));
    arena_defer(arena, remove_folder, folder);
    request->scratch = path_join(arena, file_absolute(arena, folder), "launch");
    request->compilers = source->test->config->compilers;
    Clause path = source->launch_source;
    Target target = {request->device->backend, request->device};
    // A substitution that is not defined stays in the path, where the error about the file shows
    // it.
    Diag unheard = {0};
    commands_expand_text(arena, source, &target, &path, &unheard);
    diag_release(&unheard);
    request->source = str_dup(arena, path.text);
    request->script_options.files = commands_expand_files(arena, source, &target, INT_MAX);
    return true;
}

static int launch_on_device(Arena *arena, LaunchRequest request, Source source, Diag *diag) {
    if (!source.test && !load_source(arena, &request, &source, diag))
        return EXIT_USAGE;
    if (source.test && !use_suite(arena, &source, &request, diag))
        return EXIT_USAGE;
    LaunchReport report = launcher_run(arena, &request, NULL);
    VEC_EACH (warning, &report.warnings)
        buf_printf(&diag->text, "%s\n", *warning);
    buf_add(&diag->text, report.err);
    VEC_EACH (file, &report.updated)
        buf_printf(&diag->text, "Updated: %s\n", path_clean(arena, *file));
    if (report.ending == ENDED_SELF_SKIPPED)
        diag_warning(diag, (Loc){request.path, 0}, "unsupported on %s: %s", request.device->id,
                     report.reason);
    return exit_status_of_launch(report.ending);
}

// Several back ends may take a suffix, and then only the program shows which it is for.
static int launch_where_supported(Arena *arena, LaunchRequest request, Source source,
                                  const char *selector, Diag *diag) {
    Words backends = backends_for(arena, source.suffix), left = backends, others = {0};
    request.device = next_device(arena, &left, selector, &others, diag);
    if (!request.device) {
        report_no_device(arena, request.path, selector, backends, others, diag);
        return EXIT_INCOMPLETE;
    }
    if (words_equal(backends, backends_for(arena, "")))
        left.count = 0;
    const int unsupported = exit_status_of_launch(ENDED_SELF_SKIPPED);
    Diag said = {0};
    while (request.device) {
        Diag own = {0};
        int status = launch_on_device(arena, request, source, &own);
        if (status != unsupported) {
            diag_release(&said);
            diag_append(diag, &own);
            return status;
        }
        diag_append(&said, &own);
        request.device = next_device(arena, &left, selector, &others, diag);
    }
    diag_append(diag, &said);
    return unsupported;
}

static int launch_file(Arena *arena, const LaunchOptions *options, Words words, Diag *diag) {
    const double deadline = NO_DEADLINE;
    LaunchRequest request = {.path = file_absolute(arena, words.items[0]),
                             .format = options->format ? options->format
                                                       : script_format_of_file(words.items[0]),
                             .options = words_from(words, 1),
                             .script_options = {.with = options->debug.with,
                                                .save_folder = options->debug.save_folder,
                                                .update_golden = options->debug.update_golden},
                             .env = env_of_process(),
                             .cwd = file_absolute(arena, "."),
                             .deadline = &deadline,
                             .unguarded = options->no_guards};
    Source source;
    if (!file_read_text(arena, request.path, MAX_SOURCE_BYTES, &request.text, diag) ||
        !load_source(arena, &request, &source, diag))
        return EXIT_USAGE;
    return launch_where_supported(arena, request, source, options->selector, diag);
}

int command_launch(Arena *arena, Words args) {
    LaunchOptions options = {.no_guards = str_is(str_of(getenv("GPULIT_NO_GUARDS")), "1")};
    const ArgGroup groups[] = {
        {"Options", launch_args, &options}, {"Debugging", debug_args, &options.debug}, {0}};
    const Usage usage = {
        "gpulit launch",
        "usage: gpulit launch [options] FILE [-- COMPILER_OPTION...]\n\n"
        "Builds one kernel file and carries out its launch script in this process, with no cache,\n"
        "where a debugger or a sanitizer can watch it. RUN and REQUIRES lines are not read.\n\n"
        "  gpulit launch scan.cu --with N=1025 --save-buffers out\n"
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
    else if (!script_format_find(options.format))
        diag_report_error(&diag, NOWHERE, "--format knows only %s, not '%s'",
                          words_join(arena, words_from(script_format_names(arena), 1), ", "),
                          options.format);
    else
        debug_args_settle(arena, &options.debug, &diag);
    status = diag.errors ? EXIT_USAGE : launch_file(arena, &options, words, &diag);
    diag_flush(&diag);
    return status;
}
