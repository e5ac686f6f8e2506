// What the versions that Debian 12 lacks write: Catch2 3.16, and GoogleTest 1.10 and 1.18. And
// lists and reports that are damaged.
#include "base/bounds.h"
#include "suite/frameworks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static Arena arena;

static bool answer(void *output, Words args, ListOutput *given) {
    *given = *(ListOutput *)output;
    if (words_has(args, "[.]"))
        given->out = STR("0 matching test cases\n\n");
    return true;
}

static TestCases list(Framework framework, const char *file, const char *out,
                      const char **trouble) {
    ListOutput output = {str_of(out), {file, file ? strlen(file) : 0}};
    return framework_list(&arena, &(Config){.framework = framework},
                          (CaseProgram){"list.xml", &output, answer}, trouble);
}

static void catch2_3_lists_names_and_tags(void **state) {
    (void)state;
    const char *trouble;
    TestCases cases = list(FRAMEWORK_CATCH2,
                           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<MatchingTests>\n"
                           "<TestCase>\n<Name>a &lt;\xc3\xa9> &amp;lt;</Name>\n<ClassName/>\n"
                           "<Tags>[multi][level_2]</Tags>\n</TestCase>\n"
                           "<TestCase>\n<Name>twice</Name>\n<Tags/>\n</TestCase>\n"
                           "<TestCase>\n<Name>twice</Name>\n<Tags>[.]</Tags>\n</TestCase>\n"
                           "<TestCase>\n<Name>off</Name>\n<Tags>[.]</Tags>\n</TestCase>\n"
                           "</MatchingTests>\n",
                           "noise", &trouble);
    assert_int_equal(cases.count, 3);
    assert_string_equal(cases.items[0].name, "a <\xc3\xa9> &lt;");
    assert_string_equal(words_join(&arena, cases.items[0].tags, " "), "multi level_2");
    assert_false(cases.items[0].is_older);
    assert_false(cases.items[1].is_off);
    assert_true(cases.items[2].is_off);
}

static void catch2_2_lists_what_it_counts(void **state) {
    (void)state;
    const char *trouble;
    TestCases cases =
        list(FRAMEWORK_CATCH2, "",
             "a\t@banner Matching test cases:\n  9 matching test cases\n    a.cc:1\n"
             "2 matching test cases\n\ntwo\nlines\t@a.cc:1\n\"#b\"\t@a.cc:2\nc\t@bye\n",
             &trouble);
    assert_int_equal(cases.count, 2);
    assert_string_equal(cases.items[0].name, "two\nlines");
    assert_string_equal(cases.items[1].name, "#b");
    assert_true(cases.items[1].is_older);
}

