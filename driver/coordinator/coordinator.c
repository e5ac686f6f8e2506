#include "coordinator/coordinator.h"

#include "coordinator/cards.h"
#include "coordinator/ledger.h"
#include "os/clock.h"
#include "os/signals.h"
#include "os/sweep.h"

bool run_is_stopped(Run *run) {
    double limit = run->options->max_time;
    if (!run->stopped && signals_interrupt())
        run->stopped = "the run was interrupted";
    if (!run->stopped && limit > 0 && clock_now() >= run->started + limit)
        run->stopped = str_printf(run->arena, "--max-time=%g was reached", limit);
    return run->stopped;
}

// A group's limit holds across suites, as in lit.
static int group_of(Round *round, Map *numbers, const Config *config) {
    if (!config->parallelism_group)
        return NONE;
    VEC_EACH (group, &config->suite->groups) {
        if (strcmp(group->name, config->parallelism_group) != 0 || group->limit <= 0)
            continue;
        int *number = map_get(numbers, str_of(group->name));
        if (!number) {
            number = ARENA_NEW(&round->arena, int);
            *number = scheduler_add_group(round->scheduler, group->limit);
            map_put(&round->arena, numbers, str_of(group->name), number);
        }
        return *number;
    }
    return NONE;
}

static int cards_wanted(const Run *run, const Job *job) {
    if (job->lane == NONE || run->options->mode == MODE_BUILD_ONLY)
        return 1;
    return job->plan->devices ? job->plan->devices : (int)run->lanes.items[job->lane].devices.count;
}

static void enqueue(Round *round, Map *groups, const Plan *draft) {
    Plan *plan = plan_keep(&round->arena, draft);
    plan->number = round->plans.count;
    VEC_PUSH(&round->arena, &round->plans, plan);
    for (int i = 0; i < plan->job_count; i++) {
        Job *job = &plan->jobs[i];
        job->number = (int)round->jobs.count;
        VEC_PUSH(&round->arena, &round->jobs, job);
        scheduler_add_unit(round->scheduler,
                           (Work){.test = (int)plan->number,
                                  .lane = job->lane,
                                  .group = group_of(round, groups, plan->test->config),
                                  .cards = cards_wanted(round->run, job),
                                  .exclusive = plan->exclusive,
                                  .alone = plan->alone});
    }
    round->unfinished = round->jobs.count;
}

static void report_unplanned(Run *run, Arena *arena, Test *test, Verdict verdict) {
    TestResult result = plan_blank_result(arena, test);
    if (verdict != VERDICT_EXCLUDED)
        VEC_PUSH(arena, &result.devices,
                 (DeviceResult){.verdict = verdict, .reason = run->stopped});
    ledger_report(run, test, &result);
}

static void take_test(Round *round, Map *groups, Arena *arena, Test *test) {
    Run *run = round->run;
    bool alone = false;
    if (reporter_resume(run->reporter, test->config->suite->name, test->path, &alone))
        return;
    if (run_is_stopped(run)) {
        report_unplanned(run, arena, test, VERDICT_SKIPPED);
        return;
    }
    Plan plan = plan_test(run, arena, test);
    plan.alone = alone;
    if (plan.job_count || round->plans.count)
        enqueue(round, groups, &plan);
    else
        ledger_report(run, test, &plan.result);
}

void run_tests(Run *run, Tests tests) {
    Round round = {run};
    round.scheduler = scheduler_new(&round.arena, run->options->jobs);
    cards_prepare(&round);
    Map groups = {0};
    VEC_EACH (test, &tests) {
        Arena arena = {0};
        take_test(&round, &groups, &arena, *test);
        arena_release(&arena);
    }
    sweep_adopt_orphans();
    round_run(&round);
    arena_release(&round.arena);
}

void run_exclude(Run *run, Tests tests) {
    VEC_EACH (test, &tests) {
        Arena arena = {0};
        report_unplanned(run, &arena, *test, VERDICT_EXCLUDED);
        arena_release(&arena);
    }
}
