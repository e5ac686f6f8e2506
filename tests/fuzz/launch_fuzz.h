// Parses a script and runs it on the fake device.
#pragma once

#include "unit/launch/fake_runtime.h"

static int fuzz_script(const char *path, Str text, const char *format) {
    // Files are left alone, and a sum within its limit may still run for minutes.
    if (str_has(text, STR("file")))
        return -1;
    bool may_be_slow = str_has(text, STR("sum"));
    Fake fake;
    fake_init(&fake);
    fake.largest_buffer = 4096;
    if (may_be_slow) {
        bool parsed = launch_script_parse(&fake.arena, path, text, format, &fake.diag);
        BUG_UNLESS(parsed == !fake.diag.errors);
    } else {
        Ending ending = fake_run(&fake, path, text, format);
        BUG_UNLESS((ending == ENDED_PASSED || ending == ENDED_SELF_SKIPPED) == !fake.diag.errors);
    }
    fake_release(&fake);
    return 0;
}
