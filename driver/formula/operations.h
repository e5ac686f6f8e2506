// The operators and functions of launch expressions. Each works on many lanes at a time.
#pragma once

#include "base/words.h"
#include "formula/element.h"

typedef enum OperationResult {
    RESULT_COMMON, // the type that the operands are brought to
    RESULT_FIRST,  // the first operand's
    RESULT_INT,
} OperationResult;

// What the second integer operand must be.
typedef enum OperationDemand { DEMAND_NOTHING, DEMAND_NONZERO, DEMAND_SHIFT } OperationDemand;

// Defined for every input, since lanes that are switched off hold anything.
typedef void LaneFunction(Cell *restrict out, const Cell *a, const Cell *b, const Cell *c,
                          size_t count);

typedef struct Operation {
    const char *name;
    int arity;
    int precedence; // of an infix operator; else 0
    // With no `on_signed`, integers become reals; with no way for reals, they are refused.
    LaneFunction *on_signed, *on_unsigned, *on_real;
    OperationResult result;
    OperationDemand demand;
    double (*unary)(double); // in place of on_real
    double (*binary)(double, double);
} Operation;

// The one with this name and count of operands, or NULL. An arity of 0 finds any.
const Operation *operation_find(Str name, int arity);
Words operation_names(Arena *arena);
bool operation_takes_reals(const Operation *operation);
// `type` is the one that the operands have been brought to.
void operation_apply(const Operation *operation, Scalar type, Cell *out, const Cell *const in[3],
                     size_t count);
