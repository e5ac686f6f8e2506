#include "unit/launch/scripts.h"

#define CHECK_PIGLIT(examples) check_examples(examples, COUNT_OF(examples), "t.cl", "piglit")
#define CONFIG(text) "/*!\n[config]\n" text "\n!*/"
#define TEST(text) CONFIG("[test]\n" text)
// Copies `bytes` bytes from argument 1 to argument 0.
#define COPY(bytes, in, out)                                                                       \
    TEST("kernel_name: copy\nglobal_size: " #bytes " 0 0\narg_in: 1 buffer " in                    \
         "\narg_out: 0 buffer " out)

static void tests_become_launches(void **state) {
    (void)state;
    static const Example examples[] = {
        {"/*! Only builds. */ kernel void k() {}", ENDED_PASSED, "[\n]"},
        {CONFIG(
             "kernel_name: nothing # a remark\ndimensions: 2\nglobal_size: 4 6 0\n"
             "[test]\nlocal_size: 2 3 0\nglobal_offset: 7 8 9\n[ test ]\n[test]\nlocal_size: NULL"),
         0,
         "[\nnothing() global=4,6 local=2,3 offset=7,8\nnothing() global=4,6 local=1,1\n"
         "nothing() global=4,6\n]"},
        {TEST("kernel_name: vectors\narg_in: 1 float3 1 \\ # more\n  0x1p1 -inf\narg_in: 0 int2 "
              "010 -1"),
         0, "(ffffffff00000008 00000000ff800000400000003f800000)"},
        {TEST("kernel_name: scratch\narg_in: 0 buffer int[1] NULL\narg_in: 1 buffer int[4] NULL"),
         0, "(null local:16)"},
        {COPY(4, "uchar[4] repeat 1 2", "uchar[4] 1 2 1 2")},
        {COPY(4, "uchar[4] repeat 1 2", "uchar[4] repeat 1"), ENDED_FAILED,
         "t.cl:7: error: EXPECT"},
        {COPY(2, "uchar[4] random", "uchar[4] repeat 0 tolerance 255"), ENDED_FAILED,
         "arg0[2]: never written"},
        {COPY(8, "int[1] 1", "int[1] 1"), ENDED_PASSED, "warning: out-of-bounds write"},
        {COPY(2, "half[1] 1.0009", "ushort[1] 0x3c00")},
        {CONFIG("kernel_name: touch\n[test]\nname: one\narg_out: 0 buffer int[1] 1\n"
                "[test]\nname: two\narg_in: 0 buffer int[1] 1\narg_out: 0 buffer int[1] 2"),
         ENDED_FAILED, "in the test 'one'\nt.cl:10: error"},
        {COPY(1, "char[1] 1", "char[1] 2\nexpect_test_fail: true")},
        {COPY(1, "char[1] 1", "char[1] 1\nexpect_test_fail: true"), ENDED_FAILED, "matches, but"},
    };
    CHECK_PIGLIT(examples);
}

static void comparisons_are_sound(void **state) {
    (void)state;
    static const Example examples[] = {
        {COPY(4, "float[1] 1.0", "float[1] inf"), ENDED_FAILED},
        {COPY(4, "float[1] 1.0", "float[1] nan tolerance 2 ulp"), ENDED_FAILED},
        {COPY(4, "float[1] 1.0", "float[1] 5 tolerance 0.1"), ENDED_FAILED},
        {COPY(4, "float[1] 1.0", "float[1] 1.05 tolerance 0.1")},
        {COPY(4, "float[1] 0x1.fffffcp-1", "float[1] 1 tolerance 1 ulp")},
        {COPY(4, "float[1] 0x1.000004p0", "float[1] 1 tolerance 1 ulp"), ENDED_FAILED},
        {COPY(4, "float[1] nan", "float[1] 1 tolerance 16777216 ulp")},
        {COPY(4, "float[1] inf", "float[1] nan tolerance 16777216 ulp")},
        {COPY(4, "float[1] 1", "float[1] inf tolerance 16777216 ulp"), ENDED_FAILED},
        {COPY(4, "float[1] 1", "float[1] nan tolerance 16777216 ulp"), ENDED_FAILED},
        {COPY(4, "int[1] 5", "int[1] 7 tolerance 2")},
        {COPY(4, "int[1] 5", "int[1] 8 tolerance 2"), ENDED_FAILED},
    };
    CHECK_PIGLIT(examples);
}

