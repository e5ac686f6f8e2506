#include "unit/launch/fake_shaders.h"
#include "unit/launch/scripts.h"

#define BUFFER(text) "// BUFFER: " text "\n"
#define LAUNCH(call) "// LAUNCH: " call " global=4\n"
#define EXPECT(text) "// EXPECT: " text "\n"
#define PAIR BUFFER("a uint[1] = 1") BUFFER("b uint[1] = 2")
#define ITEM "// STRUCT: item { ushort id; uchar3 colour; uchar taps[2]; }\n"
#define TWO_ITEMS ITEM BUFFER("a item[2] = {.id = 1 + i0, .colour = 3 + i1, .taps = 6 + i1}")

static void check_shaders(const Example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Fake fake;
        fake_init(&fake);
        fake_take_shaders(&fake);
        check_example(&fake, examples[i], "t.comp", NULL);
    }
}

static void buffers_fill_the_bindings(void **state) {
    (void)state;
    static const Example examples[] = {
        {PAIR LAUNCH("main(a, b)") EXPECT("a == 2"), 0,
         "main(0.0=01000000 0.1=02000000) global=4,1,1 local=4,1,1"},
        {PAIR LAUNCH("main(x=a, b)"), 0, "(0.0=02000000 0.1=01000000)"},
        {PAIR LAUNCH("sparse(a, a, b)"), 0, "(0.2=01000000 1.5=01000000 1.5/1=02000000)"},
        {PAIR LAUNCH("sparse(a, b)"), 0, "(1.5=01000000 1.5/1=02000000)"},
        {PAIR LAUNCH("sparse(null, pair=b, Pair=a)"), 0, "(1.5=02000000 1.5/1=01000000)"},
        {PAIR LAUNCH("shared(second=a, first=b)"), 0, "(1.0=02000000 1.1=01000000)"},
        {PAIR LAUNCH("endless(a, b, a)"), 0, "(0.3=01000000 0.3/1=02000000 0.3/2=01000000)"},
        {BUFFER("a uint[3] = i") LAUNCH("endless(&a[2])"), 0, "(0.3=02000000)"},
        {"// IMAGE: a r8[1] = 1\n// SAMPLER: s filter=linear\n" LAUNCH(
             "pictures(a, texture(a, s), s)"),
         0, " 1.1s=01"},
        {PAIR LAUNCH("main(a)"), ENDED_MALFORMED, "t.comp:3: error: binding 1 (x) has no argument"},
        {PAIR LAUNCH("main(a, b, a)"), ENDED_MALFORMED, "room for 2 buffers"},
        {PAIR LAUNCH("main(a, null)"), ENDED_MALFORMED, "is given null, and the shader uses it"},
        {PAIR LAUNCH("main(y=a, y=b)"), ENDED_MALFORMED, "(y) is given once too often"},
        {PAIR LAUNCH("main(Data=a, b)"), ENDED_MALFORMED, "could be binding 0 (y) or binding 1"},
        {PAIR LAUNCH("main(y=1, b)"), ENDED_MALFORMED, "takes a buffer, and is given a value"},
        {PAIR LAUNCH("sparse(pairs=a)"), ENDED_MALFORMED, "did you mean 'pair'?"},
        {PAIR LAUNCH("sparse(pair=a)"), ENDED_MALFORMED, "is an array of 2, and is given 1"},
        {PAIR LAUNCH("pictures(a, a, a)"), ENDED_MALFORMED, "an image, and is given a buffer"},
        {LAUNCH("idle(local(4))"), ENDED_MALFORMED, "a shader takes no local(BYTES)"},
    };
    check_shaders(examples, COUNT_OF(examples));
    static const Example kernels[] = {
        {PAIR LAUNCH("touch(y=a)"), ENDED_MALFORMED, "only a shader takes arguments by name"}};
    CHECK_SCRIPTS(kernels);
}

