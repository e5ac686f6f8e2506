// A script must be able to fail, and prose must stay prose.
#include "base/hash.h"
#include "unit/launch/scripts.h"

#define START                                                                                      \
    "// BUFFER: x uchar[4] = i + 1\n// BUFFER: y uchar[4]\n// LAUNCH: copy(y, x) global=4\n"
#define SOUND START "// EXPECT: y == x\n"

static bool checks(const char *text) {
    Arena arena = {0};
    Diag diag = {0};
    const LaunchScript *script = launch_script_parse(&arena, "t.cl", str_of(text), NULL, &diag);
    assert_non_null(script);
    bool does = launch_script_demand_check(script, &diag);
    assert_int_equal(str_has(buf_str(&diag.text), STR("`EXPECT: runs`")), !does);
    diag_release(&diag);
    arena_release(&arena);
    return does;
}

static void only_a_check_of_a_kernels_work_counts(void **state) {
    (void)state;
    assert_true(checks(SOUND));
    assert_true(checks(START "EXPECT: runs"));
    assert_true(checks(START "BUFFER: total int[1] = sum(k, 0, 4, y[k])\nEXPECT: total == 10"));
    assert_true(checks(START "BUFFER: total int[1] = 10\nEXPECT: total == sum(k, 0, 4, y[k])"));
    assert_true(checks(START "BUFFER: few int[1] = launch.max_local\nEXPECT: few == 512"));
    assert_false(checks(START));
    assert_false(checks("BUFFER: y int[1] = 0\nEXPECT: y == 0\nLAUNCH: touch(y) global=1"));
    static const Example examples[] = {
        {START "EXPECT: y == y", ENDED_MALFORMED, "t.cl:4: error: this compares y with itself"},
        {START "EXPECT: y[1:] == (now(y)[i]) abs=1", ENDED_MALFORMED, "with itself"},
        {START "EXPECT: y[2] == y[2]", ENDED_MALFORMED, "with itself"},
        {START
         "EXPECT: y[1:] == y[i - 1] + 1\nEXPECT: y == clamp(y, 1, 4)\nEXPECT: y[0] == y[0] % 2"},
        {START "BUFFER: z int[1] = 0\nEXPECT: z == 0", ENDED_MALFORMED, "no launch takes z"},
        {START "BUFFER: z int[4] = i + 1\nEXPECT: z == initial(x)", ENDED_MALFORMED,
         "no launch takes z"},
        {"BUFFER: runs int[1] = 3\nLAUNCH: touch(runs) global=1\nEXPECT: runs == 4", ENDED_FAILED},
        {START "EXPECT: y[0] == 1 && y[1] == 7", ENDED_MALFORMED, "an EXPECT of its own"},
    };
    CHECK_SCRIPTS(examples);
}

static void check_lines(Words lines, const char *before, Ending ending, const char *says) {
    VEC_EACH (line, &lines) {
        Fake fake;
        fake_init(&fake);
        const char *script = str_printf(&fake.arena, "%s%s\n", before, *line);
        check_example(&fake, (Example){script, ending, says}, "t.cl", NULL);
    }
}

