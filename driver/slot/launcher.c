#include "slot/launcher.h"

#include "backend/backend.h"
#include "backend/registry.h"
#include "backend/session.h"
#include "base/bounds.h"
#include "base/path.h"
#include "compile/artifact.h"
#include "device/sycl/sycl_ls.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/signals.h"
#include "slot/health.h"
#include "worker/client.h"

#include <unistd.h>

typedef struct Launch {
    Arena *arena;
    const LaunchRequest *request;
    const Lender *lender;
    const Backend *backend;
    Task task;
    Program *programs; // one for each build
    Diag diag;         // becomes standard error
    Diag notes;        // become warnings
    LaunchReport report;
} Launch;

// One question to one worker.
typedef struct Exchange {
    Answer answer;
    Diag diag; // what the worker printed on standard error, and then what it reported
    bool used; // the worker had served before
} Exchange;

static Exchange ask(Launch *launch, WorkerWish wish, WorkerMessage type, Buf *body,
                    Worker *worker) {
    const Lender *lender = launch->lender;
    Exchange exchange = {{.ending = ENDED_MALFORMED}};
    worker->socket = -1;
    if (!lender->take_worker(lender->context, &wish, worker, &exchange.diag)) {
        worker->socket = -1;
        buf_release(body);
        return exchange;
    }
    Diag reported = {0};
    Question question = client_ask(worker->socket, type, body);
    exchange.used = worker->uses > 0;
    exchange.answer = client_await(launch->arena, &question, *launch->request->deadline,
                                   signals_watch_interrupts(), &reported);
    buf_add(&exchange.diag.text, exchange.answer.err);
    buf_end_line(&exchange.diag.text);
    diag_append(&exchange.diag, &reported);
    if (!exchange.answer.answered)
        diag_report_error(&exchange.diag, (Loc){launch->task.path, 0}, "the %s for %s %s",
                          wish.role == WORKER_COMPILER ? "compiler" : "worker", wish.device->id,
                          client_silence(launch->arena, &exchange.answer));
    return exchange;
}

static void give_back(Launch *launch, Worker *worker, bool trusted) {
    if (worker->socket >= 0)
        launch->lender->put_worker(launch->lender->context, worker,
                                   trusted && !launch->request->isolate);
}

static Buf question_for(const Launch *launch, WorkerRole role, size_t index) {
    Buf body = {0};
    task_put(&body, &launch->task);
    if (role == WORKER_COMPILER)
        message_put_int(&body, (int64_t)index);
    for (size_t i = 0; role == WORKER_DEVICE && i < launch->task.builds.count; i++)
        program_put(&body, &launch->programs[i]);
    return body;
}

// Whether an earlier test could be to blame. It cannot for an error in the source.
static bool deserves_fresh_worker(const Exchange *exchange, WorkerRole role) {
    const Answer *answer = &exchange->answer;
    if (!exchange->used || answer->ending != ENDED_FAILED)
        return false;
    Message peek = answer->rest;
    return answer->faulted || (role == WORKER_DEVICE && message_take_int(&peek));
}

// Asks a warm worker, and after a failure there a fresh one, whose answer stands.
static Exchange consult(Launch *launch, WorkerRole role, size_t index) {
    WorkerWish wish = {role, launch->task.device, launch->request->env, launch->request->isolate};
    WorkerMessage type = role == WORKER_COMPILER ? ASK_COMPILE : ASK_RUN;
    Worker worker;
    Buf body = question_for(launch, role, index);
    Exchange first = ask(launch, wish, type, &body, &worker);
    bool doubted = deserves_fresh_worker(&first, role);
    give_back(launch, &worker, !doubted && !first.answer.faulted);
    if (!doubted)
        return first;
    wish.fresh = true;
    body = question_for(launch, role, index);
    Exchange second = ask(launch, wish, type, &body, &worker);
    give_back(launch, &worker, !second.answer.faulted);
    if (second.answer.ending == ENDED_PASSED)
        VEC_PUSH(launch->arena, &launch->report.warnings,
                 str_printf(launch->arena,
                            "it passed in a fresh worker, but failed in one that other tests had "
                            "used; it is flaky, or one of them damaged the worker:\n%.*s",
                            STR_ARG(str_trim(buf_str(&first.diag.text)))));
    diag_release(&first.diag);
    return second;
}

