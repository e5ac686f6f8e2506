#include "script/expr.h"

#include "script/expr_tree.h"

bool vocabulary_has(const Vocabulary *vocabulary, const char *name) {
    VEC_EACH (prefix, &vocabulary->prefixes)
        if (str_starts(str_of(name), str_of(*prefix)))
            return true;
    return words_has(vocabulary->names, name);
}

static bool has(const ExprScope *scope, const char *name) {
    return strcmp(name, "true") == 0 || feature_view_has(scope->features, str_of(name));
}

static Truth truth_of_absent(const ExprScope *scope, const char *name) {
    bool known = !scope->known || strcmp(name, "false") == 0 || vocabulary_has(scope->known, name);
    return known ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

static Truth truth_of_pattern(const Expr *expr, const ExprScope *scope) {
    Words names = feature_view_names(scope->arena, scope->features);
    VEC_PUSH(scope->arena, &names, "true");
    VEC_EACH (name, &names) {
        RegexFound found = regex_search(expr->pattern, str_of(*name), 0, scope->diag);
        if (found == REGEX_TOO_COSTLY)
            break;
        if (found == REGEX_YES && has(scope, *name))
            return TRUTH_TRUE;
    }
    return truth_of_absent(scope, expr->text);
}

static Truth truth_of_comparison(const Expr *expr, const ExprScope *scope) {
    const char *value = feature_view_value(scope->features, str_of(expr->comparison.name));
    if (value)
        return comparison_holds(&expr->comparison, str_of(value)) ? TRUTH_TRUE : TRUTH_FALSE;
    // To lit `a==b` is one name, and a suite may have such a feature.
    return has(scope, expr->text) ? TRUTH_TRUE : truth_of_absent(scope, expr->comparison.name);
}

// One operand with the `decisive` value settles the chain.
static Truth truth_of_chain(const Expr *expr, const ExprScope *scope, Truth decisive) {
    Truth truth = TRUTH_TRUE - decisive;
    VEC_EACH (operand, &expr->operands) {
        Truth next = expr_truth(*operand, scope);
        if (next == decisive)
            return decisive;
        if (next == TRUTH_UNKNOWN)
            truth = next;
    }
    return truth;
}

Truth expr_truth(const Expr *expr, const ExprScope *scope) {
    switch (expr->kind) {
    case EXPR_NAME:
        return has(scope, expr->text) ? TRUTH_TRUE : truth_of_absent(scope, expr->text);
    case EXPR_PATTERN:
        return truth_of_pattern(expr, scope);
    case EXPR_COMPARISON:
        return truth_of_comparison(expr, scope);
    case EXPR_NOT:
        return TRUTH_TRUE - expr_truth(expr->operands.items[0], scope);
    case EXPR_AND:
        return truth_of_chain(expr, scope, TRUTH_FALSE);
    case EXPR_OR:
        return truth_of_chain(expr, scope, TRUTH_TRUE);
    }
    BUG("unknown kind of expression");
}

void expr_explain(const Expr *expr, const ExprScope *scope, Deciders *deciders) {
    Truth truth = expr_truth(expr, scope);
    if (!expr->operands.count) {
        const char *compared = expr->comparison.name;
        const char *value = compared ? feature_view_value(scope->features, str_of(compared)) : NULL;
        VEC_PUSH(scope->arena, deciders,
                 (Decider){expr->text, truth == TRUTH_TRUE, compared, value});
    }
    VEC_EACH (operand, &expr->operands)
        if (expr->kind == EXPR_NOT || expr_truth(*operand, scope) == truth)
            expr_explain(*operand, scope, deciders);
}

bool expr_evaluate(Arena *arena, Clause expr, FeatureView features, bool *value, Diag *diag) {
    int errors = diag->errors;
    const Expr *tree = expr_parse(arena, expr, diag);
    *value = tree && expr_truth(tree, &(ExprScope){arena, features, NULL, diag}) == TRUTH_TRUE;
    return diag->errors == errors;
}

static void add_names(Arena *arena, const Expr *expr, bool patterns, Words *names) {
    if (expr->kind == EXPR_COMPARISON)
        VEC_PUSH(arena, names, expr->comparison.name);
    else if (expr->kind == EXPR_NAME || (expr->kind == EXPR_PATTERN && patterns))
        VEC_PUSH(arena, names, expr->text);
    VEC_EACH (operand, &expr->operands)
        add_names(arena, *operand, patterns, names);
}

static bool list_names(Arena *arena, Clause expr, bool patterns, Words *names, Diag *diag) {
    if (str_is(expr.text, "*"))
        return true;
    const Expr *tree = expr_parse(arena, expr, diag);
    if (tree)
        add_names(arena, tree, patterns, names);
    return tree != NULL;
}

bool expr_names(Arena *arena, Clause expr, Words *names, Diag *diag) {
    return list_names(arena, expr, false, names, diag);
}

bool expr_names_and_patterns(Arena *arena, Clause expr, Words *names, Diag *diag) {
    return list_names(arena, expr, true, names, diag);
}
