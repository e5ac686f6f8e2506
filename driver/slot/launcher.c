#include "slot/launcher.h"

#include "backend/registry.h"
#include "base/bounds.h"
#include "base/path.h"
#include "compile/artifact.h"
#include "compile/spirv/reflect.h"
#include "os/clock.h"
#include "os/file.h"
#include "slot/macros.h"
#include "slot/mutating.h"
#include "slot/programs.h"
#include "worker/remote.h"

#include <unistd.h>

// The file that SOURCE: names takes the place of the test's own.
static bool read_source(Launch *launch, LaunchScript *script, const Artifact *artifact) {
    if (launch->request->program.len)
        script->source = launch->request->program;
    if (!script->source_name.text.len)
        return true;
    if (artifact && artifact->source_path) {
        script->source_path = artifact->source_path;
        script->source = artifact->source;
        return true;
    }
    return sources_read(launch->arena, script, launch->request->source, &launch->source_parts,
                        &launch->diag);
}

static Ending list_builds(Launch *launch, const LaunchScript *script, Diag *diag) {
    Task *task = &launch->task;
    Ending ending = launch_script_builds(launch->arena, script, task->device, &task->builds,
                                         &launch->report.reason, diag);
    task->options = (Words){0};
    task_set_options(launch->arena, task, launch->request->options);
    if (ending == ENDED_PASSED)
        ending = programs_settle_compiler(launch);
    launch->programs = ARENA_ARRAY(launch->arena, Program, task->builds.count);
    return ending;
}

// A bundle records which FOR names its builds did not use, since the headers may not be here to
// check.
static Ending plan_builds(Launch *launch, LaunchScript *script, const Artifact *artifact) {
    Ending ending = programs_choose_compiler(launch, script);
    if (ending != ENDED_PASSED)
        return ending;
    ending = list_builds(launch, script, &launch->diag);
    if (ending != ENDED_PASSED)
        return ending;
    script->unseen_macros = artifact ? artifact->unseen_macros : macros_survey(launch);
    Diag said_before = {0};
    if (script->unseen_macros.count)
        ending = list_builds(launch, script, &said_before);
    diag_release(&said_before);
    return ending;
}

static void remove_folder(void *path) {
    folder_remove(path, NULL);
}

static bool use_artifact(Launch *launch, const Artifact *artifact) {
    const char *temp = env_get(launch->request->env, "TMPDIR");
    char *scratch = str_printf(launch->arena, "%s/gpulit-headers-%d-%.6f", temp ? temp : "/tmp",
                               (int)getpid(), clock_now());
    arena_defer(launch->arena, remove_folder, scratch);
    launch->header_root = scratch;
    if (!artifact_apply(launch->arena, artifact, scratch, &launch->task, launch->programs,
                        &launch->diag))
        return false;
    // Only now can a compiler show some of the clashes.
    if (!launch->programs[0].binary.len)
        macros_survey(launch);
    return true;
}

// Works out the task, and takes the programs of a bundle.
static Ending read_script(Launch *launch, LaunchScript **script) {
    Arena *arena = launch->arena;
    const LaunchRequest *request = launch->request;
    const Backend *backend = request->device ? backend_find(request->device->backend) : NULL;
    if (!backend || !backend->runtime) {
        diag_report_error(&launch->diag, (Loc){request->path, 0},
                          "%%{launch} needs an OpenCL, a CUDA or a Vulkan device");
        diag_hint(&launch->diag, "lit.yml chooses them with `use: [opencl, cuda, vulkan]`");
        return ENDED_MALFORMED;
    }
    Str text = request->text;
    if (!text.ptr && !file_read_text(arena, request->path, MAX_SOURCE_BYTES, &text, &launch->diag))
        return ENDED_MALFORMED;
    *script = launch_script_parse(arena, request->path, text, request->format, &launch->diag);
    if (!*script || (request->must_check && !launch_script_demand_check(*script, &launch->diag)))
        return ENDED_MALFORMED;
    (*script)->options = request->script_options;
    // A likely mistake in the script must show even if the test passes.
    diag_append(&launch->notes, &launch->diag);
    // A script that is unsupported everywhere leaves no artifact, so a missing artifact is reported
    // last.
    Diag unread = {0};
    const Artifact *artifact =
        request->mode == MODE_RUN_ONLY ? artifact_read(arena, request->artifact, &unread) : NULL;
    Ending ending = read_source(launch, *script, artifact) ? plan_builds(launch, *script, artifact)
                                                           : ENDED_MALFORMED;
    if (ending == ENDED_PASSED && request->mode == MODE_RUN_ONLY) {
        diag_append(&launch->diag, &unread);
        ending = artifact && use_artifact(launch, artifact) ? ENDED_PASSED : ENDED_MALFORMED;
    }
    diag_release(&unread);
    return ending;
}

