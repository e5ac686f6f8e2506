#include "compile/invoker.h"

#include "base/bounds.h"
#include "base/path.h"
#include "cache/command.h"
#include "cache/evidence.h"
#include "os/file.h"
#include "os/signals.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

// The exit statuses by which a shell reports how its program ended.
enum { SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127, SHELL_SIGNALS = 128 };

typedef struct InvokerTrace {
    Inputs inputs;
    bool is_partial;
} InvokerTrace;

bool invoker_is_plain(const char *path) {
    return !strpbrk(path, "$`'\"\\,\n");
}

// Where the scratch path is not plain, the folder goes to /tmp and not to $TMPDIR, which differs
// from run to run. It must be new, so nobody else can have put anything in it.
bool invoker_open(Invoker *invoker) {
    const Compilation *compilation = invoker->compilation;
    Arena *arena = compilation->arena;
    const char *folder = str_printf(arena, "%s.build", compilation->scratch);
    if (!invoker_is_plain(folder))
        folder = str_printf(arena, P_tmpdir "/gpulit-%u-%s", (unsigned)geteuid(),
                            hash_hex(hash_of(str_of(folder))).text);
    invoker->folder = folder;
    invoker->trace = ARENA_NEW(arena, InvokerTrace);
    evidence_ignore(folder);
    if (!folder_make(path_folder(arena, folder), compilation->diag) ||
        !folder_remove(folder, compilation->diag))
        return false;
    return mkdir(folder, S_IRWXU) == 0 || diag_error(compilation->diag, (Loc){folder, 0},
                                                     "cannot make the folder: %s", strerror(errno));
}

void invoker_close(Invoker *invoker) {
    folder_remove(invoker->folder, NULL);
}

// The cache keeps one result for each command, so different texts need different names.
const char *invoker_write(const Invoker *invoker, Str text, const char *suffix) {
    const char *path = str_printf(invoker->compilation->arena, "%s/%.16s%s", invoker->folder,
                                  hash_hex(hash_of(text)).text, suffix);
    return file_publish(path, text, invoker->compilation->diag) ? path : NULL;
}

// The folder and all in it are made anew for each build, and so are the folders above it.
static bool is_own(Arena *arena, const Input *input, Words folders) {
    const char *path = path_clean(arena, input->path);
    VEC_EACH (folder, &folders)
        if (path_below(path, *folder) || (input->uses == USE_LOOK && path_below(*folder, path)))
            return true;
    return false;
}

static bool is_as_compiled(Arena *arena, const Input *input, const KernelBuild *build) {
    Str text;
    return file_read_text(arena, input->path, MAX_SOURCE_BYTES, &text, NULL) &&
           str_eq(text, build->source) && !inputs_find_changed((Inputs){(Input *)input, 1}, NULL);
}

Inputs invoker_inputs(const Invoker *invoker) {
    const KernelBuild *build = invoker->compilation->build;
    Arena *arena = invoker->compilation->arena;
    const char *source = file_real_path(arena, build->path);
    const char *real_folder = file_real_path(arena, invoker->folder);
    struct stat status;
    Inputs inputs = {0};
    if (invoker->trace->is_partial || !source || !real_folder || stat(source, &status) != 0)
        return inputs;
    VEC_EACH (input, &invoker->trace->inputs) {
        bool is_source = input->print.inode == status.st_ino &&
                         str_is(str_of(file_real_path(arena, input->path)), source);
        if (is_source && !is_as_compiled(arena, input, build))
            return (Inputs){0};
        if (!is_source && !is_own(arena, input, WORDS(invoker->folder, real_folder)))
            VEC_PUSH(arena, &inputs, *input);
    }
    return inputs;
}

static const char *output_of(const Invoker *invoker) {
    return str_printf(invoker->compilation->arena, "%s/program.%s", invoker->folder,
                      format_names[invoker->recipe->compiler.format]);
}

bool invoker_command(const Invoker *invoker, const char *source, Words options, Words *argv) {
    const Compilation *compilation = invoker->compilation;
    const KernelBuild *build = compilation->build;
    Arena *arena = compilation->arena;
    PlaceValues values = {{[PLACE_SOURCE] = WORDS(source),
                           [PLACE_OUTPUT] = WORDS(output_of(invoker)),
                           [PLACE_OPTIONS] = options,
                           [PLACE_FOLDER] = WORDS(task_folder(arena, compilation->task, build))},
                          compilation->task->device,
                          invoker->has_registers};
    if (invoker->kernel)
        VEC_PUSH(arena, &values.of[PLACE_KERNEL], invoker->kernel);
    VEC_EACH (macro, &build->macros)
        VEC_PUSH(arena, &values.of[PLACE_MACROS],
                 str_printf(arena, "%s=%s", macro->name, macro->text));
    if (build->grf)
        VEC_PUSH(arena, &values.of[PLACE_GRF], str_printf(arena, "%d", build->grf));
    return recipe_expand(arena, invoker->recipe, values, argv, compilation->diag);
}

