#include "slot/health.h"

#include "backend/registry.h"
#include "base/path.h"
#include "device/lister.h"
#include "os/clock.h"

#include <string.h>

typedef struct Examination {
    Arena *arena;
    const Device *device;
    Env env;
    const Lender *lender;
    double deadline;
    Diag diag;
} Examination;

// A toolchain's lister numbers devices in its own way.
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

static bool is_still_probed(Examination *exam) {
    const Device *device = exam->device;
    Loan loan = {
        exam->lender, {WORKER_DEVICE, device, exam->env, true}, &exam->deadline, NULL, &exam->diag};
    if (!loan_begin(exam->arena, &loan))
        return false;
    Buf body = {0};
    message_put_name(&body, device->backend);
    Answer answer = loan_ask(&loan, exam->arena, ASK_PROBE, &body, -1);
    loan_end(&loan, false);
    return answer.ending == ENDED_PASSED &&
           (lists(protocol_take_devices(exam->arena, &answer.rest), device) ||
            diag_error(&exam->diag, NOWHERE, "%s no longer lists %s",
                       backend_find(device->backend)->library, device->id));
}

static bool is_still_listed(Examination *exam) {
    const Device *device = exam->device;
    if (clock_now() >= exam->deadline)
        return false;
    Devices listed = {0};
    diag_release(&exam->diag);
    exam->diag = (Diag){0};
    device->listed_by->list(exam->arena, device->lister, exam->env, &listed, &exam->diag);
    return lists(listed, device) || diag_error(&exam->diag, NOWHERE, "%s no longer lists %s",
                                               path_base(device->lister), device->id);
}

static bool runs_a_kernel(Examination *exam, const Backend *backend, bool lenient) {
    static const char script[] = "// BUFFER: data int[256]\n"
                                 "// LAUNCH: fill(data, 7) global=256\n"
                                 "// EXPECT: data == 7 + i\n";
    LaunchRequest request = {
        .path = backend->health_file,
        .text = str_of(str_printf(exam->arena, "%s%s", script,
                                  backend->health_source ? backend->health_source : "")),
        .program = backend->health_program,
        .env = exam->env,
        .cwd = "/",
        .device = exam->device,
        .deadline = &exam->deadline,
        .is_card_check = true,
        .sanitize = exam->device->simulator ? SANITIZE_MEMORY : 0,
    };
    LaunchReport report = launcher_run(exam->arena, &request, exam->lender);
    buf_add(&exam->diag.text, report.err);
    bool merely_unbuilt = report.phase == LAUNCH_COMPILING && !report.faulted;
    return report.ending == ENDED_PASSED || (lenient && merely_unbuilt);
}

// A toolchain that lists devices may bring drivers and back ends that only it can see.
static bool is_sound(Examination *exam, bool lenient) {
    const Device *device = exam->device;
    const Backend *backend = backend_find(device->backend);
    if (device->lister && !(backend && is_still_probed(exam)))
        return is_still_listed(exam);
    if (backend->runtime)
        return runs_a_kernel(exam, backend, lenient);
    return device->lister || is_still_probed(exam);
}

bool health_check(Arena *arena, const Device *device, Env env, const Lender *lender,
                  double deadline, bool lenient, Diag *diag) {
    Examination exam = {arena, device, env, lender, deadline};
    bool sound = is_sound(&exam, lenient);
    if (!sound)
        diag_append(diag, &exam.diag);
    diag_release(&exam.diag);
    return sound;
}