static void near_directives_are_refused(void **state) {
    (void)state;
    check_lines(WORDS("// EXPCET: y == 9", "// EXPECTED: y == 9", "// EXPECT y == 9",
                      "// EXPECT : y == 9", "// expect: y == 9", "// Expected: y[0] == 9",
                      "// \u00a0EXPECT: y == 9", "// EXPECT\xef\xbc\x9a y == 9",
                      "// EXPECT; y == 9", "// EXPECT-NEXT: y == 9", "/* EXPET: y == 9 */",
                      "// EXPCET: y == unknown", "int a; // expect: y == 9",
                      "// LAUCH: touch(y) global=1", "// launch: touch(y) global=1",
                      "// LAUNCH touch(y) global=1", "// BUFER: z int[1]", "// FOR N in 1, 2",
                      "// for: N in 1, 2", "// SOUCE: \"a.cl\"", "// EXPECT_EQ: y == 9",
                      "// EXPECT(y == 9)", "// EXPECT y != 9", "// COMPLIER: nvcc"),
                SOUND "\n", ENDED_MALFORMED, "t.cl:6: error: this line is nearly a directive");
    check_lines(WORDS("// as ref does. EXPECT: y == 9", "// as ref does. EXPECT:\n// y == 9",
                      "// - EXPECT: y[0] == 9", "// NOTE: so. EXPECT: y ==\n// 9",
                      "// and then LAUNCH: touch(y) global=1", "// sizes. FOR: N in 1, 2",
                      "// EXPECT: y == x // and EXPECT: y == 9", "int a; // so EXPECT: y == 9"),
                SOUND "\n", ENDED_MALFORMED, "does not start its comment");
    check_lines(WORDS("// + 1", "//   - 1", "// * 2", "// rel=0.1", "// + 1 The kernel copies.",
                      "// - x[0] *\n// 2", "// abs=1 and so on"),
                SOUND, ENDED_MALFORMED, "t.cl:5: error: this reads as the rest of the EXPECT");
    check_lines(WORDS("// local=2", "// , 2"), START, ENDED_MALFORMED, "the rest of the LAUNCH");
    check_lines(WORDS("/* EXPECT: y == x\n * + 1\n */"), START, ENDED_MALFORMED, "t.cl:5: error");
}

static void prose_stays_prose(void **state) {
    (void)state;
    check_lines(
        WORDS(
            "// Expect: the same bytes.", "// We expect y == x for every index.",
            "// expect y == x", "// Expected: y == x, whatever the size",
            "// Launch: one work-item for each byte.", "// launch(y) with care",
            "// Buffer: y holds the copy", "// for each in turn", "// For: anyone in doubt",
            "// Source: \"A paper\"", "// Compiler: clang", "// COMPILER bug",
            "// XOR: swaps in place", " * FOR ANY DIRECT, INDIRECT", "puts(\"so EXPECT: y == 9\");",
            "// FOR EXAMPLE, this", "// Unlike `EXPECT: y == 0`, this fails.",
            "// Each EXPECT: line checks one thing.", "// - x is the input", "// * y is the output",
            "// -----", "// -1 marks an empty place", "// (see above)", "// local memory is unused",
            "// abs = the absolute value", "// local=16 would be faster", "// EXPECT_EQ(y, 9);",
            "// EXPECT(y == 9);", "EXPECT(y == 9)", "//\n// + 1", "// /usr/include has it",
            "// 100% of it", "// CHECK: error: EXPECT: y == 9", "// RUN: echo EXPECT: y == 9",
            "// RUN: FileCheck --check-prefix=EXPECTED\n// EXPECTED: y == 9",
            "for (int k = 0; k < 4; k++)", "EXPECT_EQ(y, 9);", "#define EXPECT(y) y == 9",
            "printf(\"EXPECT: y == 9\");", "LAUNCH(touch, y);", "*y = 1;", "-1", "expect: y == 9;"),
        SOUND, ENDED_PASSED, NULL);
}

// However a formatter breaks the last line of a script that fails, it never passes.
static void no_wrapping_makes_a_failure_pass(void **state) {
    (void)state;
    static const char *const failing[] = {"EXPECT: y == x[i] + 1", "EXPECT: y == x * 2 - 0",
                                          "EXPECT: y[0:4] == x[i] ^ 1", "EXPECT: y == x ? 0 : 1",
                                          "EXPECT: y == x - 1 abs=0"};
    for (uint64_t seed = 0, round = 0; round < 400; round++) {
        Fake fake;
        fake_init(&fake);
        const char *prose = random_next(&seed) % 2 ? "It copies the bytes. " : "";
        const char *line =
            str_printf(&fake.arena, "%s%s", prose, failing[round % COUNT_OF(failing)]);
        Words words = words_split(&fake.arena, str_of(line), " ");
        Buf text = {0};
        buf_puts(&text, SOUND "//\n//");
        VEC_EACH (word, &words)
            buf_printf(&text, "%s %s",
                       word != words.items && random_next(&seed) % 4 == 0 ? "\n//" : "", *word);
        Str script = buf_finish(&text, &fake.arena);
        if (fake_run(&fake, "t.cl", script, NULL) == ENDED_PASSED)
            fail_msg("it passes:\n%s", script.ptr);
        fake_release(&fake);
    }
}

