#include "base/hash.h"
#include "base/yaml_tree.h"

#include <setjmp.h>

#include <cmocka.h>

static Arena arena;

static const YamlNode *parse(Str text) {
    Diag diag = {0};
    const YamlNode *root = yaml_tree_parse(&arena, "f.yml", text, &diag);
    assert_string_equal(buf_str(&diag.text).ptr, "");
    diag_release(&diag);
    return root;
}

static void is_refused(Str text, const char *part) {
    Diag diag = {0};
    assert_null(yaml_tree_parse(&arena, "f.yml", text, &diag));
    if (!str_has(buf_str(&diag.text), str_of(part)))
        fail_msg("'%s' lacks '%s'", diag.text.ptr, part);
    diag_release(&diag);
}

static void files_as_people_save_them_read_alike(void **state) {
    (void)state;
    const Str forms[] = {
        STR("# note\na:\n  b: c\n"),
        STR("# note\r\na:\r\n  b: c\r\n"),
        STR("# caf\xC3\xA9\na:\n  b: c"),
        STR("# note\na:\n  b:\tc\t\n"),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const YamlNode *value = yaml_tree_get(yaml_tree_get(parse(forms[i]), "a"), "b");
        assert_string_equal(value->text, "c");
        assert_int_equal(value->loc.line, 3);
    }
}

static void values_keep_what_looks_like_a_comment_or_an_indent(void **state) {
    (void)state;
    const char *const rows[][2] = {
        {"a: |-\n  no #1 caf\xC3\xA9\n", "no #1 caf\xC3\xA9"},
        {"a: |-\n  x\n  \t# y\n  \t\n  z\n", "x\n\t# y\n\t\nz"},
        {"a: \"x\n  # \xC3\xA9\"\n", "x # \xC3\xA9"},
        {"a: 'it''s # \xC3\xA9'\n", "it's # \xC3\xA9"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(yaml_tree_get(parse(str_of(rows[i][0])), "a")->text, rows[i][1]);
}

static void bad_bytes_and_tabs_have_a_line_and_a_remedy(void **state) {
    (void)state;
    const char *const rows[][3] = {
        {"a: 1\n# caf\xE9\nb: 2\n", "f.yml:2: error:", "save the file as UTF-8"},
        {"a: 1\r\n\r\nb: \xFC\r\n", "f.yml:3: error:", "save the file as UTF-8"},
        {"a: 1\rb: \xE9", "f.yml:2: error:", "save the file as UTF-8"},
        {"a: 1\nb: \x1b[0m\n", "f.yml:2: error:", "\\u001b"},
        {"a:\n\tb: 1\n", "f.yml:2: error:", "use spaces"},
        {"a: [1]\n\t\nb: 1\n", "f.yml:2: error:", "use spaces"},
        {"a: [1]\n\t# note\n", "f.yml:2: error:", "use spaces"},
        {"a:\n  -\tb\n", "f.yml:2: error:", "use spaces"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        is_refused(str_of(rows[i][0]), rows[i][1]);
        is_refused(str_of(rows[i][0]), rows[i][2]);
    }
    // libyaml decodes 16 KiB at a time, and the offset still counts from the start.
    Buf text = {0};
    for (int line = 1; line < 9000; line++)
        buf_puts(&text, "# \xC3\xA9\n");
    buf_puts(&text, "# \xE9\n\n");
    is_refused(buf_finish(&text, &arena), "f.yml:9000: error:");
}

static void aliases_and_merges_are_resolved(void **state) {
    (void)state;
    const YamlNode *b = yaml_tree_get(parse(STR("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}")), "b");
    assert_string_equal(yaml_tree_get(b, "x")->text, "1");
    assert_string_equal(yaml_tree_get(b, "y")->text, "3");
}

static void mistakes_have_a_line(void **state) {
    (void)state;
    is_refused(STR("a: 1\nb: 2\na: 3\n"), "f.yml:3: error:");
    is_refused(STR("a: 1\nb: *none\n"), "f.yml:2: error:");
    is_refused(STR("a: &a [*a]\n"), "f.yml:1: error:");
}

static void scalars_read_back(void **state) {
    (void)state;
    static const char bytes[] = "a1 :#-'\"\\\n\t%{}[],*&!|>~";
    uint64_t seed = 3;
    for (int round = 0; round < 3000; round++) {
        char text[6] = {0};
        for (uint64_t length = random_next(&seed) % sizeof(text); length > 0; length--)
            text[length - 1] = bytes[random_next(&seed) % (sizeof(bytes) - 1)];
        Buf yaml = {0};
        buf_puts(&yaml, "key: [");
        yaml_tree_add_scalar(&yaml, str_of(text));
        buf_puts(&yaml, "]\n");
        const YamlNode *list = yaml_tree_get(parse(buf_finish(&yaml, &arena)), "key");
        assert_string_equal(list->list.items[0]->text, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_read_alike),
        cmocka_unit_test(values_keep_what_looks_like_a_comment_or_an_indent),
        cmocka_unit_test(bad_bytes_and_tabs_have_a_line_and_a_remedy),
        cmocka_unit_test(aliases_and_merges_are_resolved),
        cmocka_unit_test(mistakes_have_a_line),
        cmocka_unit_test(scalars_read_back),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failed;
}
