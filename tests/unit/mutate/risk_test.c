// How risky a mutant is. In each case the change is to the constant 77, or to the code after `@`.
#include "unit/mutate/mutants.h"

typedef struct Case {
    MutantRisk risk;
    const char *body, *before;
} Case;

static const char ONE_LAUNCH[] = "// BUFFER: a int[9]\n// BUFFER: b int[9] = 0\n"
                                 "// LAUNCH: k(a, b, 1) global=1\n";

// The risk of the first mutant at that place.
static MutantRisk risk_in(const char *path, const char *marked) {
    const char *mark = strchr(marked, '@') ? strchr(marked, '@') : strstr(marked, "77");
    MutantRequest request =
        request_for(path, str_dup(&arena, str_replace(&arena, str_of(marked), STR("@"), STR(""))));
    Mutants mutants = mutants_find(&arena, &request);
    VEC_EACH (mutant, &mutants.all)
        if (mutant->offset == (size_t)(mark - marked))
            return mutant->risk;
    fail_msg("no mutant in: %s", marked);
    return RISK_DEADLOCK;
}

static void check(const Case *cases) {
    int wrong = 0;
    for (; cases->body; cases++) {
        const char *before =
            str_printf(&arena, "%s%s", ONE_LAUNCH, cases->before ? cases->before : "");
        MutantRisk risk = risk_in("a.cu", in_cuda(before, cases->body));
        if (risk != cases->risk)
            print_error("risk %d, not %d: %s\n", risk, cases->risk, cases->body);
        wrong += risk != cases->risk;
    }
    assert_int_equal(wrong, 0);
}

static void stored_values_are_safe(void **state) {
    (void)state;
    check((Case[]){
        {RISK_VALUE, "y[x[n]] = 77;"},
        {RISK_VALUE, "int a = 77; for (int i = 0; i < n; i++) a += x[i]; y[n] = max(a, 0);"},
        {RISK_VALUE, "y[n] = x[n] > 77 ? x[n] : 0;"},
        {RISK_VALUE, "int a = 0; if (n > 77) a = 1; *y = a;"},
        {RISK_VALUE, "*y = __shfl_xor_sync(~0u, 77, 1);"},
        {RISK_VALUE, "atomicAdd(y, 77);"},
        {RISK_VALUE, "@y[n] = f(n);",
         "__device__ int f(int n) { int s = 0; for (int i = 0; i < n; i++) s++; return s; }"},
        {RISK_VALUE, "Four a; for (int i = 0; i < a.size; i++) a[i] = 77; *y = a[0];",
         "struct Four { static constexpr int size = 4; int v[4];"
         "__device__ int &operator[](int i) { return v[i]; } };"},
        {RISK_VALUE, "int a = 77; asm(\"add.s32 %0, %1, 1;\" : \"=r\"(*y) : \"r\"(a));"},
        {0},
    });
}

static void what_reaches_an_address_or_a_loop_is_not(void **state) {
    (void)state;
    check((Case[]){
        {RISK_STRAY, "int i = 77; y[i] = 0;"},
        {RISK_STRAY, "*(y + 77) = 0;"},
        {RISK_STRAY, "if (n < 77) y[n] = 0;"},
        {RISK_STRAY, "*y = n < 77 && x[n];"},
        {RISK_STRAY, "*y = x[n] > 77 ? x[n + 1] : 0;"},
        {RISK_STRAY, "if (n > 77) return; y[n] = 0;"},
        {RISK_STRAY, "if (n) @return; y[n] = 0;"},
        {RISK_STRAY, "int i = 0; if (n > 77) i = 9; y[i] = 0;"},
        {RISK_STRAY, "int i = 99; @i = 0; y[i] = 0;"},
        {RISK_STRAY, "float a = 77; while (a > 1) a /= 2;"},
        {RISK_STRAY, "for (;;) if (n++ > 77) break;"},
        {RISK_STRAY, "again: if (n++ < 77) goto again;"},
        {RISK_STRAY, "int i = 0; switch (n + 77) { case 1: i = 9; } y[i] = 0;"},
        {RISK_STRAY, "*y = tex1Dfetch<int>(n, 77);"},
        {RISK_STRAY, "int i = 77; asm(\"mov.u32 %0, %1;\" : \"=r\"(n) : \"r\"(i)); y[n] = 0;"},
        {0},
    });
}

