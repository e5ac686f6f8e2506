#include "worker/pool.h"

#include "backend/registry.h"
#include "base/hash.h"
#include "os/addresses.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/message.h"
#include "os/process.h"
#include "worker/questions.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const double TEARDOWN_SECONDS = 3;

typedef enum MemberState { MEMBER_GONE, MEMBER_IDLE, MEMBER_LENT, MEMBER_DYING } MemberState;

typedef struct Member {
    MemberState state;
    Worker worker;
    WorkerRole role;
    Sanitize sanitize;
    Hash purpose; // only a wish with the same purpose can have it
    int card;     // -1 if it has no device yet
    uint64_t returned;
    bool may_outlast; // the run may end before it has died
} Member;

struct WorkerPool {
    Arena *arena;
    const char *program;
    int limit;
    uint64_t returns;
    VEC(Member) members; // a worker's ID is its place here
};

WorkerPool *worker_pool_new(Arena *arena, int limit) {
    WorkerPool *pool = ARENA_NEW(arena, WorkerPool);
    *pool = (WorkerPool){arena, process_self(arena), limit};
    return pool;
}

static const char *subject_of(const WorkerWish *wish) {
    if (wish->role == WORKER_PROBE)
        return wish->backend;
    return wish->role == WORKER_DEVICE ? wish->device->id : wish->device->kind;
}

static Hash purpose_of(const WorkerWish *wish) {
    Hash purpose = {0};
    // A sum, since the order of an environment's entries means nothing.
    VEC_EACH (entry, &wish->env.entries)
        purpose.low += hash_of(str_of(*entry)).low;
    hash_add_int(&purpose, wish->role);
    hash_add_int(&purpose, wish->sanitize);
    hash_add(&purpose, str_of(subject_of(wish)));
    return purpose;
}

static void disconnect(Member *member) {
    file_close(&member->worker.socket);
    if (member->worker.log)
        unlink(member->worker.log);
    member->worker.log = NULL;
}

static bool has_ended(const Member *member) {
    return !process_wait(member->worker.pid, 0).timed_out;
}

// A driver can take long to tear down, so the worker is reaped later.
static void dismiss(Member *member) {
    kill(-member->worker.pid, SIGKILL);
    disconnect(member);
    member->state = MEMBER_DYING;
}

// The one that was returned last, so that the others can age out.
static Member *find_idle(WorkerPool *pool, Hash purpose) {
    Member *latest = NULL;
    VEC_EACH (member, &pool->members)
        if (member->state == MEMBER_IDLE && hash_eq(member->purpose, purpose) &&
            (!latest || member->returned > latest->returned))
            latest = member;
    if (!latest || !has_ended(latest))
        return latest;
    disconnect(latest);
    latest->state = MEMBER_GONE;
    return find_idle(pool, purpose);
}

static Member *free_place(WorkerPool *pool) {
    Member *place = NULL;
    VEC_EACH (member, &pool->members) {
        if (member->state == MEMBER_DYING && has_ended(member))
            member->state = MEMBER_GONE;
        if (member->state == MEMBER_GONE)
            place = member;
    }
    if (place)
        return place;
    VEC_PUSH(pool->arena, &pool->members, (Member){MEMBER_GONE});
    return VEC_LAST(&pool->members);
}

static Env worker_env(Arena *arena, const WorkerWish *wish) {
    Env env = wish->env;
    if (wish->role == WORKER_DEVICE && backend_find(wish->device->backend)->pins_workers)
        VEC_EACH (entry, &wish->device->pin)
            env_put(arena, &env, *entry);
    return env;
}

// When compilers fill every core, a test that holds a card must not wait behind them.
static int prepare_compiler(void *unused) {
    enum { NICENESS = 5 };
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    return addresses_fix_in_child(unused);
}

static pid_t spawn(const WorkerPool *pool, const WorkerWish *wish, int socket, const char *log) {
    Arena scratch = {0};
    Spawn spawn = {.env = worker_env(&scratch, wish),
                   .fds = {[3] = socket},
                   .own_group = true,
                   .die_with_parent = true,
                   // Compiler workers get fixed addresses, without which they cannot share
                   // precompiled headers.
                   .prepare = wish->role == WORKER_COMPILER ? prepare_compiler : NULL};
    if (log)
        spawn.argv = sanitizer_prefix(
            &scratch, backend_sanitizer(wish->device ? wish->device->backend : wish->backend),
            (SanitizerUse){wish->sanitize, log, .is_worker = true}, &spawn.env);
    VEC_PUSH(&scratch, &spawn.argv, pool->program);
    VEC_PUSH(&scratch, &spawn.argv, "--worker");
    spawn.program = spawn.argv.items[0];
    pid_t pid = process_spawn(&spawn);
    int cause = errno;
    arena_release(&scratch);
    errno = cause;
    return pid;
}

static Member *start(WorkerPool *pool, const WorkerWish *wish, Diag *diag) {
    int sockets[2] = {-1, -1};
    const char *log = wish->sanitize ? sanitizer_make_log(pool->arena) : NULL;
    bool is_ready = (log || !wish->sanitize) && message_pair(sockets);
    pid_t pid = is_ready ? spawn(pool, wish, sockets[1], log) : -1;
    if (pid < 0)
        diag_report_error(diag, NOWHERE, "cannot start %s%s: %s", pool->program,
                          wish->sanitize ? " under the sanitizer" : "", strerror(errno));
    file_close(&sockets[1]);
    Member *member = free_place(pool);
    *member =
        (Member){.worker = {(int)(member - pool->members.items), sockets[0], pid, .log = log}};
    if (pid < 0)
        disconnect(member);
    return pid < 0 ? NULL : member;
}

