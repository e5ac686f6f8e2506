// Runs a script: each section in each combination, directive by directive.
#include "launch/launch_script.h"

#include "launch/execution.h"
#include "launch/piglit/piglit.h"

LaunchScript *launch_script_parse(Arena *arena, const char *path, Str text, const char *format,
                                  Diag *diag) {
    LaunchScript *script = ARENA_NEW(arena, LaunchScript);
    *script = (LaunchScript){path, str_without_bom(text), path};
    if (format && !str_is(str_of(format), "piglit")) {
        diag_report_error(diag, NOWHERE, "unknown launch format '%s'; there is only piglit",
                          format);
        return NULL;
    }
    bool read =
        format ? piglit_read(arena, script, diag) : plan_read_directives(arena, script, diag);
    return read ? script : NULL;
}

Ending launch_script_builds(Arena *arena, const LaunchScript *script, const Device *device,
                            KernelBuilds *builds, const char **reason, Diag *diag) {
    Combinations combinations;
    Ending ending = combinations_make(arena, script, device, &combinations, reason, diag);
    *builds = combinations.builds;
    return ending;
}

static bool has_directive(const LaunchScript *script, DirectiveKind kind) {
    VEC_EACH (section, &script->sections) {
        VEC_EACH (directive, &section->directives) {
            if (directive->kind == kind)
                return true;
        }
    }
    return false;
}

bool launch_script_checks(const LaunchScript *script) {
    return has_directive(script, DIRECTIVE_EXPECT);
}

// Within a queue, order is the queue's own. Across queues, a launch waits for the last one that
// had each of its buffers, and so for all earlier ones.
static void order_after_users(Execution *execution, const LaunchPlan *plan, Dispatch *dispatch) {
    VEC_EACH (operand, &plan->operands) {
        if (operand->kind != OPERAND_BUFFER)
            continue;
        const Buffer *buffer = &execution->buffers[operand->buffer];
        bool ordered = !buffer->event || buffer->queue == dispatch->queue;
        VEC_EACH (event, &dispatch->after)
            ordered |= *event == buffer->event;
        if (!ordered)
            VEC_PUSH(&execution->arena, &dispatch->after, buffer->event);
    }
}

static bool launch(Execution *execution, const Directive *directive) {
    Runtime *runtime = execution->runtime;
    Geometry *geometry = ARENA_NEW(&execution->arena, Geometry);
    RuntimeEvent *event = NULL;
    if (!geometry_find_kernel(execution, directive, geometry) ||
        !geometry_measure(execution, geometry) || !arguments_make(execution, geometry))
        return false;
    order_after_users(execution, &directive->launch, &geometry->dispatch);
    if (!execution_call(execution, runtime->launch(runtime, &geometry->dispatch,
                                                   execution->uses_queues ? &event : NULL))) {
        geometry_explain_refusal(execution, geometry);
        return false;
    }
    VEC_EACH (operand, &directive->launch.operands) {
        if (operand->kind != OPERAND_BUFFER)
            continue;
        Buffer *buffer = &execution->buffers[operand->buffer];
        buffer->stale = true;
        buffer->user = directive;
        buffer->event = event;
        buffer->queue = geometry->dispatch.queue;
    }
    execution->last_launch = directive;
    return true;
}

