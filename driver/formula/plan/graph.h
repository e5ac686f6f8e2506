// An expression as a graph of arrays, in which equal parts are one node.
//
// The variables are the region's, and after them one for each level of reductions, which counts
// its terms from 0. A node is an array over only those variables that it depends on, so what does
// not change along a variable is computed once for all its values. Lower variables run faster.
#pragma once

#include "formula/plan/region.h"
#include "formula/scope.h"
#include "formula/vector/vectors.h"

enum { MAX_VARIABLES = MAX_REGION_VARIABLES + MAX_REDUCTION_DEPTH };

// A set of variables, one bit for each.
typedef uint32_t Axes;
_Static_assert(MAX_VARIABLES <= 32, "Axes has a bit for each variable");

#define AXIS(variable) ((Axes)1 << (variable))
// Loops over the variables of a set, from the fastest.
// NOLINTBEGIN(bugprone-macro-parentheses): `variable` is a name to declare
#define AXES_EACH(variable, axes)                                                                  \
    for (Axes rest_ = (axes), variable; rest_ && (variable = __builtin_ctz(rest_), true);          \
         rest_ &= rest_ - 1)
// NOLINTEND(bugprone-macro-parentheses)

typedef enum NodeKind {
    NODE_LINEAR, // a constant, plus a multiple of each variable if it is an integer
    NODE_SPREAD, // its operand, repeated along more variables
    NODE_ELEMENT,
    NODE_CAST,
    NODE_BITS,
    NODE_OPERATION,
    NODE_CHOICE,    // its condition is an integer
    NODE_REDUCTION, // from, to, term. An argmax or argmin counts from 0, and not from `from`
    NODE_KIND_COUNT,
} NodeKind;

// What an integer can be, read as signed. An end that is not known is infinite.
typedef struct Interval {
    double low, high;
} Interval;

typedef struct Node Node;

// A sum whose terms are products of factors that each depend on the rows or on the columns of the
// result, and not on both. The factors are reals, in the order of their multiplication.
typedef struct Product {
    Tile form; // with no data
    Node *factors[MAX_FACTORS];
    Axes rows, columns, batches;
    bool adds_zeros; // terms that the sum leaves out are computed, with a factor of zero
} Product;

// The operands have the node's own axes, except those of a spread and a reduction's term.
struct Node {
    NodeKind kind;
    Scalar type;         // LONG or DOUBLE, unless it is an element, a cast or bits
    Scalar operand_type; // as in the Term
    Axes axes;
    Interval range;
    int arity;
    Node *operands[MAX_RANK];
    Cell constant;
    const uint64_t *steps; // of a linear node, by variable
    const Operation *operation;
    const BufferView *view;
    Reduction reduction;
    int variable; // a reduction's own

    // These follow from the fields above.
    Axes depends;   // fewer than `axes`, if it has been spread
    bool is_safe;   // it cannot fail, and reading it has no effect
    bool is_shared; // its values may be asked for more than once
    bool is_used;
    bool has_product;
    bool is_counted;      // the plan has counted this reduction's terms against the limit
    double points;        // how many values it has for each point of the region's variables
    LaneFunction *vector; // of an operation, or NULL
    const Node *address;  // an element's flat index, if all its subscripts are linear
    const Product *product;
    size_t id;
    Node *next_in_bucket;
};

typedef struct Graph {
    Arena *arena;
    const Vectors *vectors;
    double extents[MAX_VARIABLES]; // no variable reaches its extent
    double trips[MAX_VARIABLES];   // a reduction's likely number of terms
    Axes reduced;                  // the variables of reductions
    size_t count;
    Node *buckets[64];
} Graph;

extern const Interval any_integer;

// Finds or adds the node with these fields. It spreads the operands to their common axes, and works
// out the derived fields. The caller sets `is_safe` for the node's own step alone.
Node *graph_add(Graph *graph, Node *fields);
Node *graph_constant(Graph *graph, bool is_real, Cell value);
// The same values as an array over `axes`, which include those that it depends on.
Node *graph_spread(Graph *graph, Node *node, Axes axes);
// `from` is the type that the operand has in C.
Node *graph_cast(Graph *graph, Node *operand, Scalar from, Scalar to);
Node *graph_choice(Graph *graph, Node *condition, Node *then, Node *otherwise);
Interval interval_of_type(Scalar type);

static inline bool node_is_constant(const Node *node) {
    return node->kind == NODE_LINEAR && !node->depends;
}

static inline Node *node_unspread(Node *node) {
    return node->kind == NODE_SPREAD ? node->operands[0] : node;
}

static inline Scalar widest_of(Scalar type) {
    return scalar_is_real(type) ? SCALAR_DOUBLE : SCALAR_LONG;
}
