#include "formula/plan/algebra.h"

#include <math.h>

enum { SHORTEST_UNEVEN_ROW = 4 };

// Steps wrap at 64 bits, as the integers of expressions do.
typedef struct Linear {
    uint64_t first;
    Axes axes;
    uint64_t steps[MAX_VARIABLES];
} Linear;

// Past this size a double may not hold an end exactly, and the value may have wrapped.
static Interval checked(Interval range) {
    return range.low > -0x1p52 && range.high < 0x1p52 ? range : any_integer;
}

static Interval range_of_linear(const Graph *graph, uint64_t first, Axes axes,
                                const uint64_t *steps) {
    Interval range = checked((Interval){(double)(int64_t)first, (double)(int64_t)first});
    AXES_EACH (variable, axes) {
        double span = (double)(int64_t)steps[variable] * (graph->extents[variable] - 1);
        *(span < 0 ? &range.low : &range.high) += span;
    }
    return checked(range);
}

Node *algebra_linear(Graph *graph, uint64_t first, Axes axes, const uint64_t *steps) {
    AXES_EACH (variable, axes)
        axes &= steps[variable] ? ~0U : ~AXIS(variable);
    return graph_add(graph,
                     &(Node){NODE_LINEAR, SCALAR_LONG,
                             .range = range_of_linear(graph, first, axes, steps),
                             .constant = {.bits = first}, steps, .depends = axes, .is_safe = true});
}

static Node *node_of(Graph *graph, const Linear *linear) {
    return algebra_linear(graph, linear->first, linear->axes, linear->steps);
}

static void add_multiple(Linear *sum, const Node *node, uint64_t factor) {
    sum->first += factor * node->constant.bits;
    sum->axes |= node->depends;
    AXES_EACH (variable, node->depends)
        sum->steps[variable] += factor * node->steps[variable];
}

static Node *weighted_sum(Graph *graph, const Node *a, uint64_t of_a, const Node *b,
                          uint64_t of_b) {
    Linear sum = {0};
    add_multiple(&sum, a, of_a);
    add_multiple(&sum, b, of_b);
    return node_of(graph, &sum);
}

// For a step that does not divide the divisor. The remainders then repeat only after several rows,
// so the variable is first split at that period. After that, each split cuts off one row.
static Split uneven_split(const Graph *graph, const Linear *rest, uint64_t divisor) {
    uint64_t step = rest->steps[0], common = step;
    for (uint64_t other = divisor; other;) {
        uint64_t remainder = common % other;
        common = other;
        other = remainder;
    }
    size_t extent = (size_t)graph->extents[0], period = divisor / common;
    if (extent > period)
        return (Split){0, 0, period, true};
    return (Split){0, (divisor - rest->first + step - 1) / step, extent, true};
}

// Asks for a split at which the variable with the longest step restarts each time `rest` reaches a
// multiple of the divisor. That helps only if all the others together move less than one such step.
static void wish_for_split(const Graph *graph, const Linear *rest, uint64_t divisor, Split *wish) {
    if (rest->axes & graph->reduced)
        return;
    int longest = __builtin_ctz(rest->axes);
    AXES_EACH (variable, rest->axes)
        if (rest->steps[variable] > rest->steps[longest])
            longest = (int)variable;
    uint64_t step = rest->steps[longest];
    if (divisor % step && rest->axes == AXIS(0) && step < divisor / SHORTEST_UNEVEN_ROW)
        *wish = uneven_split(graph, rest, divisor);
    Interval others =
        range_of_linear(graph, rest->first % step, rest->axes & ~AXIS(longest), rest->steps);
    if (divisor % step || others.low < 0 || others.high >= (double)step)
        return;
    size_t period = divisor / step;
    *wish = (Split){longest, (period - rest->first / step) % period, period};
}

