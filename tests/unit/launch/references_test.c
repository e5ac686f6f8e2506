#include "base/path.h"
#include "os/file.h"
#include "unit/launch/fake_runtime.h"

#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

// Each wanted value is costly, and is x[i] % 5 + 1.
#define SCRIPT(input)                                                                              \
    "EACH: N in 64, 65\n"                                                                          \
    "BUFFER: x uchar[N] = " input "\n"                                                             \
    "BUFFER: ones uchar[N] = x[i] % 5 + 1\n"                                                       \
    "BUFFER: y uchar[N]\n"                                                                         \
    "LAUNCH: copy(y, ones) global=N\n"                                                             \
    "EXPECT: y == max(k, 0, 20000, (x[i] + 5 * (k ^ i)) % 5) + 1"

static Arena arena;
static char *folder;

static int make_folder(void **state) {
    (void)state;
    folder = str_printf(&arena, "%s/references-XXXXXX", P_tmpdir);
    return !mkdtemp(folder);
}

static int remove_folder(void **state) {
    (void)state;
    folder_remove(folder, NULL);
    arena_release(&arena);
    return 0;
}

// Gives how many combinations fail.
static size_t run(const char *script, ScriptOptions options) {
    Fake fake;
    fake_init(&fake);
    fake.options = options;
    fake.options.reference_folder = folder;
    Ending ending = fake_run(&fake, "t.cl", str_of(script), NULL);
    size_t failed = fake.report.failed_combinations.count;
    assert_int_equal(ending, failed ? ENDED_FAILED : ENDED_PASSED);
    fake_release(&fake);
    return failed;
}

// Gives how many there are.
static size_t zero_all_kept(void) {
    Words names = {0};
    folder_list(&arena, folder, &names, NULL);
    VEC_EACH (name, &names) {
        const char *path = path_join(&arena, folder, *name);
        Str values;
        assert_true(file_read(&arena, path, 1000, &values, NULL));
        assert_true(file_publish(path, (Str){arena_alloc(&arena, values.len), values.len}, NULL));
    }
    return names.count;
}

static void costly_values_are_kept_and_used(void **state) {
    (void)state;
    assert_int_equal(run(SCRIPT("i"), (ScriptOptions){0}), 0);
    assert_int_equal(zero_all_kept(), 0);
    assert_int_equal(run(SCRIPT("i"), (ScriptOptions){.keeps_references = true}), 0);
    assert_int_equal(run(SCRIPT("i"), (ScriptOptions){0}), 0);
    assert_int_equal(zero_all_kept(), 2);
    assert_int_equal(run(SCRIPT("i"), (ScriptOptions){0}), 2);
    assert_int_equal(run(SCRIPT("i"), (ScriptOptions){.stops_at_failure = true}), 1);
}

static void other_inputs_get_values_of_their_own(void **state) {
    (void)state;
    assert_int_equal(run(SCRIPT("i"), (ScriptOptions){.keeps_references = true}), 0);
    assert_int_equal(zero_all_kept(), 2);
    assert_int_equal(run(SCRIPT("i + (i == 63)"), (ScriptOptions){0}), 0);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, remove_folder)
    const struct CMUnitTest tests[] = {
        TEST(costly_values_are_kept_and_used),
        TEST(other_inputs_get_values_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
