#include "unit/launch/fake_shaders.h"
#include "unit/launch/scripts.h"

// The shader takes lines 2 to 4.
#define SCRIPT(text) "#!amber\nSHADER compute s GLSL\nvoid main() {}\nEND\n" text "\n"
#define PIPELINE(entry, text)                                                                      \
    "\nPIPELINE compute p\nATTACH s ENTRY_POINT " entry "\n" text "\nEND\n"
#define STORAGE_AT(name, binding)                                                                  \
    "BIND BUFFER " name " AS storage DESCRIPTOR_SET 0 BINDING " #binding
#define RUN "RUN p 1 1 1\n"
// Shows the bytes of `a` in the log.
#define SHOW(text) SCRIPT(text PIPELINE("idle", STORAGE_AT("a", 0)) RUN)
#define BYTES(type) SHOW("BUFFER a DATA_TYPE " type)
#define CHECK(type, text) SCRIPT("BUFFER a DATA_TYPE " type PIPELINE("idle", "") "EXPECT a " text)
#define COMPARE(type, a, b, text)                                                                  \
    CHECK(type " DATA " a " END\nBUFFER b DATA_TYPE " type " DATA " b " END", text)
#define PAIR "BUFFER a DATA_TYPE uint32 DATA 1 END\nBUFFER b DATA_TYPE uint32 DATA 2 END"
#define COPYING PAIR PIPELINE("main", STORAGE_AT("a", 0) "\n" STORAGE_AT("b", 1))
#define BOUND(text) SCRIPT(PAIR PIPELINE("idle", text) RUN)
#define PICTURE "IMAGE a FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 2 HEIGHT 2 DATA "
#define PIXELS(text)                                                                               \
    SCRIPT(PICTURE "9 9 9 9 1 2 3 4 9 9 9 9 1 2 3 5 END" PIPELINE("idle", "") "EXPECT a "          \
                                                                              "IDX " text)
#define SIZE_CONTROL                                                                               \
    "DEVICE_FEATURE SubgroupSizeControl.subgroupSizeControl\n"                                     \
    "DEVICE_FEATURE SubgroupSizeControl.computeFullSubgroups\n"

static void check_scripts(const Example *examples, size_t count) {
    Words features = WORDS("subgroupSizeControl", "computeFullSubgroups", "shaderInt8",
                           "subgroupBallot", "VK_KHR_spirv_1_4");
    for (size_t i = 0; i < count; i++) {
        Fake fake;
        fake_init(&fake);
        fake_take_shaders(&fake);
        VEC_EACH (feature, &features)
            features_add(&fake.arena, &fake.device.features, *feature);
        check_example(&fake, examples[i], "t.amber", "amber");
    }
}

static void buffers_have_ambers_bytes(void **state) {
    (void)state;
    static const Example examples[] = {
        {BYTES("int16 DATA -1 0x1234 # two\n\t65537 END"), 0, "(0.0=ffff34120100)"},
        {BYTES("float DATA 1 0x2 -.5 END"), ENDED_MALFORMED, "a number or END, not '-.5'"},
        {BYTES("float DATA 1 0x2 -0.5 END"), 0, "=0000803f00000040000000bf)"},
        {BYTES("float16 DATA 1.0009 0.00001 nan END"), 0, "=003c0000007e)"},
        {BYTES("vec3<uint8> DATA 1 2 3 4 5 6 END"), 0, "=0102030004050600)"},
        {BYTES("mat2x2<uint8> DATA 1 2 3 4 END"), 0, "=01020304)"},
        {BYTES("mat2x2<uint8> STD140 DATA 1 2 3 4 END"), 0, "=0102000003040000)"},
        {BYTES("uint8[] STD140 DATA 1 2 END"), 0, "=0100000002000000)"},
        {BYTES("R8G8_UNORM DATA 1 2 END"), 0, "=0102)"},
        {BYTES("vec3<int8> SIZE 3 FILL 7"), 0, "=070707000707070007070700)"},
        {BYTES("uint8 SIZE 3 \\\n SERIES_FROM 1 INC_BY -1"), 0, "=0100ff)"},
        {BYTES("float SIZE 2 SERIES_FROM 1.0 INC_BY 1.0"), 0, "=0000803f00000040)"},
        {BYTES("float SIZE 1 FILL 1"), 0, "t.amber:5: warning: as in Amber, 1 counts as 0"},
        {BYTES("float SIZE 1 FILL 1"), 0, "=00000000)"},
        {BYTES("uint8 WIDTH 2 HEIGHT 2"), 0, "=00000000)"},
        {SHOW("STRUCT t\nuint8 a\nuint8 b\nvec3<uint8> c\nuint8 d\nuint8 e OFFSET 9\nEND\n"
              "BUFFER a DATA_TYPE t DATA 1 2 3 4 5 6 7 END"),
         0, "=01020000030405060007000000)"},
        {SHOW("STRUCT t STRIDE 3\nuint8 a\nEND\nBUFFER a DATA_TYPE t DATA 1 2 END"), 0,
         "=010000020000)"},
        {SHOW("STRUCT t\nuint8 a\nEND\nBUFFER a DATA_TYPE t STD140 DATA 1 END"), 0,
         "=01000000000000000000000000000000)"},
        {"#!amber\r\nSHADER compute s GLSL\r\nx\r\nEND\r\nBUFFER\ta DATA_TYPE uint8 \\\r\nDATA 1 "
         "END\r\nPIPELINE compute p\r\nATTACH s ENTRY_POINT idle\r\nEND\r\nEXPECT a IDX 0 EQ 1"},
    };
    check_scripts(examples, COUNT_OF(examples));
}

