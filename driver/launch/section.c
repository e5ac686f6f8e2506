#include "launch/section.h"

#include "launch/arguments.h"
#include "launch/assertion.h"
#include "launch/backlog.h"
#include "launch/buffers.h"
#include "launch/expect.h"
#include "launch/geometry.h"
#include "launch/handles.h"
#include "launch/layout.h"
#include "launch/saving.h"
#include "launch/shader_arguments.h"
#include "launch/shader_pipeline.h"
#include "launch/spoilers.h"
#include "launch/transfers.h"

// How a launch's arguments find their places.
typedef struct Passing {
    bool (*check)(Execution *, const Geometry *);
    bool (*make)(Execution *, Geometry *);
} Passing;

static Passing passing_of(const Geometry *geometry) {
    if (geometry->directive->launch.pipeline)
        return (Passing){shader_pipeline_check, shader_pipeline_bind};
    return geometry->info.shader ? (Passing){shader_arguments_check, shader_arguments_make}
                                 : (Passing){arguments_check, arguments_make};
}

// A queue keeps its own launches in order. Across queues, a launch waits for the last launch that
// took each of its buffers, and so for all earlier ones.
static void order_after_users(Execution *execution, const LaunchPlan *plan, Dispatch *dispatch) {
    VEC_EACH (taken, &plan->taken) {
        const Buffer *buffer = &execution->buffers[*taken];
        bool ordered = !buffer->event || buffer->queue == dispatch->queue;
        VEC_EACH (event, &dispatch->after)
            ordered |= *event == buffer->event;
        if (!ordered)
            VEC_PUSH(&execution->arena, &dispatch->after, buffer->event);
    }
}

static bool launch(Execution *execution, const Directive *directive) {
    Runtime *runtime = execution->runtime;
    const LaunchPlan *plan = &directive->launch;
    Geometry *geometry = ARENA_NEW(&execution->arena, Geometry);
    RuntimeEvent *event = NULL;
    if (!geometry_find_kernel(execution, directive, geometry) ||
        !geometry_measure(execution, geometry) || !handles_upload(execution, plan) ||
        !spoilers_before_launch(execution, plan) || !passing_of(geometry).make(execution, geometry))
        return false;
    order_after_users(execution, plan, &geometry->dispatch);
    if (!execution_call(execution, runtime->launch(runtime, &geometry->dispatch,
                                                   execution->uses_queues ? &event : NULL)))
        return false;
    VEC_EACH (taken, &plan->taken) {
        Buffer *buffer = &execution->buffers[*taken];
        buffer->state.stale = true;
        buffer->state.user = directive;
        buffer->event = event;
        buffer->queue = geometry->dispatch.queue;
    }
    execution->last_launch = directive;
    return true;
}

// A failure on a line that read poison most likely comes from that.
static void blame_poison(const Execution *execution) {
    VEC_EACH (sighting, &execution->poison->sightings) {
        const PoisonWatch *watch = sighting->watch;
        if (sighting->directive == execution->directive && watch->was_read && !watch->confirming)
            diag_hint(execution->scope.diag,
                      "this line reads %s[%zu], which holds poison: never written",
                      sighting->buffer, watch->read_at);
    }
}

static bool declare(Execution *execution, const BufferPlan *plan) {
    Geometry *latest = execution->geometry;
    bool declared = buffer_declare(execution, plan);
    execution->geometry = latest;
    return declared;
}

static bool perform(Execution *execution, const Directive *directive) {
    const CheckPlan *check = &directive->check;
    switch (directive->kind) {
    case DIRECTIVE_LAUNCH:
        return launch(execution, directive);
    case DIRECTIVE_EXPECT:
        return (check->details ? execution->sweep->script->format->check : expect_check)(execution,
                                                                                         check);
    case DIRECTIVE_ASSERT:
        return assertion_check(execution, check);
    case DIRECTIVE_COPY:
        return transfer_copy(execution, &execution->buffers[directive->copy.from],
                             &execution->buffers[directive->copy.to]);
    default:
        return declare(execution, directive->buffer);
    }
}

static bool carry_out(Execution *execution, const Directive *directive) {
    execution_enter(execution, directive);
    execution->scope.terms = 0;
    bool done = perform(execution, directive);
    if (!done)
        blame_poison(execution);
    return done;
}

