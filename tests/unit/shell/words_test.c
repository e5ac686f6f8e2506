// What must hold of any bytes: paths survive substitution and parsing, markers survive pipes.
#include "base/hash.h"
#include "script/expand.h"
#include "shell/output_scan.h"
#include "shell/syntax.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const char *random_path(uint64_t *seed, Arena *arena) {
    Words pieces = WORDS("a", " ", "'", "\"", "\\", "$", "`", "*", "?", "[", ";", "|", "&", "<",
                         "2>", "%s", "%t", "%%", "%{x}", "%if ", "\t", "\xe9", "(", "#", "=");
    Buf path = {0};
    buf_putc(&path, '/');
    for (size_t count = random_next(seed) % 8; count--;)
        buf_puts(&path, pieces.items[random_next(seed) % pieces.count]);
    return buf_finish(&path, arena).ptr;
}

static void a_path_stays_one_word(void **state) {
    (void)state;
    Str text = STR("RUN: cc %s \"-I %s\" '%s x' -o%s.o > %s");
    Config config = {.recursion_limit = 5};
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        Arena arena = {0};
        Diag diag = {0};
        const char *path = random_path(&seed, &arena);
        Script script;
        RunLines commands;
        CommandLine line;
        assert_true(script_parse(&arena, "t", text, &config, &script, &diag));
        assert_true(script_expand(&arena, &script, &(Expansion){&config, {path, "/", "/t"}},
                                  &commands, &diag));
        assert_true(syntax_parse(&arena, commands.items[0], &line, &diag));
        assert_int_equal(diag.warnings, 0);
        const Command *command = line.pipelines.items[0].commands.items;
        Words wanted = WORDS("cc", path, str_printf(&arena, "-I %s", path),
                             str_printf(&arena, "%s x", path), str_printf(&arena, "-o%s.o", path));
        assert_int_equal(command->words.count, wanted.count);
        for (size_t k = 0; k < wanted.count; k++) {
            assert_string_equal(command->words.items[k].text, wanted.items[k]);
            assert_null(command->words.items[k].pattern);
        }
        assert_string_equal(command->redirects.items[0].target.text, path);
        arena_release(&arena);
    }
}

static void a_marker_is_found_across_any_cut(void **state) {
    (void)state;
    Arena arena = {0};
    Words markers = WORDS("NEVER", "SKIP_ME");
    Str text = str_of(str_printf(&arena, "%9000s\nno peer access\nSKIP_ME\nbye\n", "x"));
    for (size_t cut = 8990; cut <= text.len; cut++) {
        OutputScan scan = {0};
        output_scan_add(&scan, markers, str_slice(text, 0, cut));
        output_scan_add(&scan, markers, str_from(text, cut));
        assert_string_equal(output_scan_marker(&arena, &scan, markers), "SKIP_ME: no peer access");
        buf_release(&scan.recent);
    }
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_stays_one_word),
        cmocka_unit_test(a_marker_is_found_across_any_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