static void values_are_followed_through_memory_and_calls(void **state) {
    (void)state;
    check((Case[]){
        {RISK_STRAY, "x[0] = 77; y[x[1]] = 0;"},
        {RISK_STRAY, "__shared__ int t[2][2]; t[0][1] = 77; int *p = t[1]; y[*p] = 0;"},
        {RISK_STRAY, "int i, *p = &i; *p = 77; y[i] = 0;"},
        {RISK_STRAY, "int i, &r = i; r = 77; y[i] = 0;"},
        {RISK_STRAY, "int *p = (int *)(size_t)x; *p = 77; y[*x] = 0;"},
        {RISK_STRAY, "extern __shared__ int a[], b[]; a[0] = 77; y[b[0]] = 0;"},
        {RISK_STRAY, "atomicMax(x, 77); y[*x] = 0;"},
        {RISK_STRAY, "int a = 77, i; memcpy(&i, &a, 4); y[i] = 0;"},
        {RISK_STRAY, "S s, t; s.v[0] = 77; t = s; y[t.v[1]] = 0;", "struct S { int v[2]; };"},
        {RISK_STRAY, "S s = {x}; *s.p = 77; y[*x] = 0;", "struct S { int *p; };"},
        {RISK_STRAY, "y[f()] = 0;", "__device__ int f() { return 77; }"},
        {RISK_STRAY, "f(y, 77);", "__device__ void f(int *p, int i) { p[i] = 0; }"},
        {RISK_STRAY, "f(n); y[n] = 0;", "__device__ void f(int &i) { i = 77; }"},
        {RISK_STRAY, "if (n < 77) f(y, n);", "__device__ void f(int *p, int i) { p[i] = 0; }"},
        {RISK_STRAY, "g = 77; f(y);", "__device__ int g; __device__ void f(int *p) { p[g] = 0; }"},
        {RISK_STRAY, "at(x) = 77; y[*x] = 0;", "__device__ int &at(int *p) { return *p; }"},
        {RISK_STRAY, "auto f = [&] { n = 77; }; f(); y[n] = 0;"},
        {RISK_STRAY, "apply([=](int i) { y[i] = 0; });",
         "template <class F> __device__ void apply(F f) { f(77); }"},
        {RISK_STRAY, "S s; s.set(77); y[s.get()] = 0;",
         "struct S { int i; __device__ void set(int a) { i = a; } __device__ int get() { return i; "
         "} };"},
        {RISK_STRAY, "S s(77); y[s.i] = 0;", "struct S { int i; __device__ S(int a) { i = a; } };"},
        {RISK_STRAY, "S s = {y}; s << 77;",
         "struct S { int *p; }; __device__ void operator<<(S s, int i) { s.p[i] = 0; }"},
        {RISK_STRAY, "BOTH(77);", "#define BOTH(a) *y = a; x[a] = 0"},
        {0},
    });
}

