// %{launch}, from the slot's side: builds with no device slot, then runs in a device's worker.
#pragma once

#include "cache/store.h"
#include "model/result.h"
#include "worker/pool.h"

// How a slot gets devices and workers from the coordinator.
typedef struct Lender {
    void *context;
    // Waits for a slot of the device or of a twin. NULL if none is left. Moves the deadline.
    const Device *(*acquire)(void *context);
    void (*release)(void *context);
    // The worker's socket is the lender's to close, in put_worker.
    bool (*take_worker)(void *context, const WorkerWish *wish, Worker *worker, Diag *diag);
    void (*put_worker)(void *context, Worker *worker, bool reusable);
} Lender;

typedef struct LaunchRequest {
    const char *path;   // absolute
    const char *format; // see Config.launch_format
    Words options;      // for the compiler
    Env env;
    const char *cwd;
    const Device *device; // any twin of the pool; may be recorded, under MODE_BUILD_ONLY
    const double *deadline;
    Cache *cache;
    bool isolate;
    RunMode mode;
    const char *artifact; // the file that MODE_BUILD_ONLY writes and MODE_RUN_ONLY reads
} LaunchRequest;

typedef struct LaunchReport {
    Ending ending;
    const char *reason; // for ENDED_SELF_SKIPPED and ENDED_NOT_BUILT
    Str out, err;
    int line;       // of the directive that failed, or 0
    Words warnings; // such as a fresh worker disagreeing with a used one
    bool faulted;   // the kernel trapped or the worker died, so the card deserves a check
    int signal;     // that ended the worker or the compiler, or 0
} LaunchReport;

LaunchReport launcher_run(Arena *arena, const LaunchRequest *request, const Lender *lender);