static void what_does_not_apply_is_skipped_with_a_reason(void **state) {
    (void)state;
    static const Example examples[] = {
        {CONFIG("clc_version_min: 12\ndevice_regex: ^Fake [0-9]\nplatform_regex: Pre\n"
                "require_device_extensions: cl_khr_fp64")},
        {CONFIG("clc_version_min: 20"), ENDED_SELF_SKIPPED, "20 is above the device's 12"},
        {CONFIG("device_regex: gfx"), ENDED_SELF_SKIPPED, "device_regex: gfx"},
        {CONFIG("platform_regex: Clover"), ENDED_SELF_SKIPPED, "platform_regex"},
        {CONFIG("require_device_extensions: cl_khr_fp64 cl_x"), ENDED_SELF_SKIPPED, "cl_x is"},
        {CONFIG("require_platform_extensions: cl_x"), ENDED_SELF_SKIPPED, "cl_x is missing"},
        {CONFIG("need_image_support: true"), ENDED_SELF_SKIPPED, "no images"},
        {TEST("kernel_name: nothing\nlocal_size: 64 64 1"), ENDED_SELF_SKIPPED, "local_size"},
        {TEST("kernel_name: touch\narg_in: 0 image float 1 image_type 3d image_width 1 "
              "image_height 1 image_channel_order R image_channel_data_type FLOAT"),
         ENDED_SELF_SKIPPED, "does not support piglit's 3D images"},
    };
    CHECK_PIGLIT(examples);
    static const Example programs[] = {
        {"[config]\nprogram_binary_file: x.bin", ENDED_SELF_SKIPPED, "program_binary_file"},
        {"[config]\n[program binary]\nabc", ENDED_SELF_SKIPPED, "[program binary]"},
        {"[config]\n[program source]\n#define X a:\n[test]\nkernel_name: nothing", 0, "nothing()"},
        {"[config]", ENDED_MALFORMED, "exactly one program"},
        {"[config]\nprogram_source_file: absent.inc", ENDED_MALFORMED, ":2: error: cannot read"},
    };
    check_examples(programs, COUNT_OF(programs), "t.program_test", "piglit");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const Example examples[] = {
        {"\n\n" CONFIG("kernal_name: a"), ENDED_MALFORMED,
         "t.cl:5: error: unknown [config] key 'kernal_name'\n  did you mean 'kernel_name'?"},
        {"/*!\nname: x\n!*/", ENDED_MALFORMED, "is in no section"},
        {"/*!\n!*/", ENDED_MALFORMED, "no [config]"},
        {"/*!\n[config]\n[test]\nkernel_name: nothing\n*/", ENDED_MALFORMED, "expected [section]"},
        {CONFIG("[tests]"), ENDED_MALFORMED, "unknown section [tests]"},
        {CONFIG("device_regex: ("), ENDED_MALFORMED, "not a regular expression"},
        {CONFIG("expect_build_fail: true\n[test]"), ENDED_MALFORMED, "a [config] that builds"},
        {TEST(""), ENDED_MALFORMED, "no kernel_name"},
        {TEST("global_size: 1"), ENDED_MALFORMED, "three sizes"},
        {TEST("kernel_name: pair\narg_in: 1 int 1"), ENDED_MALFORMED, "argument 0 is not given"},
        {TEST("arg_in: 0 int 1\narg_in: 0 int 1"), ENDED_MALFORMED, "given twice"},
        {TEST("arg_out: 0 int 1"), ENDED_MALFORMED, "must be a buffer or an image"},
        {COPY(4, "int[2] 1", "int[1] 1"), ENDED_MALFORMED, "has 1 values, and needs 2"},
        {COPY(4, "int[1] 1.5", "int[1] 1"), ENDED_MALFORMED, "not a value of the type int"},
        {COPY(4, "int[1] 1", "int[1] random"), ENDED_MALFORMED, "cannot be random"},
        {COPY(4, "int[1] 1", "int[1] 1 tolerance 1 ulp"), ENDED_MALFORMED, "cannot be in ulp"},
    };
    CHECK_PIGLIT(examples);
}

static void check_options(const char *text, const char *wanted) {
    Fake fake;
    fake_init(&fake);
    KernelBuilds builds;
    const LaunchScript *script =
        launch_script_parse(&fake.arena, "t.cl", str_of(text), "piglit", &fake.diag);
    assert_int_equal(
        launch_script_builds(&fake.arena, script, &fake.device, &builds, NULL, &fake.diag),
        ENDED_PASSED);
    assert_string_equal(words_join(&fake.arena, builds.items[0].options, " "), wanted);
    fake_release(&fake);
}

static void the_language_version_is_passed_on(void **state) {
    (void)state;
    check_options(CONFIG("build_options: -D A=1"), "-D A=1 -cl-std=CL1.2");
    check_options(CONFIG("clc_version_max: 11"), "-cl-std=CL1.1");
    check_options(CONFIG("clc_version_max: 10"), "");
    check_options(CONFIG("build_options: -cl-std=CL2.0"), "-cl-std=CL2.0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tests_become_launches),
        cmocka_unit_test(comparisons_are_sound),
        cmocka_unit_test(what_does_not_apply_is_skipped_with_a_reason),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(the_language_version_is_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