static Ending adopt(Launch *launch, Exchange *exchange) {
    diag_append(&launch->diag, &exchange->diag);
    launch->report.reason = exchange->answer.answered ? exchange->answer.reason : NULL;
    // A worker that vanishes has crashed, even if it could not say by which signal.
    if (!exchange->answer.answered && exchange->answer.ending == ENDED_FAILED)
        launch->report.signal = exchange->answer.signal ? exchange->answer.signal : SIGKILL;
    return exchange->answer.ending;
}

static Hash key_of(const Launch *launch, size_t index) {
    return program_key(&launch->task, &launch->task.builds.items[index], launch->request->env);
}

static void replay_log(Launch *launch, const Program *program) {
    buf_add(&launch->diag.text, program->log);
    buf_end_line(&launch->diag.text);
}

// Takes a program from the cache or from a compiler worker, or leaves it to the device's worker.
static Ending obtain(Launch *launch, size_t index) {
    const LaunchRequest *request = launch->request;
    const KernelBuild *build = &launch->task.builds.items[index];
    Program *program = &launch->programs[index];
    Builder builder = launch->backend->builder(launch->task.device, build->path);
    if (build->must_fail || (request->mode == MODE_BUILD_ONLY && builder != BUILDER_TOOLKIT))
        return ENDED_PASSED;
    if (program->binary.len ||
        (launch->task.caching && program_fetch(launch->arena, request->cache, key_of(launch, index),
                                               program, &launch->notes))) {
        replay_log(launch, program);
        return ENDED_PASSED;
    }
    if (builder == BUILDER_DEVICE)
        return ENDED_PASSED;
    Exchange exchange = consult(launch, WORKER_COMPILER, index);
    // The compiler had one card open, and the test may yet get a sound twin.
    if (exchange.answer.ending == ENDED_DEVICE_LOST) {
        diag_release(&exchange.diag);
        return ENDED_PASSED;
    }
    if (exchange.answer.ending == ENDED_PASSED) {
        *program = program_take(launch->arena, &exchange.answer.rest);
        program_store(request->cache, key_of(launch, index), program, &launch->notes);
        program->inputs = (Inputs){0};
    }
    return adopt(launch, &exchange);
}

static Ending run_on_device(Launch *launch) {
    Exchange exchange = consult(launch, WORKER_DEVICE, 0);
    Message *given = &exchange.answer.rest;
    launch->report.out = exchange.answer.out;
    launch->report.faulted = exchange.answer.faulted;
    message_take_int(given);
    for (size_t i = 0; exchange.answer.answered && i < launch->task.builds.count; i++) {
        Program program = program_take(launch->arena, given);
        if (program.binary.len)
            program_store(launch->request->cache, key_of(launch, i), &program, &launch->notes);
    }
    return adopt(launch, &exchange);
}

static Ending write_artifact(Launch *launch) {
    const Task *task = &launch->task;
    if (!artifact_write(launch->arena, launch->request->artifact, task, launch->programs,
                        &launch->notes))
        return ENDED_MALFORMED;
    for (size_t i = 0; i < task->builds.count; i++) {
        if (!launch->programs[i].binary.len) {
            launch->report.reason = "only the device's own compiler can build it";
            return ENDED_NOT_BUILT;
        }
    }
    return ENDED_PASSED;
}

static void remove_folder(void *path) {
    folder_remove(path, NULL);
}

static bool read_artifact(Launch *launch) {
    const char *temp = env_get(launch->request->env, "TMPDIR");
    char *scratch = str_printf(launch->arena, "%s/gpulit-headers-%d-%.6f", temp ? temp : "/tmp",
                               (int)getpid(), clock_now());
    arena_defer(launch->arena, remove_folder, scratch);
    return artifact_read(launch->arena, launch->request->artifact, scratch, &launch->task,
                         launch->programs, &launch->diag);
}

static Ending plan(Launch *launch) {
    const Device *device = launch->task.device;
    launch->backend = device ? backend_find(device->backend) : NULL;
    if (!launch->backend) {
        diag_report_error(&launch->diag, (Loc){launch->task.path, 0},
                          "%%{launch} needs an OpenCL or a CUDA device");
        diag_hint(&launch->diag, "lit.yml chooses them with `use: [opencl, cuda]`");
        return ENDED_MALFORMED;
    }
    Ending ending = task_plan(launch->arena, &launch->task, &launch->report.reason, &launch->diag);
    // A doubt about the script must show even if the test passes.
    if (!launch->diag.errors)
        diag_append(&launch->notes, &launch->diag);
    launch->programs = ARENA_ARRAY(launch->arena, Program, launch->task.builds.count);
    return ending;
}

