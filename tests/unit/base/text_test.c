#include "base/bounds.h"
#include "base/capture.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/words.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static Arena arena;

static void lines_end_with_lf_crlf_or_nothing(void **state) {
    (void)state;
    Words lines = {0};
    Str rest = STR("a\r\n\nb\nc"), line;
    while (str_next_line(&rest, &line))
        VEC_PUSH(&arena, &lines, str_dup(&arena, line));
    assert_string_equal(words_join(&arena, lines, "|"), "a||b|c");
}

static void printed_text_is_whole_at_any_length(void **state) {
    (void)state;
    for (int width = 1; width < 600; width++) {
        const char *text = str_printf(&arena, "%*d", width, 7);
        assert_int_equal(strlen(text), width);
        assert_int_equal(text[width - 1], '7');
    }
}

static void replacing_may_grow_or_shrink_text(void **state) {
    (void)state;
    assert_true(
        str_eq(str_replace(&arena, STR("aaa\0aa"), STR("aa"), STR("aab")), STR("aaba\0aab")));
    assert_true(str_is(str_replace(&arena, STR("abab"), STR("ab"), STR("")), ""));
    assert_string_equal(str_replace(&arena, STR("xaby"), STR("ab"), STR("-")).ptr, "x-y");
    assert_string_equal(str_replace(&arena, (Str){0}, STR("ab"), STR("-")).ptr, "");
}

static void numbers_are_whole_and_in_range(void **state) {
    (void)state;
    int64_t whole = 0;
    double real = 0;
    assert_true(str_to_int(STR("-9223372036854775808"), &whole) && whole == INT64_MIN);
    assert_false(str_to_int(STR("9223372036854775808"), &whole));
    assert_false(str_to_int(STR("12x"), &whole));
    assert_false(str_to_int(STR(""), &whole));
    assert_true(str_to_real(STR("0.25"), &real) && real == 0.25);
    assert_false(str_to_real(STR("inf"), &real));
}

static void paths_are_cleaned_and_related(void **state) {
    (void)state;
    assert_string_equal(path_clean(&arena, "/a//b/./../c/"), "/a/c");
    assert_string_equal(path_clean(&arena, "/../a"), "/a");
    assert_string_equal(path_below("/a/b/c", "/a"), "b/c");
    assert_null(path_below("/ab/c", "/a"));
    assert_string_equal(path_relative(&arena, "/a/b/c", "/a/d"), "../b/c");
    assert_string_equal(path_suffix("a.d/b"), "");
}

static void quoted_words_read_back(void **state) {
    (void)state;
    static const char bytes[] = "a '\"\\$\t\n*";
    uint64_t seed = 7;
    for (int round = 0; round < 2000; round++) {
        Words words = {0}, read = {0};
        for (uint64_t count = random_next(&seed) % 4; count > 0; count--) {
            char *word = arena_alloc(&arena, 6);
            for (uint64_t length = random_next(&seed) % 6; length > 0; length--)
                word[length - 1] = bytes[random_next(&seed) % (sizeof(bytes) - 1)];
            VEC_PUSH(&arena, &words, word);
        }
        assert_true(words_unquote(&arena, str_of(words_quote(&arena, words)), &read));
        assert_int_equal(read.count, words.count);
        assert_string_equal(words_join(&arena, read, "|"), words_join(&arena, words, "|"));
    }
    assert_false(words_unquote(&arena, STR("a 'b"), &(Words){0}));
}

static void a_slip_finds_its_word(void **state) {
    (void)state;
    Words known = WORDS("level_zero", "cuda", "UNSUPPORTED");
    assert_string_equal(words_nearest(known, STR("level-zero")), "level_zero");
    assert_string_equal(words_nearest(known, STR("USNUPPORTED")), "UNSUPPORTED");
    assert_null(words_nearest(known, STR("windows")));
}

