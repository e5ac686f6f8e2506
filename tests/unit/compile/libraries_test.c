#include "compile/libraries.h"

#include "base/path.h"
#include "os/file.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static void a_drivers_data_files_count(void **state) {
    (void)state;
    static const struct {
        const char *library, *data;
    } drivers[] = {
        {"lib/x86_64/libpocl.so.2", "share/pocl/kernel.bc"},
        {"lib/libpocl.so", "share/pocl/include/_kernel.h"},
        {"lib/libintelocl.so", "lib/clbltfnshared.rtl"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        char root[] = "/tmp/gpulit-inputs-XXXXXX";
        assert_non_null(mkdtemp(root));
        const char *library = path_join(&arena, root, drivers[i].library);
        const char *data = path_join(&arena, root, drivers[i].data);
        assert_true(file_publish(library, STR("code"), NULL));
        assert_true(file_publish(data, STR("old"), NULL));
        Libraries libraries = {&arena};
        libraries_add_loaded(&libraries, library);
        assert_null(inputs_find_changed(libraries.inputs, NULL));
        assert_int_equal(truncate(data, 1), 0);
        assert_string_equal(inputs_find_changed(libraries.inputs, NULL), data);
        assert_true(folder_remove(root, NULL));
    }
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_drivers_data_files_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