static Ending run_here(Launch *launch) {
    Session session = {.libraries = {launch->arena}, .unguarded = launch->request->unguarded};
    Ending ending = session_begin(&session, launch->arena, &launch->task, &launch->diag);
    if (ending != ENDED_PASSED)
        return ending;
    ending = session_run(&session, launch->programs);
    session_end(&session);
    launch->report.reason = session.reason;
    launch->report.faulted = session.faulted;
    return ending;
}

static Ending build_and_run(Launch *launch) {
    const LaunchRequest *request = launch->request;
    if (!file_read(launch->arena, request->path, MAX_SOURCE_BYTES, &launch->task.text,
                   &launch->diag))
        return ENDED_MALFORMED;
    Ending ending = plan(launch);
    if (ending == ENDED_PASSED && request->mode == MODE_RUN_ONLY && !read_artifact(launch))
        return ENDED_MALFORMED;
    if (ending == ENDED_PASSED && !launch->lender)
        return run_here(launch);
    for (size_t i = 0; ending == ENDED_PASSED && i < launch->task.builds.count; i++)
        ending = obtain(launch, i);
    if (ending != ENDED_PASSED)
        return ending;
    if (request->mode == MODE_BUILD_ONLY)
        return write_artifact(launch);
    launch->task.device = launch->lender->acquire(launch->lender->context);
    if (!launch->task.device)
        return ENDED_INTERRUPTED;
    return run_on_device(launch);
}

LaunchReport launcher_run(Arena *arena, const LaunchRequest *request, const Lender *lender) {
    // The test's own name would cost every test a worker of its own.
    LaunchRequest shared = *request;
    env_unset(arena, &shared.env, "LIT_CURRENT_TESTCASE");
    Launch launch = {arena, &shared, lender};
    launch.task = (Task){.path = request->path,
                         .format = request->format,
                         .options = request->options,
                         .cwd = request->cwd,
                         .device = request->device,
                         .caching = request->cache != NULL};
    Ending ending = build_and_run(&launch);
    LaunchReport report = launch.report;
    report.ending = ending;
    if (launch.notes.errors)
        diag_append(&launch.diag, &launch.notes);
    else if (launch.notes.warnings)
        VEC_PUSH(arena, &report.warnings, str_dup(arena, str_trim(buf_str(&launch.notes.text))));
    diag_release(&launch.notes);
    report.line = launch.diag.first_error_line;
    report.err = buf_finish(&launch.diag.text, arena);
    return report;
}

void launcher_put_request(Buf *body, const LaunchRequest *request) {
    message_put_name(body, request->path);
    message_put_name(body, request->format);
    protocol_put_device(body, request->device);
    message_put_int(body, request->mode);
    message_put_name(body, request->artifact);
}

LaunchRequest launcher_take_request(Arena *arena, Message *message) {
    LaunchRequest request = {.path = message_take_name(message)};
    request.format = message_take_name(message);
    request.device = protocol_take_device(arena, message);
    request.mode = (RunMode)message_take_int(message);
    request.artifact = message_take_name(message);
    return request;
}

#define CHECK_SCRIPT                                                                               \
    "// BUFFER: data int[256]\n"                                                                   \
    "// LAUNCH: fill(data, 7) global=256\n"                                                        \
    "// EXPECT: data == 7 + i\n"

// In PTX, so that a machine with no toolkit can check its cards.
static const char cuda_check_source[] =
    CHECK_SCRIPT ".version 6.0\n.target sm_50\n.address_size 64\n"
                 ".visible .entry fill(.param .u64 data, .param .u32 first) {\n"
                 "  .reg .u32 %i, %block, %size, %first;\n"
                 "  .reg .u64 %at;\n"
                 "  ld.param.u64 %at, [data];\n"
                 "  ld.param.u32 %first, [first];\n"
                 "  mov.u32 %i, %tid.x;\n"
                 "  mov.u32 %block, %ctaid.x;\n"
                 "  mov.u32 %size, %ntid.x;\n"
                 "  mad.lo.u32 %i, %block, %size, %i;\n"
                 "  mad.wide.u32 %at, %i, 4, %at;\n"
                 "  add.u32 %i, %i, %first;\n"
                 "  st.u32 [%at], %i;\n"
                 "  ret;\n"
                 "}\n";
