#include "launch/spoilers.h"

#include "launch/transfers.h"

bool spoilers_before_launch(Execution *execution, const LaunchPlan *launch) {
    VEC_EACH (taken, &launch->taken) {
        Buffer *buffer = &execution->buffers[*taken];
        if (buffer->plan->use->is_watched && !transfer_refresh(execution, buffer))
            return false;
    }
    return true;
}

static bool was_changed_by(const Buffer *buffer, const Directive *launch) {
    VEC_EACH (changer, &buffer->state.changers)
        if (*changer == launch)
            return true;
    return false;
}

// The launch that changed the input on the way to the result, or NULL. That is the launch that
// wrote the result, or an earlier one whose change to the input no launch used.
static const Directive *find_spoiler(const Execution *execution, InputRead read,
                                     const Directive *writer) {
    const Buffer *input = &execution->buffers[read.buffer];
    const Directive *reader = &execution->section->directives.items[read.at];
    if (writer < reader && was_changed_by(input, writer))
        return read.through == SIZE_MAX || was_changed_by(&execution->buffers[read.through], reader)
                   ? writer
                   : NULL;
    const Directive *last = input->state.user;
    bool is_stage = read.through == SIZE_MAX && last && last < writer && last < reader &&
                    was_changed_by(input, last) && directive_takes_another(last, read.buffer);
    return is_stage ? last : NULL;
}

static bool report_spoiled(Execution *execution, InputRead read, const Directive *spoiler) {
    const char *name = execution->buffers[read.buffer].view.name;
    Diag *diag = execution->scope.diag;
    (void)scope_failure(
        &execution->scope,
        "the kernel changed its input %s, which the wanted values are computed from", name);
    if (read.through == SIZE_MAX)
        diag_hint(diag,
                  "if the launch on line %d is meant to, write initial(%s) for its values as "
                  "declared, or now(%s) for those that the kernel left",
                  spoiler->loc.line, name, name);
    else
        diag_hint(diag,
                  "if the launch on line %d is meant to, run the reference first, or write now(%s)",
                  spoiler->loc.line, execution->buffers[read.through].view.name);
    return false;
}

bool spoilers_check(Execution *execution, const CheckPlan *check) {
    if (!check->inputs.count)
        return true;
    Buffer *checked = &execution->buffers[check->result];
    if (!transfer_refresh(execution, checked))
        return false;
    const BufferState *state = &checked->state;
    const Directive *writer = state->changers.count ? *VEC_LAST(&state->changers) : state->user;
    VEC_EACH (read, &check->inputs) {
        if (!transfer_refresh(execution, &execution->buffers[read->buffer]) ||
            (read->through != SIZE_MAX &&
             !transfer_refresh(execution, &execution->buffers[read->through])))
            return false;
        const Directive *spoiler = writer ? find_spoiler(execution, *read, writer) : NULL;
        if (spoiler)
            return report_spoiled(execution, *read, spoiler);
    }
    return true;
}
