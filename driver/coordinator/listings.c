#include "coordinator/listings.h"

#include "coordinator/coordinator.h"
#include "plan/case_builds.h"

static void take_listing(Run *run, CaseSource *source, CaseBuild *build, Str listing) {
    Arena scratch = {0};
    for (Message message = {.rest = listing}; message.rest.len && !message.broken;) {
        TestCase found = {message_take_name(&message), .source = source};
        found.tags = message_take_words(&scratch, &message);
        found.is_off = message_take_int(&message);
        Test *test = cases_make_test(run->arena, source->test, found);
        map_put(run->arena, &build->names, str_of(test->test_case->name), test);
        const char *key = str_printf(run->arena, "%s/%s", test->config->suite->file, test->path);
        if (!map_get(&run->cases, str_of(key)))
            map_put(run->arena, &run->cases, str_of(key), test);
    }
    arena_release(&scratch);
}

static Str listing_of(const Job *job) {
    const Progress *progress = job->progress;
    return progress && !progress->condemned ? progress->cases : STR("");
}

bool cases_take(Run *run, const Plan *plan) {
    bool listed = false;
    for (int i = 0; i < plan->job_count; i++)
        listed |= listing_of(&plan->jobs[i]).len > 0;
    if (!listed)
        return false;
    CaseSource *source = ARENA_NEW(run->arena, CaseSource);
    source->test = plan->test;
    plan->test->last_elapsed = 0;
    plan->test->last_failed = false;
    for (int i = 0; i < plan->job_count; i++) {
        const Job *job = &plan->jobs[i];
        const DeviceResult *cell = &plan->result.devices.items[job->cell];
        CaseBuild build = {job->lane == NONE ? NULL
                                             : run->lanes.items[job->lane].devices.items[0]->kind};
        if (listing_of(job).len)
            build.instead = (DeviceResult){.verdict = VERDICT_UNSUPPORTED,
                                           .reason = "the build for this device has no such case"};
        else
            build.instead = device_result_copy(run->arena, cell);
        take_listing(run, source, &build, listing_of(job));
        VEC_PUSH(run->arena, &source->builds, build);
        plan->test->last_elapsed += (float)cell->elapsed;
    }
    VEC_PUSH(run->arena, &run->ran, plan->test);
    reporter_stop(run->reporter, plan->test->config->suite->name, plan->test->path);
    reporter_expect(run->reporter, -1, -1);
    return true;
}

void cases_run_round(Run *run, Tests chosen) {
    run_tests(run, chosen);
    VEC_EACH (test, &chosen)
        (*test)->test_case->source->test->last_failed |= (*test)->last_failed;
}
