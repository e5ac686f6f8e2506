#include "model/result.h"

Verdict device_result_verdict(const DeviceResult *result) {
    return result->forced ? verdict_of((Judgement){ENDED_UNSUPPORTED}) : result->verdict;
}

void test_result_settle(TestResult *result) {
    result->verdict = verdict_of((Judgement){ENDED_EXCLUDED});
    result->elapsed = 0;
    VEC_EACH (device, &result->devices) {
        Verdict verdict = device_result_verdict(device);
        if (verdict > result->verdict)
            result->verdict = verdict;
        result->elapsed += device->elapsed;
    }
}

DeviceResult device_result_copy(Arena *arena, const DeviceResult *result) {
    DeviceResult copy = *result;
    copy.id = str_dup_name(arena, result->id);
    copy.kind = str_dup_name(arena, result->kind);
    copy.reason = str_dup_name(arena, result->reason);
    copy.reproduce = str_dup_name(arena, result->reproduce);
    copy.excuse = str_dup_name(arena, result->excuse);
    copy.missing = words_copy(arena, result->missing);
    copy.warnings = words_copy(arena, result->warnings);
    copy.launches = launch_details_copy(arena, &result->launches);
    copy.output = str_copy(arena, result->output);
    copy.evidence = result->evidence.len ? str_copy(arena, result->evidence) : STR("");
    copy.attempts = (StrList){0};
    VEC_EACH (attempt, &result->attempts)
        VEC_PUSH(arena, &copy.attempts, str_copy(arena, *attempt));
    memset(&copy.held, 0, sizeof copy.held);
    VEC_EACH (span, &result->held)
        VEC_PUSH(arena, &copy.held,
                 (Span){str_dup_name(arena, span->device), span->start, span->end});
    return copy;
}

TestResult test_result_copy(Arena *arena, const TestResult *result) {
    TestResult copy = *result;
    copy.suite = str_dup_name(arena, result->suite);
    copy.path = str_dup_name(arena, result->path);
    copy.source = str_dup_name(arena, result->source);
    copy.shared_name = str_dup_name(arena, result->shared_name);
    copy.foreign = str_dup_name(arena, result->foreign);
    copy.lost = words_copy(arena, result->lost);
    copy.origin = str_dup_name(arena, result->origin);
    copy.devices.items = ARENA_ARRAY(arena, DeviceResult, result->devices.count);
    copy.devices.capacity = copy.devices.count;
    for (size_t i = 0; i < copy.devices.count; i++)
        copy.devices.items[i] = device_result_copy(arena, &result->devices.items[i]);
    return copy;
}
