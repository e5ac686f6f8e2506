#include "coordinator/coordinator.h"

#include "cache/checked.h"
#include "cache/folder_print.h"
#include "coordinator/loop.h"
#include "coordinator/temp_claims.h"
#include "plan/case_builds.h"

// The state that is kept from one batch to the next.
struct Coordinator {
    Run *run;
    WorkerPool *workers;
    Status status;
    Listings listings;
    Numbers cards_aside;
    Opening opening;
    Campaign *campaign; // or NULL
};

Coordinator *coordinator_new(Run *run, Reporter *reporter, WorkerPool *workers) {
    Coordinator *coordinator = ARENA_NEW(run->arena, Coordinator);
    *coordinator =
        (Coordinator){run, workers, status_begin(run, reporter), .opening = opening_make()};
    if (run->options->mutation)
        coordinator->campaign = campaign_new(&coordinator->status);
    folder_print_leave_out(run->options->bundle);
    folder_print_leave_out(run->options->temp_folder);
    folder_print_leave_out(cache_folder(run->cache));
    return coordinator;
}

static void report_excluded(Status *status, Arena *arena, Test *test) {
    TestResult result = plan_blank_result(arena, test);
    status_report(status, test, &result);
}

static void report_not_reached(Status *status, Arena *arena, Test *test) {
    TestResult result = plan_blank_result(arena, test);
    VEC_PUSH(arena, &result.devices,
             (DeviceResult){.verdict = verdict_of((Judgement){ENDED_NOT_REACHED}),
                            .reason = status->stopped});
    status_report(status, test, &result);
}

static void take_test(Coordinator *coordinator, Ledger *ledger, Scheduler *scheduler, Arena *arena,
                      Test *test) {
    Status *status = &coordinator->status;
    bool alone = false;
    if (reporter_resume(status->reporter, test, &alone))
        return;
    if (status_check_stop(status)) {
        report_not_reached(status, arena, test);
        return;
    }
    Plan plan = plan_test(coordinator->run, arena, test);
    opening_consider(&coordinator->opening, coordinator->run, &plan, coordinator->workers,
                     scheduler);
    ledger_add(ledger, &plan, alone);
}

static void run_batch(Coordinator *coordinator, Tests tests, size_t trials) {
    const Run *run = coordinator->run;
    Status *status = &coordinator->status;
    Arena arena = {0};
    Scheduler *scheduler = scheduler_new(&arena, run->options->jobs);
    cards_add_to_scheduler(&arena, run, coordinator->cards_aside, scheduler);
    Ledger *ledger =
        ledger_new(&arena, status, &coordinator->listings, coordinator->campaign, scheduler);
    VEC_EACH (test, &tests) {
        Arena scratch = {0};
        take_test(coordinator, ledger, scheduler, &scratch, *test);
        arena_release(&scratch);
    }
    for (size_t trial = 0; trial < trials; trial++) {
        Arena scratch = {0};
        Plan plan = campaign_plan(coordinator->campaign, &scratch, trial);
        ledger_add(ledger, &plan, false);
        arena_release(&scratch);
    }
    reporter_account_for_resuming(status->reporter);
    Slots slots =
        slots_make(&arena, run, ledger_jobs(ledger), coordinator->workers, status->reporter);
    Admission *admission = admission_new(&arena, status, scheduler, ledger_jobs(ledger));
    Cards *cards = cards_new(&arena, status, scheduler, ledger, &slots, admission);
    loop_run(&(Loop){status, scheduler, ledger, &slots, cards, admission, &coordinator->opening});
    opening_end(&coordinator->opening, scheduler);
    coordinator->opening.is_decided = true;
    ledger_close(ledger);
    slots_end(&slots);
    Numbers aside = cards_set_aside(cards);
    VEC_APPEND(run->arena, &coordinator->cards_aside, &aside);
    arena_release(&arena);
}

static void report_and_run(Coordinator *coordinator, Tests chosen, Tests excluded) {
    VEC_EACH (test, &excluded) {
        Arena scratch = {0};
        report_excluded(&coordinator->status, &scratch, *test);
        arena_release(&scratch);
    }
    run_batch(coordinator, chosen, 0);
}

static void claim_temps(const Coordinator *coordinator, Tests tests) {
    const Run *run = coordinator->run;
    if (run->options->mode == MODE_DRY_RUN || run->options->no_execute || run->options->mutation)
        return;
    Words warnings = temp_claims_take(run->arena, tests);
    VEC_EACH (warning, &warnings)
        reporter_notice(coordinator->status.reporter, *warning);
}

void coordinator_run(Coordinator *coordinator, Tests chosen, Tests excluded) {
    claim_temps(coordinator, chosen);
    if (coordinator->run->cache)
        checked_share();
    report_and_run(coordinator, chosen, excluded);
}

Tests coordinator_listed_cases(const Coordinator *coordinator) {
    return listings_cases(&coordinator->listings, coordinator->run->arena);
}

void coordinator_run_cases(Coordinator *coordinator, Tests chosen, Tests excluded) {
    VEC_EACH (test, &chosen)
        (*test)->spare_folder = (*test)->test_case->source->test->spare_folder;
    report_and_run(coordinator, chosen, excluded);
    status_fold_cases(chosen);
}

void coordinator_run_mutants(Coordinator *coordinator) {
    run_batch(coordinator, (Tests){0}, campaign_choose(coordinator->campaign));
    campaign_end(coordinator->campaign);
}

Tests coordinator_finish(Coordinator *coordinator) {
    checked_end();
    status_end(&coordinator->status);
    return coordinator->status.ran;
}