Ending invoker_report_missing(const Invoker *invoker, const char *trouble, Str log) {
    Compilation *compilation = invoker->compilation;
    const Recipe *recipe = invoker->recipe;
    compilation->reason =
        str_printf(compilation->arena, "the compiler %s %s", recipe->compiler.name, trouble);
    buf_add(&compilation->diag->text, log);
    buf_end_line(&compilation->diag->text);
    diag_report_error(compilation->diag, (Loc){compilation->task->path, 0}, "%s",
                      compilation->reason);
    if (recipe->advice)
        diag_hint(compilation->diag, "%s", recipe->advice);
    else
        diag_hint(compilation->diag, "its command is at %s:%d", recipe->loc.file, recipe->loc.line);
    return ENDED_TOOL_MISSING;
}

// The signal that ended the command or one of its own programs, or 0.
static int signal_of(Arena *arena, const Ran *ran) {
    int status = ran->exit.status;
    if (status < 0)
        return -status;
    if (status > SHELL_SIGNALS && status < SHELL_SIGNALS + NSIG)
        return status - SHELL_SIGNALS;
    // nvcc exits with the number of the signal.
    const char *said = str_printf(arena, "died due to signal %d", status);
    return str_has(ran->err, str_of(said)) ? status : 0;
}

// ENDED_FAILED means that the compiler ran to its end and rejected the source.
static Ending judge(const Invoker *invoker, const Ran *ran, Str log) {
    Compilation *compilation = invoker->compilation;
    const char *name = invoker->recipe->compiler.name;
    Loc loc = {compilation->build->path, 0};
    if (signals_interrupt())
        return ENDED_INTERRUPTED;
    if (ran->exit.timed_out) {
        diag_report_error(compilation->diag, loc, "the compiler %s ran out of time", name);
        return ENDED_TIMED_OUT;
    }
    if (ran->exit.status == SHELL_CANNOT_RUN || ran->exit.status == SHELL_NOT_FOUND)
        return invoker_report_missing(invoker, "needs a program that it cannot run", log);
    compilation->signal = signal_of(compilation->arena, ran);
    if (!compilation->signal)
        return ran->exit.status ? ENDED_FAILED : ENDED_PASSED;
    buf_add(&compilation->diag->text, log);
    diag_report_error(compilation->diag, loc, "the compiler %s %s", name,
                      process_describe(compilation->arena, (Exit){-compilation->signal}));
    return ENDED_MALFORMED;
}

// A command with no %{output} writes the program to its standard output.
static Ending run_once(const Invoker *invoker, const char *source, Words options,
                       Program *program) {
    Compilation *compilation = invoker->compilation;
    Arena *arena = compilation->arena;
    Spawn spawn = {.env = compilation->env, .cwd = compilation->task->cwd};
    if (!invoker_command(invoker, source, options, &spawn.argv) ||
        !folder_remove(output_of(invoker), compilation->diag))
        return ENDED_MALFORMED;
    Ran ran;
    CommandTrace trace;
    bool has_file = recipe_has_place(arena, invoker->recipe, PLACE_OUTPUT);
    if (!cache_trace_command(compilation->cache, arena, spawn, compilation->deadline, &ran, &trace,
                             compilation->notes)) {
        const char *cause = errno == ENOENT ? "command not found" : strerror(errno);
        return invoker_report_missing(
            invoker, str_printf(arena, "cannot start: '%s': %s", spawn.argv.items[0], cause),
            STR(""));
    }
    buf_add(&compilation->diag->text, trace.explanation);
    invoker->trace->is_partial |= !trace.is_kept;
    VEC_APPEND(arena, &invoker->trace->inputs, &trace.inputs);
    Buf text = {0};
    buf_add(&text, has_file ? ran.out : STR(""));
    buf_end_line(&text);
    buf_add(&text, ran.err);
    buf_end_line(&text);
    Str log = buf_finish(&text, arena);
    Ending ending = judge(invoker, &ran, log);
    if (ending != ENDED_PASSED && ending != ENDED_FAILED)
        return ending;
    *program = (Program){has_file ? STR("") : ran.out, log};
    if (has_file && ending == ENDED_PASSED)
        file_read(arena, output_of(invoker), MAX_SOURCE_BYTES, &program->binary, NULL);
    return ending;
}

Ending invoker_run(const Invoker *invoker, const char *source, Words options, Program *program) {
    *program = (Program){0};
    Ending ending = run_once(invoker, source, options, program);
    if (ending != ENDED_PASSED || program->binary.len)
        return ending;
    diag_report_error(invoker->compilation->diag, invoker->recipe->loc,
                      "the compiler %s succeeded, and wrote no program",
                      invoker->recipe->compiler.name);
    return ENDED_MALFORMED;
}

Ending invoker_check(const Invoker *invoker, const char *path, Str *log) {
    Recipe recipe = {invoker->recipe->compiler, invoker->recipe->check,
                     .advice = invoker->recipe->advice, .loc = invoker->recipe->loc};
    Invoker checker = *invoker;
    Program said = {0};
    checker.recipe = &recipe;
    Ending ending = run_once(&checker, path, (Words){0}, &said);
    *log = said.log;
    return ending;
}
