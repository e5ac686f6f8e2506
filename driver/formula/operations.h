// The operators and functions of launch expressions. Each works on many lanes at a time.
#pragma once

#include "base/words.h"
#include "formula/element.h"

typedef enum OperationResult {
    RESULT_COMMON, // the type that the operands are brought to
    RESULT_FIRST,  // the first operand's
    RESULT_INT,
} OperationResult;

typedef enum OperationDemand {
    DEMAND_NOTHING,
    DEMAND_NONZERO, // of the second operand, if it is an integer
    DEMAND_SHIFT,
    DEMAND_ORDERED, // the first operand is below the second, and both are finite
} OperationDemand;

// The operations that a plan reasons about.
typedef enum Algebra {
    ALGEBRA_NONE,
    ALGEBRA_ADD,
    ALGEBRA_SUBTRACT,
    ALGEBRA_NEGATE,
    ALGEBRA_MULTIPLY,
    ALGEBRA_DIVIDE,
    ALGEBRA_MODULO,
    ALGEBRA_SHIFT_LEFT,
    ALGEBRA_SHIFT_RIGHT,
    ALGEBRA_AND,
    ALGEBRA_MIN,
    ALGEBRA_MAX,
    ALGEBRA_UNEQUAL,
} Algebra;

// Must be defined for every input, since unneeded lanes may hold anything.
typedef void LaneFunction(Cell *restrict out, const Cell *a, const Cell *b, const Cell *c,
                          size_t count);

typedef struct Operation {
    const char *name;
    int arity;
    int precedence; // of an infix operator; else 0
    // With no `on_signed`, integers become reals. With no function for reals, those are refused.
    LaneFunction *on_signed, *on_unsigned, *on_real;
    OperationResult result;
    OperationDemand demand;
    double (*unary)(double); // in place of on_real
    double (*binary)(double, double);
    Algebra algebra;
} Operation;

// The third operand of a draw is an integer: the state of its generator. A normal draw is defined
// in vector/functions.h alone.
extern const Operation operation_random, operation_normal;

const Operation *operation_of(Algebra algebra);
// The one with this name and count of operands, or NULL. An arity of 0 finds any.
const Operation *operation_find(Str name, int arity);
Words operation_names(Arena *arena);
bool operation_takes_reals(const Operation *operation);
// Whether the first two operands meet the demand. `type` is the one that they have been brought to.
bool operation_accepts(const Operation *operation, Scalar type, Cell first, Cell second);
// Computes one lane at a time. Where vector/vectors.h has a loop, use that instead: it is faster,
// and for inexact functions it is the loop that defines the last digit.
void operation_apply(const Operation *operation, Scalar type, Cell *out, const Cell *const in[3],
                     size_t count);
