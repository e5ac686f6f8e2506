#include "plan/plan.h"

#include "base/path.h"
#include "bundle/bundle.h"
#include "model/ties.h"
#include "plan/case_builds.h"
#include "plan/device_use.h"
#include "plan/lint.h"
#include "script/gate.h"
#include "script/nodes.h"
#include "suite/cases.h"

typedef struct Planner {
    Run *run;
    Arena *arena;
    Plan plan;
    Source source;
    bool is_placed; // the test has a job on an earlier lane
    Diag diag;
} Planner;

bool source_is_strict(const Run *run, const Test *test) {
    return run->options->strict || test->config->strict;
}

TestResult plan_blank_result(Arena *arena, const Test *test) {
    const Suite *suite = test->config->suite;
    return (TestResult){.suite = suite->name,
                        .shared_name = suite->shared_name,
                        .path = test->path,
                        .source = path_join(arena, suite->source_root, test->file),
                        .origin = test->test_case && test->test_case->name && !test_entry(test)
                                      ? test->file
                                      : NULL};
}

void plan_add_warnings(Arena *arena, const Diag *diag, Words *warnings) {
    Str rest = buf_str(&diag->text), line;
    while (str_next_line(&rest, &line)) {
        if (warnings->count && str_starts(line, STR(" ")))
            *VEC_LAST(warnings) = str_printf(arena, "%s\n%.*s", *VEC_LAST(warnings), STR_ARG(line));
        else
            VEC_PUSH(arena, warnings, str_dup(arena, line));
    }
}

static const Device *lane_device(const Planner *planner, int lane) {
    return lane == NONE ? NULL : planner->run->lanes.items[lane].devices.items[0];
}

static DeviceResult *add_cell(Planner *planner, int lane, Ending ending, const char *reason) {
    const Device *device = lane_device(planner, lane);
    VEC_PUSH(planner->arena, &planner->plan.cells,
             (DeviceResult){.id = device ? device->id : NULL,
                            .kind = device ? device->kind : NULL,
                            .verdict = verdict_of((Judgement){ending}),
                            .reason = reason});
    return VEC_LAST(&planner->plan.cells);
}

static void add_job(Planner *planner, int lane, const Gate *gate) {
    const RunOptions *options = planner->run->options;
    Plan *plan = &planner->plan;
    planner->is_placed = true;
    bool xfail = (gate->expected_to_fail || plan->test->xfail) && !plan->test->xfail_not;
    if (xfail && options->exclude_xfail) {
        add_cell(planner, lane, ENDED_EXCLUDED, "it is expected to fail, and --exclude-xfail");
    } else if (options->mode == MODE_DRY_RUN) {
        add_cell(planner, lane, ENDED_DRY_RUN, NULL)->forced = !gate->runs;
    } else if (options->no_execute) {
        add_cell(planner, lane, ENDED_NOT_EXECUTED, NULL)->forced = !gate->runs;
    } else {
        plan->jobs[plan->job_count++] = (Job){.lane = lane,
                                              .cell = (int)plan->cells.count,
                                              .expected_to_fail = xfail && gate->runs,
                                              .forced = !gate->runs};
        DeviceResult *cell =
            add_cell(planner, lane, ENDED_NOT_REACHED, gate->runs ? NULL : gate->reason);
        cell->forced = !gate->runs;
        cell->missing = gate->runs ? (Words){0} : gate->missing;
    }
}

static void add_skip(Planner *planner, int lane, const char *reason, Words missing) {
    add_cell(planner, lane, ENDED_UNSUPPORTED, reason)->missing =
        words_copy(planner->arena, missing);
}

// A case that its source did not list here gets the result of that build, but not its time, which
// would then count once for each case.
static void add_missing_case(Planner *planner, int lane, const DeviceResult *build) {
    DeviceResult *cell = add_cell(planner, lane, ENDED_UNSUPPORTED, build->reason);
    cell->verdict = build->verdict;
    cell->output = build->output;
    cell->line = build->line;
    cell->reproduce = build->reproduce;
    cell->forced = build->forced;
}