static void pipelines_become_launches(void **state) {
    (void)state;
    static const Example examples[] = {
        {SCRIPT(COPYING "RUN p 2 3 4\nEXPECT a EQ_BUFFER b"), 0,
         "main(0.0=01000000 0.1=02000000) global=8,3,4 local=4,1,1"},
        {SCRIPT(COPYING "EXPECT a IDX 0 EQ 1\nRUN p 0 1 1\nEXPECT a IDX 0 EQ 1"), 0, "[\n]"},
        {BOUND("BIND BUFFER b AS push_constant"), 0, "(push0=02000000)"},
        {SCRIPT("BUFFER a DATA_TYPE int8 DATA 1 END" PIPELINE(
             "idle", "BIND BUFFER a AS push_constant") RUN),
         0, "(push0=01000000)"},
        {BOUND(STORAGE_AT("a", 3) "\n" STORAGE_AT("b", 3)), 0, "(0.3=02000000)"},
        {BOUND("BIND BUFFER_ARRAY a b AS uniform DESCRIPTOR_SET 1 BINDING 5 DESCRIPTOR_OFFSET 0 1 "
               "DESCRIPTOR_RANGE 2 -1"),
         0, "(1.5=0100 1.5/1=000000)"},
        {BOUND("BIND BUFFER a AS storage_dynamic DESCRIPTOR_SET 2 BINDING 0 OFFSET 1"), 0,
         "(2.0+1=010000)"},
        {SCRIPT(PIPELINE("tuned SPECIALIZE 0 AS uint32 3 SPECIALIZE 7 AS float 2", "") RUN), 0,
         "(constant0=03000000 constant7=00000040) global=3,2,1 local=3,2,1"},
        {SCRIPT(SIZE_CONTROL PIPELINE(
             "idle", "SUBGROUP s\nFULLY_POPULATED on\nREQUIRED_SIZE MAX\nEND") RUN),
         0, "sub_group=16 full\n"},
        {SCRIPT(SIZE_CONTROL PIPELINE("idle", "SUBGROUP s\nVARYING_SIZE on\nREQUIRED_SIZE MIN\nEND")
                    RUN),
         0, "sub_group=8 varying\n"},
        {SCRIPT(COPYING "SHADER compute t SPIRV-ASM\nx\nEND\nDERIVE_PIPELINE q FROM p\nATTACH "
                        "t\n" STORAGE_AT("a", 1) "\nEND\nRUN q 1 1 1\n" RUN),
         0, "main of build 1(0.0=01000000 0.1=01000000) global=4,1,1 local=4,1,1\nmain(0.0=01"},
        {SCRIPT(COPYING "BUFFER c DATA_TYPE uint32 DATA 3 END\n" RUN "COPY c TO b\n" RUN
                        "EXPECT a IDX 0 EQ 3")},
        {SCRIPT(COPYING "BUFFER c FORMAT R32_UINT\n" RUN "COPY a TO c\nEXPECT c IDX 0 EQ 2")},
        {SCRIPT(COPYING "REPEAT 2\nEXPECT a IDX 0 EQ 1\n" RUN "END"), ENDED_FAILED, "got 2 "},
        {SCRIPT(PICTURE
                "1 2 3 4 1 2 3 4 1 2 3 4 1 2 3 4 END\nSAMPLER n MAG_FILTER linear MIN_FILTER "
                "linear" PIPELINE("idle", "BIND BUFFER a AS combined_image_sampler SAMPLER n "
                                          "DESCRIPTOR_SET 1 BINDING 1") RUN),
         0, "image 10f1 10b5 10d2 2x2x1\nsampler 1 1133 1141\nidle(1.1s=01020304"},
        {BOUND("BIND BUFFER a AS uniform_texel_buffer DESCRIPTOR_SET 1 BINDING 1"), 0,
         "image 10f6 10b0 10dc 1x1x1"},
    };
    check_scripts(examples, COUNT_OF(examples));
}

