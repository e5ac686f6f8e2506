#include "slot/programs.h"

#include "backend/registry.h"
#include "base/path.h"
#include "cache/command.h"
#include "slot/compiling.h"

#include <string.h>

// The device's own come first, and then those that the suite describes.
static Compilers known_compilers(Launch *launch, const Backend *own) {
    Arena *arena = launch->arena;
    Compilers all = {0};
    Words names = backend_names(arena);
    VEC_APPEND(arena, &all, &own->compilers);
    VEC_APPEND(arena, &all, &launch->request->compilers);
    VEC_EACH (name, &names)
        if (backend_find(*name) != own)
            VEC_APPEND(arena, &all, &backend_find(*name)->compilers);
    return all;
}

static bool can_load(const Backend *backend, const Compiler *compiler) {
    return backend->formats >> compiler->format & 1;
}

static Ending cannot_load(Launch *launch, const Backend *backend, const Compiler *compiler) {
    launch->report.reason = str_printf(launch->arena, "%s cannot load what COMPILER: %s gives",
                                       backend->name, compiler->name);
    return ENDED_SELF_SKIPPED;
}

static Ending find_named(Launch *launch, const Backend *backend, Compilers known, Clause name) {
    Words names = {0};
    VEC_EACH (compiler, &known) {
        VEC_PUSH(launch->arena, &names, (*compiler)->name);
        if (!str_is(name.text, (*compiler)->name))
            continue;
        launch->compiler = *compiler;
        return can_load(backend, *compiler) ? ENDED_PASSED
                                            : cannot_load(launch, backend, *compiler);
    }
    const char *nearest = words_nearest(names, name.text);
    diag_report_error(&launch->diag, name.loc, "unknown compiler '%.*s'", STR_ARG(name.text));
    if (nearest)
        diag_hint(&launch->diag, "did you mean '%s'?", nearest);
    else
        diag_hint(&launch->diag, "there are %s; `compilers:` in lit.yml describes others",
                  words_join(launch->arena, names, ", "));
    return ENDED_MALFORMED;
}

// Whether the file has no C source. In C, the first RUN: would follow the start of a comment or an
// #if.
static bool is_only_a_script(const LaunchScript *script) {
    Str before = str_slice(script->source, 0, str_find(script->source, STR("RUN:")));
    return !script->source_name.text.len && before.len < script->source.len &&
           !words_occur_in(WORDS("//", "/*", "#if"), before);
}

Ending programs_choose_compiler(Launch *launch, const LaunchScript *script) {
    const Backend *backend = backend_find(launch->task.device->backend);
    Compilers known = known_compilers(launch, backend);
    if (script->compiler.text.len)
        return find_named(launch, backend, known, script->compiler);
    const char *suffix = path_suffix(script->source_path);
    const Compiler *foreign = NULL;
    VEC_EACH (compiler, &known) {
        if (!words_has((*compiler)->suffixes, suffix))
            continue;
        launch->compiler = *compiler;
        if (can_load(backend, *compiler))
            return ENDED_PASSED;
        foreign = *compiler;
    }
    if (foreign && script->source_name.text.len)
        return cannot_load(launch, backend, foreign);
    if (!script->format->may_only_build && is_only_a_script(script)) {
        diag_report_error(&launch->diag, (Loc){script->path, 1},
                          "this file is not a kernel's source, and names none");
        diag_hint(&launch->diag, "add a line such as SOURCE: \"kernel.cu\"");
        return ENDED_MALFORMED;
    }
    launch->compiler = backend->compilers.count ? backend->compilers.items[0] : NULL;
    return ENDED_PASSED;
}

static const Compiler *compiler_of(Launch *launch, const KernelBuild *build) {
    const Backend *backend = backend_find(launch->task.device->backend);
    const Compiler *found = build->suffix ? NULL : launch->compiler;
    if (found)
        return found;
    Compilers known = known_compilers(launch, backend);
    const char *suffix = build->suffix ? build->suffix : path_suffix(build->path);
    Words suffixes = {0};
    VEC_EACH (compiler, &known) {
        if (!can_load(backend, *compiler))
            continue;
        if (words_has((*compiler)->suffixes, suffix))
            return *compiler;
        VEC_EACH (each, &(*compiler)->suffixes)
            words_add_once(launch->arena, &suffixes, *each);
    }
    diag_report_error(&launch->diag, (Loc){build->path, 0}, "%s has no compiler for '%s' files",
                      backend->name, suffix);
    diag_hint(&launch->diag, "it has some for %s; COMPILER: names one for any file",
              words_join(launch->arena, suffixes, " "));
    return NULL;
}

// A bundle knows its builds by their own options, and not by the task's. So where the compilers
// may differ, a build that goes through a bundle gets no option.
static void ask_for_lines(Launch *launch) {
    Task *task = &launch->task;
    if (!task->builds.items[0].suffix && launch->compiler->line_option) {
        Words options = words_copy(launch->arena, task->options);
        words_add_once(launch->arena, &options, launch->compiler->line_option);
        task_set_options(launch->arena, task, options);
    }
    VEC_EACH (build, &task->builds) {
        const char *option = build->suffix ? compiler_of(launch, build)->line_option : NULL;
        if (option && launch->request->mode == MODE_FULL)
            words_add_once(launch->arena, &build->options, option);
    }
}

