// Which code is mutated. Each piece has a constant of its own, and the tests list those that
// change.
#include "unit/mutate/mutants.h"

static const char *constants_for(MutantRequest request) {
    request.operators = OPERATOR_BIT(MUTATE_CONSTANT);
    Mutants mutants = mutants_find(&arena, &request);
    Words constants = {0};
    VEC_EACH (mutant, &mutants.all)
        VEC_PUSH(&arena, &constants, str_dup(&arena, mutant->from));
    return mutants.reason ? mutants.reason : words_join(&arena, constants, " ");
}

static const char *constants(const char *before, const char *body) {
    return constants_for(request_for("a.cu", in_cuda(before, body)));
}

static void comments_directives_and_strings_are_left_alone(void **state) {
    (void)state;
    assert_string_equal(
        constants("// EXPECT: y == 1\n#define TWO 2\n#define ADD(a) (a + 3)",
                  "/* *y = 4; */\n#pragma unroll 5\nprintf(\"6\", '7', ADD(8), TWO);"),
        "8");
}

static void only_what_the_kernels_call_is_mutated(void **state) {
    (void)state;
    assert_string_equal(constants("__device__ int inner() { return 1; }\n"
                                  "__device__ int outer(int a) { return inner(); }\n"
                                  "__device__ int outer(int a, int b) { return 2; }\n"
                                  "int outer(float host) { return 3; }\n"
                                  "__device__ int unused() { return 4; }\n"
                                  "__global__ void other(int *y) { *y = 5; }\n"
                                  "int main() { k<<<6, 7>>>(0, 0, 8); }",
                                  "int other = outer(n); *y = other;"),
                        "1");
    assert_string_equal(constants("namespace a { __device__ int f() { return 1; } }\n"
                                  "namespace b { __device__ int f() { return 2; } }\n"
                                  "extern \"C\" { __device__ int g() { return 3; } }",
                                  "*y = b::f() + g();"),
                        "2 3");
}

static void members_lambdas_and_functors_are_reached(void **state) {
    (void)state;
    assert_string_equal(
        constants("struct Sum { int total;\n"
                  "  __device__ Sum(int a) : total{a} { total += 1; }\n"
                  "  __device__ int get() const;\n"
                  "  __device__ int unused() { return 2; }\n"
                  "  __device__ Sum operator+(Sum b) { return Sum(3); } };\n"
                  "__device__ int Sum::get() const { return 4; }\n"
                  "struct Twice { __device__ int operator()(int a) { return 5; } };\n"
                  "struct Never { __device__ int operator()(int a) { return 6; } };\n"
                  "__device__ int negate(int a) { return 7; }\n"
                  "template <int (*f)(int)> __device__ int apply() { return f(8); }",
                  "Sum s(n); auto f = [&](int a) -> int { return 9; };"
                  "*y = (s + s).get() + Twice()(f(n)) + apply<negate>();"),
        "1 3 4 5 7 8 9");
}

static void a_template_is_found_by_the_name_in_the_launch(void **state) {
    (void)state;
    MutantRequest request =
        request_for("a.cu", "struct Op { __device__ int operator()() { return 1; } };\n"
                            "namespace a { template <class F, int N> __global__ void\n"
                            "__launch_bounds__(2) k(int *y) { *y = F{}() + 3; } }\n"
                            "namespace b { __global__ void k(int *y) { *y = 4; } }");
    request.builds.items[0].kernels.items[0] = "a::k<Op, 5>";
    assert_string_equal(constants_for(request), "1 3");
}

static void macros_lead_to_functions_and_statements(void **state) {
    (void)state;
    const char *before = "__device__ int get_a() { return 1; }\n#define GET(x, ...) get_##x()\n"
                         "#define SYNC __syncthreads();\n#define SET(a) do { a = n; } while (0)";
    const char *body = "*y = GET(a, 2); SYNC SET(*x);";
    assert_string_equal(constants(before, body), "1");
    assert_string_equal(changes("a.cu", MUTATE_BARRIER, in_cuda(before, body)), "SYNC -> ;");
    assert_string_equal(changes("a.cu", MUTATE_STATEMENT, in_cuda(before, body)),
                        "*y = GET(a, 2) ->  | SET(*x) -> ");
}