static void comparisons_are_ambers(void **state) {
    (void)state;
    static const Example examples[] = {
        {CHECK("int8 DATA -1 2 END", "IDX 0 EQ 255 0x2")},
        {CHECK("int8 DATA -1 2 END", "IDX 1 EQ 3"), ENDED_FAILED, "a[1]: got 2 (0x02), wanted 3"},
        {CHECK("int8 DATA -1 2 END", "IDX 0 LT 0 3")},
        {CHECK("uint8 DATA -1 END", "IDX 0 LT 0"), ENDED_FAILED, "is not LT the wanted value"},
        {CHECK("int8 DATA 1 END", "IDX 0 LT 1"), ENDED_FAILED},
        {CHECK("int8 DATA 1 END", "IDX 0 GT 1"), ENDED_FAILED},
        {CHECK("int8 DATA 1 1 END", "IDX 0 LE 1 2")},
        {CHECK("int8 DATA 1 1 END", "IDX 0 GE 1 0")},
        {CHECK("int8 DATA 1 END", "IDX 0 GE 2"), ENDED_FAILED},
        {CHECK("int8 DATA 1 2 END", "IDX 0 NE 2 2"), ENDED_FAILED, "1 of 2"},
        {CHECK("uint64 DATA 18446744073709551615 END", "IDX 0 EQ 18446744073709551614"),
         ENDED_FAILED},
        {CHECK("int32 DATA 104 END", "IDX 0 TOLERANCE 4% EQ 100")},
        {CHECK("int32 DATA 105 END", "IDX 0 TOLERANCE 4 9 EQ 100"), ENDED_FAILED},
        {CHECK("float DATA 0.1 END", "IDX 0 EQ 0.1")},
        {CHECK("float DATA 1.0000001 END", "IDX 0 EQ 1"), ENDED_FAILED},
        {CHECK("double DATA 1.000000001 END", "IDX 0 EQ 1")},
        {CHECK("double DATA 1.0000001 END", "IDX 0 EQ 1"), ENDED_FAILED},
        {CHECK("float DATA 1.25 END", "IDX 0 TOLERANCE .25 EQ 1")},
        {CHECK("float DATA 1.25 END", "IDX 0 TOLERANCE 24% EQ 1"), ENDED_FAILED},
        {CHECK("float16 DATA 0.1 END", "IDX 0 EQ 0.1"), ENDED_FAILED},
        {CHECK("float DATA nan END", "IDX 0 EQ NaN")},
        {CHECK("float DATA nan END", "IDX 0 TOLERANCE 9 EQ 1"), ENDED_FAILED},
        {CHECK("float DATA nan END", "IDX 0 LE 1"), ENDED_FAILED},
        {CHECK("float DATA 1 END", "IDX 0 EQ 1.0e99"), ENDED_FAILED},
        {CHECK("vec3<uint8> DATA 1 2 3 4 5 6 END", "IDX 0 EQ 1 2 3 4")},
        {SCRIPT("STRUCT t\nuint32 n\nfloat x\nEND\nBUFFER a DATA_TYPE t DATA 1 2 END" PIPELINE(
             "idle", "") "EXPECT a IDX 0 EQ 1 2.5"),
         ENDED_FAILED, "byte 4 of a has 2 (0x40000000), which is not EQ 2.5"},
        {COMPARE("float", "0.0", "-0.0", "EQ_BUFFER b"), ENDED_FAILED},
        {COMPARE("uint32", "0 0", "2 2", "RMSE_BUFFER b TOLERANCE 2")},
        {COMPARE("uint32", "0 0", "2 3", "RMSE_BUFFER b TOLERANCE 2"), ENDED_FAILED, "is 2.54951"},
        {COMPARE("vec4<uint8>", "0 0 0 0", "0 0 128 0", "EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE .5")},
        {COMPARE("vec4<uint8>", "0 0 0 0", "0 0 129 0", "EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE .5"),
         ENDED_FAILED},
        {PIXELS("1 0 SIZE 1 2 EQ_RGB 1 2 3")},
        {PIXELS("1 0 SIZE 1 2 EQ_RGBA 1 2 3 4"), ENDED_FAILED,
         "a[1][1][3]: got 5 (0x05), wanted 4"},
        {PIXELS("1 0 SIZE 1 2 EQ_RGBA 1 2 3 4 TOLERANCE 0.001 0.001 0.001 0.004")},
    };
    check_scripts(examples, COUNT_OF(examples));
}

