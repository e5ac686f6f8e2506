#include "device/survey.h"

#include "backend/registry.h"
#include "device/outage.h"
#include "os/clock.h"
#include "worker/client.h"

#define PROBE_TIMEOUT_VARIABLE "GPULIT_PROBE_TIMEOUT"

typedef struct Probing {
    const char *backend;
    Worker worker;
    Client client;
} Probing;

// A driver with many cards and no persistence daemon can take half a minute to start.
double survey_seconds(Diag *diag) {
    const char *text = getenv(PROBE_TIMEOUT_VARIABLE);
    double seconds = 0;
    if (text && str_to_real(str_of(text), &seconds) && seconds > 0)
        return seconds;
    if (text)
        diag_warning(diag, NOWHERE, PROBE_TIMEOUT_VARIABLE " is not a number of seconds: '%s'",
                     text);
    return 60;
}

static void report_silence(Arena *arena, const char *backend, const Answer *answer, Exit exit,
                           Diag *diag) {
    diag_warning(diag, NOWHERE, "the probe of %s %s, so its devices are left out",
                 backend_find(backend)->library, client_silence(arena, answer, exit));
    for (Str rest = answer->err, line; str_next_line(&rest, &line);)
        diag_hint(diag, "%.*s", STR_ARG(line));
    if (answer->ending == ENDED_TIMED_OUT)
        diag_hint(diag, "if it is only slow, set " PROBE_TIMEOUT_VARIABLE " to more seconds");
}

static void add_outage(Arena *arena, const char *backend, Survey *found) {
    VEC_PUSH(arena, &found->outages, outage_of_backend(arena, backend_find(backend)));
}

static void await_probe(Arena *arena, WorkerPool *workers, Probing *probing, double deadline,
                        Survey *found, Diag *diag) {
    Diag said = {0};
    Answer answer = client_await(arena, &probing->client, deadline, -1, &said);
    client_finish(arena, &probing->client);
    Devices devices = answer.answered ? protocol_take_devices(arena, &answer.rest) : (Devices){0};
    VEC_APPEND(arena, &found->devices, &devices);
    if (devices.count) {
        worker_pool_put(workers, probing->worker.id);
    } else {
        Exit exit = worker_pool_end(workers, probing->worker.id);
        if (!answer.answered)
            report_silence(arena, probing->backend, &answer, exit, &said);
    }
    if (said.warnings || said.errors)
        add_outage(arena, probing->backend, found);
    diag_append(diag, &said);
}

// `wish` has all but the back end.
static void survey(Arena *arena, WorkerPool *pool, Words backends, WorkerWish wish, Survey *found,
                   Diag *diag) {
    WorkerPool *workers = pool ? pool : worker_pool_new(arena, 0);
    double deadline = clock_now() + survey_seconds(diag);
    VEC(Probing) probings = {0};
    VEC_EACH (backend, &backends) {
        Probing probing = {*backend};
        wish.backend = *backend;
        if (!worker_pool_take(workers, &wish, &probing.worker, diag)) {
            add_outage(arena, *backend, found);
            continue;
        }
        Buf body = {0};
        message_put_name(&body, *backend);
        probing.client = client_of_worker(probing.worker.socket);
        client_send(&probing.client, ASK_PROBE, &body, -1);
        VEC_PUSH(arena, &probings, probing);
    }
    VEC_EACH (probing, &probings)
        await_probe(arena, workers, probing, deadline, found, diag);
    if (!pool)
        worker_pool_release(workers);
}

void survey_backends(Arena *arena, WorkerPool *pool, Words backends, Env env, Survey *found,
                     Diag *diag) {
    survey(arena, pool, backends, (WorkerWish){WORKER_PROBE, .env = env, .fresh = true}, found,
           diag);
}

void survey_simulator(Arena *arena, const char *backend, Env env, Survey *found, Diag *diag) {
    const Sanitizer *sanitizer = backend_sanitizer(backend);
    size_t first = found->devices.count, outages = found->outages.count;
    WorkerWish wish = {WORKER_PROBE, .env = env, .fresh = true, .sanitize = SANITIZE_MEMORY};
    survey(arena, NULL, WORDS(backend), wish, found, diag);
    for (size_t i = first; i < found->devices.count; i++)
        found->devices.items[i]->simulator = sanitizer->program;
    if (first == found->devices.count && outages == found->outages.count)
        add_outage(arena, backend, found);
    for (size_t i = outages; i < found->outages.count; i++)
        found->outages.items[i].culprit = sanitizer->program;
}