static Vocabulary known_when_building(Arena *arena, const Suite *suite) {
    Vocabulary known = {0};
    VEC_EACH (name, &suite->known_when_building) {
        Str stem, rest;
        Words *list = str_cut(str_of(*name), '*', &stem, &rest) ? &known.prefixes : &known.names;
        VEC_PUSH(arena, list, str_dup(arena, stem));
    }
    return known;
}

static bool decide(Planner *planner, const Script *script, int lane, Gate *gate) {
    const Device *device = lane_device(planner, lane);
    FeatureView view = {.host = &planner->plan.test->config->features,
                        .test = &planner->source.built_with,
                        .device = device ? &device->features : NULL};
    if (!device || !device->target_only)
        return gate_decide(planner->arena, script, view, gate, &planner->diag);
    Vocabulary known = known_when_building(planner->arena, planner->plan.test->config->suite);
    return gate_decide_build(planner->arena, script, view, &known, gate, &planner->diag);
}

// --run-unsupported overrides UNSUPPORTED and `REQUIRES: false`. Any other REQUIRES must hold.
static bool may_force(Planner *planner, int lane) {
    if (!planner->run->options->run_unsupported)
        return false;
    Script script = planner->source.script;
    script.unsupported = script.required = (Clauses){0};
    VEC_EACH (need, &planner->source.script.required)
        if (!str_is(str_trim(need->text), "false"))
            VEC_PUSH(planner->arena, &script.required, *need);
    Gate gate;
    return decide(planner, &script, lane, &gate) && gate.runs;
}

static bool plan_lane(Planner *planner, int lane) {
    Gate gate;
    if (!decide(planner, &planner->source.script, lane, &gate))
        return false;
    const TestCase *test_case = planner->plan.test->test_case;
    if (gate.runs && test_case && test_case->is_off)
        gate = (Gate){.reason =
                          test_case->entry ? "it is DISABLED" : "the case is hidden or DISABLED_"};
    DeviceResult instead;
    const Ties *ties = planner->plan.test->ties;
    int wanted = planner->plan.devices;
    int twins = lane == NONE ? 1 : (int)planner->run->lanes.items[lane].devices.count;
    if (!gate.runs && !may_force(planner, lane))
        add_skip(planner, lane, gate.reason, gate.missing);
    else if (wanted > twins && planner->run->options->mode != MODE_BUILD_ONLY)
        add_skip(planner, lane,
                 str_printf(planner->arena, "DEVICES: %d, and this kind has %d", wanted, twins),
                 WORDS(str_printf(planner->arena, "%d devices", wanted)));
    else if (ties && ties->is_fixture && planner->is_placed)
        add_skip(planner, lane, "a fixture is set up and cleaned up once, on its first device",
                 (Words){0});
    else if (case_is_missing(planner->plan.test, lane_device(planner, lane), &instead))
        add_missing_case(planner, lane, &instead);
    else
        add_job(planner, lane, &gate);
    return true;
}

static bool in_suite(const Suite *suite, const Device *device) {
    VEC_EACH (own, &suite->devices)
        if (*own == device)
            return true;
    return false;
}

// For a file that needs a device, when the suite has none of the back ends that can run it.
static bool plan_without_device(Planner *planner, Words backends) {
    Gate gate;
    if (!decide(planner, &planner->source.script, NONE, &gate))
        return false;
    const Test *test = planner->plan.test;
    const char *names = words_join(planner->arena, backends, " or ");
    for (int lane = 0; lane < (int)planner->run->lanes.count; lane++)
        if (in_suite(test->config->suite, lane_device(planner, lane)))
            add_skip(
                planner, lane,
                str_printf(planner->arena, "a %s file needs %s", planner->source.suffix, names),
                WORDS(names));
    if (planner->plan.cells.count)
        planner->plan.foreign = names;
    else
        add_skip(planner, NONE,
                 str_printf(planner->arena, "it needs a device, and there is none of %s", names),
                 WORDS(names));
    return true;
}

