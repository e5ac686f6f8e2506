#include "base/bounds.h"
#include "cache/record.h"
#include "cache/syscalls.h"
#include "os/clock.h"
#include "unit/cache/scratch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// Through the stored form, as an entry that someone else wrote would come.
static bool restore(const char *name, mode_t mode) {
    Record record = {0}, decoded;
    VEC_PUSH(&arena, &record.outputs, (RecordOutput){name, mode, STR("bytes")});
    assert_true(record_decode(&arena, record_encode(&arena, &record), &decoded));
    return record_restore(&decoded, &arena, (OutputScope){in_scratch("work"), NULL});
}

static void an_entry_cannot_write_outside_its_folder(void **state) {
    (void)state;
    const char *outside = in_scratch("outside");
    assert_true(folder_make(in_scratch("work/sub"), NULL));
    assert_int_equal(symlink(scratch, in_scratch("work/up")), 0);
    assert_int_equal(symlink(outside, in_scratch("work/link")), 0);
    const char *names[] = {outside,
                           "../outside",
                           "sub/../../outside",
                           "up/outside",
                           "link",
                           "link/",
                           "new/../../outside",
                           "..",
                           ".",
                           "sub",
                           ""};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_false(restore(names[i], 0644));
        assert_false(file_exists(outside));
    }
    assert_true(restore("sub/inside", S_ISUID | 0755));
    struct stat status;
    assert_int_equal(stat(in_scratch("work/sub/inside"), &status), 0);
    assert_int_equal(status.st_mode, S_IFREG | 0755);
}

static void a_cut_record_is_refused(void **state) {
    (void)state;
    Record record = {.out = STR("out"), .err = STR("err")}, decoded;
    VEC_PUSH(&arena, &record.inputs, (Input){"/input", USE_READ});
    VEC_PUSH(&arena, &record.outputs, (RecordOutput){"output", 0644, STR("bytes")});
    Str bytes = record_encode(&arena, &record);
    assert_true(record_decode(&arena, bytes, &decoded));
    for (size_t len = 0; len < bytes.len; len++)
        assert_false(record_decode(&arena, str_slice(bytes, 0, len), &decoded));
}

// A large, settled file is known by its stamp, both in a record and in the store.
static void a_settled_file_that_keeps_its_size_and_time_has_changed(void **state) {
    (void)state;
    Env env = {0};
    env_set(&arena, &env, "GPULIT_CACHE_DIR", scratch);
    Cache *cache = cache_open(&arena, env);
    const char *path = in_scratch("compiler");
    assert_true(file_publish(path, (Str){arena_alloc(&arena, 2 * MIB), 2 * MIB}, NULL));
    Fingerprint fresh = fingerprint_take(cache, path, USE_READ, NULL), settled = fresh;
    for (; !settled.settled; clock_sleep(0.2))
        settled = fingerprint_take(cache, path, USE_READ, NULL);
    Fingerprint recalled = fingerprint_take(cache, path, USE_READ, NULL);
    assert_int_equal(cache_measure(cache, false, &(Diag){0}).entries, 1);
    assert_true(fingerprint_eq(&fresh, &recalled));

    struct stat before;
    assert_int_equal(stat(path, &before), 0);
    int fd = open(path, O_WRONLY);
    assert_int_equal(pwrite(fd, "x", 1, 2 * MIB - 1), 1);
    assert_int_equal(futimens(fd, (struct timespec[]){before.st_atim, before.st_mtim}), 0);
    file_close(&fd);
    Fingerprint edited = fingerprint_take(cache, path, USE_READ, &settled);
    assert_false(fingerprint_eq(&settled, &edited));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_SCRATCH(an_entry_cannot_write_outside_its_folder),
        TEST_IN_SCRATCH(a_cut_record_is_refused),
        TEST_IN_SCRATCH(a_settled_file_that_keeps_its_size_and_time_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
