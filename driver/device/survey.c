#include "device/survey.h"

#include "backend/registry.h"
#include "os/clock.h"
#include "worker/client.h"

#define PROBE_TIMEOUT_VARIABLE "GPULIT_PROBE_TIMEOUT"

typedef struct Probing {
    const char *backend;
    Worker worker;
    Question question;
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

static void report_silence(Arena *arena, const char *backend, const Answer *answer, Diag *diag) {
    diag_warning(diag, NOWHERE, "the probe of %s %s, so its devices are left out",
                 probe_library(backend), client_silence(arena, answer));
    for (Str rest = answer->err, line; str_next_line(&rest, &line);)
        diag_hint(diag, "%.*s", STR_ARG(line));
    if (answer->ending == ENDED_TIMED_OUT)
        diag_hint(diag, "if it is only slow, set " PROBE_TIMEOUT_VARIABLE " to more seconds");
}

// Whether there were any.
static bool take_devices(Arena *arena, Message *message, Devices *devices) {
    size_t before = devices->count;
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        Device *device = protocol_take_device(arena, message);
        if (!message->broken)
            VEC_PUSH(arena, devices, device);
    }
    return devices->count > before;
}

void survey_backends(Arena *arena, WorkerPool *pool, Words backends, Env env, Devices *devices,
                     Diag *diag) {
    WorkerPool *workers = pool ? pool : worker_pool_new(arena, 0);
    double deadline = clock_now() + survey_seconds(diag);
    VEC(Probing) probings = {0};
    VEC_EACH (backend, &backends) {
        Probing probing = {*backend};
        WorkerWish wish = {WORKER_PROBE, .env = env, .fresh = true, .backend = *backend};
        if (!worker_pool_take(workers, &wish, &probing.worker, diag))
            continue;
        Buf body = {0};
        message_put_name(&body, *backend);
        probing.question = client_ask(probing.worker.socket, ASK_PROBE, &body);
        VEC_PUSH(arena, &probings, probing);
    }
    VEC_EACH (probing, &probings) {
        Answer answer = client_await(arena, &probing->question, deadline, -1, diag);
        if (!answer.answered)
            report_silence(arena, probing->backend, &answer, diag);
        bool found = answer.answered && take_devices(arena, &answer.rest, devices);
        worker_pool_put(workers, probing->worker.id, found);
    }
    if (!pool)
        worker_pool_release(workers);
}