static void what_is_lacking_is_named(void **state) {
    (void)state;
    static const Example examples[] = {
        {SCRIPT("DEVICE_FEATURE Float16Int8Features.shaderInt8\nDEVICE_EXTENSION VK_KHR_spirv_1_4\n"
                "DEVICE_FEATURE SubgroupSupportedOperations.ballot\n" COPYING RUN)},
        {SCRIPT("DEVICE_FEATURE shaderInt64\n" COPYING), ENDED_SELF_SKIPPED,
         "DEVICE_FEATURE shaderInt64 is missing"},
        {SCRIPT("DEVICE_EXTENSION VK_X\n" COPYING), ENDED_SELF_SKIPPED, "VK_X is missing"},
        {SCRIPT("DEVICE_FEATURE robustBufferAccess"), ENDED_SELF_SKIPPED,
         "support Amber's DEVICE_FEATURE robust"},
        {SCRIPT("INSTANCE_EXTENSION VK_X"), ENDED_SELF_SKIPPED, "INSTANCE_EXTENSION VK_X"},
        {SCRIPT("SHADER vertex v PASSTHROUGH"), ENDED_SELF_SKIPPED, "graphics: SHADER vertex"},
        {SCRIPT(COPYING RUN "PIPELINE graphics g"), ENDED_SELF_SKIPPED, "graphics pipelines"},
        {SCRIPT("ACCELERATION_STRUCTURE"), ENDED_SELF_SKIPPED, "ray tracing"},
        {SCRIPT("SHADER compute c OPENCL-C"), ENDED_SELF_SKIPPED, "OPENCL-C"},
        {BOUND("SHADER_OPTIMIZATION s"), ENDED_SELF_SKIPPED, "SHADER_OPTIMIZATION"},
        {SCRIPT("BUFFER a FORMAT B5G6R5_UNORM_PACK16"), ENDED_SELF_SKIPPED, "format B5G6R5"},
        {SCRIPT("BUFFER a FORMAT R8_UINT FILE PNG a.png"), ENDED_SELF_SKIPPED, "FILE PNG"},
        {SCRIPT(""), ENDED_SELF_SKIPPED, "no pipeline"},
        {"[compute shader]\n", ENDED_SELF_SKIPPED, "VkScript"},
    };
    check_scripts(examples, COUNT_OF(examples));
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const Example examples[] = {
        {"", ENDED_MALFORMED, "t.amber:1: error: an AmberScript starts with #!amber"},
        {SCRIPT("\nEXPCT a"), ENDED_MALFORMED, "t.amber:6: error: expected a statement"},
        {"#!amber\nSHADER compute s GLSL\n// BLENDED\nEND", ENDED_MALFORMED, "at the first END"},
        {BYTES("uint8 DATA 1.5 END"), ENDED_MALFORMED, "expected an integer, not '1.5'"},
        {BYTES("vec2<float> DATA 1 2 3 END"), ENDED_MALFORMED, "there are 3 values"},
        {BYTES("vec5<float> DATA END"), ENDED_MALFORMED, "expected a type"},
        {BYTES("float DATA END"), ENDED_MALFORMED, "a is used, and has no elements"},
        {BYTES("float SIZE 1 FILE TEXT none"), ENDED_MALFORMED, "cannot read ./none"},
        {CHECK("int32 DATA 1 2 END", "IDX 1 EQ 2"), ENDED_MALFORMED, "IDX counts bytes"},
        {CHECK("int32 DATA 1 2 END", "IDX 4 EQ 2 3"), ENDED_MALFORMED, "past the end of a"},
        {CHECK("int32 DATA 1 END", "IDX 0 EQ"), ENDED_MALFORMED, "before the end of the line"},
        {CHECK("int32 DATA 1 END", "IDX 0 TOLERANCE 1 LT 2"), ENDED_MALFORMED, "only EQ takes"},
        {COMPARE("float", "1", "1 2", "EQ_BUFFER b"), ENDED_MALFORMED, "differ in size"},
        {PIXELS("1 1 SIZE 2 1 EQ_RGB 0 0 0"), ENDED_MALFORMED, "the pixels reach outside a"},
        {SCRIPT(PAIR PIPELINE("main", STORAGE_AT("a", 0)) RUN), ENDED_MALFORMED,
         "a storage buffer at binding 1 of set 0, and none is bound"},
        {SCRIPT(PAIR PIPELINE("floats", "BIND BUFFER a AS uniform DESCRIPTOR_SET 0 BINDING 0") RUN),
         ENDED_MALFORMED, "is a uniform buffer here, and a storage buffer in the shader"},
        {BOUND(STORAGE_AT("a", 0) " DESCRIPTOR_RANGE 5"), ENDED_MALFORMED, "past the end of a"},
        {BOUND("SUBGROUP s\nFULLY_POPULATED on\nEND"), ENDED_MALFORMED, "needs DEVICE_FEATURE"},
        {SCRIPT("STRUCT t\nt inner\nEND"), ENDED_MALFORMED, "cannot contain itself"},
        {BYTES("double SIZE 4000000000 FILL 0.0"), ENDED_MALFORMED, "limit of 4096 MiB"},
        {BYTES("double SIZE 100000000 SERIES_FROM 0.0 INC_BY 1.0"), ENDED_MALFORMED,
         "limit of 256 MiB"},
        {SCRIPT(COPYING "REPEAT 2000000000\n" RUN "END"), ENDED_MALFORMED,
         "limit of 65536 commands"},
    };
    check_scripts(examples, COUNT_OF(examples));
}

