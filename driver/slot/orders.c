#include "slot/orders.h"

void release_put(Buf *body, Release release) {
    message_put_int(body, release.suspicion);
    message_put_int(body, release.resumes);
    message_put_int(body, release.worker);
    message_put_int(body, release.was_for_launch);
    message_put_real(body, release.device_seconds);
}

Release release_take(Message *message) {
    Release release = {(Suspicion)message_take_int(message)};
    release.resumes = message_take_int(message);
    release.worker = (int)message_take_int(message);
    release.was_for_launch = message_take_int(message);
    release.device_seconds = message_take_real(message);
    return release;
}

void job_end_put(Buf *body, const JobEnd *end) {
    const DeviceResult *result = &end->result;
    message_put_int(body, end->ending);
    message_put_int(body, end->stuck);
    message_put_int(body, end->keeps_processes);
    message_put_str(body, end->cases);
    message_put_str(body, end->mutation);
    message_put_int(body, result->verdict);
    message_put_name(body, result->reason);
    message_put_str(body, result->output);
    message_put_str(body, result->evidence);
    message_put_int(body, result->line);
    message_put_int(body, result->attempts_allowed);
    message_put_words(body, result->warnings);
    launch_details_put(body, &result->launches);
    message_put_real(body, result->elapsed);
    message_put_int(body, (int64_t)result->attempts.count);
    VEC_EACH (attempt, &result->attempts)
        message_put_str(body, *attempt);
}

JobEnd job_end_take(Arena *arena, Message *message) {
    JobEnd end = {0};
    DeviceResult *result = &end.result;
    end.ending = (Ending)message_take_int(message);
    end.stuck = message_take_int(message);
    end.keeps_processes = message_take_int(message);
    end.cases = message_take_str(message);
    end.mutation = message_take_str(message);
    result->verdict = (Verdict)message_take_int(message);
    result->reason = message_take_name(message);
    result->output = message_take_str(message);
    result->evidence = message_take_str(message);
    result->line = (int)message_take_int(message);
    result->attempts_allowed = (int)message_take_int(message);
    result->warnings = message_take_words(arena, message);
    result->launches = launch_details_take(arena, message);
    result->elapsed = message_take_real(message);
    for (int64_t count = message_take_int(message); count > 0; count--)
        VEC_PUSH(arena, &result->attempts, message_take_str(message));
    return end;
}
