// Whatever is read as a profile is written as one that reads back the same.
#include "device/profile.h"

#include "device/sycl/sycl_devices.h"

static Str rewritten(Arena *arena, Str text, Diag *diag) {
    Devices devices = {0};
    Buf out = {0};
    if (profile_parse(arena, "f.yml", text, &devices, diag)) {
        devices_group(sycl_devices_of_profile(arena, devices));
        profile_write(arena, devices, &out);
    }
    return buf_finish(&out, arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Diag diag = {0};
    Str once = rewritten(&arena, (Str){(const char *)data, size}, &diag);
    BUG_UNLESS(!once.len == (diag.errors > 0));
    BUG_UNLESS(!once.len || str_eq(once, rewritten(&arena, once, &diag)));
    diag_release(&diag);
    arena_release(&arena);
    return 0;
}