static void each_attached_shader_is_a_build(void **state) {
    (void)state;
    Str text = STR("#!amber\nSHADER compute unused GLSL\nx\nEND\n"
                   "SHADER compute s GLSL TARGET_ENV spv1.4\n#version 310 es\nbody\nEND\n"
                   "SHADER multi t SPIRV-HEX\n0x03 2 ff\nEND\n"
                   "PIPELINE compute p\nATTACH s\nEND\n"
                   "PIPELINE compute q\nATTACH t TYPE compute ENTRY_POINT go\nEND\n");
    Fake fake;
    KernelBuilds builds;
    fake_init(&fake);
    LaunchScript *script = launch_script_parse(&fake.arena, "t.amber", text, "amber", &fake.diag);
    assert_non_null(script);
    assert_int_equal(launch_script_builds(&fake.arena, script, &fake.device, &builds,
                                          &fake.report.reason, &fake.diag),
                     ENDED_PASSED);
    assert_int_equal(builds.count, 2);
    assert_string_equal(builds.items[0].suffix, ".comp");
    assert_true(str_is(builds.items[0].source, "#version 310 es\n\n\n\n\n\nbody\n"));
    assert_string_equal(words_join(&fake.arena, builds.items[0].options, " "),
                        "--target-env=vulkan1.2 --target-spv=spv1.4");
    assert_string_equal(builds.items[1].suffix, ".spv");
    assert_true(str_is(builds.items[1].source, "\x03\x02\xff"));
    assert_true(words_equal(builds.items[1].kernels, WORDS("go")));
    fake_release(&fake);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_have_ambers_bytes),
        cmocka_unit_test(pipelines_become_launches),
        cmocka_unit_test(comparisons_are_ambers),
        cmocka_unit_test(what_is_lacking_is_named),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(each_attached_shader_is_a_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
