// %{launch}, from the slot's side: builds with no device slot, then runs in a device's worker.
#pragma once

#include "cache/store.h"
#include "model/result.h"
#include "worker/pool.h"
#include "launch/report.h"

// How a slot gets devices and workers from the coordinator.
typedef struct Lender {
    void *context;
    // Waits for a slot of the device or of a twin. NULL if none is left. Moves the deadline.
    const Device *(*acquire)(void *context);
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
    bool unguarded; // so that a sanitizer sees where buffers end
    RunMode mode;
    const char *artifact; // the file that MODE_BUILD_ONLY writes and MODE_RUN_ONLY reads
} LaunchRequest;

// With no lender, the vendor's library is loaded into this process, where a tool can watch it. What
// kernels print then goes straight to standard output, and not into the report.
LaunchReport launcher_run(Arena *arena, const LaunchRequest *request, const Lender *lender);

// For a launch in another process, which supplies the options, environment, folder, deadline and
// cache itself.
void launcher_put_request(Buf *body, const LaunchRequest *request);
LaunchRequest launcher_take_request(Arena *arena, Message *message);