static void what_could_deadlock_or_is_unknown_is_the_worst(void **state) {
    (void)state;
    check((Case[]){
        {RISK_DEADLOCK, "if (n < 77) __syncthreads();"},
        {RISK_DEADLOCK, "if (n > 77) return; __syncthreads();"},
        {RISK_DEADLOCK, "for (int i = 0; i < 77; i++) f();",
         "__device__ void f() { __syncwarp(); }"},
        {RISK_DEADLOCK, "int mask = 77; *y = __any_sync(mask, n);"},
        {RISK_DEADLOCK, "while (atomicCAS(x, 0, 1)) {} @atomicExch(x, 0);"},
        {RISK_DEADLOCK, "volatile int *flag = x; *flag = 77; while (!*flag) {}"},
        {RISK_DEADLOCK, "while (atomicCAS(x, 0, 1)) {} y[77] = 0;"},
        {RISK_DEADLOCK, "@asm volatile(\"barrier.cluster.arrive;\");"},
        {RISK_DEADLOCK, "int a = 77; asm(\"mbarrier.init.b64 [%0], %1;\" ::\"l\"(x), \"r\"(a));"},
        {RISK_DEADLOCK, "*y = unknown(77);"},
        {RISK_DEADLOCK, "*x = 77; unknown(x);"},
        {RISK_DEADLOCK, "lib::Thing thing(77);"},
        {RISK_DEADLOCK, "*unknown() = 77;"},
        {RISK_DEADLOCK, "undeclared = 77;"},
        {RISK_DEADLOCK, "reduce_with(n, [](int a) { return 77; });"},
        {RISK_DEADLOCK, "*y = f(77);", "__device__ int f(int a) { return a ? f(a - 1) : 0; }"},
        {RISK_DEADLOCK, "constexpr int size = 77; int a[size];"},
        {RISK_DEADLOCK, "int a[size()];", "constexpr int size() { return 77; }"},
        {RISK_DEADLOCK, "BOTH(77);", "#define BOTH(a) int t[a]; *y = a"},
        {RISK_DEADLOCK, "int a = 77; delete (y + a);"},
        {RISK_DEADLOCK, "USE(77);",
         "#if __CUDA_ARCH__ > 800\n#define USE(a) *y = (a + n)\n#else\n#define USE(a) "
         "y[a]++\n#endif"},
        {RISK_DEADLOCK, "int a = 77;\n#if __CUDA_ARCH__ > 800\n{\n#else\nwhile (a) {\n#endif\n}"},
        {0},
    });
}

static void writes_through_any_reference_are_followed(void **state) {
    (void)state;
    check((Case[]){
        {RISK_STRAY, "int a, b; int &r = n ? a : b; r = 77; y[b] = 0;"},
        {RISK_STRAY, "int a, b; (n ? a : b) = 77; y[b] = 0;"},
        {RISK_STRAY, "int a; int &r = (n, a); r = 77; y[a] = 0;"},
        {RISK_STRAY, "int a; int &r = ++a; r = 77; y[a] = 0;"},
        {RISK_STRAY, "int a; f(a = n); y[a] = 0;", "__device__ void f(int &i) { i = 77; }"},
        {RISK_STRAY, "f(std::forward<int>(n)); y[n] = 0;",
         "__device__ void f(int &&i) { i = 77; }"},
        {RISK_STRAY, "f(n) = 77; y[n] = 0;", "__device__ auto f(int &a) -> int & { return a; }"},
        {RISK_STRAY, "int a[2]; for (int &v : a) v = 77; y[a[0]] = 0;"},
        {RISK_DEADLOCK, "int &r = undeclared; r = 77;"},
        {0},
    });
}

