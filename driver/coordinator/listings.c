#include "coordinator/listings.h"

#include "os/message.h"
#include "plan/case_builds.h"

static Tests read_cases(Arena *arena, Arena *scratch, const CaseSource *source, Str listing) {
    Tests cases = {0};
    for (Message message = {.rest = listing}; message.rest.len && !message.broken;) {
        TestCase found = {message_take_name(&message), .source = source};
        found.tags = message_take_words(scratch, &message);
        found.is_off = message_take_int(&message);
        found.is_older = message_take_int(&message);
        VEC_PUSH(scratch, &cases, cases_make_test(arena, source->test, found));
    }
    return cases;
}

static void add_case(Listings *listings, Arena *arena, Test *test) {
    Str key = str_of(str_printf(arena, "%s/%s", test->config->suite->file, test->path));
    if (!map_get(&listings->cases, key))
        map_put(arena, &listings->cases, key, test);
}

bool listings_take(Listings *listings, const Run *run, const Plan *plan, const TestResult *result,
                   const Str *listed) {
    bool any = false;
    for (int i = 0; i < plan->job_count; i++)
        any |= listed[i].len > 0;
    if (!any)
        return false;
    Arena scratch = {0};
    CaseSource *source = case_source_new(run->arena, plan->test);
    for (int i = 0; i < plan->job_count; i++) {
        const Job *job = &plan->jobs[i];
        const char *kind =
            job->lane == NONE ? NULL : run->lanes.items[job->lane].devices.items[0]->kind;
        Tests cases = read_cases(run->arena, &scratch, source, listed[i]);
        case_source_add_build(run->arena, source, kind, cases, &result->devices.items[job->cell]);
        VEC_EACH (test, &cases)
            add_case(listings, run->arena, *test);
    }
    arena_release(&scratch);
    return true;
}

Tests listings_cases(const Listings *listings, Arena *arena) {
    Tests cases = {0};
    VEC_EACH (entry, &listings->cases.entries)
        VEC_PUSH(arena, &cases, entry->value);
    return cases;
}