static void branches_that_no_build_takes_are_left_alone(void **state) {
    (void)state;
    MutantRequest request = request_for(
        "a.cu", in_cuda("", "\n#if SIZE * 2 > 8 && !defined(SLOW)\n*y = 1;\n#elif SIZE == 2\n"
                            "*y = 2;\n#else\n*y = 3;\n#endif\n"
                            "#ifdef FAST\n*y = 4;\n#endif\n#ifndef __CUDACC__\n*y = 5;\n#endif\n"
                            "#if __CUDA_ARCH__ >= 800\n*y = 6;\n#else\n*y = 7;\n#endif\n"));
    assert_string_equal(constants_for(request), "3 6 7");
    KernelBuild second = request.builds.items[0];
    VEC_PUSH(&arena, &request.builds.items[0].macros, (Macro){"SIZE", "5"});
    second.options = words_split(&arena, STR("-DSIZE=2 -D FAST"), " ");
    VEC_PUSH(&arena, &request.builds, second);
    assert_string_equal(constants_for(request), "1 2 4 6 7");
}

static void headers_are_read_and_not_changed(void **state) {
    (void)state;
    Includes includes = {0};
    VEC_PUSH(&arena, &includes.headers,
             (Header){"/p/lib/a.h", STR("#pragma once\n#define ON\n"
                                        "__device__ int f() { return own() + 1; }")});
    MutantRequest request =
        request_for("a.cu", in_cuda("__device__ int own() { return 2; }\n#include \"../lib/a.h\"",
                                    "\n#ifndef ON\n*y = 3;\n#endif\n*y = f();"));
    request.includes = &includes;
    assert_string_equal(constants_for(request), "2");
    includes.headers.items[0].text = str_of(in_cuda("", "*y = 1;"));
    request.source = STR("#include <a.h>");
    assert_string_equal(constants_for(request),
                        "its kernels are in headers or macros, which are not mutated");
}

static void code_that_cannot_be_read_hides_nothing_else(void **state) {
    (void)state;
    assert_string_equal(constants("DECLARE(a)\nINLINE __device__ int f() { return 1; }",
                                  "int *p = new int(2); UNROLL for (;;) *y = f();"
                                  "EACH(i, 3) { *y = 4; }"),
                        "1 4");
}

static void other_programs_give_a_reason(void **state) {
    (void)state;
    assert_non_null(strstr(constants_for(request_for("a.ptx", ".entry k { ret; }")), "assembly"));
    assert_non_null(strstr(constants_for(request_for("a.spv", "\3\2#\7")), "compiled program"));
    assert_non_null(strstr(constants_for(request_for("a.txt", "hello")), "does not look like"));
    assert_non_null(
        strstr(constants_for(request_for("a.cl", "void f() {}")), "no launched kernel"));
    assert_string_equal(constants_for(request_for("a.h", in_cuda("", "*y = 1;"))), "1");
}

static void line_ends_and_a_mark_change_no_place(void **state) {
    (void)state;
    const char *sources[] = {"kernel void k(global int *y) { *y = 1;\n\t*y = 2; }\n",
                             "\xef\xbb\xbfkernel void k(global int *y) { *y = 1;\r\n\t*y = 2; }"};
    for (size_t at = 0; at < 2; at++) {
        MutantRequest request = request_for("a.cl", sources[at]);
        request.operators = OPERATOR_BIT(MUTATE_CONSTANT);
        Mutants mutants = mutants_find(&arena, &request);
        assert_int_equal(mutants.all.count, 2);
        assert_int_equal(mutants.all.items[0].column, 37);
        assert_int_equal(mutants.all.items[1].line, 2);
        assert_int_equal(mutants.all.items[1].column, 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_directives_and_strings_are_left_alone),
        cmocka_unit_test(only_what_the_kernels_call_is_mutated),
        cmocka_unit_test(members_lambdas_and_functors_are_reached),
        cmocka_unit_test(a_template_is_found_by_the_name_in_the_launch),
        cmocka_unit_test(macros_lead_to_functions_and_statements),
        cmocka_unit_test(branches_that_no_build_takes_are_left_alone),
        cmocka_unit_test(headers_are_read_and_not_changed),
        cmocka_unit_test(code_that_cannot_be_read_hides_nothing_else),
        cmocka_unit_test(other_programs_give_a_reason),
        cmocka_unit_test(line_ends_and_a_mark_change_no_place),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
