#include "report/quarantine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Diag diag = {0};
    Quarantine quarantine;
    bool ok = quarantine_parse(&arena, &quarantine, "q", (Str){(const char *)data, size}, &diag);
    BUG_UNLESS(ok == !diag.errors);
    DeviceResult device = {"cuda:0", "cuda:A", VERDICT_FAIL};
    TestResult result = {"s", "a/b.cu/case", .origin = "a/b.cu", .devices = {&device, 1}};
    Tally tally = {&arena};
    VEC_PUSH(&arena, &tally.runs, (RunRecord){0});
    quarantine_judge(&quarantine, &arena, &result, &tally);
    quarantine_check_use(&quarantine, &diag);
    BUG_UNLESS(!device.excuse || (size_t)diag.warnings < quarantine.lines.count);
    diag_release(&diag);
    arena_release(&arena);
    return 0;
}