#define ZEROED "BUFFER: x uchar[4] = i + 1\nBUFFER: y uchar[4]\nLAUNCH: wipe(y, x) global=4\n"

static void a_changed_input_fails(void **state) {
    (void)state;
    static const Example examples[] = {
        {ZEROED "EXPECT: y == 2 * x", ENDED_FAILED,
         "t.cl:4: error: the kernel changed its input x"},
        {ZEROED "BUFFER: want uchar[4] = 2 * x\nEXPECT: y == want", ENDED_FAILED,
         "changed its input x"},
        {ZEROED "LAUNCH: touch(y) global=1\nEXPECT: y == x", ENDED_FAILED, "launch on line 3"},
        {"BUFFER: x uchar[4] = 1\nBUFFER: y uchar[4] = 0\nLAUNCH: wipe(y, x) global=4\nEXPECT: y "
         "== x",
         ENDED_FAILED, "changed its input x"},
        {ZEROED "EXPECT: y == initial(x)", ENDED_FAILED, "4 of 4 elements"},
        {ZEROED "EXPECT: y == now(x)"},
        {"BUFFER: x uchar[4] = 1\nBUFFER: y uchar[4]\nEXPECT: x == 1\nLAUNCH: wipe(y, x) global=4\n"
         "EXPECT: y == x",
         ENDED_FAILED, "changed its input x"},
        {ZEROED "EXPECT: y == x\nEXPECT: x == 0"},
        // The same through a later stage, and through a reference kernel.
        {ZEROED "BUFFER: z uchar[4]\nLAUNCH: copy(z, y) global=4\nEXPECT: z == 2 * x", ENDED_FAILED,
         "launch on line 3"},
        {ZEROED "BUFFER: want uchar[4]\nLAUNCH: copy(want, x) global=4\nEXPECT: y == want",
         ENDED_FAILED, "write now(want)"},
        {ZEROED "BUFFER: want uchar[4]\nLAUNCH: copy(want, x) global=4\nEXPECT: y == now(want)"},
        {ZEROED "BUFFER: other uchar[4] = 0\nLAUNCH: pair(other, x) global=4\nEXPECT: y == other"},
        // An earlier launch may prepare the input, and a later one may use it up.
        {"BUFFER: x uchar[4] = 1\nBUFFER: y uchar[4]\nLAUNCH: poke(x, 1, 7) global=1\n"
         "LAUNCH: copy(y, x) global=4\nEXPECT: y == x"},
        {ZEROED "LAUNCH: poke(x, 1, 7) global=1\nLAUNCH: copy(y, x) global=4\nEXPECT: y == x"},
    };
    CHECK_SCRIPTS(examples);
}

// The fake's copy gives y the bytes of x.
#define NANS(values)                                                                               \
    "BUFFER: x float[2] = " values "\nBUFFER: y float[2]\nLAUNCH: copy(y, x) global=8\n"

