// The warm workers of a run. The coordinator owns them and lends their sockets to slots.
#pragma once

#include "base/diag.h"
#include "base/env.h"
#include "model/device.h"
#include "model/sanitize.h"
#include "os/process.h"

#include <sys/types.h>

typedef struct WorkerPool WorkerPool;

typedef enum WorkerRole {
    WORKER_COMPILER, // needs no seat on the card, and serves all its twins
    WORKER_DEVICE,
    WORKER_PROBE, // has no device yet, and later becomes the first worker of one
} WorkerRole;

typedef struct WorkerWish {
    WorkerRole role;
    const Device *device;
    Env env;
    bool fresh;          // a new process
    const char *backend; // for WORKER_PROBE, in place of the device
    Sanitize sanitize;   // if any, it runs under the back end's sanitizer, which makes these checks
} WorkerWish;

typedef struct Worker {
    int id;
    int socket;
    pid_t pid;
    int uses;              // how often it was lent before
    double device_seconds; // of copies and kernels, in this loan
    const char *log;       // the file of its sanitizer's reports, or NULL
} Worker;

// At most about `limit` idle workers are kept for each role and set of checks.
WorkerPool *worker_pool_new(Arena *arena, int limit);
// Lends an idle worker or a newly started one, without waiting for it. The pool still owns the
// socket. On a card that allows one process, all other workers are ended first.
bool worker_pool_take(WorkerPool *pool, const WorkerWish *wish, Worker *worker, Diag *diag);
// Has the idle worker that probed the wish's back end open its device. Gives a descriptor that
// becomes readable when that is over, or -1 if there is no such worker for the wish.
int worker_pool_warm(WorkerPool *pool, const WorkerWish *wish);
// Ends the loan, and keeps the worker for another.
void worker_pool_put(WorkerPool *pool, int id);
// Ends the loan and the worker, and says how that ended: by our KILL, unless it was dying already.
// `timed_out` if it outlived KILL.
Exit worker_pool_end(WorkerPool *pool, int id);
// Ends the idle workers on a card, and waits a few seconds at most for them to go.
void worker_pool_retire(WorkerPool *pool, int card);
// Ends the idle workers that have the card open, and waits a few seconds at most for them and for
// any that were ended before.
void worker_pool_vacate(WorkerPool *pool, int card);
// In a forked child: closes the inherited sockets.
void worker_pool_forget(WorkerPool *pool);
// Kills the idle workers, so that their drivers tear down while the caller does other things.
void worker_pool_dismiss(WorkerPool *pool);
// Kills every worker, and waits briefly for those that could get in a later run's way.
void worker_pool_release(WorkerPool *pool);
// Whether the worker is one that launches kernels on this card.
bool worker_pool_runs_on(const WorkerPool *pool, int id, int card);
// Whether the process is one of its workers.
bool worker_pool_owns(const WorkerPool *pool, pid_t pid);
