#include "mutate/mutant.h"

#include "mutate/read/dialect.h"

Mutants mutants_find(Arena *arena, const MutantRequest *request) {
    (void)arena;
    Mutants mutants = {0};
    if (dialect_of(request->path, request->source, &mutants.reason))
        mutants.reason = "no operator applies to it";
    return mutants;
}

Str mutants_source(Arena *arena, const Mutants *mutants, const Mutant *mutant) {
    (void)arena, (void)mutants, (void)mutant;
    return STR("");
}