// The store of 77 is harmless in each, but the code around it hides an alias or a call.
static void nothing_is_safe_beside_code_that_is_not_followed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"P p{n};", "struct P { int &a; };"},
        {"O o{n};", "typedef struct { int &a; } P; struct O { P p; };"},
        {"R r = n;", "using R = int &;"},
        {"decltype((n)) r = n;"},
        {"f(n);", "__device__ decltype(auto) f(int &a) { return (a); }"},
        {"f<int &>(n);", "template <class T> __device__ void f(T a) {}"},
        {"f(n);", "template <class T = int &> __device__ void f(T a) {}"},
        {"f<lib::Handle>(n);", "template <class T> __device__ void f(T a) {}"},
        {"std::add_lvalue_reference_t<int> r = n;"},
        {"auto &[a, b] = *(int2 *)x;"},
        {"auto f = [&m = n] {};"},
        {"f(n);", "struct R { __device__ R(int n) { while (n--); } }; __device__ void f(R r) {}"},
        {"R r;", "struct R { int *p; __device__ ~R() { p[1] = 0; } };"},
        {"R r; n = r;", "struct R { int *p; __device__ operator int() { return *p; } };"},
        {"R r;", "struct R { int *p; __device__ R *operator->() { return this; } };"},
        {"R r;", "struct R : lib::Base {};"},
        {"R r;", "__device__ int g; struct R { int a = g; };"},
        {"f();", "__device__ int g; __device__ void f(int a = g) {}"},
        {"f();", "__device__ int g; __device__ void f(int a = g); __device__ void f(int a) {}"},
        {"R r; for (int a : r);", "struct R {};"},
        {"asm(\".reg .u32 keep;\");"},
        {"asm(\"ld.global.u32 %0, [g];\" : \"=r\"(n));", "__device__ int g;"},
        {"f(x);", "__device__ void f(volatile int *p) { while (!*p); }"},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++)
        check((Case[]){
            {RISK_DEADLOCK, str_printf(&arena, "%s *y = 77;", cases[at][0]), cases[at][1]}, {0}});
    check((Case[]){
        {RISK_VALUE, "*y = 77;", "struct Unused { int &a; };"},
        {RISK_VALUE, "R r(n); *y = f() + 77;",
         "struct R { int a = 1, b; __device__ R(int v) : b(v) {} };"
         "__device__ int f(int a = 2) { return a; }"},
        {RISK_DEADLOCK, "R r(n); f(n);",
         "struct R { int a; __device__ R(int v) { a = 77; } }; __device__ void f(R r) {}"},
        {RISK_DEADLOCK, "int a = 77; asm(\"add.cc.u32 %0, %1, 1;\" : \"=r\"(*y) : \"r\"(a));"},
        {RISK_DEADLOCK, "int a = 77; asm(\"nanosleep.u32 %0;\" ::\"r\"(a));"},
        {0},
    });
}

static void a_loop_without_a_budget_must_not_wait_for_memory(void **state) {
    (void)state;
    Includes includes = {0};
    VEC_PUSH(&arena, &includes.headers,
             (Header){"/a.h", STR("__device__ void f(int *p) { while (*p); }")});
    MutantRequest request = request_for("a.cu", in_cuda("#include \"a.h\"", "f(x); *y = 5;"));
    request.includes = &includes;
    request.is_gpu = true;
    assert_string_equal(mutants_find(&arena, &request).reason,
                        "no change is known to be safe on a GPU, since gpulit cannot follow a loop "
                        "that may wait for another thread");
}

static void a_race_is_safe_while_it_reaches_only_values(void **state) {
    (void)state;
    check((Case[]){
        {RISK_RACE, "__shared__ int t[9]; t[n] = 1; @__syncthreads(); *y = t[0];"},
        {RISK_RACE, "auto block = cg::this_thread_block(); @block.sync();"},
        {RISK_RACE, "*y = 1; @__threadfence();"},
        {RISK_RACE, "*y = @atomicAdd(x, 1);"},
        {RISK_RACE, "*y = __shfl_sync(~0u, n, 77);"},
        {RISK_STRAY, "__shared__ int t[9]; t[n] = 1; @__syncthreads(); y[t[0]] = 0;"},
        {RISK_STRAY, "y[@atomicAdd(x, 1)] = 0;"},
        {RISK_DEADLOCK, "__shared__ int t; t = n; @__syncthreads(); if (t) __syncthreads();"},
        {RISK_DEADLOCK, "if (n) { @__syncthreads(); } else { __syncthreads(); }"},
        {RISK_DEADLOCK, "auto grid = cg::this_grid(); @grid.sync();"},
        {RISK_DEADLOCK, "@__syncthreads(); bar.arrive_and_wait();"},
        {0},
    });
}