static bool carry_out(Execution *execution, const Directive *directive) {
    execution_enter(execution, directive);
    execution->scope.terms = 0;
    if (directive->kind == DIRECTIVE_LAUNCH)
        return launch(execution, directive);
    if (directive->kind == DIRECTIVE_EXPECT)
        return expect_check(execution, &directive->expect);
    Geometry *latest = execution->geometry;
    bool declared = buffer_declare(execution, &directive->buffer);
    execution->geometry = latest;
    return declared;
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

static Ending run_directives(Execution *execution) {
    Runtime *runtime = execution->runtime;
    execution->buffers = ARENA_ARRAY(&execution->arena, Buffer, execution->section->buffer_count);
    VEC_EACH (directive, &execution->section->directives)
        execution->uses_queues |=
            directive->kind == DIRECTIVE_LAUNCH && directive->launch.queue.count;
    VEC_EACH (directive, &execution->section->directives) {
        if (carry_out(execution, directive))
            continue;
        blame_poison(execution);
        Ending ending = scope_ending(&execution->scope);
        // An overrun of another buffer may be the cause of a mismatch.
        if (ending == ENDED_FAILED && !execution->device_failed)
            buffers_check_guards(execution);
        return execution->device_failed ? execution->scope.ending : ending;
    }
    if (execution->last_launch)
        execution_enter(execution, execution->last_launch);
    bool passed =
        execution_call(execution, runtime->finish(runtime)) && buffers_check_guards(execution);
    return passed ? ENDED_PASSED : execution->scope.ending;
}

static Ending run_once(Execution execution, PoisonRecord *poison) {
    execution.poison = poison;
    Ending ending = run_directives(&execution);
    execution.runtime->reset(execution.runtime);
    arena_release(&execution.arena);
    return ending;
}

static Ending run_section(const Execution *blank) {
    Runtime *runtime = blank->runtime;
    PoisonRecord poison = {0};
    Ending ending = run_once(*blank, &poison);
    VEC_EACH (sighting, &poison.sightings)
        poison.confirming |= sighting->watch->held_poison != NULL;
    if (ending == ENDED_PASSED && poison.confirming) {
        if (runtime->mute)
            runtime->mute(runtime, true);
        ending = run_once(*blank, &poison);
        if (runtime->mute)
            runtime->mute(runtime, false);
    }
    arena_release(&poison.arena);
    return ending;
}

static Ending check_launches(const Execution *blank) {
    Execution execution = *blank;
    bool sound = true;
    VEC_EACH (directive, &execution.section->directives) {
        Geometry geometry;
        if (!sound || directive->kind != DIRECTIVE_LAUNCH)
            continue;
        execution_enter(&execution, directive);
        sound = geometry_find_kernel(&execution, directive, &geometry) &&
                arguments_check(&execution, &geometry);
    }
    execution.runtime->reset(execution.runtime);
    arena_release(&execution.arena);
    return sound ? ENDED_PASSED : scope_ending(&execution.scope);
}

static bool suits(const Section *section, const Device *device) {
    int64_t largest = 0;
    return !str_to_int(str_of(device_property(device, "max_work_group_size")), &largest) ||
           section->needs_group <= (size_t)largest;
}

// Sections are independent, so a mismatch in one does not end the combination.
static Ending visit_combination(Arena *arena, const LaunchScript *script, Execution *blank,
                                Ending (*visit)(const Execution *)) {
    Diag *diag = blank->scope.diag;
    Ending worst = ENDED_PASSED;
    blank->scope.bindings = blank->combination->bindings;
    VEC_EACH (section, &script->sections) {
        blank->section = section;
        Ending ending = suits(section, blank->scope.device) ? visit(blank) : ENDED_PASSED;
        if (ending == ENDED_PASSED)
            continue;
        worst = ending;
        if (section->name)
            diag_hint(diag, "in the test '%s'", section->name);
        if (script->loops.count)
            diag_hint(diag, "with %s", combination_describe(arena, blank->combination->bindings));
        if (ending != ENDED_FAILED)
            break;
    }
    return worst;
}

static Ending find_piglit_kernel(Arena *arena, const LaunchScript *script, Runtime *runtime) {
    if (!script->piglit || !script->piglit->kernel.text.len)
        return ENDED_PASSED;
    KernelInfo info;
    runtime->loc = script->piglit->kernel.loc;
    Ending ending = runtime->find_kernel(runtime, arena, 0, script->piglit->kernel.text.ptr, &info);
    runtime->reset(runtime);
    return ending;
}

Ending launch_script_run(Arena *arena, const LaunchScript *script, const Device *device,
                         Runtime *runtime, const char **reason) {
    Diag *diag = runtime->diag;
    Combinations combinations;
    Ending ending = combinations_make(arena, script, device, &combinations, reason, diag);
    if (ending != ENDED_PASSED)
        return ending;
    if (!script->piglit && !has_directive(script, DIRECTIVE_LAUNCH)) {
        diag_report_error(diag, (Loc){script->path, 1}, "it builds, but has no LAUNCH: line");
        return ENDED_MALFORMED;
    }
    ending = find_piglit_kernel(arena, script, runtime);
    if (ending != ENDED_PASSED)
        return ending;
    bool any_suits = !script->sections.count;
    VEC_EACH (section, &script->sections)
        any_suits |= suits(section, device);
    if (!any_suits) {
        *reason = "local_size is larger than the device's work-groups";
        return ENDED_SELF_SKIPPED;
    }
    Scope scope = {diag, .device = device, .view = buffer_view,
                   .launch_property = geometry_property};
    Execution blank = {scope, .runtime = runtime, .combinations = &combinations};
    // Every launch of every combination is checked before the first is made.
    Ending (*const passes[])(const Execution *) = {check_launches, run_section};
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++) {
        for (size_t i = 0; ending == ENDED_PASSED && i < combinations.all.count; i++) {
            blank.combination = &combinations.all.items[i];
            ending = visit_combination(arena, script, &blank, passes[pass]);
        }
    }
    return ending;
}
