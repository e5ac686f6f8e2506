#include "launch/sweep.h"

#include "launch/buffers.h"
#include "launch/data_files.h"
#include "launch/geometry.h"
#include "launch/layout.h"
#include "launch/section.h"

// After a few, a failing combination is only named, with the line at which it failed.
enum { MOST_DETAILED = 3, MOST_RECORDED = 16, MOST_NAMED = 40 };

typedef struct Sweeper {
    Sweep sweep;
    Execution blank;
    bool has_matched;
    Ending matching;           // how that ended
    Words failures;            // "M=33, N=65, at line 9"
    const char *first_failure; // as --with takes it
    size_t visited;
} Sweeper;

static bool has_directive(const LaunchScript *script, DirectiveKind kind) {
    VEC_EACH (section, &script->sections) {
        VEC_EACH (directive, &section->directives) {
            if (directive->kind == kind)
                return true;
        }
    }
    return false;
}

static bool suits(const Section *section, const Device *device) {
    int64_t largest = 0;
    return !str_to_int(str_of(device_property(device, "max_work_group_size")), &largest) ||
           section->needs_group <= (size_t)largest;
}

static void say_where(const Execution *execution) {
    const char *values = combination_describe(execution->sweep->arena, execution->sweep->script,
                                              execution->combination, ", ");
    if (execution->section->name)
        diag_hint(execution->scope.diag, "in the test '%s'", execution->section->name);
    if (values)
        diag_hint(execution->scope.diag, "with %s", values);
}

static Execution execution_for(const Sweeper *sweeper, const Combination *combination,
                               const Section *section) {
    Execution execution = sweeper->blank;
    execution.combination = combination;
    execution.section = section;
    execution.scope.bindings = combination->bindings;
    return execution;
}

static Ending match_kernels(Sweeper *sweeper) {
    const LaunchScript *script = sweeper->sweep.script;
    Runtime *runtime = sweeper->blank.runtime;
    KernelInfo info;
    if (script->required_kernel.text.len) {
        runtime->loc = script->required_kernel.loc;
        sweeper->sweep.has_card = true;
        Ending ending = runtime->find_kernel(runtime, sweeper->sweep.arena, 0,
                                             script->required_kernel.text.ptr, &info);
        if (ending != ENDED_PASSED)
            return ending;
    }
    VEC_EACH (combination, &sweeper->sweep.combinations->all) {
        VEC_EACH (section, &script->sections) {
            Execution execution = execution_for(sweeper, combination, section);
            Ending ending =
                suits(section, execution.scope.device) ? section_match(&execution) : ENDED_PASSED;
            if (ending == ENDED_MALFORMED)
                say_where(&execution);
            if (ending != ENDED_PASSED)
                return ending;
        }
    }
    return ENDED_PASSED;
}

// Every launch of every combination is matched with its kernel before the first one runs. That
// needs the device, so it waits until the first inputs are ready.
static Ending match_once(void *context) {
    Sweeper *sweeper = context;
    if (sweeper->has_matched)
        return sweeper->matching;
    sweeper->has_matched = true;
    sweeper->blank.report->phase = LAUNCH_MATCHING;
    sweeper->matching = match_kernels(sweeper);
    if (sweeper->matching == ENDED_PASSED)
        sweeper->blank.report->phase = LAUNCH_RUNNING;
    return sweeper->matching;
}

static bool must_stop(const Sweeper *sweeper, Ending ending) {
    return (ending != ENDED_PASSED && ending != ENDED_FAILED && ending != ENDED_SELF_SKIPPED) ||
           sweeper->matching != ENDED_PASSED;
}

// A failure outranks a skip. Any other ending stops the sweep.
static Ending worse(Ending so_far, Ending ending) {
    return ending == ENDED_PASSED || (ending == ENDED_SELF_SKIPPED && so_far != ENDED_PASSED)
               ? so_far
               : ending;
}

// Sections are independent, so a mismatch in one does not end the combination.
static Ending run_combination(Sweeper *sweeper, const Combination *combination) {
    Ending worst = ENDED_PASSED;
    VEC_EACH (section, &sweeper->sweep.script->sections) {
        Execution execution = execution_for(sweeper, combination, section);
        if (!suits(section, execution.scope.device))
            continue;
        Ending ending = section_run(&execution, &(Gate){sweeper, match_once});
        worst = worse(worst, ending);
        if (ending != ENDED_PASSED && ending != ENDED_SELF_SKIPPED &&
            sweeper->matching == ENDED_PASSED)
            say_where(&execution);
        if (must_stop(sweeper, ending))
            break;
    }
    return worst;
}

