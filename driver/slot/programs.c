#include "slot/programs.h"

#include "backend/registry.h"
#include "base/path.h"

#include <string.h>

Loan launch_loan(Launch *launch, WorkerRole role, bool fresh, Diag *diag) {
    const LaunchRequest *request = launch->request;
    WorkerWish wish = {role, launch->task.device, request->env, fresh || request->isolate};
    return (Loan){launch->lender, wish, request->deadline, launch->task.path, diag};
}

void launch_note_breakage(Launch *launch, const Loan *loan) {
    LaunchReport *report = &launch->report;
    if (!loan->is_broken)
        return;
    report->signal = loan->signal;
    report->faulted = loan->wish.role == WORKER_DEVICE;
    if (loan->ending == ENDED_FAILED || loan->ending == ENDED_DEVICE_LOST)
        VEC_PUSH(launch->arena, &report->findings,
                 (LaunchFinding){loan->signal ? FINDING_CRASH : FINDING_FAULT,
                                 loan->diag->first_error_line, loan->cause});
}

void launch_note_retry(Launch *launch, const Diag *said) {
    launch->report.retried = true;
    VEC_PUSH(launch->arena, &launch->report.warnings,
             str_printf(launch->arena,
                        "it passed in a fresh worker, but failed in one that other tests had "
                        "used; it is flaky, or one of them damaged the worker:\n%.*s",
                        STR_ARG(str_trim(buf_str(&said->text)))));
}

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

// In C, a directive comes after the start of a comment, or of a block that is left out.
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
    launch->compiler = backend->compilers.items[0];
    return ENDED_PASSED;
}

static Hash key_of(const Launch *launch, size_t index) {
    return program_key(&launch->task, &launch->task.builds.items[index], launch->request->env);
}

static Ending compile_here(Launch *launch, size_t index) {
    const LaunchRequest *request = launch->request;
    Compilation compilation = {
        .arena = launch->arena,
        .task = &launch->task,
        .build = &launch->task.builds.items[index],
        .diag = &launch->diag,
        .cache = request->cache,
        .env = request->env,
        .deadline = *request->deadline,
        .scratch = request->scratch,
        .notes = &launch->notes,
    };
    Ending ending = compiler_run(launch->compiler, &compilation, &launch->programs[index]);
    launch->report.reason = compilation.reason;
    launch->report.signal = compilation.signal;
    return ending;
}

static Answer ask_compiler(Launch *launch, Loan *loan, size_t index) {
    if (!loan_begin(launch->arena, loan))
        return (Answer){ENDED_MALFORMED};
    Task one = launch->task;
    one.builds = (KernelBuilds){&one.builds.items[index], 1};
    Buf body = {0};
    protocol_put_device(&body, one.device);
    task_put(&body, &one);
    Answer answer = loan_ask(loan, launch->arena, ASK_COMPILE, &body, -1);
    loan_end(loan, !launch->request->isolate);
    return answer;
}

static Ending compile_in_worker(Launch *launch, size_t index) {
    // Other tests are probably compiling too, and need every core.
    launch->task.lingers = false;
    Diag said = {0};
    Loan loan = launch_loan(launch, WORKER_COMPILER, false, &said);
    Answer answer = ask_compiler(launch, &loan, index);
    if (loan_deserves_fresh_worker(&loan)) {
        Diag first = said;
        said = (Diag){0};
        loan = launch_loan(launch, WORKER_COMPILER, true, &said);
        answer = ask_compiler(launch, &loan, index);
        if (answer.ending == ENDED_PASSED)
            launch_note_retry(launch, &first);
        diag_release(&first);
    }
    // The compiler had one card open, and the test may yet get a sound twin.
    if (answer.ending == ENDED_DEVICE_LOST) {
        diag_release(&said);
        return ENDED_PASSED;
    }
    if (answer.ending == ENDED_PASSED) {
        Program *program = &launch->programs[index];
        *program = program_take(launch->arena, &answer.rest);
        program_store(launch->request->cache, key_of(launch, index), program, &launch->notes);
        program->inputs = (Inputs){0};
    }
    launch_note_breakage(launch, &loan);
    launch->report.reason = answer.answered ? answer.reason : NULL;
    diag_append(&launch->diag, &said);
    return answer.ending;
}

// A CPU's driver makes its machine code at the launch, and only a program from source keeps that.
static bool is_left_to_device(const Launch *launch) {
    return !launch->lender || launch->request->is_card_check ||
           (launch->compiler->place == COMPILES_IN_DRIVER && device_is_cpu(launch->task.device));
}

static Ending obtain(Launch *launch, size_t index) {
    const LaunchRequest *request = launch->request;
    CompilerPlace place = launch->compiler->place;
    Program *program = &launch->programs[index];
    if (launch->task.builds.items[index].must_fail ||
        (request->mode == MODE_BUILD_ONLY && place == COMPILES_IN_DRIVER))
        return ENDED_PASSED;
    if (!program->binary.len && place == COMPILES_IN_SLOT)
        return compile_here(launch, index);
    if (program->binary.len ||
        (launch->task.caching && program_fetch(launch->arena, request->cache, key_of(launch, index),
                                               program, &launch->notes))) {
        buf_add(&launch->diag.text, program->log);
        buf_end_line(&launch->diag.text);
        return ENDED_PASSED;
    }
    return is_left_to_device(launch) ? ENDED_PASSED : compile_in_worker(launch, index);
}

Ending programs_obtain(Launch *launch) {
    Ending ending = ENDED_PASSED;
    launch->task.lingers = !device_is_cpu(launch->task.device);
    for (size_t i = 0; ending == ENDED_PASSED && i < launch->task.builds.count; i++)
        ending = obtain(launch, i);
    return ending;
}

void programs_keep(Launch *launch, const Program *programs) {
    for (size_t i = 0; i < launch->task.builds.count; i++)
        if (programs[i].binary.len)
            program_store(launch->request->cache, key_of(launch, i), &programs[i], &launch->notes);
}
