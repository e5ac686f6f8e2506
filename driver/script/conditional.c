#include "script/conditional.h"

#include "base/bounds.h"
#include "script/expr.h"

#define IF STR("%if ")
#define OPEN STR("%{")
#define CLOSE STR("%}")

typedef struct Resolver {
    ExprScope scope;
    Loc loc;
    Str rest;
    Buf out;
    int depth;
    bool every_branch;
} Resolver;

static bool copy_text(Resolver *resolver, bool chosen);

static bool copy_branch(Resolver *resolver, const char *keyword, bool chosen) {
    Diag *diag = resolver->scope.diag;
    if (++resolver->depth > MAX_NESTING)
        return diag_error(diag, resolver->loc, "%%if passes the limit on nesting (%d levels)",
                          MAX_NESTING);
    if (!copy_text(resolver, chosen))
        return false;
    resolver->depth--;
    return str_skip(&resolver->rest, CLOSE) ||
           diag_error(diag, resolver->loc, "'%%}' is missing for %s substitution", keyword);
}

// Starts after `%if `. Inside a branch that is not `chosen`, only the form is checked.
static bool copy_conditional(Resolver *resolver, bool chosen) {
    Diag *diag = resolver->scope.diag;
    size_t open = str_find(resolver->rest, OPEN);
    if (open == STR_NONE)
        return diag_error(diag, resolver->loc, "'%%{' is missing for %%if substitution");
    Clause condition = {str_slice(resolver->rest, 0, open), resolver->loc};
    const Expr *expr = expr_parse(resolver->scope.arena, condition, diag);
    bool both = resolver->every_branch;
    bool holds = both || (expr && chosen && expr_truth(expr, &resolver->scope) == TRUTH_TRUE);
    resolver->rest = str_from(resolver->rest, open + OPEN.len);
    if (!expr || !copy_branch(resolver, "%if", holds))
        return false;
    Str after = str_trim_left(resolver->rest);
    if (!str_skip(&after, STR("%else")))
        return true;
    resolver->rest = str_trim_left(after);
    if (!str_skip(&resolver->rest, OPEN))
        return diag_error(diag, resolver->loc, "'%%{' is missing for %%else substitution");
    buf_puts(&resolver->out, both ? " " : "");
    return copy_branch(resolver, "%else", both || (chosen && !holds));
}

// Goes to the end of the line, or of the branch that it is in.
static bool copy_text(Resolver *resolver, bool chosen) {
    while (resolver->rest.len && !(resolver->depth && str_starts(resolver->rest, CLOSE))) {
        if (str_skip(&resolver->rest, IF)) {
            if (!copy_conditional(resolver, chosen))
                return false;
            continue;
        }
        size_t next = str_find(str_from(resolver->rest, 1), STR("%"));
        size_t plain = next == STR_NONE ? resolver->rest.len : next + 1;
        if (chosen)
            buf_add(&resolver->out, str_slice(resolver->rest, 0, plain));
        resolver->rest = str_from(resolver->rest, plain);
    }
    return true;
}

bool conditional_take_condition(Str *rest, Str *condition) {
    size_t start = str_find(*rest, IF);
    if (start == STR_NONE)
        return false;
    *rest = str_from(*rest, start + IF.len);
    size_t open = str_find(*rest, OPEN);
    *condition = str_slice(*rest, 0, open);
    *rest = str_from(*rest, open);
    return open != STR_NONE;
}

static bool copy_line(Arena *arena, Clause *line, FeatureView features, bool every_branch,
                      Diag *diag) {
    if (!str_has(line->text, IF))
        return true;
    int errors = diag->errors;
    Resolver resolver = {
        {arena, features, NULL, diag}, line->loc, line->text, .every_branch = every_branch};
    copy_text(&resolver, true);
    line->text = buf_finish(&resolver.out, arena);
    return diag->errors == errors;
}

bool conditional_resolve(Arena *arena, Clause *line, FeatureView features, Diag *diag) {
    return copy_line(arena, line, features, false, diag);
}

bool conditional_flatten(Arena *arena, Clause *line, Diag *diag) {
    return copy_line(arena, line, (FeatureView){0}, true, diag);
}
