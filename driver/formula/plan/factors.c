#include "formula/plan/factors.h"

#include <math.h>

enum { DOUBLE_DIGITS = 53 };

static bool is_zero(const Node *node) {
    return node_is_constant(node) &&
           (scalar_is_real(node->type) ? node->constant.real == 0 : !node->constant.bits);
}

// The most significant bits that a value can have. A value with fewer than a double's is also
// within a float's range, so a product of two neither overflows nor underflows.
static int digits_of(const Node *node) {
    if (is_zero(node))
        return 0;
    if (!scalar_is_real(node->type)) {
        double largest = fmax(-node->range.low, node->range.high);
        return largest < 1 ? 0 : largest < 0x1p52 ? ilogb(largest) + 1 : DOUBLE_DIGITS;
    }
    if (node->kind == NODE_CHOICE) {
        int then = digits_of(node->operands[1]), otherwise = digits_of(node->operands[2]);
        return then > otherwise ? then : otherwise;
    }
    if (node->kind == NODE_SPREAD || (node->kind == NODE_CAST && node->type == SCALAR_DOUBLE))
        return digits_of(node->operands[0]);
    return scalar_facts[node->type].fraction_bits + 1;
}

static bool is_multiplication(const Node *node) {
    return node->kind == NODE_OPERATION && node->operation->algebra == ALGEBRA_MULTIPLY;
}

// The multiplication that gives this value, or NULL. A product of small integers that is cast to a
// real counts too: it equals the product of the reals, except for the sign of a zero, which does
// not affect a sum.
static const Node *as_multiplication(const Node *node) {
    if (node->kind != NODE_CAST || node->type != SCALAR_DOUBLE)
        return is_multiplication(node) ? node : NULL;
    const Node *inner = node->operands[0];
    bool is_exact = node->operand_type != SCALAR_ULONG && is_multiplication(inner) &&
                    digits_of(inner) < DOUBLE_DIGITS;
    return is_exact ? inner : NULL;
}

// Collects factors, from the innermost, and gives their number or 0. Each of the first two has a
// variable that the other lacks.
static int collect(const Node *term, Axes own, Node **factors, int room) {
    const Node *product = room < 2 ? NULL : as_multiplication(term);
    if (!product)
        return 0;
    Node *left = node_unspread(product->operands[0]), *right = node_unspread(product->operands[1]);
    bool left_has_more = left->depends & ~right->depends & ~own;
    bool right_has_more = right->depends & ~left->depends & ~own;
    if (left_has_more && right_has_more) {
        // The columns lie in vectors, so they get the fastest variable.
        Axes apart = (left->depends ^ right->depends) & ~own;
        bool swaps = left->depends & apart & -apart;
        factors[0] = swaps ? right : left;
        factors[1] = swaps ? left : right;
        return 2;
    }
    int count = collect(right_has_more ? right : left, own, factors, room - 1);
    if (count)
        factors[count++] = right_has_more ? left : right;
    return count;
}

// The side that has all of these variables: 0 for the rows, 1 for the columns, or else -1.
static int side_of(const Axes sides[2], Axes axes) {
    return !(axes & ~sides[0]) ? 0 : !(axes & ~sides[1]) ? 1 : -1;
}

// Moves the condition of `c ? a * b : 0` into the factor on its side. The other factors are then
// computed where it is false too, and so must be safe.
static bool move_condition(Graph *graph, Product *product, const Axes sides[2],
                           const Node *choice) {
    int side = side_of(sides, choice->operands[0]->depends);
    for (int i = 0; i < product->form.factor_count; i++)
        if (side < 0 || (i != side && !product->factors[i]->is_safe))
            return false;
    Node *factor = product->factors[side], *zero = graph_constant(graph, true, (Cell){0});
    bool when_true = is_zero(choice->operands[2]);
    product->factors[side] = graph_choice(graph, choice->operands[0], when_true ? factor : zero,
                                          when_true ? zero : factor);
    product->adds_zeros = true;
    return true;
}

const Product *factors_find(Graph *graph, const Node *reduction) {
    const Node *term = reduction->operands[2], *choice = NULL;
    if (reduction->reduction != REDUCE_SUM)
        return NULL;
    if (term->kind == NODE_CHOICE && (is_zero(term->operands[1]) || is_zero(term->operands[2]))) {
        choice = term;
        term = node_unspread(choice->operands[is_zero(choice->operands[2]) ? 1 : 2]);
    }
    Axes own = AXIS(reduction->variable);
    Product product = {0};
    Tile *form = &product.form;
    form->factor_count = collect(term, own, product.factors, MAX_FACTORS);
    if (!form->factor_count)
        return NULL;
    Axes sides[] = {product.factors[0]->depends | own, product.factors[1]->depends | own};
    Axes of_bounds = reduction->operands[0]->depends | reduction->operands[1]->depends;
    if (side_of(sides, of_bounds) < 0)
        return NULL;
    product.adds_zeros = of_bounds;
    for (int i = 0; i < form->factor_count; i++) {
        Node *factor = product.factors[i];
        int side = i < 2 ? i : side_of(sides, factor->depends);
        if (side < 0)
            return NULL;
        form->by_columns[i] = side;
        product.factors[i] = graph_cast(graph, factor, widest_of(factor->type), SCALAR_DOUBLE);
    }
    if (choice && !move_condition(graph, &product, sides, choice))
        return NULL;
    form->is_exact = !scalar_is_real(reduction->type) ||
                     digits_of(product.factors[0]) + digits_of(product.factors[1]) < DOUBLE_DIGITS;
    for (int i = 0; i < form->factor_count; i++) {
        product.factors[i] = graph_spread(graph, product.factors[i], sides[form->by_columns[i]]);
        product.factors[i]->is_shared = true;
    }
    product.rows = sides[0] & ~sides[1];
    product.columns = sides[1] & ~sides[0];
    product.batches = sides[0] & sides[1] & ~own;
    return memcpy(ARENA_NEW(graph->arena, Product), &product, sizeof product);
}
