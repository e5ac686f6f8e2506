#include "suite/source.h"

#include "suite/cases.h"

bool source_load(Arena *arena, const Test *test, Source *source, Diag *diag) {
    *source = (Source){.test = test, .paths = test_paths(arena, test)};
    return cases_load_script(arena, test, &source->text, &source->script, diag);
}

Clauses source_conditions(Arena *arena, const Source *source) {
    Clauses conditions = {0};
    VEC_APPEND(arena, &conditions, &source->script.required);
    VEC_APPEND(arena, &conditions, &source->script.unsupported);
    VEC_EACH (xfail, &source->script.xfail)
        if (!str_is(xfail->text, "*"))
            VEC_PUSH(arena, &conditions, *xfail);
    return conditions;
}