static void values_fill_the_push_constants(void **state) {
    (void)state;
    static const Example examples[] = {
        {LAUNCH("pushed(2, {3, 4}, {5, 6})"), 0, "(push0=00000040 push8=03000400 push12=050006)"},
        {LAUNCH("pushed(taps=1, 2, ushort2(3, 4))"), 0, "push8=03000400 push12=010001)"},
        {LAUNCH("pushed(size=7, {})"), 0, "(push0=00000000 push8=07000700 push12=000000)"},
        {"// STRUCT: p { float scale; ushort2 size; uchar taps[2]; }\n" LAUNCH(
             "pushed(p{.size = 1, .taps = 2 + i})"),
         0, "(push0=000000000000000001000100020003)"},
        {PAIR LAUNCH("addressed(b, 5)"), 0, "(push0=05000000 push8=&02000000)"},
        {LAUNCH("addressed(5, null)"), 0, "(push0=05000000)"},
        {LAUNCH("pushed(2, 3)"), ENDED_MALFORMED, "the push constant taps has no argument"},
        {LAUNCH("pushed(2, 3, 4, 5)"), ENDED_MALFORMED, "room for 3 push constants"},
        {LAUNCH("pushed(2, {1, 2, 3}, 4)"), ENDED_MALFORMED, "has 2 components, and is given 3"},
        {LAUNCH("pushed(2, 0.5, 4)"), ENDED_MALFORMED, "size is 0.5, which the type ushort"},
        {"// STRUCT: p { float scale; }\n" LAUNCH("pushed(p{.scale = 1})"), ENDED_MALFORMED,
         "p has 1 member, and the shader's Push has 3"},
    };
    check_shaders(examples, COUNT_OF(examples));
}

static void the_work_group_is_the_shaders(void **state) {
    (void)state;
    static const Example examples[] = {
        {"// LAUNCH: tuned() grid=3", 0, "tuned() global=24,2,1 local=8,2,1"},
        {"// LAUNCH: tuned(WIDTH=5, constant_7=2) grid=3", 0,
         "tuned(constant0=05000000 constant7=00000040) global=15,2,1 local=5,2,1"},
        {"// LAUNCH: tuned() grid=1 block=3,2", 0, "local=3,2,1"},
        {"// LAUNCH: tuned() grid=1 local=max", 0, "local=32,2,1"},
        {"// EACH: W in 1, 2\n// LAUNCH: tuned(WIDTH=W) grid=1", 0, "local=2,2,1"},
        {"// LAUNCH: idle() grid=1 sub_group=8", 0, "sub_group=8"},
        {"// LAUNCH: idle() grid=1 sub_group=4", ENDED_SELF_SKIPPED, "no sub-groups of that size"},
        {"// LAUNCH: idle() global=8 local=8", ENDED_MALFORMED, "it has 4 along x, not 8"},
        {"// LAUNCH: tuned(WIDTH=5) grid=1 local=3,2", ENDED_MALFORMED, "5 along x, not 3"},
        {"// LAUNCH: tuned(WIDTH=0) grid=1", ENDED_MALFORMED, "must have from 1 to"},
        {"// LAUNCH: tuned(5) grid=1", ENDED_MALFORMED, "a specialisation constant is NAME=value"},
        {"// LAUNCH: idle() global=6", ENDED_MALFORMED, "does not divide"},
    };
    check_shaders(examples, COUNT_OF(examples));
}

