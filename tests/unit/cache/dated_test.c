#include "cache/dated.h"
#include "cache/fingerprint.h"
#include "os/clock.h"
#include "unit/cache/scratch.h"

static void names_count_whole_and_in_pieces(void **state) {
    (void)state;
    Words dated = WORDS("__TIME__", "x = __DATE__;", "-DAT=__TIMESTAMP__", "JOIN(__TI, rest)",
                        "JOIN(first, ME__)", "JOIN(_, _DATE__)", "__##TIME##__", "STD( DATE )");
    VEC_EACH (text, &dated)
        assert_true(dated_text(str_of(*text)));
    Words timeless = WORDS("", "__TI__", "__DATA", "MY__TIME__", "__FILE_NAME__", "__TIME__S",
                           "// sleeps until TIME (see DATE, above)", "CLOCK_REALTIME", "f(__T)",
                           "/* Defines __TIME*_T_TYPE macros. */");
    VEC_EACH (text, &timeless)
        assert_false(dated_text(str_of(*text)));
}

// A file is read in pieces of 64 KiB.
static void a_name_is_judged_whole_wherever_it_lies_in_a_file(void **state) {
    (void)state;
    const char *path = in_scratch("header.h");
    for (int at = (1 << 16) - 80; at < (1 << 16) + 4; at++) {
        for (int is_dated = 0; is_dated < 2; is_dated++) {
            const char *name = is_dated ? "__TIMESTAMP__" : "__TIMER_NAME__";
            assert_true(file_publish(
                path, str_of(str_printf(&arena, "%*s%s%99s", at, "", name, "")), NULL));
            assert_int_equal(fingerprint_take(NULL, path, USE_READ, NULL).dated, is_dated);
        }
    }
}

static bool shows(const char *format, int offset) {
    double now = clock_wall();
    time_t moment = (time_t)now + offset;
    struct tm parts;
    char text[64];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    strftime(text, sizeof(text), format, gmtime_r(&moment, &parts));
    return dated_output(str_of(text), now);
}

static void an_output_shows_the_clock_of_any_time_zone(void **state) {
    (void)state;
    for (int minutes = -12 * 60; minutes <= 14 * 60; minutes += 15) {
        assert_true(shows("built at %T.", 60 * minutes));
        assert_true(shows("built on %b %e %Y.", 60 * minutes));
    }
    assert_true(dated_output(STR("Sun Sep 16 01:03:52 2001"), clock_wall()));
    assert_false(shows("%T", -7 * 60));
    assert_false(shows("%b %e %Y", -3 * 24 * 3600));
    assert_false(dated_output(STR("::12:34:"), clock_wall()));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_count_whole_and_in_pieces),
        TEST_IN_SCRATCH(a_name_is_judged_whole_wherever_it_lies_in_a_file),
        cmocka_unit_test(an_output_shows_the_clock_of_any_time_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