static void a_nan_matches_only_where_it_is_meant(void **state) {
    (void)state;
    static const Example examples[] = {
        {NANS("nan") "EXPECT: y == inf - inf", ENDED_FAILED, "add nan=equal"},
        {NANS("nan") "EXPECT: y == sqrt(-1.0) abs=inf", ENDED_FAILED, "2 of 2"},
        {NANS("nan") "BUFFER: want float[2] = exp(900) / exp(900)\nEXPECT: y == want",
         ENDED_FAILED},
        {NANS("nan") "BUFFER: z float[2]\nLAUNCH: copy(z, x) global=8\nEXPECT: y == z",
         ENDED_FAILED},
        {NANS("nan") "BUFFER: w float[2] = {nan, -1}\nEXPECT: y == sqrt(w)", ENDED_FAILED,
         "1 of 2"},
        {NANS("nan") "EXPECT: y == inf - inf nan=equal rel=0"},
        {NANS("nan") "EXPECT: y == nan\nEXPECT: y == {NAN, 0.0 / 0}\nEXPECT: y == "
                     "as_float(0x7fc00001)"},
        {NANS("{1, nan}") "EXPECT: y == x\nEXPECT: y == x * 1\nEXPECT: y == (i ? nan : 1)"},
        {NANS("{1, nan}") "BUFFER: want float[2] = x + 0\nEXPECT: y == want"},
        {"FOR: V in nan\n" NANS("V") "EXPECT: y == V"},
        {NANS("1") "EXPECT: y == 1 nan=same", ENDED_MALFORMED, "expected 'equal'"},
    };
    CHECK_SCRIPTS(examples);
}

static size_t count_warnings(const char *expect, bool strict, Ending ending) {
    Fake fake;
    fake_init(&fake);
    fake.runtime.is_strict = strict;
    const char *script = str_printf(&fake.arena, "FOR: N in 1, 2\n" NANS("1e-6 * i") "%s", expect);
    assert_int_equal(fake_run(&fake, "t.cl", str_of(script), NULL), ending);
    size_t count = fake.report.warnings.count;
    fake_release(&fake);
    return count;
}

static void a_tolerance_that_accepts_zeros_is_doubted(void **state) {
    (void)state;
    assert_int_equal(count_warnings("EXPECT: y == x abs=1e-5", false, ENDED_PASSED), 1);
    assert_int_equal(count_warnings("EXPECT: y == x rel=1", false, ENDED_PASSED), 1);
    assert_int_equal(count_warnings("EXPECT: y == x abs=1e-5", true, ENDED_MALFORMED), 0);
    assert_int_equal(count_warnings("EXPECT: y == x abs=1e-7", true, ENDED_PASSED), 0);
    assert_int_equal(count_warnings("EXPECT: y == 0 abs=1e-5", true, ENDED_PASSED), 0);
}

static void bytes_are_never_guessed_for_a_struct(void **state) {
    (void)state;
    static const Example examples[] = {
        {"LAUNCH: record({1, 2.0f}) global=1", ENDED_MALFORMED,
         "is a list, and the parameter is a struct"},
        {"LAUNCH: record(5L) global=1", ENDED_MALFORMED, "is a number"},
        {"LAUNCH: opaque(1, {1, 2}) global=1", ENDED_MALFORMED, "may be a struct"},
        {"LAUNCH: record(int2(1, 2)) global=1", 0, "(0000000200000001)"},
        {"LAUNCH: record(double(1)) global=1", 0, "(3ff0000000000000)"},
        {"LAUNCH: record(int4(1)) global=1", ENDED_MALFORMED, "the parameter has 8"},
    };
    CHECK_SCRIPTS(examples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_check_of_a_kernels_work_counts),
        cmocka_unit_test(near_directives_are_refused),
        cmocka_unit_test(prose_stays_prose),
        cmocka_unit_test(no_wrapping_makes_a_failure_pass),
        cmocka_unit_test(a_changed_input_fails),
        cmocka_unit_test(a_nan_matches_only_where_it_is_meant),
        cmocka_unit_test(a_tolerance_that_accepts_zeros_is_doubted),
        cmocka_unit_test(bytes_are_never_guessed_for_a_struct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
