#include "backend/session.h"

#include "cache/evidence.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

Ending session_begin(Session *session, const Backend *backend, Arena *arena, const Task *task,
                     Diag *diag) {
    BUG_UNLESS(!session->backend || session->backend == backend);
    void *state = session->state;
    *session = (Session){
        .libraries = session->libraries,
        .compiler_states = session->compiler_states,
        .long_lived = session->long_lived,
        .has_opened = session->has_opened,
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

Compilation session_compilation(Session *session, const KernelBuild *build) {
    return (Compilation){
        session->arena,   session->task, build, session->diag, .libraries = &session->libraries,
        .driver = session};
}

static const Compiler *find_compiler(const Session *session) {
    VEC_EACH (compiler, &session->backend->compilers)
        if (strcmp((*compiler)->name, session->task->compiler) == 0)
            return *compiler;
    BUG("a worker is asked for a compiler that is not built in");
}

static Ending compile(Session *session, const KernelBuild *build, Program *program) {
    const Compiler *compiler = find_compiler(session);
    Arena *lasting = session->libraries.arena;
    Compilation compilation = session_compilation(session, build);
    compilation.state = map_get(&session->compiler_states, str_of(compiler->name));
    if (compilation.state || session->has_opened)
        libraries_pass_over(&session->libraries);
    if (!compilation.state) {
        compilation.state = arena_alloc(lasting, compiler->state_size);
        map_put(lasting, &session->compiler_states, str_of(compiler->name), compilation.state);
    }
    Ending ending = compiler_run(compiler, &compilation, program);
    session->reason = compilation.reason;
    return ending;
}

static void save(Session *session, Program *program) {
    if (program->loaded && !session->fault && session->backend->save)
        session->backend->save(session, program);
}

static void unload(Session *session, Program *program) {
    if (program->loaded && !session->fault)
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
    if (log.len && !str_has(program->log, log))
        program->log =
            str_of(str_printf(session->arena, "%.*s%.*s", STR_ARG(program->log), STR_ARG(log)));
    Compilation compilation = session_compilation(session, build);
    ending = compiler_report(&compilation, log, ending);
    session->reason = compilation.reason ? compilation.reason : session->reason;
    return ending;
}

// `place` is that of its first kernel among the task's.
static Ending open_kernels(Session *session, Program *program, size_t place) {
    Ending ending = ENDED_PASSED;
    session->runtime.loc = (Loc){session->task->path, 0};
    while (session->kernels.count < place + program->kernels.count)
        VEC_PUSH(session->arena, &session->kernels, (KernelInfo){0});
    VEC_EACH (kernel, &program->kernels) {
        KernelInfo *info = &session->kernels.items[place++];
        *info = (KernelInfo){0};
        if (kernel->symbol && ending == ENDED_PASSED)
            ending = session->backend->open_kernel(session, program, kernel, info);
    }
    return ending;
}

static Ending load_build(Session *session, size_t build) {
    size_t place = 0;
    for (size_t i = 0; i < build; i++)
        place += session->programs[i].kernels.count;
    Ending ending = load(session, &session->task->builds.items[build], &session->programs[build]);
    return ending == ENDED_PASSED ? open_kernels(session, &session->programs[build], place)
                                  : ending;
}

static Ending load_all(Session *session) {
    Ending ending = ENDED_PASSED;
    for (size_t i = 0; ending == ENDED_PASSED && i < session->task->builds.count; i++)
        if (!session->is_put_off || !session->is_put_off[i])
            ending = load_build(session, i);
    return ending;
}

void session_mute(Session *session, bool on) {
    fflush(NULL);
    if (on)
        session->real_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    int next = on ? open("/dev/null", O_WRONLY | O_CLOEXEC) : session->real_output;
    dup2(next, STDOUT_FILENO);
    file_close(&next);
}

// Loading a program anew resets its variables. Its log has been shown once already.
static Ending renew(Runtime *runtime, size_t build) {
    Session *session = session_of(runtime);
    const KernelBuild *source = &session->task->builds.items[build];
    Program *program = &session->programs[build];
    if (!program->loaded ||
        !(session->gave_variable || session->backend->may_have_variables(session, source, program)))
        return ENDED_PASSED;
    Ending ending = runtime->finish(runtime);
    if (ending != ENDED_PASSED)
        return ending;
    size_t said = session->diag->text.len;
    unload(session, program);
    ending = load_build(session, build);
    if (ending == ENDED_PASSED)
        buf_set_len(&session->diag->text, said);
    return ending;
}

static Ending rerun(Runtime *runtime, bool begins) {
    Session *session = session_of(runtime);
    session_mute(session, begins);
    Ending ending = ENDED_PASSED;
    for (size_t i = 0; begins && ending == ENDED_PASSED && i < session->task->builds.count; i++)
        ending = renew(runtime, i);
    return ending;
}

Ending session_load(Session *session, Program *programs) {
    session->programs = programs;
    session->runtime = *session->backend->runtime;
    session->runtime.state = session;
    session->runtime.diag = session->diag;
    session->runtime.renew = renew;
    session->runtime.rerun = rerun;
    Ending ending = session->backend->open(session);
    if (!session->has_opened)
        libraries_update(&session->libraries);
    session->has_opened = true;
    // The driver is the compiler of PTX.
    if (session->task->format == FORMAT_PTX)
        evidence_add_inputs(session->libraries.inputs);
    return ending == ENDED_PASSED ? load_all(session) : ending;
}

Ending session_load_later(Session *session, Program *programs) {
    session->is_put_off = ARENA_ARRAY(session->arena, bool, session->task->builds.count);
    for (size_t i = 0; i < session->task->builds.count; i++)
        session->is_put_off[i] = true;
    return session_load(session, programs);
}

// Its log has been shown once already.
Ending session_load_build(Session *session, size_t build) {
    if (!session->is_put_off || !session->is_put_off[build])
        return ENDED_PASSED;
    size_t said = session->diag->text.len;
    Ending ending = load_build(session, build);
    session->is_put_off[build] = ending != ENDED_PASSED;
    if (ending == ENDED_PASSED)
        buf_set_len(&session->diag->text, said);
    return ending;
}

void session_save(Session *session) {
    for (size_t i = 0; i < session->task->builds.count; i++)
        if (session->programs[i].inputs.count)
            save(session, &session->programs[i]);
}

void session_end(Session *session) {
    for (size_t i = 0; session->programs && i < session->task->builds.count; i++)
        unload(session, &session->programs[i]);
    session->programs = NULL;
}

const KernelInfo *session_kernel_info(const Session *session, const RuntimeKernel *kernel) {
    VEC_EACH (info, &session->kernels)
        if (info->kernel == kernel)
            return info;
    BUG("a kernel is launched that the session has not opened");
}

Ending session_lacks(Session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    session->reason = str_vprintf(session->arena, format, arguments);
    va_end(arguments);
    return ENDED_SELF_SKIPPED;
}

Ending session_malformed(Session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_report_error(session->diag, session->runtime.loc, "%s",
                      str_vprintf(session->arena, format, arguments));
    va_end(arguments);
    return ENDED_MALFORMED;
}

Ending session_refuse_launch(Session *session, const char *cause) {
    Ending ending = session->runtime.finish(&session->runtime);
    if (ending != ENDED_PASSED)
        return ending;
    diag_report_error(session->diag, session->runtime.loc, "cannot launch the kernel: %s", cause);
    return ENDED_FAILED;
}

void session_note_launch(Session *session) {
    session->last_launch = session->runtime.loc;
    session->launches_pending++;
}

Ending session_fault(Session *session, bool device_lost, const char *error) {
    Ending ending = device_lost ? ENDED_DEVICE_LOST : ENDED_FAILED;
    if (session->fault)
        return ending;
    Loc loc = session->launches_pending ? session->last_launch : session->runtime.loc;
    const char *id = session->task->device->id;
    if (!loc.file)
        loc.file = session->task->path;
    session->fault = device_lost
                         ? str_printf(session->arena, "the device %s is lost: %s", id, error)
                         : str_printf(session->arena, "the kernel faulted on %s: %s", id, error);
    diag_report_error(session->diag, loc, "%s", session->fault);
    if (session->launches_pending > 1)
        diag_hint(session->diag, "any of the last %d launches may be the cause",
                  session->launches_pending);
    return ending;
}