static void the_shader_lays_buffers_out(void **state) {
    (void)state;
    static const Example examples[] = {
        {BUFFER("a uchar[4] = 1 + i") LAUNCH("four(a)"), 0, "(0.0=0100020003000400)"},
        {BUFFER("a uchar3[2] = 1 + i") LAUNCH("triples(a)"), 0, "(0.0=0102030004050600)"},
        {BUFFER("a uchar[2][3] = 1 + i") LAUNCH("triples(a)"), 0, "(0.0=0102030004050600)"},
        {BUFFER("a uchar3[2] = 1 + i") LAUNCH("tight(a)") EXPECT("a == 1 + i"), 0,
         "=010203040506)"},
        {BUFFER("a uchar[6] = 1 + i") LAUNCH("tight(a)"), 0, "(0.0=010203040506)"},
        {TWO_ITEMS LAUNCH("items(a)"), 0, "=010000000304050607000000020000000304050607000000)"},
        {TWO_ITEMS LAUNCH("tight_items(a)"), 0, "(0.0=01000304050607000200030405060700)"},
        {TWO_ITEMS LAUNCH("wide_items(a)") EXPECT("a.taps == 6 + i1"), 0,
         "(0.0=010000000304050006000000070000000200"},
        {"// STRUCT: list { uchar n; ushort data[2]; }\n" BUFFER(
             "a list[1] = {.n = 9, .data = 1 + i}") LAUNCH("headed(a)"),
         0, "(0.0=090001000200)"},
        {BUFFER("a uint[2]") BUFFER("b uint[4] = i") LAUNCH("padded(a, b)") EXPECT("a == 2 * i")},
        {BUFFER("a uint[2]") BUFFER("b uint[2] = i") LAUNCH("padded(a, b)") EXPECT("a == 0"),
         ENDED_FAILED, "a[1]: never written"},
        {BUFFER("a uint[2]") BUFFER("b uint[5] = 0") LAUNCH("padded(a, b)"), ENDED_FAILED,
         "past the end of a, at a[2]"},
        {BUFFER("a half[2] = 1") LAUNCH("endless(a)"), 0, "(0.3=003c003c)"},
        {BUFFER("a int[1] = 1") LAUNCH("aliased(a)")},
        {BUFFER("a int[1] = 1") LAUNCH("floats(bytes(a))")},
    };
    check_shaders(examples, COUNT_OF(examples));
}

static void a_buffer_that_does_not_fit_is_an_error(void **state) {
    (void)state;
    static const Example examples[] = {
        {BUFFER("a int[4]") LAUNCH("floats(a)"), ENDED_MALFORMED,
         "t.comp:2: error: a does not fit binding 0 (y): it is int[4] here, and float[] in the "
         "shader"},
        {BUFFER("a half[4]") LAUNCH("floats(a)"), ENDED_MALFORMED, "write bytes(a)"},
        {BUFFER("a float[4]") LAUNCH("endless(a)"), ENDED_MALFORMED, "and uint[] in the shader"},
        {BUFFER("a double[launch.global]") LAUNCH("floats(a)"), ENDED_MALFORMED, "double[4] here"},
        {BUFFER("a uchar[6]") LAUNCH("triples(a)"), ENDED_MALFORMED, "need dimensions that match"},
        {BUFFER("a uchar[3]") LAUNCH("four(a)"), ENDED_MALFORMED,
         "it has 6 bytes, and the shader's block has 7"},
        {BUFFER("a uchar[4]") LAUNCH("four(&a[1])"), ENDED_MALFORMED, "it has 6 bytes"},
        {BUFFER("a ushort[4]") LAUNCH("headed(a)"), ENDED_MALFORMED, "which need a STRUCT"},
        {TWO_ITEMS LAUNCH("floats(a)"), ENDED_MALFORMED, "item has 3 members"},
        {TWO_ITEMS LAUNCH("items(a)") LAUNCH("tight_items(a)"), ENDED_MALFORMED,
         "t.comp:4: error: a does not fit binding 0 (y): another binding has already laid it out"},
        {"// STRUCT: item { ushort id; uchar3 colour; uchar taps[3]; }\n" BUFFER("a item[1]")
             LAUNCH("items(a)"),
         ENDED_MALFORMED, "item.taps is uchar[3] here, and uchar[2] in the shader"},
        {"// STRUCT: item { ushort id; uchar3 taps; uchar colour[2]; }\n" BUFFER("a item[1]")
             LAUNCH("items(a)"),
         ENDED_MALFORMED, "item.taps is member 2 here, and member 3 in the shader"},
        {"// STRUCT: list { uchar n; ushort data[2]; }\n" BUFFER("a list[2]") LAUNCH("headed(a)"),
         ENDED_MALFORMED, "it is list[2] here, and List in the shader"},
    };
    check_shaders(examples, COUNT_OF(examples));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_fill_the_bindings),
        cmocka_unit_test(values_fill_the_push_constants),
        cmocka_unit_test(the_work_group_is_the_shaders),
        cmocka_unit_test(the_shader_lays_buffers_out),
        cmocka_unit_test(a_buffer_that_does_not_fit_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
