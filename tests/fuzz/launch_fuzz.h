// Parses a script and runs it on the fake device.
#pragma once

#include "unit/launch/fake_runtime.h"

static Ending refuse_memory(Runtime *runtime, size_t bytes) {
    diag_report_error(runtime->diag, runtime->loc, "%zu bytes are too many", bytes);
    return ENDED_MALFORMED;
}

static int fuzz_on(Fake *fake, const char *path, Str text, const char *format) {
    fake->largest_buffer = 4096;
    fake->most_questions = 4;
    fake->runtime.reserve = refuse_memory;
    Ending ending = fake_run(fake, path, text, format);
    BUG_UNLESS((ending == ENDED_PASSED || ending == ENDED_SELF_SKIPPED) == !fake->diag.errors);
    fake_release(fake);
    return 0;
}

static inline int fuzz_script(const char *path, Str text, const char *format) {
    // Files are left alone.
    if (str_has(text, STR("file")))
        return -1;
    Fake fake;
    fake_init(&fake);
    return fuzz_on(&fake, path, text, format);
}