static void a_map_keeps_its_order_as_it_grows(void **state) {
    (void)state;
    Map map = {0};
    static int values[1000];
    for (int i = 0; i < 2000; i++)
        map_put(&arena, &map, str_of(str_printf(&arena, "%d", i % 1000)), &values[i % 1000]);
    assert_int_equal(map.entries.count, 1000);
    assert_ptr_equal(map_get(&map, STR("567")), &values[567]);
    assert_true(str_is(map.entries.items[42].key, "42"));
    assert_null(map_get(&map, STR("1000")));
}

static void copies_by_value_change_apart(void **state) {
    (void)state;
    static int values[3];
    // Every size, so that some have spare room and some have none.
    for (int size = 1; size < 20; size++) {
        struct {
            Words list;
            Map map;
        } parent = {0}, children[2];
        for (int i = 0; i < size; i++) {
            VEC_PUSH(&arena, &parent.list, str_printf(&arena, "%d", i));
            map_put(&arena, &parent.map, str_of(*VEC_LAST(&parent.list)), &values[2]);
        }
        const char *const names[] = {"left", "right"};
        for (int i = 0; i < 2; i++) {
            children[i] = parent;
            VEC_PUSH(&arena, &children[i].list, names[i]);
            map_put(&arena, &children[i].map, STR("0"), &values[i]);
            map_put(&arena, &children[i].map, str_of(names[i]), &values[i]);
        }
        for (int i = 0; i < 2; i++) {
            assert_string_equal(*VEC_LAST(&children[i].list), names[i]);
            assert_ptr_equal(map_get(&children[i].map, STR("0")), &values[i]);
            assert_null(map_get(&children[i].map, str_of(names[!i])));
            assert_null(map_get(&parent.map, str_of(names[i])));
        }
        assert_ptr_equal(map_get(&parent.map, STR("0")), &values[2]);
        Words edited = parent.list;
        VEC_OWN(&arena, &edited);
        edited.items[0] = "edited";
        assert_string_equal(parent.list.items[0], "0");
    }
}

static void a_capture_keeps_head_and_tail(void **state) {
    (void)state;
    Capture capture = {0};
    Str filler = {arena_alloc(&arena, 65537), 65537};
    capture_add(&capture, STR("first"));
    for (int i = 0; i < 200; i++)
        capture_add(&capture, filler);
    capture_add(&capture, STR("last"));
    Str kept = capture_finish(&capture, &arena);
    assert_true(str_starts(kept, STR("first")) && str_ends(kept, STR("last")));
    assert_in_range(kept.len, MAX_CAPTURE_BYTES, MAX_CAPTURE_BYTES + 200);
}

static void a_costly_pattern_is_refused(void **state) {
    (void)state;
    Diag diag = {0};
    Regex *regex = regex_compile(&arena, (Clause){STR("^(a|aa)+$"), {"lit.yml", 3}}, 0, &diag);
    assert_int_equal(
        regex_search(
            regex,
            str_of(str_printf(&arena, "%sb",
                              "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa")),
            0, &diag),
        REGEX_TOO_COSTLY);
    assert_true(str_starts(buf_str(&diag.text), STR("lit.yml:3: error:")));
    diag_release(&diag);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_end_with_lf_crlf_or_nothing),
        cmocka_unit_test(printed_text_is_whole_at_any_length),
        cmocka_unit_test(replacing_may_grow_or_shrink_text),
        cmocka_unit_test(numbers_are_whole_and_in_range),
        cmocka_unit_test(paths_are_cleaned_and_related),
        cmocka_unit_test(quoted_words_read_back),
        cmocka_unit_test(a_slip_finds_its_word),
        cmocka_unit_test(a_map_keeps_its_order_as_it_grows),
        cmocka_unit_test(copies_by_value_change_apart),
        cmocka_unit_test(a_capture_keeps_head_and_tail),
        cmocka_unit_test(a_costly_pattern_is_refused),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failed;
}
