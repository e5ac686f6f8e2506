#include "coordinator/demands.h"

#include "base/path.h"
#include "coordinator/precedence.h"
#include "slot/cases.h"

static int number_of(Demands *demands, Map *known, const char *name, int limit) {
    int *number = map_get(known, str_of(name));
    if (!number) {
        number = ARENA_NEW(demands->arena, int);
        *number = scheduler_add_group(demands->scheduler, limit);
        map_put(demands->arena, known, str_of(name), number);
    }
    return *number;
}

// A group's limit holds across suites, as in lit.
static int group_of(Demands *demands, const Config *config) {
    if (!config->parallelism_group)
        return NONE;
    VEC_EACH (group, &config->suite->groups)
        if (strcmp(group->name, config->parallelism_group) == 0 && group->limit > 0)
            return number_of(demands, &demands->groups, group->name, group->limit);
    return NONE;
}

static int cards_wanted(const Run *run, const Job *job) {
    if (job->lane == NONE || run->options->mode == MODE_BUILD_ONLY)
        return 1;
    return job->plan->devices ? job->plan->devices : (int)run->lanes.items[job->lane].devices.count;
}

// Each case that is named on the command line builds its source. The cases of one source get the
// same test number, so that the scheduler runs them one at a time.
static int turn_of(Demands *demands, const Test *test, int number) {
    if (!test->config->framework || cases_is_built(test))
        return number;
    Str path = str_of(path_join(demands->arena, test->config->suite->exec_root, test->file));
    int *first = map_get(&demands->sources, path);
    if (!first) {
        first = ARENA_NEW(demands->arena, int);
        *first = number;
        map_put(demands->arena, &demands->sources, path, first);
    }
    return *first;
}

// The scheduler skips a full group cheaply, so a test that has no group uses its first lock as one.
static void add_ties(Demands *demands, const Ties *ties, Work *work) {
    int jobs = demands->run->options->jobs;
    work->alone = ties->alone;
    work->extra_jobs = ties->jobs < 1 ? 0 : (ties->jobs < jobs ? ties->jobs : jobs) - 1;
    VEC_EACH (name, &ties->locks) {
        int lock = number_of(demands, &demands->locks, *name, 1);
        if (work->group == NONE)
            work->group = lock;
        else
            VEC_PUSH(demands->arena, &work->locks, lock);
    }
}

Work demands_of(Demands *demands, const Job *job, int number) {
    const Test *test = job->plan->test;
    Work work = {.test = turn_of(demands, test, number),
                 .lane = job->lane,
                 .group = group_of(demands, test->config),
                 .cards = cards_wanted(demands->run, job),
                 .exclusive = job->plan->exclusive,
                 .held = precedence_holds(test)};
    if (test->ties)
        add_ties(demands, test->ties, &work);
    return work;
}