static const Shader *find_compiled_shader(Runtime *runtime, size_t build, const char *name) {
    const Launch *launch = runtime->state;
    return spirv_find_shader(launch->arena, launch->programs[build].binary, name);
}

static Ending find_compiled_kernel(Runtime *runtime, Arena *arena, size_t build, const char *name,
                                   KernelInfo *info) {
    (void)arena;
    const Program *program = ((const Launch *)runtime->state)->programs + build;
    const ProgramKernel *kernel = program_need_kernel(program, name, runtime->loc, runtime->diag);
    if (!kernel)
        return ENDED_MALFORMED;
    *info = (KernelInfo){.params_known = kernel->params_known,
                         .params = kernel->params,
                         .shader = find_compiled_shader(runtime, build, name)};
    if (info->shader)
        memcpy(info->required_local, info->shader->local, sizeof(info->required_local));
    return ENDED_PASSED;
}

static Ending find_compiled_struct(Runtime *runtime, size_t build, const char *name,
                                   const SourceStruct **found) {
    *found = program_struct(((const Launch *)runtime->state)->programs + build, name);
    return ENDED_PASSED;
}

// Even with no device, the kernels' signatures can show a wrong name or a wrong argument.
static Ending store_build(Launch *launch, const LaunchScript *script) {
    const Task *task = &launch->task;
    if (!artifact_write(launch->arena, launch->request->artifact, task,
                        script->source_name.text.len > 0, script->unseen_macros, launch->programs,
                        &launch->notes))
        return ENDED_MALFORMED;
    bool has_signatures = true, is_built = !(task->is_prebuilt && task->format == FORMAT_PTX);
    for (size_t i = 0; i < task->builds.count; i++)
        has_signatures &= launch->programs[i].binary.len > 0;
    // A script with no LAUNCH may be testing a compile error that only the driver can give.
    if (has_signatures && (is_built || task->builds.items[0].kernels.count)) {
        Runtime runtime = {launch,
                           &launch->diag,
                           .layout = backend_find(task->device->backend)->layout,
                           .find_kernel = find_compiled_kernel,
                           .find_shader = find_compiled_shader,
                           .find_struct = find_compiled_struct};
        Ending ending =
            launch_script_match(launch->arena, script, task->device, &runtime, &launch->report);
        if (ending != ENDED_PASSED)
            return ending;
    }
    if (has_signatures && is_built)
        return ENDED_PASSED;
    launch->report.reason = "only the device's own compiler can build it";
    return ENDED_NOT_BUILT;
}

// For a test that expects its source not to compile.
static Ending invert_build(const KernelBuild *build, Ending ending, const Loan *loan) {
    if (ending == ENDED_FAILED && !loan->is_broken)
        return ENDED_PASSED;
    if (ending == ENDED_PASSED)
        diag_report_error(loan->diag, (Loc){build->path, 0},
                          "the kernel compiles, and is expected not to");
    return ending == ENDED_PASSED ? ENDED_FAILED : ending;
}

// Whether the device's worker has to compile the source. An error in that comes before any other.
static bool is_compiled_by_device(const Launch *launch) {
    bool is_compiled = !launch->task.builds.items[0].kernels.count;
    for (size_t i = 0; i < launch->task.builds.count; i++)
        is_compiled |= !launch->programs[i].binary.len;
    return is_compiled;
}

static Ending load_first(Launch *launch, Remote *remote) {
    Ending ending = remote_load(remote, &launch->report.reason);
    programs_note_loading(launch, ending == ENDED_PASSED ? remote->tenancy.programs : NULL,
                          remote->tenancy.loan->diag);
    return ending;
}

static Ending run_script(Launch *launch, const LaunchScript *script, Remote *remote) {
    const Task *task = &launch->task;
    LaunchReport *report = &launch->report;
    if (task->builds.items[0].must_fail)
        return invert_build(task->builds.items, load_first(launch, remote), remote->tenancy.loan);
    Ending ending = is_compiled_by_device(launch) ? load_first(launch, remote) : ENDED_PASSED;
    if (ending != ENDED_PASSED)
        return ending;
    // The script begins by making its inputs.
    remote->runtime.give_back(&remote->runtime);
    ending = launch_script_run(launch->arena, script, task->device, &remote->runtime, report);
    if (ending != ENDED_PASSED && remote->tenancy.ending == ENDED_PASSED)
        return ending;
    // A script that never needed the device still has to load there.
    Ending loaded = remote_load(remote, &report->reason);
    if (!remote->tenancy.programs)
        report->phase = LAUNCH_COMPILING;
    return loaded == ENDED_PASSED ? ending : loaded;
}

