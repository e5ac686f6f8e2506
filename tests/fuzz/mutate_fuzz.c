#include "mutate/mutant.h"

static size_t count_lines(Str text) {
    size_t count = 0;
    for (size_t at = 0; at < text.len; at++)
        count += text.ptr[at] == '\n';
    return count;
}

// The first line is the source's name, which tells its language.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Str name;
    MutantRequest request = {
        .operators = ALL_OPERATORS, .most_risk = RISK_DEADLOCK, .is_gpu = size % 2};
    str_cut((Str){(const char *)data, size}, '\n', &name, &request.source);
    request.path = str_dup(&arena, name);
    KernelBuild build = {.kernels = words_split(&arena, STR("k"), " ")};
    VEC_PUSH(&arena, &request.builds, build);
    Mutants mutants = mutants_find(&arena, &request);
    BUG_UNLESS(!mutants.all.count == (mutants.reason != NULL));
    VEC_EACH (mutant, &mutants.all) {
        BUG_UNLESS(mutant->from.ptr == request.source.ptr + mutant->offset);
        BUG_UNLESS(mutant->offset + mutant->from.len <= request.source.len);
        BUG_UNLESS(!request.is_gpu || mutant->risk < RISK_DEADLOCK);
        Arena text = {0};
        BUG_UNLESS(count_lines(mutants_source(&text, &mutants, mutant)) ==
                   count_lines(request.source));
        arena_release(&text);
    }
    arena_release(&arena);
    return 0;
}