// Splits a linear value into divisor * quotient + rest, where both are linear too.
static bool divide(const Graph *graph, const Node *node, uint64_t divisor, Linear *quotient,
                   Linear *rest, Split *wish) {
    if (node->range.low < 0 || !divisor || divisor >> 52)
        return false;
    *quotient = (Linear){node->constant.bits / divisor};
    *rest = (Linear){node->constant.bits % divisor};
    AXES_EACH (variable, node->depends) {
        int64_t step = (int64_t)node->steps[variable];
        bool is_multiple = step % (int64_t)divisor == 0;
        Linear *part = is_multiple ? quotient : rest;
        part->axes |= AXIS(variable);
        part->steps[variable] = (uint64_t)(is_multiple ? step / (int64_t)divisor : step);
    }
    Interval range = range_of_linear(graph, rest->first, rest->axes, rest->steps);
    if (range.low >= 0 && range.high < (double)divisor)
        return true;
    if (wish)
        wish_for_split(graph, rest, divisor, wish);
    return false;
}

static bool is_power_of_two(uint64_t value) {
    return value && !(value & (value - 1));
}

// Simplifies an operation whose right operand is a constant. Right shifts and masks are treated as
// divisions by a power of two.
static Node *with_constant(Graph *graph, Algebra algebra, const Node *left, uint64_t right,
                           Split *wish) {
    if (algebra == ALGEBRA_MULTIPLY || (algebra == ALGEBRA_SHIFT_LEFT && right < 64))
        return weighted_sum(graph, left, algebra == ALGEBRA_MULTIPLY ? right : 1ULL << right, left,
                            0);
    bool keeps_low = algebra == ALGEBRA_AND && is_power_of_two(right + 1);
    bool keeps_high = algebra == ALGEBRA_AND && is_power_of_two(-right);
    uint64_t divisor = algebra == ALGEBRA_DIVIDE || algebra == ALGEBRA_MODULO ? right
                       : algebra == ALGEBRA_SHIFT_RIGHT && right < 64         ? 1ULL << right
                       : keeps_low                                            ? right + 1
                       : keeps_high                                           ? -right
                                                                              : 0;
    Linear quotient, rest;
    if (!divide(graph, left, divisor, &quotient, &rest, wish))
        return NULL;
    if (keeps_high)
        return weighted_sum(graph, node_of(graph, &quotient), divisor, left, 0);
    return node_of(graph, algebra == ALGEBRA_MODULO || keeps_low ? &rest : &quotient);
}

// The result of an operation on linear integers, or NULL if it is not linear.
static Node *simplify(Graph *graph, Algebra algebra, Node *left, Node *right, Split *wish) {
    if (algebra == ALGEBRA_ADD || algebra == ALGEBRA_SUBTRACT)
        return weighted_sum(graph, left, 1, right, algebra == ALGEBRA_ADD ? 1 : UINT64_MAX);
    if (algebra == ALGEBRA_NEGATE)
        return weighted_sum(graph, left, UINT64_MAX, left, 0);
    if (node_is_constant(right))
        return with_constant(graph, algebra, left, right->constant.bits, wish);
    if (node_is_constant(left) && (algebra == ALGEBRA_MULTIPLY || algebra == ALGEBRA_AND))
        return with_constant(graph, algebra, right, left->constant.bits, wish);
    return NULL;
}

