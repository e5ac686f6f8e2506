#include "unit/mutate/mutants.h"

static const char *opencl(MutationOperator kind, const char *body) {
    return changes("a.cl", kind, in_opencl(body));
}

static const char *cuda(MutationOperator kind, const char *body) {
    return changes("a.cu", kind, in_cuda("", body));
}

static void arithmetic_changes_operators_but_not_declarators(void **state) {
    (void)state;
    assert_string_equal(opencl(MUTATE_ARITHMETIC, "global int *p = &x[0]; *y = *p * n % 3 << 1;"),
                        "* -> + | % -> / | << -> >>");
    assert_string_equal(opencl(MUTATE_ARITHMETIC, "*y += -n; n++; *y = min(n, ~n);"),
                        "+= -> -= | - ->  | ++ -> -- | min -> max | ~ -> ");
    // These would not compile, or would be the same.
    assert_string_equal(opencl(MUTATE_ARITHMETIC, "*y = *(n + x); *y = y - x; *y = n / 1 + 0;"),
                        "");
    assert_string_equal(cuda(MUTATE_ARITHMETIC, "Pair *p = (Pair *)x; Pair &q = *p; *y = (int)*x;"),
                        "");
}

static void comparisons_are_negated_and_bounds_moved(void **state) {
    (void)state;
    const char *body = "*y = n < 1 && !(n >= 2) || n == 3;";
    assert_string_equal(opencl(MUTATE_COMPARISON, body),
                        "< -> >= | && -> || | ! ->  | >= -> < | || -> && | == -> !=");
    assert_string_equal(opencl(MUTATE_BOUND, body), "< -> <= | >= -> >");
    assert_string_equal(opencl(MUTATE_BOUND, "*y = n < *x ? n : *x; if (*x > n) { n = *x; }"), "");
    assert_string_equal(
        cuda(MUTATE_BOUND, "Array<Array<int, 2>> a; *y = get<1>(a) + static_cast<int>(n > 1);"),
        "> -> >=");
}

static void constants_keep_their_types(void **state) {
    (void)state;
    assert_string_equal(
        opencl(MUTATE_CONSTANT, "*y = 7u + 0xffL + 2147483647 + .5f + 1e-5 + 0.0f + 1e30f + true;"),
        "7u -> 8u | 0xffL -> 0xfeL | 2147483647 -> 2147483646 | .5f -> 1.0f | 1e-5 -> 2e-05 | "
        "0.0f -> 1.0f | true -> false");
    assert_string_equal(cuda(MUTATE_CONSTANT,
                             "alignas(16) int a[4]; int *p = 0; static_assert(4 > 2, \"\");"
                             "switch (n) { case 3: assert(n > 1); *y = f<2>(sizeof(a[0])); }"),
                        "");
    assert_string_equal(changes("a.cl", MUTATE_CONSTANT,
                                "constant int N = 2, used[] = {3}, unused[] = {5};\n"
                                "kernel void k(global int *y) { *y = used[N]; }"),
                        "3 -> 4");
}

static void statements_with_effects_are_dropped(void **state) {
    (void)state;
    assert_string_equal(opencl(MUTATE_STATEMENT,
                               "int a = 1; (void)a; if (n) return; while (n) { a++; break; }"
                               "barrier(0); printf(\"a\"); return;"),
                        "return ->  | a++ ->  | break ->  | printf(\"a\") -> ");
}

static void branches_are_forced(void **state) {
    (void)state;
    assert_string_equal(opencl(MUTATE_BRANCH, "if (n > 1) *y = 1; else *y = *x ? 2 : 3;"),
                        "n > 1 -> false | n > 1 -> true | *x -> false | *x -> true");
    // `false` would be the same as dropping the statement.
    assert_string_equal(opencl(MUTATE_BRANCH, "if (n) { *y = 1; }"), "n -> true");
    assert_string_equal(cuda(MUTATE_BRANCH, "if (int a = *x) *y = a;"), "");
}

static void barriers_and_fences_are_dropped(void **state) {
    (void)state;
    const char *body = "__syncthreads(); __threadfence(); __syncwarp(); block.sync();"
                       "asm volatile(\"bar.sync 1;\"); asm(\"membar.gl;\" ::: \"memory\");";
    assert_string_equal(cuda(MUTATE_BARRIER, body),
                        "__syncthreads() ->  | __syncwarp() ->  | block.sync() ->  | "
                        "asm volatile(\"bar.sync 1;\") -> ");
    assert_string_equal(cuda(MUTATE_FENCE, body),
                        "__threadfence() ->  | asm(\"membar.gl;\" ::: \"memory\") -> ");
}