static bool prepare(Execution *execution) {
    const Section *section = execution->section;
    execution->buffers = ARENA_ARRAY(&execution->arena, Buffer, section->buffers.count);
    for (size_t place = 0; place < section->buffers.count; place++)
        execution->buffers[place].plan = section->buffers.items[place];
    execution->runtime->loc = (Loc){execution->sweep->script->path};
    if (!execution_reserve(execution, buffers_foresee(execution)))
        return false;
    VEC_EACH (directive, &section->directives) {
        execution->uses_queues |=
            directive->kind == DIRECTIVE_LAUNCH && directive->launch.queue.count;
        if (directive->stage == STAGE_BEFORE && !carry_out(execution, directive))
            return false;
    }
    return true;
}

static bool drive(Execution *execution, Backlog *backlog) {
    VEC_EACH (directive, &execution->section->directives) {
        if (directive->stage == STAGE_BEFORE)
            continue;
        execution_enter(execution, directive);
        if (directive->stage == STAGE_AFTER && backlog_should_take(backlog, directive)) {
            if (!backlog_take(backlog, directive))
                return false;
            continue;
        }
        if (directive->kind == DIRECTIVE_LAUNCH && !backlog_before_launch(backlog))
            return false;
        if (!carry_out(execution, directive))
            return false;
    }
    return true;
}

// Reads back all that the host will need, so that the card can be given back.
static bool collect(Execution *execution, Backlog *backlog, bool passed) {
    Runtime *runtime = execution->runtime;
    if (!execution->last_launch)
        return true;
    execution_enter(execution, execution->last_launch);
    return (!passed || backlog_fetch(backlog)) && saving_fetch(execution) &&
           transfers_fetch_guards(execution) && execution_call(execution, runtime->finish(runtime));
}

static Ending conclude(Execution *execution, Backlog *backlog, bool passed) {
    // Freeing large buffers is long work too.
    enum { BYTES_FREED_IN_A_NANOSECOND = 4 };
    Ending ending = passed ? ENDED_PASSED : scope_ending(&execution->scope);
    // After a mismatch too, since an overrun of another buffer may be its cause.
    bool has_results = (passed || (ending == ENDED_FAILED && !execution->device_failed)) &&
                       collect(execution, backlog, passed);
    execution_close(execution);
    if (!has_results)
        return execution->device_failed ? execution->scope.ending : ending;
    if (backlog->entries.count ||
        execution_is_long(execution, (double)execution->host_bytes / BYTES_FREED_IN_A_NANOSECOND))
        execution_give_back(execution);
    if (passed && !backlog_work_off(backlog))
        ending = scope_ending(&execution->scope);
    if ((ending == ENDED_PASSED || ending == ENDED_FAILED) && !transfers_check_guards(execution))
        ending = ENDED_FAILED;
    if (ending == ENDED_FAILED)
        saving_write(execution);
    return ending;
}

static Ending run_once(Execution execution, PoisonRecord *poison, const Gate *gate) {
    Backlog backlog = {&execution, carry_out};
    execution.poison = poison;
    bool passed = prepare(&execution);
    Ending ending = passed ? gate->pass(gate->context) : ENDED_PASSED;
    if (ending == ENDED_PASSED)
        ending = conclude(&execution, &backlog, passed && drive(&execution, &backlog));
    execution_close(&execution);
    execution.sweep->device_failed |= execution.device_failed && ending != ENDED_SELF_SKIPPED;
    arena_release(&execution.arena);
    return ending;
}

Ending section_run(const Execution *blank, const Gate *gate) {
    PoisonRecord poison = {0};
    Ending ending = run_once(*blank, &poison, gate);
    VEC_EACH (sighting, &poison.sightings)
        poison.confirming |= sighting->watch->held_poison != NULL;
    if (ending == ENDED_PASSED && poison.confirming)
        ending = run_once(*blank, &poison, gate);
    arena_release(&poison.arena);
    return ending;
}

Ending section_match(const Execution *blank) {
    Execution execution = *blank;
    bool sound = layout_confirm_structs(&execution);
    VEC_EACH (directive, &execution.section->directives) {
        Geometry geometry;
        if (!sound || directive->kind != DIRECTIVE_LAUNCH)
            continue;
        execution_enter(&execution, directive);
        sound = geometry_find_kernel(&execution, directive, &geometry) &&
                passing_of(&geometry).check(&execution, &geometry);
    }
    arena_release(&execution.arena);
    return sound ? ENDED_PASSED : scope_ending(&execution.scope);
}