static void assign(Member *member, const WorkerWish *wish, Hash purpose) {
    member->role = wish->role;
    member->sanitize = wish->sanitize;
    member->purpose = purpose;
    member->card = wish->role == WORKER_PROBE ? -1 : wish->device->card;
    member->may_outlast = wish->role == WORKER_DEVICE && wish->device->takes_many_contexts;
}

static Member *find_prober(WorkerPool *pool, const WorkerWish *wish) {
    return find_idle(pool, purpose_of(&(WorkerWish){WORKER_PROBE, .env = wish->env,
                                                    .backend = wish->device->backend,
                                                    .sanitize = wish->sanitize}));
}

int worker_pool_warm(WorkerPool *pool, const WorkerWish *wish) {
    Member *member = find_prober(pool, wish);
    int ends[2];
    if (!member || !message_pair(ends))
        return -1;
    assign(member, wish, purpose_of(wish));
    Buf body = {0};
    protocol_put_device(&body, wish->device);
    message_send(member->worker.socket, TELL_OPEN, buf_str(&body), ends[1]);
    buf_release(&body);
    file_close(&ends[1]);
    return ends[0];
}

static void vacate(WorkerPool *pool, int card, const Member *spared) {
    double deadline = clock_now() + TEARDOWN_SECONDS;
    VEC_EACH (member, &pool->members) {
        if (member == spared || member->role != WORKER_DEVICE || member->card != card)
            continue;
        if (member->state == MEMBER_IDLE)
            dismiss(member);
        if (member->state == MEMBER_DYING && !process_wait(member->worker.pid, deadline).timed_out)
            member->state = MEMBER_GONE;
    }
}

void worker_pool_vacate(WorkerPool *pool, int card) {
    vacate(pool, card, NULL);
}

bool worker_pool_take(WorkerPool *pool, const WorkerWish *wish, Worker *worker, Diag *diag) {
    Hash purpose = purpose_of(wish);
    Member *member = wish->fresh ? NULL : find_idle(pool, purpose);
    if (!member && !wish->fresh && wish->role == WORKER_DEVICE)
        member = find_prober(pool, wish);
    if (wish->role == WORKER_DEVICE && wish->device->takes_one_process)
        vacate(pool, wish->device->card, member);
    if (!member && !(member = start(pool, wish, diag)))
        return false;
    member->state = MEMBER_LENT;
    assign(member, wish, purpose);
    *worker = member->worker;
    member->worker.uses += wish->role != WORKER_PROBE;
    return true;
}

static void keep_within_limit(WorkerPool *pool, const Member *like) {
    Member *oldest = NULL;
    int idle = 0;
    VEC_EACH (member, &pool->members) {
        if (member->state != MEMBER_IDLE || member->role != like->role ||
            member->sanitize != like->sanitize)
            continue;
        idle++;
        if (!oldest || member->returned < oldest->returned)
            oldest = member;
    }
    if (oldest && idle > pool->limit)
        dismiss(oldest);
}

static Member *lent_member(WorkerPool *pool, int id) {
    BUG_UNLESS((size_t)id < pool->members.count && pool->members.items[id].state == MEMBER_LENT);
    return &pool->members.items[id];
}

void worker_pool_put(WorkerPool *pool, int id) {
    Member *member = lent_member(pool, id);
    member->state = MEMBER_IDLE;
    member->returned = ++pool->returns;
    if (member->role != WORKER_PROBE)
        keep_within_limit(pool, member);
}

Exit worker_pool_end(WorkerPool *pool, int id) {
    Member *member = lent_member(pool, id);
    Exit exit = process_end(member->worker.pid);
    disconnect(member);
    member->may_outlast = false;
    member->state = exit.timed_out ? MEMBER_DYING : MEMBER_GONE;
    return exit;
}

static void await_dying(WorkerPool *pool) {
    double deadline = clock_now() + TEARDOWN_SECONDS;
    VEC_EACH (member, &pool->members)
        if (member->state == MEMBER_DYING && !process_wait(member->worker.pid, deadline).timed_out)
            member->state = MEMBER_GONE;
}

// A worker that only probed has every card open.
void worker_pool_retire(WorkerPool *pool, int card) {
    VEC_EACH (member, &pool->members)
        if (member->state == MEMBER_IDLE && (member->card == card || member->card < 0))
            dismiss(member);
    await_dying(pool);
}

void worker_pool_forget(WorkerPool *pool) {
    VEC_EACH (member, &pool->members)
        if (member->state != MEMBER_GONE)
            file_close(&member->worker.socket);
    pool->members.count = 0;
}

void worker_pool_dismiss(WorkerPool *pool) {
    VEC_EACH (member, &pool->members)
        if (member->state == MEMBER_IDLE)
            dismiss(member);
}

// A driver takes about 60 ms to release a context, so some workers are not waited for. Inside a
// test all are, since a test must leave no process.
void worker_pool_release(WorkerPool *pool) {
    bool is_in_test = getenv("LIT_CURRENT_TESTCASE");
    VEC_EACH (member, &pool->members) {
        bool may_be_at_work = member->state == MEMBER_LENT;
        if (member->state == MEMBER_IDLE || may_be_at_work)
            dismiss(member);
        if (member->may_outlast && !may_be_at_work && !is_in_test)
            member->state = MEMBER_GONE;
    }
    await_dying(pool);
}

bool worker_pool_runs_on(const WorkerPool *pool, int id, int card) {
    const Member *member = &pool->members.items[id];
    return member->role == WORKER_DEVICE && member->card == card;
}

bool worker_pool_owns(const WorkerPool *pool, pid_t pid) {
    VEC_EACH (member, &pool->members)
        if (member->state != MEMBER_GONE && member->worker.pid == pid)
            return true;
    return false;
}