Ending programs_settle_compiler(Launch *launch) {
    Task *task = &launch->task;
    for (size_t i = task->builds.count; i-- > 0;)
        if (!(launch->compiler = compiler_of(launch, &task->builds.items[i])))
            return ENDED_MALFORMED;
    task->compiler = launch->compiler->name;
    task->format = launch->compiler->format;
    task->is_prebuilt = launch->compiler->takes_prebuilt && !task->builds.items[0].suffix;
    if (task->sanitize)
        ask_for_lines(launch);
    return ENDED_PASSED;
}

static void find_makers(Launch *launch) {
    const Task *task = &launch->task;
    launch->makers = ARENA_ARRAY(launch->arena, Maker *, task->builds.count);
    for (size_t i = 0; i < task->builds.count; i++) {
        const KernelBuild *build = &task->builds.items[i];
        if (i && !build->suffix && str_eq(build->source, build[-1].source)) {
            launch->makers[i] = launch->makers[i - 1];
            continue;
        }
        Maker *maker = launch->makers[i] = ARENA_NEW(launch->arena, Maker);
        maker->compiler = compiler_of(launch, build);
        // Mutants would push out the programs that ordinary runs need.
        if (!launch->mutating)
            maker->cache = program_cache_open(launch->arena, maker->compiler, task, build,
                                              launch->request->env, &launch->notes);
    }
}

// Whether the device's own worker compiles. A CPU's driver makes machine code at launch time, and
// keeps it only for a program built from source. A GPU driver's compiler opens the card, which a
// separate worker cannot do if the card allows only one process.
static bool is_left_to_device(const Launch *launch) {
    const Device *device = launch->task.device;
    return !launch->lender || launch->request->is_card_check ||
           (launch->compiler->place == COMPILES_IN_DRIVER &&
            (device_is_cpu(device) || device->takes_one_process));
}

static bool must_compile(Launch *launch, size_t index) {
    const LaunchRequest *request = launch->request;
    CompilerPlace place = launch->compiler->place;
    Program *program = &launch->programs[index];
    if (launch->task.builds.items[index].must_fail || program->binary.len ||
        (request->mode == MODE_BUILD_ONLY && place == COMPILES_IN_DRIVER))
        return false;
    if (!program_cache_fetch(&launch->makers[index]->cache, index, program))
        return place == COMPILES_IN_SLOT || !is_left_to_device(launch);
    if (place == COMPILES_IN_SLOT && cache_explains(request->cache))
        buf_puts(&launch->diag.text, "gpulit: cache hit\n");
    return false;
}

Ending programs_obtain(Launch *launch) {
    find_makers(launch);
    Numbers lacking = {0};
    for (size_t i = 0; i < launch->task.builds.count; i++)
        if (must_compile(launch, i))
            VEC_PUSH(launch->arena, &lacking, (int)i);
    // Lingering burns a core, so it is off when this launch compiles in a worker: other tests are
    // then probably compiling too.
    launch->task.lingers = !device_is_cpu(launch->task.device) &&
                           (!lacking.count || launch->compiler->place == COMPILES_IN_SLOT);
    return compiling_run(launch, lacking);
}

void programs_keep(Launch *launch, const Program *programs) {
    for (size_t i = 0; i < launch->task.builds.count; i++)
        program_cache_store(&launch->makers[i]->cache, i, &programs[i]);
}

// Clang counts the warnings of each build on its standard error, apart from the log.
static void drop_counts_of_warnings(Arena *arena, Diag *said) {
    Str text = buf_finish(&said->text, arena);
    for (Str line; str_next_line(&text, &line);)
        if (!str_ends(line, STR(" warning generated.")) &&
            !str_ends(line, STR(" warnings generated.")))
            buf_printf(&said->text, "%.*s\n", STR_ARG(line));
}

void programs_note_loading(Launch *launch, const Program *loaded, Diag *said) {
    if (!loaded) {
        drop_counts_of_warnings(launch->arena, said);
        return;
    }
    for (size_t i = 0; i < launch->task.builds.count; i++)
        launch->programs[i].log = loaded[i].log;
    if (!said->errors && !said->warnings)
        launch->loading_noise = buf_finish(&said->text, launch->arena);
}

static bool has_failed(const Launch *launch, size_t build) {
    VEC_EACH (failed, &launch->report.failed_builds)
        if (*failed == build)
            return true;
    return launch->task.builds.count == 1;
}

Str programs_logs(const Launch *launch, Ending ending) {
    bool has_passed = ending == ENDED_PASSED || ending == ENDED_NOT_BUILT;
    Buf logs = {0};
    if (has_passed || launch->task.builds.count == 1)
        buf_add(&logs, launch->loading_noise);
    for (size_t i = 0; launch->programs && i < launch->task.builds.count; i++) {
        if (has_passed || has_failed(launch, i))
            buf_add(&logs, launch->programs[i].log);
        buf_end_line(&logs);
    }
    return buf_finish(&logs, launch->arena);
}
