#include "backend/session.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

const Backend *backend_find(const char *name) {
    static const Backend *const backends[] = {&cuda_backend, &opencl_backend};
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        if (strcmp(backends[i]->name, name) == 0)
            return backends[i];
    return NULL;
}

Ending session_begin(Session *session, Arena *arena, const Task *task, Diag *diag) {
    const Backend *backend = backend_find(task->device->backend);
    BUG_UNLESS(backend && (!session->backend || session->backend == backend));
    void *state = session->state;
    *session = (Session){
        .libraries = session->libraries,
        .long_lived = session->long_lived,
        .unguarded = session->unguarded,
        .backend = backend,
        .state = state ? state : arena_alloc(session->libraries.arena, backend->state_size),
        .arena = arena,
        .task = task,
        .diag = diag,
    };
    if (chdir(task->cwd) == 0)
        return ENDED_PASSED;
    diag_report_error(diag, (Loc){task->cwd, 0}, "cannot enter the folder: %s", strerror(errno));
    return ENDED_MALFORMED;
}

// The first line of the file at which the log has an error, or 0.
static int first_error_line(Arena *arena, Str log, const char *path) {
    Str mark = str_of(str_printf(arena, "%s:", path));
    for (Str line; str_next_line(&log, &line);) {
        size_t at = str_find(line, mark);
        if (at == STR_NONE || !str_has(line, STR("error")) || str_has(line, STR("warning")))
            continue;
        Str number, rest;
        int64_t value;
        str_cut(str_from(line, at + mark.len), ':', &number, &rest);
        if (str_to_int(number, &value) && value > 0 && value <= INT32_MAX)
            return (int)value;
    }
    return 0;
}

static Ending report_build(Session *session, const KernelBuild *build, Str log, Ending ending) {
    buf_add(&session->diag->text, log);
    buf_end_line(&session->diag->text);
    if (ending != ENDED_FAILED || build->must_fail)
        return ending;
    Loc loc = {build->path, first_error_line(session->arena, log, build->path)};
    diag_report_error(session->diag, loc, "the kernel does not compile for %s",
                      session->task->device->kind);
    Words own =
        words_copy(session->arena, words_from(build->options, session->task->options.count));
    VEC_EACH (macro, &build->macros)
        VEC_PUSH(session->arena, &own,
                 str_printf(session->arena, "%s=%s", macro->name, macro->text));
    if (own.count)
        diag_hint(session->diag, "with %s", words_join(session->arena, own, " "));
    return ending;
}

// A header that changes while the compiler runs leaves it unknown which text was compiled.
static Ending compile(Session *session, const KernelBuild *build, Program *program) {
    Words system_folders = {0};
    Ending ending = session->backend->start_compiler(session, build, &system_folders);
    if (ending != ENDED_PASSED)
        return ending;
    libraries_update(&session->libraries);
    Includes includes = includes_trace(session->arena, session->task, build, system_folders);
    *program = (Program){0};
    ending = session->backend->compile(session, build, &includes, program);
    if (ending == ENDED_PASSED && session->task->caching && !includes.obstacle &&
        inputs_unchanged(includes.inputs)) {
        libraries_update(&session->libraries);
        program->inputs = includes.inputs;
        VEC_APPEND(session->arena, &program->inputs, &session->libraries.inputs);
    }
    return report_build(session, build, program->log, ending);
}

static void save(Session *session, Program *program) {
    if (program->loaded && !session->faulted && session->backend->save)
        session->backend->save(session, program);
}

static void unload(Session *session, Program *program) {
    if (program->loaded && !session->faulted)
        session->backend->unload(session, program);
    program->loaded = NULL;
}

Ending session_compile(Session *session, const KernelBuild *build, Program *program) {
    Ending ending = compile(session, build, program);
    if (ending == ENDED_PASSED)
        save(session, program);
    unload(session, program);
    return ending;
}

static Ending load(Session *session, const KernelBuild *build, Program *program) {
    Ending ending = program->binary.len ? ENDED_PASSED : compile(session, build, program);
    if (ending != ENDED_PASSED || program->loaded)
        return ending;
    Str log = {0};
    ending = session->backend->load(session, build, program, &log);
    return report_build(session, build, log, ending);
}

// Drivers print for a kernel through this process's standard output.
static void mute(Runtime *runtime, bool on) {
    Session *session = session_of(runtime);
    fflush(NULL);
    if (on)
        session->real_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    int next = on ? open("/dev/null", O_WRONLY | O_CLOEXEC) : session->real_output;
    dup2(next, STDOUT_FILENO);
    file_close(&next);
}

static Ending load_and_run(Session *session) {
    const Task *task = session->task;
    Ending ending = session->backend->open(session);
    if (ending != ENDED_PASSED)
        return ending;
    session->runtime.state = session;
    session->runtime.diag = session->diag;
    session->runtime.mute = mute;
    session->runtime.unguarded = session->unguarded;
    for (size_t i = 0; i < task->builds.count; i++) {
        const KernelBuild *build = &task->builds.items[i];
        ending = load(session, build, &session->programs[i]);
        if (build->must_fail && ending == ENDED_PASSED) {
            diag_report_error(session->diag, (Loc){build->path, 0},
                              "the kernel compiles, and is expected not to");
            return ENDED_FAILED;
        }
        if (ending != ENDED_PASSED)
            return build->must_fail && ending == ENDED_FAILED ? ENDED_PASSED : ending;
    }
    session->started = true;
    return launch_script_run(session->arena, task->script, task->device, &session->runtime,
                             &session->reason);
}

// A binary is saved after its launches, since PoCL only then has machine code for their sizes.
Ending session_run(Session *session, Program *programs) {
    session->programs = programs;
    Ending ending = load_and_run(session);
    // Intel's CPU runtime leaves a kernel's printf in the buffer, where a later test would get it.
    fflush(NULL);
    for (size_t i = 0; i < session->task->builds.count; i++)
        if (programs[i].inputs.count && !session->task->builds.items[i].must_fail)
            save(session, &programs[i]);
    return ending;
}

void session_end(Session *session) {
    for (size_t i = 0; session->programs && i < session->task->builds.count; i++)
        unload(session, &session->programs[i]);
    session->programs = NULL;
}

Ending session_lacks_kernel(Session *session, const char *name) {
    diag_report_error(session->diag, session->runtime.loc, "there is no kernel '%s'", name);
    return ENDED_MALFORMED;
}

const ProgramKernel *session_find_kernel(Session *session, size_t build, const char *name) {
    const ProgramKernel *kernel = program_kernel(&session->programs[build], name);
    if (kernel && kernel->symbol)
        return kernel;
    session_lacks_kernel(session, name);
    if (kernel && kernel->problem)
        diag_hint(session->diag, "%s", kernel->problem);
    return NULL;
}

void session_note_launch(Session *session) {
    session->last_launch = session->runtime.loc;
    session->launches_pending++;
}

Ending session_fault(Session *session, bool device_lost, const char *error) {
    Loc loc = session->launches_pending ? session->last_launch : session->runtime.loc;
    const char *id = session->task->device->id;
    if (!loc.file)
        loc.file = session->task->path;
    if (!session->faulted && device_lost)
        diag_report_error(session->diag, loc, "the device %s is lost: %s", id, error);
    else if (!session->faulted)
        diag_report_error(session->diag, loc, "the kernel faulted on %s: %s", id, error);
    if (!session->faulted && session->launches_pending > 1)
        diag_hint(session->diag, "any of the last %d launches may be the cause",
                  session->launches_pending);
    session->faulted = true;
    return device_lost ? ENDED_DEVICE_LOST : ENDED_FAILED;
}