static const char opencl_check_source[] =
    CHECK_SCRIPT "kernel void fill(global int *data, int first) {\n"
                 "    data[get_global_id(0)] = first + get_global_id(0);\n"
                 "}\n";

static bool is_build_failure(const Answer *answer) {
    Message peek = answer->rest;
    return answer->answered && !answer->faulted && answer->ending != ENDED_DEVICE_LOST &&
           !message_take_int(&peek);
}

// SYCL numbers devices in its own way.
static bool lists(Devices listed, const Device *device) {
    VEC_EACH (each, &listed) {
        const Device *other = *each;
        bool alike = other->listed_by == device->listed_by ? other->ordinal == device->ordinal
                                                           : strcmp(other->name, device->name) == 0;
        if (strcmp(other->backend, device->backend) == 0 &&
            (device->uuid ? str_is(str_of(other->uuid), device->uuid) : alike))
            return true;
    }
    return false;
}

static bool still_probed(Launch *launch, const Device *device) {
    Buf body = {0};
    Worker worker;
    message_put_name(&body, device->backend);
    WorkerWish wish = {WORKER_DEVICE, device, launch->request->env, true};
    Exchange exchange = ask(launch, wish, ASK_PROBE, &body, &worker);
    give_back(launch, &worker, false);
    if (adopt(launch, &exchange) != ENDED_PASSED)
        return false;
    Devices listed = {0};
    Message *given = &exchange.answer.rest;
    for (int64_t left = message_take_int(given); left > 0 && !given->broken; left--)
        VEC_PUSH(launch->arena, &listed, protocol_take_device(launch->arena, given));
    return lists(listed, device) || diag_error(&launch->diag, NOWHERE, "%s no longer lists %s",
                                               probe_library(device->backend), device->id);
}

static bool still_in_sycl_ls(Launch *launch, const Device *device) {
    if (clock_now() >= *launch->request->deadline)
        return false;
    Devices listed = {0};
    diag_release(&launch->diag);
    launch->diag = (Diag){0};
    sycl_ls_run(launch->arena, device->lister, launch->request->env, &listed, &launch->diag);
    return lists(listed, device) ||
           diag_error(&launch->diag, NOWHERE, "sycl-ls no longer lists %s", device->id);
}

static bool runs_a_kernel(Launch *launch, const Device *device, bool lenient) {
    bool cuda = strcmp(device->backend, "cuda") == 0;
    launch->task = (Task){cuda ? "card-check.ptx" : "card-check.cl",
                          str_of(cuda ? cuda_check_source : opencl_check_source), .cwd = "/",
                          .device = device};
    BUG_UNLESS(plan(launch) == ENDED_PASSED);
    Buf body = question_for(launch, WORKER_DEVICE, 0);
    Worker worker;
    WorkerWish wish = {WORKER_DEVICE, device, launch->request->env, true};
    Exchange exchange = ask(launch, wish, ASK_RUN, &body, &worker);
    bool sound = adopt(launch, &exchange) == ENDED_PASSED;
    give_back(launch, &worker, sound);
    return sound || (lenient && is_build_failure(&exchange.answer));
}

// A SYCL toolchain may bring drivers and back ends that only it can see.
static bool is_sound(Launch *launch, const Device *device, bool lenient) {
    if (device->lister && !(words_has(probe_backends(launch->arena), device->backend) &&
                            still_probed(launch, device)))
        return still_in_sycl_ls(launch, device);
    if (backend_find(device->backend))
        return runs_a_kernel(launch, device, lenient);
    return device->lister || still_probed(launch, device);
}

bool health_check(Arena *arena, const Device *device, Env env, const Lender *lender,
                  double deadline, bool lenient, Diag *diag) {
    LaunchRequest request = {.env = env, .deadline = &deadline};
    Launch launch = {arena, &request, lender};
    bool sound = is_sound(&launch, device, lenient);
    if (!sound)
        diag_append(diag, &launch.diag);
    diag_release(&launch.diag);
    return sound;
}