static void note_failure(Sweeper *sweeper, const Combination *combination, size_t said_before,
                         int line) {
    Arena *arena = sweeper->sweep.arena;
    const LaunchScript *script = sweeper->sweep.script;
    LaunchReport *report = sweeper->blank.report;
    const char *values = combination_describe(arena, script, combination, ", ");
    VEC_EACH (build, &combination->builds)
        places_add(arena, &report->failed_builds, *build);
    if (!values)
        return;
    if (!sweeper->first_failure)
        sweeper->first_failure = combination_describe(arena, script, combination, ",");
    VEC_PUSH(arena, &report->failed_combinations, values);
    VEC_PUSH(arena, &sweeper->failures,
             line ? str_printf(arena, "%s, at line %d", values, line) : values);
    if (sweeper->failures.count > MOST_DETAILED && !sweeper->sweep.device_failed)
        buf_set_len(&sweeper->blank.scope.diag->text, said_before);
    if (report->mismatches.count > MOST_RECORDED)
        report->mismatches.count = MOST_RECORDED;
}

static void list_failures(const Sweeper *sweeper) {
    Arena *arena = sweeper->sweep.arena;
    const LaunchScript *script = sweeper->sweep.script;
    Diag *diag = sweeper->blank.scope.diag;
    size_t total = sweeper->sweep.combinations->all.count, failed = sweeper->failures.count;
    const Loop *loop = script->loops.items;
    if (!failed || total == 1)
        return;
    while (loop->kind == LOOP_LET)
        loop++;
    diag_report_error(diag, loop->loc, "%zu of %zu combinations failed%s", failed, total,
                      sweeper->visited < total
                          ? str_printf(arena, ", and %zu were not tried", total - sweeper->visited)
                          : "");
    for (size_t i = 0; i < failed && i < MOST_NAMED; i++)
        diag_hint(diag, "%s", sweeper->failures.items[i]);
    if (failed > MOST_NAMED)
        diag_hint(diag, "... and %zu more", failed - MOST_NAMED);
    diag_hint(diag, "to run one alone, add %s",
              words_quote(arena, WORDS("--with", sweeper->first_failure)));
}

static Ending run_combinations(Sweeper *sweeper) {
    Diag *diag = sweeper->blank.scope.diag;
    Ending worst = ENDED_PASSED;
    VEC_EACH (combination, &sweeper->sweep.combinations->all) {
        size_t said = diag->text.len;
        int first_line = diag->first_error_line, errors = diag->errors;
        diag->errors = diag->first_error_line = 0;
        Ending ending = run_combination(sweeper, combination);
        sweeper->visited++;
        if (ending == ENDED_FAILED && sweeper->matching == ENDED_PASSED)
            note_failure(sweeper, combination, said, diag->first_error_line);
        diag->first_error_line = errors ? first_line : diag->first_error_line;
        diag->errors += errors;
        worst = worse(worst, ending);
        if (must_stop(sweeper, ending) || sweeper->sweep.device_failed ||
            (ending == ENDED_FAILED && sweeper->sweep.script->options.stops_at_failure))
            break;
    }
    list_failures(sweeper);
    if (worst == ENDED_FAILED && sweeper->matching == ENDED_PASSED && !sweeper->sweep.device_failed)
        sweeper->blank.report->reason = NULL;
    return worst;
}

static bool may_go_on(Scope *scope) {
    Execution *execution = (Execution *)scope;
    return execution_call(execution, execution->runtime->check_time(execution->runtime));
}

static Ending check_whole(Sweeper *sweeper) {
    const LaunchScript *script = sweeper->sweep.script;
    if (!script->format->may_only_build && !has_directive(script, DIRECTIVE_LAUNCH)) {
        diag_report_error(sweeper->blank.scope.diag, (Loc){script->path, 1},
                          "it builds, but has no LAUNCH: line");
        return ENDED_MALFORMED;
    }
    VEC_EACH (section, &script->sections)
        if (suits(section, sweeper->blank.scope.device))
            return ENDED_PASSED;
    Ending ending = match_once(sweeper);
    if (ending != ENDED_PASSED || !script->sections.count)
        return ending;
    sweeper->blank.report->reason = "local_size is larger than the device's work-groups";
    return ENDED_SELF_SKIPPED;
}

Ending sweep_run(Arena *arena, const LaunchScript *script, const Device *device, Runtime *runtime,
                 LaunchReport *report, LaunchPhase last) {
    Combinations combinations;
    report->phase = LAUNCH_MATCHING;
    Ending ending =
        combinations_make(arena, script, device, &combinations, &report->reason, runtime->diag);
    if (ending != ENDED_PASSED)
        return ending;
    Scope scope = {runtime->diag,
                   .device = device,
                   .packs_triples = !runtime->layout.pads_triples,
                   .view = buffer_view,
                   .launch_property = geometry_property,
                   .size_of = layout_size_of,
                   .may_go_on = runtime->check_time ? may_go_on : NULL};
    Sweeper sweeper = {
        {arena, script, &combinations,
         .last_users = ARENA_ARRAY(arena, const Combination *, combinations.builds.count)},
        {scope, .sweep = &sweeper.sweep, .runtime = runtime, .report = report}};
    ending = check_whole(&sweeper);
    if (ending != ENDED_PASSED)
        return ending;
    ending = last == LAUNCH_MATCHING ? match_once(&sweeper) : run_combinations(&sweeper);
    if (ending == ENDED_PASSED && !data_files_publish(&sweeper.sweep, report, runtime->diag))
        return ENDED_MALFORMED;
    return ending;
}