// Guards would hide from a sanitizer where a buffer ends. A simulator loses track of which bytes
// were written, too, where a buffer starts within its allocation.
static bool is_unguarded(const Launch *launch) {
    Sanitize blinded = SANITIZE_MEMORY | (launch->task.device->simulator ? SANITIZE_INIT : 0);
    return launch->request->unguarded || launch->task.sanitize & blinded;
}

static Ending run_in_worker(Launch *launch, const LaunchScript *script, Loan *loan) {
    LaunchReport *report = &launch->report;
    loan_prepare(launch->arena, loan);
    Remote remote;
    remote_open(&remote, loan, &launch->task, launch->programs);
    remote.runtime.unguarded = is_unguarded(launch);
    remote.runtime.is_strict = launch->request->is_strict;
    Ending ending = run_script(launch, script, &remote);
    bool is_tainted = mutating_taints_worker(launch);
    const Program *compiled = remote_close(&remote, !is_tainted && ending != ENDED_TIMED_OUT &&
                                                        ending != ENDED_DEVICE_LOST);
    if (compiled)
        programs_keep(launch, compiled);
    bool is_suspect = launch->request->is_card_check && ending != ENDED_PASSED;
    report->out = loan_end(loan, !launch->request->isolate && !is_suspect && !is_tainted);
    return loan->is_broken ? loan->ending : ending;
}

// A crash is tried again in a fresh worker. A mismatch never is, since it may be a race.
static Ending run_on_device(Launch *launch, const LaunchScript *script) {
    LaunchReport before = launch->report;
    Diag said = {0};
    Loan loan = launch_loan(launch, WORKER_DEVICE, launch->request->is_card_check, &said);
    Ending ending = run_in_worker(launch, script, &loan);
    if (loan_deserves_fresh_worker(&loan) && !launch->report.mismatches.count &&
        !launch->mutating) {
        Diag first = said;
        said = (Diag){0};
        launch->report = before;
        loan = launch_loan(launch, WORKER_DEVICE, true, &said);
        // The card may be at fault, so no other test gets it before that is known.
        Lender keeping = *launch->lender;
        keeping.give_card = NULL;
        loan.lender = &keeping;
        ending = run_in_worker(launch, script, &loan);
        if (ending == ENDED_PASSED)
            launch_note_retry(launch, &first);
        diag_release(&first);
    }
    launch_note_breakage(launch, &loan);
    diag_append(&launch->diag, &said);
    return ending;
}

static Ending build_and_run(Launch *launch, LaunchScript **script) {
    Ending ending = read_script(launch, script);
    if (ending != ENDED_PASSED)
        return ending;
    ending = macros_check(launch, *script, ending);
    if (ending != ENDED_PASSED)
        return ending;
    if (!mutating_apply(launch, *script))
        return ENDED_MALFORMED;
    launch->report.phase = LAUNCH_COMPILING;
    ending = macros_check(launch, *script, programs_obtain(launch));
    if (ending != ENDED_PASSED)
        return ending;
    if (launch->request->mode == MODE_BUILD_ONLY)
        return store_build(launch, *script);
    return run_on_device(launch, *script);
}

LaunchReport launcher_run(Arena *arena, const LaunchRequest *request, const Lender *lender) {
    // Workers are shared by environment, so with the test's name in it no test could reuse a
    // worker.
    LaunchRequest shared = *request;
    env_unset(arena, &shared.env, "LIT_CURRENT_TESTCASE");
    Launch launch = {arena, &shared, lender};
    launch.task = (Task){.path = request->path,
                         .cwd = request->cwd,
                         .device = request->device,
                         .cache = request->cache,
                         .sanitize = request->sanitize};
    LaunchScript *script = NULL;
    Ending ending = build_and_run(&launch, &script);
    // A device's own compiler has run only now, and its messages may show a clash.
    ending = macros_check(&launch, script, ending);
    LaunchReport report = launch.report;
    report.ending = ending;
    report.mutation = mutating_report(&launch, ending);
    if (launch.notes.errors)
        diag_append(&launch.diag, &launch.notes);
    else if (launch.notes.warnings)
        VEC_PUSH(arena, &report.warnings, str_dup(arena, str_trim(buf_str(&launch.notes.text))));
    diag_release(&launch.notes);
    report.line = launch.diag.first_error_line;
    // The compiler's line number is in the SOURCE: file, so the report uses the line of that
    // directive.
    if (script && launch.diag.errors && report.phase == LAUNCH_COMPILING &&
        script->source_name.text.len)
        report.line = script->source_name.loc.line;
    Buf err = {0};
    buf_add(&err, programs_logs(&launch, ending));
    buf_add(&err, buf_finish(&launch.diag.text, arena));
    report.err = buf_finish(&err, arena);
    return report;
}
