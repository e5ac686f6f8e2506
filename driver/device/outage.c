#include "device/outage.h"

#include "backend/registry.h"
#include "script/expr.h"

#include <strings.h>

#define TYPES WORDS("gpu", "cpu", "accelerator")

// A device has exactly one feature of each family, so knowing `own` rules out the others.
static void settle_family(Arena *arena, Outage *outage, Words family, const char *own) {
    if (!own)
        return;
    features_add(arena, &outage->features, own);
    VEC_EACH (name, &family)
        if (strcmp(*name, own) != 0)
            VEC_PUSH(arena, &outage->lacking, *name);
}

Outage outage_of_backend(Arena *arena, const Backend *backend) {
    Outage outage = {backend->name, backend->library};
    settle_family(arena, &outage, backend_names(arena), backend->name);
    settle_family(arena, &outage, TYPES, backend->type);
    settle_family(arena, &outage, WORDS("nvidia", "amd", "intel", "pocl", "oclgrind", "rusticl"),
                  backend->vendor);
    return outage;
}

static bool may_be_one_of(const Outage *outage, Words family, Str name) {
    VEC_EACH (each, &family)
        if (strlen(*each) == name.len && strncasecmp(*each, name.ptr, name.len) == 0)
            return !words_has(outage->lacking, *each);
    return false;
}

bool outage_may_match(Arena *arena, const Outage *outage, const char *selector) {
    Str backend, which;
    bool narrowed = str_cut(str_of(selector), ':', &backend, &which);
    return may_be_one_of(outage, TYPES, str_of(selector)) ||
           (may_be_one_of(outage, backend_names(arena), backend) &&
            (!narrowed || may_be_one_of(outage, TYPES, which)));
}

bool outage_may_satisfy(Arena *arena, const Outage *outage, const char *condition) {
    Diag unheard = {0};
    const Expr *expr = expr_parse(arena, (Clause){str_of(condition), NOWHERE}, &unheard);
    ExprScope scope = {
        arena, {.device = &outage->features}, &(Vocabulary){outage->lacking}, &unheard};
    bool may = expr && expr_truth(expr, &scope) != TRUTH_FALSE;
    diag_release(&unheard);
    return may;
}
