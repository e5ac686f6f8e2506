// Feature expressions: names, {{regex}}, comparisons, `!`, `&&`, `||` and parentheses.
#pragma once

#include "base/diag.h"
#include "model/features.h"

// A set of feature names.
typedef struct Vocabulary {
    Words names;
    Words prefixes; // families, such as "aspect-" and "sg-"
} Vocabulary;

bool vocabulary_has(const Vocabulary *vocabulary, const char *name);

// With this order, `&&` gives the least of its operands, and `||` the greatest.
typedef enum Truth { TRUTH_FALSE, TRUTH_UNKNOWN, TRUTH_TRUE } Truth;

typedef struct ExprScope {
    Arena *arena;
    FeatureView features;
    const Vocabulary *known; // if set, an absent name that it lacks is unknown, and not false
    Diag *diag;              // gets an error if a pattern passes the limit on regex work
} ExprScope;

// A name, pattern or comparison that gave an expression its value.
typedef struct Decider {
    const char *text;
    bool holds;
    const char *compared, *value; // for a comparison: the name, and its value if it has one
} Decider;
typedef VEC(Decider) Deciders;

typedef struct Expr Expr;

// NULL after a diagnostic.
const Expr *expr_parse(Arena *arena, Clause text, Diag *diag);
// Probes only the features that it needs.
Truth expr_truth(const Expr *expr, const ExprScope *scope);
void expr_explain(const Expr *expr, const ExprScope *scope, Deciders *deciders);

// Parses and evaluates. False after a diagnostic.
bool expr_evaluate(Arena *arena, Clause expr, FeatureView features, bool *value, Diag *diag);
// Appends the names that it mentions, those in comparisons too. Probes nothing.
bool expr_names(Arena *arena, Clause expr, Words *names, Diag *diag);
// The same, and its patterns as they are written.
bool expr_names_and_patterns(Arena *arena, Clause expr, Words *names, Diag *diag);
