// Tables of scripts, each with how it must end on the fake device and what must be said.
#pragma once

#include "unit/launch/fake_runtime.h"

#include <setjmp.h>

#include <cmocka.h>

typedef struct Example {
    const char *script;
    Ending ending;
    const char *says; // part of the messages, the reason or the device's log; NULL for anything
} Example;

static void check_example(Fake *fake, Example example, const char *path, const char *format) {
    Ending ending = fake_run(fake, path, str_of(example.script), format);
    const char *said =
        str_printf(&fake->arena, "%s%s%s[\n%s]", buf_str(&fake->diag.text).ptr,
                   words_join(&fake->arena, fake->report.warnings, "\n"),
                   fake->report.reason ? fake->report.reason : "", buf_str(&fake->log).ptr);
    if (ending != example.ending || (example.says && !strstr(said, example.says)))
        fail_msg("%.2000s\nended as %d, not %d with '%s':\n%s", example.script, ending,
                 example.ending, example.says ? example.says : "", said);
    assert_int_equal(fake->diag.errors > 0, ending != ENDED_PASSED && ending != ENDED_SELF_SKIPPED);
    fake_release(fake);
}

static inline void check_examples(const Example *examples, size_t count, const char *path,
                                  const char *format) {
    for (size_t i = 0; i < count; i++) {
        Fake fake;
        fake_init(&fake);
        check_example(&fake, examples[i], path, format);
    }
}

#define CHECK_SCRIPTS(examples) check_examples(examples, COUNT_OF(examples), "t.cl", NULL)
