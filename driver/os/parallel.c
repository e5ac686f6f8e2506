#include "os/parallel.h"

#include "base/bug.h"
#include "os/process.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_CORES = 1000 };

// Cores with an index below `count` are spare. If `count` drops, a thread that holds a higher one
// gives it back after its present item.
typedef struct Cores {
    atomic_int count;
    atomic_int holders[MAX_CORES]; // a process's id, or 0
} Cores;

static Cores own_cores;
static Cores *cores;

typedef struct Team {
    size_t count;
    void (*work)(void *context, size_t item);
    void *context;
    atomic_size_t next;
} Team;

typedef struct Helper {
    Team *team;
    int core;
    pthread_t thread;
    atomic_bool has_left;
    struct Helper *next;
} Helper;

static Cores *find_cores(void) {
    if (!cores)
        parallel_set_spare_cores(process_core_count() - 1);
    return cores;
}

void parallel_share_cores(void) {
    if (cores && cores != &own_cores)
        return;
    void *shared =
        mmap(NULL, sizeof(Cores), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    BUG_UNLESS(shared != MAP_FAILED);
    cores = shared;
}

void parallel_set_spare_cores(int count) {
    if (!cores)
        cores = &own_cores;
    cores->count = count < MAX_CORES ? count : MAX_CORES;
}

void parallel_reclaim_cores(pid_t pid) {
    for (int core = 0; cores && core < MAX_CORES; core++)
        if (cores->holders[core] == pid)
            cores->holders[core] = 0;
}

// The number of a core that this process now holds, or -1.
static int borrow_core(void) {
    for (int core = 0; core < find_cores()->count; core++) {
        int nobody = 0;
        if (!cores->holders[core] &&
            atomic_compare_exchange_strong(&cores->holders[core], &nobody, getpid()))
            return core;
    }
    return -1;
}

static void *help(void *argument) {
    Helper *helper = argument;
    Team *team = helper->team;
    for (size_t item; helper->core < cores->count && (item = team->next++) < team->count;)
        team->work(team->context, item);
    cores->holders[helper->core] = 0;
    helper->has_left = true;
    return NULL;
}

// Helpers block all signals, so that those go to the caller's thread. If no thread can be made, the
// work goes on without it.
static bool start_helper(Team *team, Helper **helpers) {
    int core = borrow_core();
    if (core < 0)
        return false;
    Helper *helper = must_realloc(NULL, sizeof *helper);
    *helper = (Helper){team, core, .next = *helpers};
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    bool started = pthread_create(&helper->thread, NULL, help, helper) == 0;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    if (started) {
        *helpers = helper;
    } else {
        cores->holders[core] = 0;
        free(helper);
    }
    return started;
}

// Joins the helpers that have left, or all of them. Gives how many remain.
static size_t join_helpers(Helper **link, bool all) {
    size_t remaining = 0;
    for (Helper *helper; (helper = *link);) {
        if (!all && !helper->has_left) {
            link = &helper->next;
            remaining++;
            continue;
        }
        pthread_join(helper->thread, NULL);
        *link = helper->next;
        free(helper);
    }
    return remaining;
}

void parallel_each(size_t count, void (*work)(void *context, size_t item), void *context) {
    Team team = {count, work, context};
    Helper *helpers = NULL;
    for (size_t item; (item = team.next++) < count;) {
        size_t working = join_helpers(&helpers, false);
        while (item + 1 + working < count && team.next < count && start_helper(&team, &helpers))
            working++;
        work(context, item);
    }
    join_helpers(&helpers, true);
}