static void a_part_of_a_list_is_no_list(void **state) {
    (void)state;
    Buf deep = {0};
    for (int i = 0; i <= MAX_NESTING; i++)
        buf_puts(&deep, "<testsuites>");
    const struct {
        Framework framework;
        const char *file, *out, *wanted;
    } rows[] = {
        {FRAMEWORK_GTEST, NULL, "A.\n  b\n", "it wrote no list"},
        {FRAMEWORK_GTEST, "<testsuites/>", "", "its list is empty"},
        {FRAMEWORK_GTEST, "<testsuites>\n<testsuite name='A'><testcase name='b'/>", "",
         "line 2: it is cut short"},
        {FRAMEWORK_GTEST, "<html/>", "", "expected <testsuites>, and found <html>"},
        {FRAMEWORK_GTEST, "<!DOCTYPE a [<!ENTITY b 'c'>]><testsuites/>", "", "DOCTYPE"},
        {FRAMEWORK_GTEST, buf_finish(&deep, &arena).ptr, "", "past the limit on nesting"},
        {FRAMEWORK_CATCH2, NULL, "1 matching test case\n\na\t@a.cc:1\n", "it wrote no list"},
        {FRAMEWORK_CATCH2, "", "2 matching test cases\n\na\t@a.cc:1\n", "names are missing"},
        {FRAMEWORK_CATCH2, "<MatchingTests><TestCase><Name>a</Name>", "", "cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *trouble;
        assert_int_equal(list(rows[i].framework, rows[i].file, rows[i].out, &trouble).count, 0);
        assert_non_null(strstr(trouble, rows[i].wanted));
    }
}

static void gtest_reports(void **state) {
    (void)state;
    static const struct {
        const char *cases;
        CaseOutcome outcome;
        bool may_hide_failure;
    } rows[] = {
        {"<testcase name='b' status='run' result='completed'/>", CASE_PASSED},
        {"<testcase name='b' status='notrun' result='suppressed'/>", CASE_ABSENT},
        {"<testcase name='b' file='a.cc' line='3'/>", CASE_ABSENT},
        {"<testcase name='bb' status='run'/>", CASE_ABSENT},
        {"<testcase name='b' status='run'/><testcase name='c'><failure/></testcase>", CASE_PASSED},
        {"<testcase name='b' status='run'/><testcase name=''><failure/></testcase>", CASE_FAILED},
        {"<testcase name='b' status='run' result='skipped'/>", CASE_SKIPPED, true},
        {"<testcase name='b' line='3' status='run' result='skipped'><skipped>a.cc:3\n</skipped>"
         "</testcase>",
         CASE_SKIPPED, true},
        {"<testcase name='b' line='3' status='run' result='skipped'><skipped>a.cc:13\n</skipped>"
         "</testcase>",
         CASE_SKIPPED, false},
        {"<testcase name='b' status='run' timestamp='1969-12-31T16:00:00.000'/>", CASE_SKIPPED,
         true},
        {"<testcase name='b' status='run'/><", CASE_UNREADABLE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *text = str_printf(
            &arena, "<testsuites><testsuite name='A'>%s</testsuite></testsuites>", rows[i].cases);
        CaseReport report = gtest_protocol.read_report(&arena, "A.b", str_of(text), STR(""));
        assert_int_equal(report.outcome, rows[i].outcome);
        assert_int_equal(report.may_hide_failure, rows[i].may_hide_failure);
    }
}

#define DASHES "------------------------------\n"
#define HEADING(name) DASHES name "\n" DASHES "a.cc:1\n..............................\n\n"
#define TOTALS "==============================\n"

static void catch2_3_reports(void **state) {
    (void)state;
    static const struct {
        const char *results, *details;
        CaseOutcome outcome;
        int harmless_status;
    } rows[] = {
        {":test-result: PASS a b\n", "", CASE_PASSED},
        {":test-result: XFAIL a b\n", "", CASE_FAILED_AS_TAGGED},
        {":test-result: SKIP a b\n", "", CASE_SKIPPED, 4},
        {":test-result: FAIL a b\n", "", CASE_FAILED},
        {":test-result: PASS a b\n:test-result: FAIL a b\n", "", CASE_FAILED},
        {":test-result: FAIL A B\n:test-result: PASS a b\n", "", CASE_PASSED, 42},
        {":test-result: PASS a b c\n", TOTALS "All tests passed (1 assertion)\n", CASE_ABSENT},
        {":test-result: PASS a b", "", CASE_UNFINISHED},
        {"", TOTALS "No tests ran\n", CASE_ABSENT},
        {"", HEADING("a b") "a.cc:2: FAILED:\n", CASE_FAILED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        CaseReport report = catch2_protocol.read_report(&arena, "a b", str_of(rows[i].results),
                                                        str_of(rows[i].details));
        assert_int_equal(report.outcome, rows[i].outcome);
        assert_int_equal(report.harmless_statuses[0], rows[i].harmless_status);
    }
    CaseReport skip = catch2_protocol.read_report(
        &arena, "a", STR(":test-result: SKIP a\n"),
        STR(HEADING("a") "a.cc:2: SKIPPED:\nexplicitly with message:\n  no moon\n"));
    assert_string_equal(skip.remark, "no moon");
}

static CaseOutcome read_version_2(const char *name, Str text) {
    return catch2_protocol.older->read_report(&arena, name, text, STR("")).outcome;
}

static void catch2_2_blames_the_right_case(void **state) {
    (void)state;
    Str text =
        STR(HEADING("a long na-\nme\n  section") "a.cc:2: \033[0;31mFAILED:\033[0m\n"
                                                 "0.000 s: section\n0.000 s: a long name\n0.000 s: "
                                                 "A LONG NAME\n" TOTALS
                                                 "test cases: 2 | 1 passed | 1 failed\nassertions: "
                                                 "2 | 1 passed | 1 failed\n");
    assert_int_equal(read_version_2("a long name", text), CASE_FAILED);
    assert_int_equal(read_version_2("A LONG NAME", text), CASE_PASSED);
    assert_int_equal(read_version_2("A LONG", text), CASE_ABSENT);
    // Wherever the program may have been ended, the failing case has not passed.
    for (size_t length = 0; length < text.len; length++)
        assert_true(read_version_2("a long name", str_slice(text, 0, length)) >= CASE_UNFINISHED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(catch2_3_lists_names_and_tags),
        cmocka_unit_test(catch2_2_lists_what_it_counts),
        cmocka_unit_test(a_part_of_a_list_is_no_list),
        cmocka_unit_test(gtest_reports),
        cmocka_unit_test(catch2_3_reports),
        cmocka_unit_test(catch2_2_blames_the_right_case),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failures;
}
