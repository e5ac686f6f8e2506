// GoogleTest. Its XML report is used and not its JSON, which in older versions has no message for a
// skip, and is malformed after a failure in a global environment.
#include "base/capture.h"
#include "suite/protocol.h"
#include "suite/xml_reader.h"

static const char *full_name(Arena *arena, const XmlElement *test) {
    return str_printf(arena, "%s.%s", xml_attribute(test->parent, "name"),
                      xml_attribute(test, "name"));
}

static bool is_test(const XmlElement *element) {
    return xml_is(element, "testcase") && xml_is(element->parent, "testsuite");
}

static bool is_disabled(const XmlElement *element) {
    Str name = str_of(xml_attribute(element, "name"));
    return str_starts(name, STR("DISABLED_")) || str_has(name, STR("/DISABLED_"));
}

static void list_element(void *context, const XmlElement *element) {
    Listing *listing = context;
    if (is_test(element))
        protocol_add_case(listing, str_of(full_name(listing->arena, element)))->is_off =
            is_disabled(element) || is_disabled(element->parent);
}

static bool list(Listing *listing) {
    Arena *arena = listing->arena;
    const char *output = str_printf(arena, "--gtest_output=xml:%s", listing->program.file);
    ListOutput answer;
    return listing->program.ask(listing->program.context, WORDS("--gtest_list_tests", output),
                                &answer) &&
           answer.file.ptr &&
           xml_read(arena, answer.file, WORDS("testsuites"),
                    (XmlVisitor){listing, .close = list_element},
                    &listing->fault) == DOCUMENT_WHOLE;
}

static Words select_case(Arena *arena, const char *name) {
    // A filter cannot escape `:` and `-`, which a type's name may hold, so match them with `?`.
    char *filter = str_printf(arena, "--gtest_filter=%s", name);
    for (char *at = strchr(filter, '='); (at = strpbrk(at, ":-"));)
        *at = '?';
    return words_copy(arena, WORDS(filter, "--gtest_also_run_disabled_tests"));
}

// Given a folder, each run of the program picks a name that is not taken.
static Words ask_for_report(Arena *arena, ReportPlace place, StrList own_options) {
    (void)own_options;
    return words_copy(arena, WORDS(str_printf(arena, "--gtest_output=xml:%s/", place.folder)));
}

typedef struct Reading {
    Arena *arena;
    const char *name;
    CaseReport report;
    Capture account;
    bool ran, skipped, failed;
    bool skipped_itself; // by its own GTEST_SKIP, and not because its suite's set-up failed
} Reading;

static bool is_wanted(Reading *reading, const XmlElement *test) {
    return is_test(test) && strcmp(full_name(reading->arena, test), reading->name) == 0;
}

// A failure in a global environment or in a suite's set-up has an entry with no name.
static void read_failure(Reading *reading, const XmlElement *failure) {
    const XmlElement *test = failure->parent;
    bool is_outside = !*xml_attribute(test, "name");
    if (!is_outside && !is_wanted(reading, test)) {
        reading->report.neighbour = full_name(reading->arena, test);
        return;
    }
    if (is_outside && !reading->failed)
        reading->report.remark = "the set-up or tear-down around the case failed";
    Str place, message;
    str_cut(failure->text, '\n', &place, &message);
    if (!reading->failed)
        reading->report.failed_at = str_printf(reading->arena, "%.*s:", STR_ARG(place));
    reading->failed = true;
    capture_add(&reading->account, str_trim(failure->text));
    capture_add(&reading->account, STR("\n"));
}

// The text is "file:line", and then any message. When SetUpTestSuite fails, each case is skipped at
// its own first line with no message.
static void read_skip(Reading *reading, const XmlElement *skip) {
    Str place, message, rest;
    str_cut(skip->text, '\n', &place, &rest);
    str_cut(str_trim(rest), '\n', &message, &rest);
    const char *line = xml_attribute(skip->parent, "line");
    reading->skipped_itself |=
        message.len || (*line && !str_ends(place, str_of(str_printf(reading->arena, ":%s", line))));
    if (message.len && !reading->report.remark)
        reading->report.remark = str_dup(reading->arena, message);
}

// Whether its timestamp is the Unix epoch, in any time zone.
static bool has_no_start(const XmlElement *element) {
    Str time = str_of(xml_attribute(element, "timestamp"));
    return str_starts(time, STR("1970-01-01")) || str_starts(time, STR("1969-12-31"));
}

// After GTEST_SKIP in a global environment no case runs, yet each is reported as completed. Only
// its time shows that it never started.
static void read_test(Reading *reading, const XmlElement *test) {
    if (strcmp(xml_attribute(test, "status"), "run") != 0)
        return;
    reading->ran = true;
    if (strcmp(xml_attribute(test, "result"), "skipped") == 0) {
        reading->skipped = true;
    } else if (has_no_start(test) && !has_no_start(test->parent->parent) && !reading->failed) {
        reading->skipped = true;
        reading->report.remark = "a global environment skipped every case";
    }
}

static void read_element(void *context, const XmlElement *element) {
    Reading *reading = context;
    if (xml_is(element, "failure") && is_test(element->parent))
        read_failure(reading, element);
    else if (xml_is(element, "skipped") && is_wanted(reading, element->parent))
        read_skip(reading, element);
    else if (is_wanted(reading, element))
        read_test(reading, element);
}

static CaseReport read_report(Arena *arena, const char *name, Str text, Str details) {
    (void)details;
    Reading reading = {arena, name};
    const char *fault;
    DocumentEnd end = xml_read(arena, text, WORDS("testsuites"),
                               (XmlVisitor){&reading, .close = read_element}, &fault);
    CaseReport report = reading.report;
    report.account = capture_finish(&reading.account, arena);
    if (end != DOCUMENT_WHOLE && !reading.failed)
        return (CaseReport){CASE_UNREADABLE, fault};
    report.outcome = reading.failed    ? CASE_FAILED
                     : !reading.ran    ? CASE_ABSENT
                     : reading.skipped ? CASE_SKIPPED
                                       : CASE_PASSED;
    report.may_hide_failure = report.outcome == CASE_SKIPPED && !reading.skipped_itself;
    return report;
}

// The console's line about a failure in SetUpTestSuite or TearDownTestSuite, for which the report
// has no entry before version 1.16.
static const char *unreported_failure(Arena *arena, const char *name) {
    return str_printf(arena, "%.*s: SetUpTestSuite or TearDownTestSuite", (int)strcspn(name, "."),
                      name);
}

const Protocol gtest_protocol = {
    .name = "GoogleTest",
    .list = list,
    .select = select_case,
    .ask_for_report = ask_for_report,
    .read_report = read_report,
    .report_options = {"--gtest_output"},
    .report_variables = {"GTEST_OUTPUT", "XML_OUTPUT_FILE"},
    .sharding_variables = {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX"},
    .has_one_report = true,
    .outside_advice = "return from the case, after GTEST_SKIP() if it is to be skipped",
    .stop_option = "--gtest_break_on_failure",
    .repeat_settings = {"--gtest_repeat", "GTEST_REPEAT"},
    .running_variable = "TEST_PREMATURE_EXIT_FILE",
    .unreported_failure = unreported_failure,
};