static bool plan_devices(Planner *planner) {
    const Test *test = planner->plan.test;
    Words backends = device_backends(planner->arena, &planner->source);
    // Under --each-device a test of several devices still needs its whole pool.
    bool whole_pools = !planner->run->options->each_device || planner->plan.devices != 1;
    for (int lane = 0; lane < (int)planner->run->lanes.count; lane++) {
        const Lane *each = &planner->run->lanes.items[lane];
        const Device *device = each->devices.items[0];
        if ((whole_pools ? each->is_pool : each->devices.count == 1) &&
            in_suite(test->config->suite, device) && words_has(backends, device->backend) &&
            !plan_lane(planner, lane))
            return false;
    }
    return planner->plan.cells.count || plan_without_device(planner, backends);
}

static bool opens_with_launch(const Script *script) {
    VEC_EACH (step, &script->steps)
        if (step->kind == STEP_RUN)
            return str_starts(str_trim(step->text), str_of(node_key(NODE_LAUNCH)));
    return false;
}

static bool plan_source(Planner *planner) {
    Run *run = planner->run;
    const Source *source = &planner->source;
    Diag *diag = &planner->diag;
    if (!source_load(planner->arena, planner->plan.test, &planner->source, diag))
        return false;
    planner->plan.devices = source->script.devices;
    planner->plan.exclusive = source->script.exclusive;
    planner->plan.opens_with_launch = opens_with_launch(&source->script);
    if (diag->strict)
        lint_source(run, planner->arena, source, diag);
    else
        lint_names(run, planner->arena, source, diag);
    if (!diag->errors && source->script.steps.count)
        lint_idle_script(run, planner->arena, source, diag);
    if (diag->errors)
        return false;
    if (run->options->mode == MODE_RUN_ONLY)
        bundle_host_features(run->options->bundle, planner->arena, &planner->source);
    bool planned = device_needed(run, planner->arena, source) ? plan_devices(planner)
                                                              : plan_lane(planner, NONE);
    if (planned && run->options->mode == MODE_BUILD_ONLY && run->options->bundle &&
        !planner->plan.job_count)
        return bundle_store_skip(run->options->bundle, planner->arena, source, diag);
    return planned;
}

Plan plan_test(Run *run, Arena *arena, Test *test) {
    Planner planner = {run, arena, .diag.strict = source_is_strict(run, test)};
    Plan *plan = &planner.plan;
    *plan = (Plan){.test = test, .jobs = ARENA_ARRAY(arena, Job, run->lanes.count + 1)};
    Clause disabled = test->config->disabled;
    if (disabled.text.ptr) {
        // The file is loaded only for its hash. Errors in a test that is switched off are ignored.
        source_load(arena, test, &planner.source, &planner.diag);
        add_skip(&planner, NONE,
                 str_printf(arena, "its folder is switched off (%s:%d): %.*s", disabled.loc.file,
                            disabled.loc.line, STR_ARG(disabled.text)),
                 (Words){0});
    } else if (plan_source(&planner)) {
        plan_add_warnings(arena, &planner.diag, &plan->cells.items[0].warnings);
    } else {
        plan->job_count = 0;
        plan->cells.count = 0;
        DeviceResult *cell = add_cell(&planner, NONE, ENDED_MALFORMED, NULL);
        cell->output = str_copy(arena, buf_str(&planner.diag.text));
        cell->line = planner.diag.first_error_line;
    }
    plan->text_hash = hash_of_lines(planner.source.text);
    diag_release(&planner.diag);
    return *plan;
}

const Plan *plan_keep(Arena *arena, const Plan *plan) {
    Plan *copy = ARENA_NEW(arena, Plan);
    *copy = *plan;
    copy->foreign = str_dup_name(arena, plan->foreign);
    copy->cells.items = ARENA_ARRAY(arena, DeviceResult, plan->cells.count);
    copy->cells.capacity = plan->cells.count;
    for (size_t i = 0; i < plan->cells.count; i++)
        copy->cells.items[i] = device_result_copy(arena, &plan->cells.items[i]);
    copy->jobs = ARENA_ARRAY(arena, Job, (size_t)plan->job_count);
    for (int i = 0; i < plan->job_count; i++) {
        copy->jobs[i] = plan->jobs[i];
        copy->jobs[i].plan = copy;
    }
    return copy;
}
