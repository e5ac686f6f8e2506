#include "compile/includes.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static Includes trace(Arena *arena, const char *source, Words options) {
    KernelBuild build = {str_of(source), "/nonexistent/src/a.cl", options};
    return includes_trace(arena, &(Task){.cwd = "/nonexistent/cwd"}, &build, (Words){0});
}

static bool watches(Includes includes, const char *path) {
    VEC_EACH (input, &includes.inputs)
        if (strcmp(input->path, path) == 0)
            return true;
    return false;
}

static void every_spelling_is_followed(void **state) {
    (void)state;
    static const char *const sources[] = {
        "#include \"x.h\"",          "#include<x.h>",
        "\t# \tinclude \"x.h\"\r\n", "/* a */ # /* b\n */ include /* c */ <x.h>",
        "#inc\\\nlude \\\r\n<x.h>",  "%:include <x.h>",
        "#include_next <x.h>",       "#if 0\n#import <x.h>\n#endif",
        "#if __has_include (<x.h>)", "char a[] = {\n#embed \"x.h\"\n};",
        "#inc\\ \t\nlude <x.h>",     "#inc?\?/\nlude <x.h>",
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Includes includes = trace(&arena, sources[i], (Words){0});
        assert_null(includes.obstacle);
        assert_true(watches(includes, "/nonexistent/src/x.h"));
    }
    arena_release(&arena);
}

static void every_folder_is_watched(void **state) {
    (void)state;
    Arena arena = {0};
    setenv("POCL_EXTRA_BUILD_FLAGS", "-If", 1);
    Includes includes =
        trace(&arena, "#include <x.h>",
              WORDS("-Ia", "-I", "/nonexistent/b", "--include-path=c", "-isystem", "d", "-include",
                    "y.h", "--pre-include=z.h", "-w -I\"e\"", "-I"));
    Words paths = WORDS("cwd/x.h", "cwd/a/x.h", "b/x.h", "cwd/c/x.h", "cwd/d/x.h", "cwd/y.h",
                        "cwd/a/z.h", "cwd/e/x.h", "cwd/f/x.h");
    VEC_EACH (path, &paths)
        assert_true(watches(includes, str_printf(&arena, "/nonexistent/%s", *path)));
    arena_release(&arena);
}

static void what_cannot_be_traced_is_said(void **state) {
    (void)state;
    Arena arena = {0};
    Words sources = WORDS("#include HEADER", "int a;\n  #include JOIN(a, b)", "/**/#include X",
                          "#if __has_include(X)");
    VEC_EACH (source, &sources)
        assert_non_null(trace(&arena, *source, (Words){0}).obstacle);
    assert_non_null(trace(&arena, "", WORDS("@options")).obstacle);
    assert_non_null(trace(&arena, "", WORDS("-include-pch", "a.pch")).obstacle);
    assert_non_null(trace(&arena, "", WORDS("-Wp,-Ia")).obstacle);
    assert_true(trace(&arena, "", WORDS("-DWHEN=__DATE__")).is_dated);
    assert_true(trace(&arena, "const char *built = __TI\\\nME__;", (Words){0}).is_dated);
    assert_null(trace(&arena, "// no #include here\n#ifdef __has_include", (Words){0}).obstacle);
    arena_release(&arena);
}

static void a_header_that_a_macro_names_is_guessed(void **state) {
    (void)state;
    Arena arena = {0};
    const char *source = "#define OWN \"own.h\"\n#include OWN\n#include GIVEN\n";
    Includes includes = trace(&arena, source, WORDS("-DGIVEN=<given.h>"));
    assert_true(watches(includes, "/nonexistent/cwd/own.h"));
    assert_true(watches(includes, "/nonexistent/cwd/given.h"));
    assert_int_equal(trace(&arena, "#define TEXT \"own.h\"", (Words){0}).inputs.count, 0);
    arena_release(&arena);
}

static void only_absolute_paths_move(void **state) {
    (void)state;
    Arena arena = {0};
    Words moved =
        includes_move_options(&arena, WORDS("-I/a/../../b", "-I", "/c", "-Id", "-DX=/e"), "/root");
    assert_string_equal(words_join(&arena, moved, " "), "-I/root/b -I /root/c -Id -DX=/e");
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_is_followed),
        cmocka_unit_test(every_folder_is_watched),
        cmocka_unit_test(what_cannot_be_traced_is_said),
        cmocka_unit_test(a_header_that_a_macro_names_is_guessed),
        cmocka_unit_test(only_absolute_paths_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
