#include "base/escape.h"
#include "report/results_file.h"
#include "unit/report/made_up.h"

#include <setjmp.h>

#include <cmocka.h>

static Arena arena;
typedef VEC(TestResult) Results;

static const char *spelt(Str bytes, EscapeForm form) {
    Buf out = {0};
    escape_add(&out, bytes, form);
    return buf_finish(&out, &arena).ptr;
}

static void what_a_format_cannot_hold_is_spelt_out(void **state) {
    (void)state;
    Str odd = STR("<a>&\"\0\x1b[0m\xff\xef\xbf\xbe\xed\xa0\x80\xc2\x9b\xc3\xa9\r\n\r");
    assert_string_equal(spelt(odd, ESCAPE_XML), "&lt;a&gt;&amp;\"\\x00\\x1b[0m\\xff\\xef\\xbf\\xbe"
                                                "\\xed\\xa0\\x80\\xc2\\x9b\xc3\xa9\n\\x0d");
    assert_string_equal(spelt(STR("a\"\n"), ESCAPE_XML_ATTRIBUTE), "a&quot;&#10;");
    assert_string_equal(spelt(STR("a\n\tb"), ESCAPE_ONE_LINE), "a\\x0a\tb");
    assert_string_equal(spelt(STR("\0\\\xc3"), ESCAPE_JSON), "\\u0000\\\\\\\\xc3");
}

static void any_name_is_valid_json_and_reads_back_as_stored(void **state) {
    (void)state;
    static const char bytes[] =
        "a\"\\\n\x01\x7f\x80\x9b\xa0\xbe\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf8\xff";
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char name[7] = {0};
        for (size_t i = 0; i + 1 < sizeof(name); i++)
            name[i] = bytes[random_next(&seed) % (sizeof(bytes) - 1)];
        json_t *read = json_loads(str_printf(&arena, "\"%s\"", spelt(str_of(name), ESCAPE_JSON)),
                                  JSON_DECODE_ANY, NULL);
        assert_non_null(read);
        const char *stored = escape_utf8(&arena, name);
        assert_string_equal(json_string_value(read), stored);
        assert_string_equal(escape_utf8(&arena, stored), stored);
        json_decref(read);
    }
}

static Str file_of(Results results) {
    Buf out = {0};
    buf_puts(&out, "{\"format\":\"gpulit-results\",\"version\":1,\"runs\":[{");
    record_add_run(&out, &(RunRecord){.info = {"a run", MODE_RUN_ONLY, 2, 3, {4, 5}}});
    buf_puts(&out, "}],\"tests\":[");
    VEC_EACH (result, &results) {
        fields_open(&out, NULL, '{');
        record_add_result(&out, &arena, result, (Runs){0});
        buf_putc(&out, '}');
    }
    buf_puts(&out, "]}");
    return buf_finish(&out, &arena);
}

static Results made_up_results(int count) {
    Results results = {0};
    uint64_t seed = 7;
    for (int i = 0; i < count; i++)
        VEC_PUSH(&arena, &results, made_up_result(&arena, &seed, i));
    return results;
}

static void collect(void *results, const TestResult *result) {
    VEC_PUSH(&arena, (Results *)results, test_result_copy(&arena, result));
}

static void check_reads_back(Str text, Results written) {
    Results read = {0};
    ResultsFile file = {"f", collect, &read};
    Diag diag = {0};
    assert_true(results_file_parse(&arena, &file, text, &diag));
    assert_int_equal(read.count, written.count);
    for (size_t i = 0; i < read.count && i < written.count; i++)
        assert_true(same_result(&read.items[i], &written.items[i]));
    assert_int_equal(file.runs.count, 1);
    VEC_EACH (run, &file.runs)
        assert_true(same_name(run->info.name, "a run") && run->info.mode == MODE_RUN_ONLY &&
                    run->info.shard == 2 && hash_eq(run->info.list_hash, (Hash){4, 5}));
}

static void results_read_back_the_same_however_they_are_laid_out(void **state) {
    (void)state;
    Results written = made_up_results(500);
    Str text = file_of(written);
    check_reads_back(text, written);
    json_t *tree = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL);
    char *pretty = json_dumps(tree, JSON_INDENT(2) | JSON_SORT_KEYS | JSON_ENSURE_ASCII);
    Str marked = str_of(str_printf(&arena, "%s\n", pretty));
    check_reads_back(str_replace(&arena, marked, STR("\n"), STR("\r\n")), written);
    free(pretty);
    json_decref(tree);
}

// The diagnostic, which there must be.
static const char *refusal(Str text) {
    Results read = {0};
    Diag diag = {0};
    assert_false(results_file_parse(&arena, &(ResultsFile){"f", collect, &read}, text, &diag));
    assert_int_equal(diag.errors, 1);
    return buf_finish(&diag.text, &arena).ptr;
}

static void a_file_cut_at_any_byte_is_refused(void **state) {
    (void)state;
    Str text = file_of(made_up_results(3));
    for (size_t cut = 0; cut < text.len; cut++)
        assert_non_null(strstr(refusal(str_slice(text, 0, cut)), "f:1: error: "));
}

static void a_wrong_file_is_refused_with_its_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[]", "f:1: error: not a results file: '{' expected\n"},
        {"{\"devices\":[]}", "f: error: not a results file, as -o writes them\n"},
        {"{\"tests\":[]}\n{}", "f:2: error: more follows the end of the results\n"},
        {"{\"tests\":[],\"version\":2}",
         "f: error: its format has version 2, and this gpulit reads version 1\n"},
        {"{\"tests\":[\n\n{\"name\":\"s :: a\",\"code\":\"OK\"}]}",
         "f:3: error: a test's 'code' is missing or wrong\n"},
        {"{\"tests\":[{\"name\":\"s :: a\",\"code\":\"PASS\",\"elapsed\":-1}]}",
         "f:1: error: a test's 'elapsed' is missing or wrong\n"},
        {"{\"tests\":[{\"name\":\"s :: a\",\"code\":\"FAIL\",\"devices\":"
         "[{\"id\":\"a\",\"kind\":\"b\",\"code\":\"PASS\"}]}]}",
         "f:1: error: a test's 'code' is missing or wrong\n"},
        {"{\"tests\":[{\"name\":\"s :: a\",\"code\":\"PASS\",\"devices\":"
         "[{\"id\":\"a\",\"kind\":\"b\",\"code\":\"PASS\",\"run\":1}]}]}",
         "f: error: a test is from run 1, which is not in 'runs'\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(refusal(str_of(cases[i][0])), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_format_cannot_hold_is_spelt_out),
        cmocka_unit_test(any_name_is_valid_json_and_reads_back_as_stored),
        cmocka_unit_test(results_read_back_the_same_however_they_are_laid_out),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_wrong_file_is_refused_with_its_line_and_cause),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failed;
}