static Interval range_of_product(Interval a, Interval b) {
    if (!isfinite(a.low + a.high + b.low + b.high))
        return any_integer;
    double ends[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    return checked((Interval){fmin(fmin(ends[0], ends[1]), fmin(ends[2], ends[3])),
                              fmax(fmax(ends[0], ends[1]), fmax(ends[2], ends[3]))});
}

static Interval range_of_result(const Operation *operation, Scalar type, Interval a, Interval b) {
    if (operation->result == RESULT_INT)
        return (Interval){0, 64};
    bool keeps_order = type != SCALAR_ULONG || (a.low >= 0 && b.low >= 0);
    switch (scalar_is_real(type) ? ALGEBRA_NONE : operation->algebra) {
    case ALGEBRA_ADD:
        return checked((Interval){a.low + b.low, a.high + b.high});
    case ALGEBRA_SUBTRACT:
        return checked((Interval){a.low - b.high, a.high - b.low});
    case ALGEBRA_MULTIPLY:
        return range_of_product(a, b);
    case ALGEBRA_DIVIDE:
        return a.low >= 0 && b.low >= 1 ? checked((Interval){0, floor(a.high / b.low)})
                                        : any_integer;
    case ALGEBRA_MODULO:
        return a.low >= 0 && b.low >= 1 ? (Interval){0, b.high - 1} : any_integer;
    case ALGEBRA_SHIFT_RIGHT:
        return a.low >= 0 ? (Interval){0, floor(ldexp(a.high, -(int)fmin(fmax(b.low, 0), 63)))}
                          : any_integer;
    case ALGEBRA_AND:
        return checked(
            (Interval){0, fmin(a.low < 0 ? INFINITY : a.high, b.low < 0 ? INFINITY : b.high)});
    case ALGEBRA_MIN:
        return keeps_order ? (Interval){fmin(a.low, b.low), fmin(a.high, b.high)} : any_integer;
    case ALGEBRA_MAX:
        return keeps_order ? (Interval){fmax(a.low, b.low), fmax(a.high, b.high)} : any_integer;
    default:
        return any_integer;
    }
}

static bool always_accepts(const Operation *operation, Scalar type, const Node *a, const Node *b) {
    if (operation->demand == DEMAND_ORDERED)
        return node_is_constant(a) && node_is_constant(b) &&
               operation_accepts(operation, type, a->constant, b->constant);
    if (!operation->demand || scalar_is_real(type))
        return true;
    if (operation->demand == DEMAND_SHIFT)
        return b->range.low >= 0 && b->range.high < 64;
    return b->range.low > 0 || b->range.high < 0;
}

static Node *fold(Graph *graph, const Node *node, Node *const *operands) {
    Cell cells[4][VECTOR_SLACK] = {0};
    for (int i = 0; i < node->arity; i++)
        cells[i][0] = operands[i]->constant;
    const Cell *const in[] = {cells[0], cells[1], cells[2]};
    if (node->vector && scalar_is_real(node->operand_type) && !node->operation->on_real)
        node->vector(cells[3], in[0], in[1], in[2], 1);
    else
        operation_apply(node->operation, node->operand_type, cells[3], in, 1);
    return graph_constant(graph, scalar_is_real(node->type), cells[3][0]);
}

Node *algebra_operate(Graph *graph, const Operation *operation, Scalar type, Node *const *operands,
                      Split *wish) {
    int arity = operation->arity;
    BUG_UNLESS(arity >= 1 && arity <= 3);
    Node *first = operands[0], *second = operands[arity > 1];
    if (operation->algebra && !scalar_is_real(type) && first->kind == NODE_LINEAR &&
        second->kind == NODE_LINEAR) {
        Node *linear = simplify(graph, operation->algebra, first, second, wish);
        if (linear)
            return linear;
    }
    Node fields = {NODE_OPERATION,
                   operation->result == RESULT_INT ? SCALAR_LONG : widest_of(type),
                   type == SCALAR_ULONG ? type : widest_of(type),
                   .range = range_of_result(operation, type, first->range, second->range),
                   arity,
                   .operation = operation,
                   .is_safe = always_accepts(operation, type, first, second),
                   .vector = vectors_find(graph->vectors, operation, type)};
    bool is_constant = true;
    for (int i = 0; i < arity; i++) {
        fields.operands[i] = operands[i];
        is_constant &= node_is_constant(operands[i]);
    }
    if (is_constant && operation_accepts(operation, type, first->constant, second->constant))
        return fold(graph, &fields, operands);
    return graph_add(graph, &fields);
}

Node *algebra_combine(Graph *graph, Node *left, Algebra algebra, Node *right) {
    return algebra_operate(graph, operation_of(algebra), SCALAR_LONG,
                           (Node *[3]){left, right, right}, NULL);
}
