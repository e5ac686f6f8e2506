// The scheduler against a simulated clock: 100,000 tests on 64 GPUs.
#include "base/hash.h"
#include "coordinator/scheduler.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { TESTS = 100000, CARDS = 64, MOST_JOBS = 512 };

typedef struct Scenario {
    int jobs;
    double median_build;
    int lanes;          // kinds of card, which share the 64 and the tests equally
    bool longest_first; // the smart order, from an earlier run's times
} Scenario;

// Each test builds, uses a card, and checks its output.
typedef struct Simulated {
    double build, launch, check;
    enum { BUILDING, LAUNCHED, CHECKING } phase;
} Simulated;

typedef struct Event {
    double time;
    int unit;
} Event;

typedef struct World {
    Scheduler *scheduler;
    Simulated *tests;
    Event events[MOST_JOBS]; // one for each unit that has a CPU job
    int event_count, finished;
    bool card_busy[CARDS];
    double now;
} World;

static double uniform(uint64_t *seed) {
    return ((double)(random_next(seed) >> 11) + 0.5) / 0x1p53;
}

// Most tests take a fraction of a second, and one in a thousand a hundred times the median.
static double log_normal(uint64_t *seed, double median, double sigma) {
    double radius = sqrt(-2 * log(uniform(seed)));
    return median * exp(sigma * radius * cos(2 * M_PI * uniform(seed)));
}

static int by_length(const void *left, const void *right) {
    const Simulated *a = left, *b = right;
    double difference = (b->build + b->launch) - (a->build + a->launch);
    return (difference > 0) - (difference < 0);
}

// No schedule beats the busiest kind of card, the CPU jobs, or the longest test.
static double lower_bound(const Scenario *scenario, const Simulated *tests) {
    double on_lane[CARDS] = {0}, on_cpu = 0, bound = 0;
    for (int i = 0; i < TESTS; i++) {
        double whole = tests[i].build + tests[i].launch + tests[i].check;
        on_lane[i % scenario->lanes] += tests[i].launch;
        on_cpu += whole;
        bound = fmax(bound, whole);
    }
    for (int lane = 0; lane < scenario->lanes; lane++)
        bound = fmax(bound, on_lane[lane] * scenario->lanes / CARDS);
    return fmax(bound, on_cpu / scenario->jobs);
}

static void carry_out(World *world, Decision decision) {
    Simulated *test = &world->tests[decision.unit];
    double length = test->build;
    if (decision.kind == DECIDE_GRANT) {
        bool *busy = &world->card_busy[scheduler_cards(world->scheduler, decision.unit).items[0]];
        assert_false(*busy);
        *busy = true;
        test->phase = LAUNCHED;
        length = test->launch;
    } else if (decision.kind == DECIDE_RESUME) {
        test->phase = CHECKING;
        length = test->check;
    }
    world->events[world->event_count++] = (Event){world->now + length, decision.unit};
}

static void advance(World *world) {
    Event *next = world->events;
    for (int i = 1; i < world->event_count; i++)
        if (world->events[i].time < next->time)
            next = &world->events[i];
    int unit = next->unit;
    world->now = next->time;
    *next = world->events[--world->event_count];
    if (world->tests[unit].phase == BUILDING) {
        scheduler_acquire(world->scheduler, unit, false);
    } else if (world->tests[unit].phase == LAUNCHED) {
        world->card_busy[scheduler_cards(world->scheduler, unit).items[0]] = false;
        scheduler_release(world->scheduler, unit);
        scheduler_resume(world->scheduler, unit);
    } else {
        scheduler_finish(world->scheduler, unit);
        world->finished++;
    }
}

static void ends_near_the_bound(void **state) {
    const Scenario *scenario = *state;
    Arena arena = {0};
    World world = {scheduler_new(&arena, scenario->jobs), ARENA_ARRAY(&arena, Simulated, TESTS)};
    for (int lane = 0; lane < scenario->lanes; lane++) {
        Numbers cards = {0};
        for (int i = 0; i < CARDS / scenario->lanes; i++)
            VEC_PUSH(&arena, &cards, scheduler_add_card(world.scheduler, 1));
        scheduler_add_lane(world.scheduler, cards);
    }
    uint64_t seed = 1;
    for (int i = 0; i < TESTS; i++) {
        world.tests[i].build = log_normal(&seed, scenario->median_build, 0.6);
        world.tests[i].launch = fmin(log_normal(&seed, 0.3, 1.5), 120);
        world.tests[i].check = log_normal(&seed, 0.005, 1);
        scheduler_add_unit(world.scheduler, (Work){i, i % scenario->lanes, NONE, 1});
    }
    if (scenario->longest_first)
        qsort(world.tests, TESTS, sizeof(Simulated), by_length);
    while (world.finished < TESTS) {
        for (Decision decision; scheduler_next(world.scheduler, &decision);)
            carry_out(&world, decision);
        assert_in_range(world.event_count, 1, scenario->jobs);
        advance(&world);
    }
    double excess = world.now / lower_bound(scenario, world.tests) - 1;
    print_message("%.2f%% over the lower bound\n", 100 * excess);
    assert_true(excess >= 0 && excess < 0.03);
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        {"cards are scarce", ends_near_the_bound, .initial_state = &(Scenario){128, 0.2, 1, true}},
        {"cores are scarce", ends_near_the_bound, .initial_state = &(Scenario){128, 4, 1, true}},
        {"four kinds of card", ends_near_the_bound,
         .initial_state = &(Scenario){128, 0.2, 4, true}},
        {"a first run, with no times", ends_near_the_bound,
         .initial_state = &(Scenario){128, 0.2, 1, false}},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
