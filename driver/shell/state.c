#include "shell/state.h"

#include "os/clock.h"
#include "os/signals.h"
#include "os/sweep.h"

#include <errno.h>

void shell_stop(Shell *shell, Ending ending) {
    if (!shell->stopped)
        shell->result.ending = ending;
    shell->stopped = true;
}

bool shell_goes_on(Shell *shell) {
    if (signals_interrupt())
        shell_stop(shell, ENDED_INTERRUPTED);
    else if (clock_now() >= *shell->job->deadline)
        shell_stop(shell, ENDED_TIMED_OUT);
    return !shell->stopped;
}

void shell_begin_wait(const Shell *shell) {
    signals_limit_waits(*shell->job->deadline);
}

void shell_end_wait(Shell *shell) {
    int cause = errno;
    signals_unlimit_waits();
    errno = cause;
    shell_goes_on(shell);
}

void shell_sweep(Shell *shell, bool (*spare)(void *context, pid_t child), void *context) {
    Sweep sweep = sweep_descendants(spare, context);
    shell->result.stuck |= sweep.stuck;
    Ending ending = shell->result.ending;
    if (!sweep.killed || ending == ENDED_TIMED_OUT || ending == ENDED_INTERRUPTED)
        return;
    VEC_PUSH(shell->arena, &shell->result.warnings, sweep_describe(shell->arena, sweep));
}

int shell_refuse(Shell *shell, Buf *err, const char *format, ...) {
    buf_printf(err, "%s:%d: error: ", shell->loc.file, shell->loc.line);
    va_list args;
    va_start(args, format);
    buf_vprintf(err, format, args);
    va_end(args);
    buf_end_line(err);
    // lit treats this as a plain failure, which XFAIL would hide, so give the result a reason.
    if (!shell->stopped && !shell->job->strict)
        shell->result.reason = "the internal shell cannot run the command";
    shell_stop(shell, shell->job->strict ? ENDED_MALFORMED : ENDED_FAILED);
    return STATUS_REFUSED;
}

const char *shell_arch(const Shell *shell) {
    return shell->job->device ? device_property(shell->job->device, "arch") : NULL;
}

void shell_note_marker(Shell *shell, const char *marker) {
    if (marker && !shell->marker)
        shell->marker = str_dup(shell->arena, str_of(marker));
}

void shell_note_lack(Shell *shell, Lack lack, int line, bool insists) {
    if (!lack.kind || shell->lack_ended)
        return;
    shell->lack = (Lack){lack.kind, str_dup(shell->arena, str_of(lack.what))};
    shell->lack_line = line;
    // This may replace a failure or a skip: an external shell may have run on, and ended that way
    // because of what is missing.
    bool may_end = !shell->stopped || shell->result.ending <= ENDED_SELF_SKIPPED;
    shell->lack_ended =
        may_end && (lack.kind == LACK_TARGET || (lack.kind == LACK_PROGRAM && insists));
    if (shell->lack_ended) {
        shell->stopped = true;
        shell->result.ending = ENDED_TOOL_MISSING;
    }
}

NodeMeaning shell_meaning_of(Shell *shell, const Node *node) {
    const ShellHooks *hooks = &shell->job->hooks;
    if (hooks->meaning_of && !shell->stopped)
        return hooks->meaning_of(hooks->context, shell, node);
    return (NodeMeaning){words_copy(shell->arena, WORDS(node_key(node->kind)))};
}

void shell_reach(Shell *shell, const Node *node) {
    const ShellHooks *hooks = &shell->job->hooks;
    if (hooks->reach)
        hooks->reach(hooks->context, node);
}

bool shell_enter(Shell *shell) {
    const ShellHooks *hooks = &shell->job->hooks;
    if (!shell->stopped && hooks->enter && !hooks->enter(hooks->context))
        shell_stop(shell, ENDED_INTERRUPTED);
    return !shell->stopped;
}

void shell_leave(Shell *shell, const Pipeline *pipeline, bool failed) {
    const ShellHooks *hooks = &shell->job->hooks;
    if (hooks->leave)
        hooks->leave(hooks->context, shell, pipeline, failed);
}