static void atomics_are_made_plain(void **state) {
    (void)state;
    assert_string_equal(cuda(MUTATE_ATOMIC, "atomicAdd(&y[n], /* a */ n\n+ 1);"),
                        "atomicAdd(&y[n], /* a */ n\n+ 1) -> y[n] += (n + 1)");
    assert_string_equal(opencl(MUTATE_ATOMIC, "n = atomic_inc(y); atom_max(y + 1, n);"),
                        "atomic_inc(y) -> (++(*y) - 1) | "
                        "atom_max(y + 1, n) -> (*(y + 1)) = (*(y + 1)) > n ? (*(y + 1)) : n");
    assert_string_equal(opencl(MUTATE_ATOMIC, "atomic_fetch_or(y, n);"),
                        "atomic_fetch_or(y, n) -> atomic_exchange(y, atomic_load(y) | n)");
    // The plain form would evaluate `n++` twice.
    assert_string_equal(opencl(MUTATE_ATOMIC, "atomic_min(y, n++);"), "");
}

static void indices_and_dimensions_are_swapped(void **state) {
    (void)state;
    assert_string_equal(opencl(MUTATE_INDEX, "*y = get_group_id(1);"),
                        "get_group_id -> get_local_id | 1 -> 0");
    assert_string_equal(opencl(MUTATE_CONSTANT, "*y = get_group_id(1);"), "");
    assert_string_equal(cuda(MUTATE_INDEX, "int t[2][2]; int2 v; t[n][v.x] = blockDim.y;"),
                        "[n][v.x] -> [v.x][n] | blockDim -> gridDim | y -> x");
}

static void lanes_and_masks_are_changed(void **state) {
    (void)state;
    assert_string_equal(
        cuda(MUTATE_LANE_MASK, "*y = __shfl_sync(FULL, n & 31, n + 1) + __activemask();"),
        "FULL -> FULL & 0xffff | 31 -> 32 | n + 1 -> (n + 1) ^ 1 | "
        "__activemask() -> (__activemask() ^ 1u)");
}

static void shaders_have_the_same_operators(void **state) {
    (void)state;
    const char *glsl = "#version 450\nlayout(local_size_x = 64) in;\n"
                       "layout(std430, binding = 0) buffer Out { uint y[]; };\n"
                       "void main() { atomicAdd(y[gl_WorkGroupID.x], 2u); memoryBarrierBuffer();"
                       "barrier(); }";
    assert_string_equal(changes("a.comp", MUTATE_CONSTANT, glsl), "2u -> 3u");
    assert_string_equal(changes("a.comp", MUTATE_INDEX, glsl),
                        "gl_WorkGroupID -> gl_LocalInvocationID | x -> y");
    assert_string_equal(changes("a.comp", MUTATE_ATOMIC, glsl),
                        "atomicAdd(y[gl_WorkGroupID.x], 2u) -> y[gl_WorkGroupID.x] += 2u");
    assert_string_equal(changes("a.comp", MUTATE_FENCE, glsl), "memoryBarrierBuffer() -> ");
    const char *hlsl = "[[vk::binding(0)]] RWStructuredBuffer<uint> y : register(u0);\n"
                       "cbuffer Sizes { uint n; }\n[numthreads(64, 1, 1)]\n"
                       "void main(uint3 id : SV_GroupID) { GroupMemoryBarrierWithGroupSync();"
                       "[unroll(4)] while (y[id.x] < n) InterlockedOr(y[id.x], 8); }";
    assert_string_equal(changes("a.slang", MUTATE_CONSTANT, hlsl), "8 -> 9");
    assert_string_equal(changes("a.hlsl", MUTATE_INDEX, hlsl),
                        "SV_GroupID -> SV_GroupThreadID | x -> y | x -> y");
    assert_string_equal(changes("a.hlsl", MUTATE_BARRIER, hlsl),
                        "GroupMemoryBarrierWithGroupSync() -> ");
}

static void a_change_does_not_join_its_neighbours(void **state) {
    (void)state;
    MutantRequest request = request_for("a.cl", in_opencl("*y=n+-n%*x;"));
    request.operators = OPERATOR_BIT(MUTATE_ARITHMETIC);
    Mutants mutants = mutants_find(&arena, &request);
    assert_int_equal(mutants.all.count, 3);
    assert_string_equal(mutants_source(&arena, &mutants, &mutants.all.items[0]).ptr,
                        in_opencl("*y=n- -n%*x;"));
    assert_string_equal(mutants_source(&arena, &mutants, &mutants.all.items[2]).ptr,
                        in_opencl("*y=n+-n/ *x;"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_changes_operators_but_not_declarators),
        cmocka_unit_test(comparisons_are_negated_and_bounds_moved),
        cmocka_unit_test(constants_keep_their_types),
        cmocka_unit_test(statements_with_effects_are_dropped),
        cmocka_unit_test(branches_are_forced),
        cmocka_unit_test(barriers_and_fences_are_dropped),
        cmocka_unit_test(atomics_are_made_plain),
        cmocka_unit_test(indices_and_dimensions_are_swapped),
        cmocka_unit_test(lanes_and_masks_are_changed),
        cmocka_unit_test(shaders_have_the_same_operators),
        cmocka_unit_test(a_change_does_not_join_its_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
