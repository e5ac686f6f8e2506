#include "slot/launch.h"

Loan launch_loan(Launch *launch, WorkerRole role, bool fresh, Diag *diag) {
    const LaunchRequest *request = launch->request;
    WorkerWish wish = {role, launch->task.device, request->env, fresh || request->isolate};
    // A compiler needs no watching, unless it is the simulator's own.
    if (role == WORKER_DEVICE || wish.device->simulator)
        wish.sanitize = request->sanitize;
    return (Loan){launch->lender, wish, request->deadline, launch->task.path, diag};
}

// A bundle's copy of a header lies under a temporary folder, by the path that it had when built.
static void name_as_built(const Launch *launch, Loc *loc) {
    Str file = str_of(loc->file);
    if (launch->header_root && str_skip(&file, str_of(launch->header_root)))
        loc->file = file.ptr;
}

void launch_note_breakage(Launch *launch, const Loan *loan) {
    LaunchReport *report = &launch->report;
    if (!loan->is_broken)
        return;
    if (loan->was_stopped) {
        report->sanitized = loan->watch.log.findings;
        VEC_EACH (finding, &report->sanitized) {
            name_as_built(launch, &finding->loc);
            name_as_built(launch, &finding->other);
        }
        report->reason = report->sanitized.count ? NULL : loan->cause;
        return;
    }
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
