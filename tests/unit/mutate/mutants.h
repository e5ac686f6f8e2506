// What the tests of driver/mutate share.
#pragma once

#include "base/buf.h"
#include "launch/launch_script.h"
#include "mutate/mutant.h"

#include <setjmp.h>

#include <cmocka.h>

static Arena arena;

static inline int release_arena(void **state) {
    (void)state;
    arena_release(&arena);
    return 0;
}

// Asks for everything. A source with LAUNCH lines is its own script; any other launches `k`.
static inline MutantRequest request_for(const char *path, const char *source) {
    MutantRequest request = {str_of(source), path, .operators = ALL_OPERATORS,
                             .most_risk = RISK_DEADLOCK};
    KernelBuild build = {0};
    if (strstr(source, "// LAUNCH:")) {
        request.script = launch_script_parse(&arena, path, request.source, NULL, &(Diag){0});
        assert_non_null(request.script);
        VEC_EACH (directive, &request.script->sections.items[0].directives)
            if (directive->kind == DIRECTIVE_LAUNCH)
                words_add_once(&arena, &build.kernels, directive->launch.kernel);
    } else {
        VEC_PUSH(&arena, &build.kernels, strstr(source, "void main") ? "main" : "k");
    }
    VEC_PUSH(&arena, &request.builds, build);
    return request;
}

// The mutants of one operator, as "from -> to" between " | ".
static inline const char *changes_for(MutantRequest request, MutationOperator kind) {
    request.operators = OPERATOR_BIT(kind);
    Mutants mutants = mutants_find(&arena, &request);
    Words changes = {0};
    VEC_EACH (mutant, &mutants.all)
        VEC_PUSH(&arena, &changes,
                 str_printf(&arena, "%.*s -> %.*s", STR_ARG(mutant->from), STR_ARG(mutant->to)));
    return words_join(&arena, changes, " | ");
}

static inline const char *changes(const char *path, MutationOperator kind, const char *source) {
    return changes_for(request_for(path, source), kind);
}

// A kernel `k` with that body.
static inline const char *in_opencl(const char *body) {
    return str_printf(&arena, "kernel void k(global int *y, global int *x, int n) { %s }", body);
}

static inline const char *in_cuda(const char *before, const char *body) {
    return str_printf(&arena, "%s\n__global__ void k(int *y, int *x, int n) { %s }", before, body);
}
