// `gpulit --launch`: a test's %{launch} in a process of its own, where a tool can watch it.
#include "backend/registry.h"
#include "cache/evidence.h"
#include "cli/commands.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/signals.h"
#include "slot/channel.h"
#include "worker/own_lender.h"

#include <unistd.h>

int exit_status_of_launch(Ending ending) {
    switch (ending) {
    case ENDED_PASSED:
        return EXIT_WELL;
    case ENDED_FAILED:
        return EXIT_TEST_FAILED;
    case ENDED_MALFORMED:
        return EXIT_USAGE;
    case ENDED_SELF_SKIPPED:
        return EXIT_UNSUPPORTED;
    default:
        return EXIT_INCOMPLETE;
    }
}

// Whether the bundle's build fits this launch. It does not if a wrapper added options or changed
// the folder.
static bool is_as_built(Arena *arena, const ChannelOrder *order, const LaunchCall *call) {
    const char *folder = file_real_path(arena, call->cwd);
    return !order->is_wrapped || (words_equal(call->options, order->options) && folder &&
                                  words_has(order->built.folders, folder));
}

// A simulator such as Oclgrind replaces all the machine's devices with its own. Returns that device
// if so, and otherwise `wanted`.
static const Device *device_behind_wrapper(Arena *arena, const Device *wanted) {
    Devices shown = {0};
    Diag unheard = {0};
    const Backend *backend = backend_find(wanted->backend);
    if (backend)
        backend->probe(arena, &shown, &unheard);
    diag_release(&unheard);
    if (shown.count != 1)
        return wanted;
    const Device *only = shown.items[0];
    return only->uuid || only->pci || strcmp(only->name, wanted->name) == 0 ? wanted : only;
}

static LaunchReport launch(Arena *arena, const ChannelOrder *order, const LaunchCall *call) {
    LaunchRequest request = order->request;
    if (request.mode == MODE_RUN_ONLY && !is_as_built(arena, order, call))
        request.mode = MODE_FULL;
    else if (order->built.failed)
        return order->built.report;
    // The slot enforces the timeout by ending this process.
    const double deadline = NO_DEADLINE;
    request.deadline = &deadline;
    request.options = call->options;
    request.env = call->env;
    request.cwd = call->cwd;
    request.unguarded |= str_is(str_of(env_get(call->env, "GPULIT_NO_GUARDS")), "1");
    // The test's own wrapper may be the sanitizer, which cannot watch another of its kind.
    if (request.sanitize &&
        sanitizer_is_watching(backend_sanitizer(request.device->backend), call->env))
        request.sanitize = 0;
    if (request.sanitize) {
        Lender lender = own_lender(arena);
        return launcher_run(arena, &request, &lender);
    }
    if (order->is_wrapped)
        request.device = device_behind_wrapper(arena, request.device);
    return launcher_run(arena, &request, NULL);
}

static int show(const ChannelOrder *order, const LaunchReport *report, Diag *diag) {
    fwrite(report->out.ptr ? report->out.ptr : "", 1, report->out.len, stdout);
    buf_add(&diag->text, report->err);
    if (report->ending == ENDED_SELF_SKIPPED)
        diag_warning(diag, (Loc){order->request.path, 0}, "unsupported on %s: %s",
                     order->request.device->id, report->reason);
    return exit_status_of_launch(report->ending);
}

static int carry_out(Arena *arena, const char *channel, Words options, Diag *diag) {
    ChannelOrder order;
    LaunchCall call = {options, env_of_process(), file_absolute(arena, ".")};
    if (!channel_read_order(arena, channel, &order, diag) ||
        !channel_add_note(channel, &(ChannelNote){.call = call}, diag))
        return EXIT_INCOMPLETE;
    // That note is all that the slot needs to build the launch with its own workers.
    if (order.request.mode == MODE_BUILD_ONLY)
        return EXIT_WELL;
    evidence_begin(NULL);
    ChannelNote end = {.ended = true, .report = launch(arena, &order, &call)};
    end.evidence = evidence_end(arena);
    int status = show(&order, &end.report, diag);
    if (!channel_add_note(channel, &end, diag))
        return EXIT_INCOMPLETE;
    diag_flush(diag);
    fflush(NULL);
    if (end.report.signal)
        signals_die(end.report.signal);
    // After a fault, kernels may still be at work on this process's memory.
    if (end.report.faulted)
        _exit(status);
    return status;
}

int command_wrapped_launch(Arena *arena, Words args) {
    if (!args.count) {
        fputs("gpulit: error: " CHANNEL_COMMAND " is for gpulit's own use\n", stderr);
        return EXIT_USAGE;
    }
    Diag diag = {0};
    int status = carry_out(arena, args.items[0], words_from(args, 1), &diag);
    diag_flush(&diag);
    return status;
}
