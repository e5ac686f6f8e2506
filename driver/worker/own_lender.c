#include "worker/own_lender.h"

static bool take_worker(void *pool, const WorkerWish *wish, Worker *worker, Diag *diag) {
    return worker_pool_take(pool, wish, worker, diag);
}

static Exit bury_worker(void *pool, Worker *worker) {
    return worker_pool_end(pool, worker->id);
}

static void put_worker(void *pool, Worker *worker, bool reusable) {
    if (reusable)
        worker_pool_put(pool, worker->id);
    else
        bury_worker(pool, worker);
}

static int borrow_jobs(void *pool, int using, int wanted) {
    (void)pool, (void)using, (void)wanted;
    return 0;
}

static void release(void *pool) {
    worker_pool_release(pool);
}

Lender own_lender(Arena *arena) {
    WorkerPool *pool = worker_pool_new(arena, 1);
    arena_defer(arena, release, pool);
    return (Lender){pool, .take_worker = take_worker, .put_worker = put_worker,
                    .bury_worker = bury_worker, .borrow_jobs = borrow_jobs};
}
