// A parsed expression, between expr_parse.c and expr.c.
#pragma once

#include "base/regex.h"
#include "script/compare.h"

typedef enum ExprKind {
    EXPR_NAME,
    EXPR_PATTERN,
    EXPR_COMPARISON,
    EXPR_NOT,
    EXPR_AND,
    EXPR_OR,
} ExprKind;

typedef struct Expr Expr;
struct Expr {
    ExprKind kind;
    const char *text; // of a name, pattern or comparison
    Regex *pattern;
    Comparison comparison;
    VEC(const Expr *) operands;
};
