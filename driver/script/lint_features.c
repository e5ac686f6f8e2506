#include "script/lint.h"

#include "script/conditional.h"
#include "script/expr_tree.h"
#include "script/feature_hints.h"
#include "script/near_features.h"

enum { MOST_NAMES_CHECKED = 1000 };

typedef struct FeatureLint {
    NearFeatures near;
    Loc loc;
    int checked;
    Diag *diag;
} FeatureLint;

// There is no such hint for an expression from the command line, which has no lit.yml.
static void hint_escape(const FeatureLint *lint) {
    if (lint->loc.file)
        diag_hint(lint->diag, "if it is right, list it under `known_features:` in lit.yml");
}

// The device's value of that name, in a suite that has devices.
static const ValueHint *device_value(const FeatureLint *lint, const char *name) {
    bool has_devices = lint->near.config->suite->backends.count;
    return has_devices && words_has(lint->near.vocabulary->names, name) ? feature_hints_value(name)
                                                                        : NULL;
}

static void check_name(FeatureLint *lint, const char *name) {
    if (near_is_suites_own(&lint->near, name) || words_has(WORDS("true", "false"), name))
        return;
    const ValueHint *value = device_value(lint, name);
    if (value) {
        diag_doubt(lint->diag, lint->loc,
                   "'%s' is a value, and never holds by itself; compare it, as in '%s >= %s'", name,
                   name, value->example);
        return;
    }
    if (words_has(lint->near.vocabulary->names, name))
        return;
    const char *meant = near_name(&lint->near, name);
    if (meant && strcmp(meant, name) != 0) {
        diag_doubt(lint->diag, lint->loc, "unknown feature '%s'; did you mean '%s'?", name, meant);
        hint_escape(lint);
    }
}

static bool has_form(const FeatureLint *lint, const ValueHint *value, Str bound) {
    Regex *form =
        regex_compile(lint->near.arena, (Clause){str_of(value->form)}, REGEX_WHOLE, lint->diag);
    return form && regex_search(form, bound, 0, lint->diag) == REGEX_YES;
}

// Warns of a bound in the wrong units: `sm >= 8.0` holds on every card, and `local-mem == 64KB` on
// none.
static void check_bound(const FeatureLint *lint, const Expr *expr, const ValueHint *value) {
    Arena *arena = lint->near.arena;
    Str bound = expr->comparison.bound;
    if (has_form(lint, value, bound))
        return;
    const char *mended = comparison_mend_bound(arena, bound);
    mended = mended ? mended : str_replace(arena, bound, STR("."), STR("")).ptr;
    bool is_mended = !str_is(bound, mended) && has_form(lint, value, str_of(mended));
    diag_doubt(lint->diag, lint->loc, "'%s' is not in the units of '%s'; %s '%s %s %s'%s",
               expr->text, value->name, is_mended ? "did you mean" : "write it as in", value->name,
               comparison_operator(&expr->comparison), is_mended ? mended : value->example,
               is_mended ? "?" : "");
}

static void check_comparison(FeatureLint *lint, const Expr *expr) {
    NearFeatures *near = &lint->near;
    const char *name = expr->comparison.name;
    // To lit `a==b` is one name.
    if (near_is_suites_own(near, name) || near_is_suites_own(near, expr->text))
        return;
    const ValueHint *value = device_value(lint, name);
    if (value) {
        check_bound(lint, expr, value);
        return;
    }
    const char *meant = near_comparison(near, &expr->comparison);
    if (meant) {
        diag_doubt(lint->diag, lint->loc, "unknown value '%s'; did you mean '%s'?", name, meant);
    } else if (near->config->suite->backends.count && near->vocabulary->names.count) {
        diag_doubt(lint->diag, lint->loc, "unknown value '%s', so '%s' never holds", name,
                   expr->text);
        diag_hint(lint->diag, "the values are %s",
                  words_join(near->arena, near_values(near), ", "));
    } else {
        return;
    }
    hint_escape(lint);
}

static void check_expr(FeatureLint *lint, const Expr *expr) {
    VEC_EACH (operand, &expr->operands)
        check_expr(lint, *operand);
    if (expr->operands.count || lint->checked++ >= MOST_NAMES_CHECKED)
        return;
    if (expr->kind == EXPR_NAME)
        check_name(lint, expr->text);
    else if (expr->kind == EXPR_COMPARISON)
        check_comparison(lint, expr);
}

static void check_clauses(FeatureLint *lint, Clauses clauses) {
    VEC_EACH (clause, &clauses) {
        Diag reported_by_gate = {0};
        const Expr *expr = expr_parse(lint->near.arena, *clause, &reported_by_gate);
        diag_release(&reported_by_gate);
        lint->loc = clause->loc;
        if (expr)
            check_expr(lint, expr);
    }
}

void lint_features(Arena *arena, const Script *script, const Config *config,
                   const Vocabulary *vocabulary, Diag *diag) {
    FeatureLint lint = {{arena, config, vocabulary}, .diag = diag};
    check_clauses(&lint, script->required);
    check_clauses(&lint, script->unsupported);
    check_clauses(&lint, script->xfail);
    Clauses conditions = {0};
    VEC_EACH (step, &script->steps)
        for (Str rest = step->text, condition; conditional_take_condition(&rest, &condition);)
            VEC_PUSH(arena, &conditions, (Clause){condition, step->loc});
    check_clauses(&lint, conditions);
}

void lint_device_conditions(Arena *arena, Words conditions, Devices devices,
                            const Vocabulary *vocabulary, Diag *diag) {
    Suite suite = {.devices = devices};
    VEC_EACH (device, &devices)
        words_add_once(arena, &suite.backends, (*device)->backend);
    Script script = {0};
    VEC_EACH (condition, &conditions)
        VEC_PUSH(arena, &script.required, (Clause){str_of(*condition)});
    lint_features(arena, &script, &(Config){&suite}, vocabulary, diag);
}
