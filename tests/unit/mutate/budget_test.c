#include "unit/mutate/mutants.h"

// The source with its budgets, and with single blanks. Every counter is called `n`, but one that a
// loop has to itself is `own`.
static const char *budgeted(const char *path, const char *source, bool is_gpu) {
    MutantRequest request = request_for(path, source);
    request.is_gpu = is_gpu;
    request.iterations = 9;
    Mutants mutants = mutants_find(&arena, &request);
    Str rest = mutants_source(&arena, &mutants, NULL);
    Buf text = {0};
    while (rest.len) {
        if (str_skip(&rest, STR("gpulit_spent_"))) {
            buf_puts(&text, "own");
            rest = str_from(rest, strspn(rest.ptr, "0123456789"));
        } else if (str_skip(&rest, STR("gpulit_spent"))) {
            buf_puts(&text, "n");
        } else {
            if (!str_starts(rest, STR("  ")))
                buf_putc(&text, rest.ptr[0]);
            rest = str_from(rest, 1);
        }
    }
    return buf_finish(&text, &arena).ptr;
}

static void every_kind_of_loop_shares_one_counter(void **state) {
    (void)state;
    assert_string_equal(budgeted("a.cu",
                                 "__global__ void k() { for (;;) while (a) do b(); while (c);\n"
                                 "up: goto down; goto up; down: do {} while (0); }",
                                 true),
                        "__global__ void k() { unsigned n = 0u; "
                        "for (;;) if (++n > 9u) { __trap(); break; } else "
                        "while (a) if (++n > 9u) { __trap(); break; } else "
                        "do if (++n > 9u) { __trap(); break; } else b(); while (c);\n"
                        "up: goto down; if (++n > 9u) { __trap(); } else goto up; "
                        "down: do {} while (0); }");
}

static void code_that_the_host_may_run_has_no_trap(void **state) {
    (void)state;
    const char *source = "constexpr int f(int a) { while (a) a--; return a; }\n"
                         "void host() { for (;;); }\n"
                         "__global__ void k(int *y) { *y = [] { for (;;); }() + f(1); }";
    assert_string_equal(budgeted("a.cu", source, true),
                        "constexpr int f(int a) { unsigned own = 0u; "
                        "while (a) if (++own > 9u) { break; } else a--; return a; }\n"
                        "void host() { for (;;); }\n"
                        "__global__ void k(int *y) { *y = [] { unsigned n = 0u; "
                        "for (;;) if (++n > 9u) { __trap(); break; } else ; }() + f(1); }");
}

static void a_loop_in_a_macro_brings_its_counter(void **state) {
    (void)state;
    assert_string_equal(
        budgeted("a.comp", "#define EACH(i) for (; i < 4; i++)\nvoid main() { EACH(a) {} }", true),
        "#define EACH(i) for (uint own = 0u, own_done = 0u; own_done == 0u; own_done = 1u) "
        "for (; i < 4; i++) if (++own > 9u) { break; } else \nvoid main() { EACH(a) {} }");
}

static void without_a_trap_no_other_loop_can_end_one_with_a_barrier(void **state) {
    (void)state;
    const char *source = "kernel void k(int a, int b) { while (a--) { barrier(0); while (b--); } }";
    assert_string_equal(budgeted("a.cl", source, true),
                        "kernel void k(int a, int b) { uint n = 0u; uint own = 0u; "
                        "while (a--) if (++own > 9u) { break; } else { barrier(0); "
                        "while (b--) if (++n > 9u) { break; } else ; } }");
    assert_non_null(
        strstr(budgeted("a.cl", source, false),
               "while (a--) if (++n > 9u) { *(volatile __global int *)16 = 0; break; }"));
}

static void a_gpu_gets_no_change_to_a_loop_whose_budget_could_multiply(void **state) {
    (void)state;
    MutantRequest request =
        request_for("a.cl", "void f(int a) { while (a > 1) a--; }\n"
                            "kernel void k(int a) { f(3); while (a < 5) a++; }");
    request.is_gpu = true;
    assert_string_equal(changes_for(request, MUTATE_CONSTANT), "5 -> 6");

    Includes includes = {0};
    VEC_PUSH(&arena, &includes.headers,
             (Header){"/a.h", STR("__device__ void f(int a) { while (a) a--; }")});
    request = request_for("a.cu", in_cuda("#include \"a.h\"", "f(3); *y = 5;"));
    request.includes = &includes;
    request.is_gpu = true;
    assert_string_equal(changes_for(request, MUTATE_CONSTANT), "5 -> 6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_loop_shares_one_counter),
        cmocka_unit_test(code_that_the_host_may_run_has_no_trap),
        cmocka_unit_test(a_loop_in_a_macro_brings_its_counter),
        cmocka_unit_test(without_a_trap_no_other_loop_can_end_one_with_a_barrier),
        cmocka_unit_test(a_gpu_gets_no_change_to_a_loop_whose_budget_could_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
