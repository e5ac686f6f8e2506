// `gpulit import DIR`: runs the importer in config/import with the user's Python.
#include "base/embedded.h"
#include "base/escape.h"
#include "cli/args.h"
#include "cli/commands.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/signals.h"

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

// At the time limit Python reports where it is stuck. The grace period gives it time to do so.
enum { DEFAULT_SECONDS = 120, GRACE_SECONDS = 3 };

typedef struct ImportOptions {
    Words params, also;
    const char *python, *lit, *prefix, *sources, *print;
    double timeout;
    bool force;
} ImportOptions;

#define AT(field) offsetof(ImportOptions, field)

static const Arg import_args[] = {
    {"-D --param", ARG_LIST, AT(params), "NAME=VALUE", "a parameter for the Python files"},
    {"--python", ARG_TEXT, AT(python), "PROGRAM", "the Python to use, in place of python3"},
    {"--lit", ARG_TEXT, AT(lit), "PROGRAM", "the lit or llvm-lit to use"},
    {"--config-prefix", ARG_TEXT, AT(prefix), "NAME", "read NAME.cfg.py, and write NAME.yml"},
    {"--timeout", ARG_SECONDS, AT(timeout), "SECONDS",
     "give up after this long; 120, or 0 for never"},
    {"--sources", ARG_TEXT, AT(sources), "ROOT",
     "convert only the folders' files below ROOT, on top of DIR's own lit.yml"},
    {"--also", ARG_LIST, AT(also), "FOLDER", "enter this folder although it is excluded"},
    {"--print", ARG_TEXT, AT(print), "SUITE", "write nothing, and print that folder's settings"},
    {"--force", ARG_FLAG, AT(force), NULL,
     "replace imported files that were edited, keeping a copy"},
    {0},
};

static json_t *json_words(Arena *arena, Words words) {
    json_t *array = json_array();
    VEC_EACH (word, &words)
        json_array_append_new(array, json_string(escape_utf8(arena, *word)));
    return array;
}

static const char *embedded_text(const char *path) {
    Str text;
    BUG_UNLESS(embedded_find(path, &text));
    return text.ptr;
}

// The text of each preset by name. The importer may use one in place of a suite's root config.
static json_t *json_presets(Arena *arena) {
    json_t *presets = json_object();
    Words names = embedded_list(arena, "presets");
    VEC_EACH (name, &names)
        json_object_set_new(presets, *name,
                            json_string(embedded_text(str_printf(arena, "presets/%s.yml", *name))));
    return presets;
}

static const char *options_as_json(Arena *arena, const ImportOptions *options, const char *folder) {
    const char *const texts[][2] = {
        {"folder", folder},          {"python", options->python},   {"lit", options->lit},
        {"prefix", options->prefix}, {"sources", options->sources}, {"print", options->print},
    };
    json_t *root =
        json_pack("{s:o, s:o, s:f, s:b, s:b}", "params", json_words(arena, options->params), "also",
                  json_words(arena, options->also), "timeout", options->timeout, "is_timeout_given",
                  options->timeout != DEFAULT_SECONDS, "force", options->force);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        json_object_set_new(root, texts[i][0],
                            json_string(escape_utf8(arena, texts[i][1] ? texts[i][1] : "")));
    json_object_set_new(root, "presets", json_presets(arena));
    char *dumped = json_dumps(root, JSON_COMPACT | JSON_ENSURE_ASCII);
    const char *text = str_dup(arena, str_of(dumped));
    free(dumped);
    json_decref(root);
    return text;
}

static pid_t start_python(Arena *arena, const ImportOptions *options, const char *folder) {
    const char *script = embedded_text("import/import_lit.py");
    Env env = env_of_process();
    // The script may have to start again under lit's own Python.
    env_set(arena, &env, "GPULIT_IMPORT_SOURCE", script);
    Words modules = embedded_list(arena, "import/gpulit_import");
    VEC_EACH (name, &modules)
        env_set(arena, &env, str_printf(arena, "GPULIT_IMPORT_MODULE_%s", *name),
                embedded_text(str_printf(arena, "import/gpulit_import/%s.py", *name)));
    env_set(arena, &env, "GPULIT_IMPORT_OPTIONS", options_as_json(arena, options, folder));
    return process_spawn(
        &(Spawn){.argv = WORDS(options->python ? options->python : "python3", "-c", script),
                 .env = env,
                 .fds = {0, STDOUT_FILENO, STDERR_FILENO},
                 .own_group = true,
                 .die_with_parent = true});
}

// If Python fails, the commands that the configuration started end with it.
static bool wait_for_python(Arena *arena, pid_t python, double seconds, Diag *diag) {
    double deadline = seconds > 0 ? clock_now() + seconds + GRACE_SECONDS : NO_DEADLINE;
    Exit exit = process_wait_interruptibly(python, deadline);
    if (exit.timed_out)
        process_kill(python);
    else if (exit.status)
        kill(-python, SIGKILL);
    if (signals_interrupt())
        signals_die(signals_interrupt());
    if (exit.timed_out) {
        diag_report_error(diag, NOWHERE, "the configuration is still running after %g s", seconds);
        diag_hint(diag, "nothing was written; --timeout gives it longer");
    } else if (exit.status < 0) {
        diag_report_error(diag, NOWHERE, "Python %s", process_describe(arena, exit));
    }
    return !exit.timed_out && !exit.status;
}

static bool import_folder(Arena *arena, const ImportOptions *options, Words folders, Diag *diag) {
    if (folders.count != 1)
        return diag_error(diag, NOWHERE, "gpulit import takes one folder");
    Words named = words_copy(arena, folders);
    VEC_APPEND(arena, &named, &options->also);
    if (options->sources)
        VEC_PUSH(arena, &named, options->sources);
    VEC_EACH (folder, &named)
        if (!file_is_folder(*folder))
            return diag_error(diag, (Loc){*folder, 0}, "this is not a folder");
    signals_watch_interrupts();
    pid_t python = start_python(arena, options, folders.items[0]);
    if (python > 0)
        return wait_for_python(arena, python, options->timeout, diag);
    diag_report_error(diag, NOWHERE, "cannot run %s: %s",
                      options->python ? options->python : "python3", strerror(errno));
    diag_hint(diag, "an import needs Python 3.9 or later; --python names it");
    return false;
}

int command_import(Arena *arena, Words args) {
    ImportOptions options = {.prefix = "lit", .timeout = DEFAULT_SECONDS};
    Usage usage = {"gpulit import",
                   "usage: gpulit import [options] DIR\n\n"
                   "Evaluates a lit suite's Python files with your Python and lit, and writes\n"
                   "their settings to lit.imported.yml, beside a lit.yml for your own keys. For a\n"
                   "suite with a lit.site.cfg.py, DIR is its folder in the build tree.\n",
                   (ArgGroup[]){{"Options", import_args, &options}, {0}}};
    Words folders = {0};
    int status;
    if (!args_parse(arena, &usage, args, &folders, &status))
        return status;
    Diag diag = {0};
    bool ok = import_folder(arena, &options, folders, &diag);
    diag_flush(&diag);
    diag_release(&diag);
    return ok ? EXIT_WELL : EXIT_USAGE;
}
