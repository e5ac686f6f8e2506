// Seeded kernels in which a constant is handed from variable to variable in random ways, and ends
// in a use whose risk is known.
#include "unit/mutate/mutants.h"

enum { KERNELS = 300, MOST_STEPS = 6 };

static const char HELPERS[] =
    "// BUFFER: a int[9]\n// BUFFER: b int[9] = 0\n"
    "// LAUNCH: k(a, b, 1) global=1\n"
    "struct Box { int v[2]; __device__ int get() { return v[0]; } };\n"
    "template <class T> __device__ T same(T a) { return a; }\n"
    "__device__ void put(int *to, int from) { *to = from; }\n"
    "__device__ void give(int &to, int from) { to = from; }\n"
    "__device__ int cell;\n#define MOVE(to, from) do to = from; while (0)";

// Each makes TO depend on FROM.
static const char *const steps[] = {
    "TO = FROM * 2;",
    "TO += max(FROM, n);",
    "TO = FROM ? 1 : 2;",
    "if (FROM > n) TO = 1;",
    "switch (FROM) { case 1: TO++; }",
    "FROM && (TO = 1);",
    "do { if (FROM) break; TO = 1; } while (0);",
    "{ int *p = &TO; *p = FROM; }",
    "{ int &r = TO; r = FROM; }",
    "{ __shared__ int t[2][2]; t[0][1] = FROM; TO = t[1][n]; }",
    "{ Box box = {{FROM, 0}}, copy = box; TO = copy.get(); }",
    "{ auto f = [&](int v) { TO = v; }; f(FROM); }",
    "TO = same<int>(FROM);",
    "put(&TO, FROM);",
    "give(TO, FROM);",
    "cell = FROM; TO = cell;",
    "MOVE(TO, FROM);",
    "x[1] = FROM; TO = __ldg(x);",
    "TO = (int)__float_as_int(float(FROM));",
    "asm(\"mov.u32 %0, %1;\" : \"=r\"(TO) : \"r\"(FROM));",
    "\n#if __CUDA_ARCH__ > 800\nTO = 0;\n#else\nTO = FROM;\n#endif\n",
};

static const struct {
    const char *code;
    MutantRisk risk;
} uses[] = {
    {"y[n] = FROM;", RISK_VALUE},
    {"y[FROM] = 0;", RISK_STRAY},
    {"if (FROM) y[n] = 0;", RISK_STRAY},
    {"for (int i = 0; i < FROM; i++) ++*y;", RISK_STRAY},
    {"if (FROM) __syncthreads();", RISK_DEADLOCK},
    {"unknown(FROM);", RISK_DEADLOCK},
};

static size_t draw(uint64_t *seed, size_t count) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % count;
}

static const char *between(const char *code, size_t from) {
    Str text =
        str_replace(&arena, str_of(code), STR("FROM"), str_of(str_printf(&arena, "v%zu", from)));
    return str_dup(
        &arena, str_replace(&arena, text, STR("TO"), str_of(str_printf(&arena, "v%zu", from + 1))));
}

static void the_first_value_has_the_risk_of_the_last_use(void **state) {
    (void)state;
    for (uint64_t kernel = 0; kernel < KERNELS; kernel++) {
        uint64_t seed = kernel;
        size_t count = 1 + draw(&seed, MOST_STEPS), use = draw(&seed, sizeof uses / sizeof *uses);
        const char *body = "int v0 = 77, v1, v2, v3, v4, v5, v6;";
        for (size_t at = 0; at < count; at++)
            body = str_printf(&arena, "%s\n%s", body,
                              between(steps[draw(&seed, sizeof steps / sizeof *steps)], at));
        const char *source =
            in_cuda(HELPERS, str_printf(&arena, "%s\n%s", body, between(uses[use].code, count)));
        MutantRequest request = request_for("a.cu", source);
        Mutants mutants = mutants_find(&arena, &request);
        int risk = -1;
        VEC_EACH (mutant, &mutants.all)
            if (str_is(mutant->from, "77"))
                risk = (int)mutant->risk;
        if (risk != (int)uses[use].risk)
            fail_msg("risk %d, not %d, in:\n%s", risk, uses[use].risk, source);
        arena_release(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_value_has_the_risk_of_the_last_use),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