static void values_are_followed_into_later_launches(void **state) {
    (void)state;
    const char *kernels = "kernel void put(global int *y) { *y = 77; }\n"
                          "kernel void get(global int *y, global int *x) { y[*x] = 0; }";
    const struct {
        MutantRisk risk;
        const char *script;
    } cases[] = {
        {RISK_VALUE, "// LAUNCH: get(a, b) global=1"},
        {RISK_STRAY, "// LAUNCH: get(b, a) global=1"},
        {RISK_STRAY, "// LAUNCH: get(b, &a[1]) global=1"},
        {RISK_STRAY, "// BUFFER: c int[9] = a[i]\n// LAUNCH: get(b, c) global=1"},
        {RISK_DEADLOCK, "// LAUNCH: get(b, b) global=a[0]"},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++)
        assert_int_equal(risk_in("a.cl", str_printf(&arena,
                                                    "// BUFFER: a int[9]\n// BUFFER: b int[9] = 0\n"
                                                    "// LAUNCH: put(a) global=1\n%s\n%s",
                                                    cases[at].script, kernels)),
                         cases[at].risk);
    // With no script, the two may be one buffer.
    assert_int_equal(risk_in("a.cl", in_opencl("y[*x] = 77;")), RISK_STRAY);
}

static void shaders_are_followed_too(void **state) {
    (void)state;
    const struct {
        MutantRisk risk;
        const char *body;
    } cases[] = {
        {RISK_VALUE, "y[x.v[p.n]] = 77;"},
        {RISK_STRAY, "y[0] = 77; y[y[1]] = 0;"},
        {RISK_STRAY, "int i; set(i, 77); y[i] = 0;"},
        {RISK_STRAY, "int a[2] = int[](77, 0), b[2]; b = a; y[b[0]] = 0;"},
        {RISK_STRAY, "ivec2 at; at[0] = 77; imageStore(picture, at, vec4(0));"},
        {RISK_DEADLOCK, "if (p.n < 77) barrier();"},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++)
        assert_int_equal(
            risk_in("a.comp", str_printf(&arena,
                                         "// BUFFER: a int[9]\n// BUFFER: b int[9] = 0\n"
                                         "// LAUNCH: main(a, b, 1) global=1\n#version 450\n"
                                         "layout(binding = 0) buffer Y { int y[]; };\n"
                                         "layout(binding = 1) readonly buffer X { int v[]; } x;\n"
                                         "layout(binding = 2, r32f) uniform image2D picture;\n"
                                         "layout(push_constant) uniform P { int n; } p;\n"
                                         "void set(out int to, int from) { to = from; }\n"
                                         "void main() { %s }",
                                         cases[at].body)),
            cases[at].risk);
}

static void a_gpu_never_gets_a_deadlock(void **state) {
    (void)state;
    MutantRequest request = request_for("a.cu", in_cuda("", "if (n) __syncthreads(); y[1] = 2;"));
    request.operators = OPERATOR_BIT(MUTATE_BRANCH) | OPERATOR_BIT(MUTATE_CONSTANT);
    assert_int_equal(mutants_find(&arena, &request).all.count, 4);
    request.is_gpu = true;
    assert_int_equal(mutants_find(&arena, &request).withheld.count, 2);
    request.most_risk = RISK_VALUE;
    assert_string_equal(changes_for(request, MUTATE_CONSTANT), "2 -> 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_values_are_safe),
        cmocka_unit_test(what_reaches_an_address_or_a_loop_is_not),
        cmocka_unit_test(values_are_followed_through_memory_and_calls),
        cmocka_unit_test(what_could_deadlock_or_is_unknown_is_the_worst),
        cmocka_unit_test(writes_through_any_reference_are_followed),
        cmocka_unit_test(nothing_is_safe_beside_code_that_is_not_followed),
        cmocka_unit_test(a_loop_without_a_budget_must_not_wait_for_memory),
        cmocka_unit_test(a_race_is_safe_while_it_reaches_only_values),
        cmocka_unit_test(values_are_followed_into_later_launches),
        cmocka_unit_test(shaders_are_followed_too),
        cmocka_unit_test(a_gpu_never_gets_a_deadlock),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
