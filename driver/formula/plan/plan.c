#include "formula/plan/plan.h"

#include "formula/plan/algebra.h"
#include "formula/plan/factors.h"

#include <math.h>

// What is assumed of a number that is not known before the evaluation.
enum { LIKELY_NUMBER = 1000 };

typedef struct Planner {
    Graph graph;
    FormulaPlan plan;
    Node *indices[MAX_REDUCTION_DEPTH + 1]; // by place
    bool in_reduction;
    bool is_conditional; // what is being planned may not be computed
    double wish_worth;
} Planner;

static Node *plan_term(Planner *planner, const Term *term);

static Node *integer(Planner *planner, uint64_t bits) {
    return graph_constant(&planner->graph, false, (Cell){.bits = bits});
}

static Node *plan_number(Planner *planner, const Term *term) {
    return graph_constant(&planner->graph, scalar_is_real(term->type), term->value);
}

static Node *plan_index(Planner *planner, const Term *term) {
    return planner->indices[term->place];
}

// The linear subscripts are added up first, which costs nothing later.
static Node *flatten(Planner *planner, const Shape *shape, Node *const *subscripts, int count) {
    Graph *graph = &planner->graph;
    Node *flat = integer(planner, 0);
    for (int pass = 0; pass < 2; pass++) {
        size_t stride = 1;
        for (int axis = count; axis-- > 0; stride *= shape->extents[axis]) {
            Node *part = subscripts[axis];
            if ((part->kind != NODE_LINEAR) != pass)
                continue;
            if (stride != 1)
                part = algebra_combine(graph, part, ALGEBRA_MULTIPLY, integer(planner, stride));
            flat = algebra_combine(graph, flat, ALGEBRA_ADD, part);
        }
    }
    return flat;
}

// Reads one element while planning, to make it a constant. A number that LET has named may be a
// divisor or a length, and only as a constant can it be simplified. NULL if it is poison or a NaN.
static Node *read_now(Planner *planner, const BufferView *view, size_t index) {
    if (!view->bytes)
        return integer(planner, LIKELY_NUMBER);
    Scalar type = view->type.scalar;
    uint64_t bits = element_load(view->type, view->bytes, index);
    if ((view->poisoned && bits == view->poison) || scalar_is_nan(type, bits))
        return NULL;
    return graph_constant(&planner->graph, scalar_is_real(type), scalar_decode(type, bits));
}

static Node *plan_element(Planner *planner, const Term *term) {
    const BufferView *view = term->view;
    Node fields = {NODE_ELEMENT, term->type, .range = interval_of_type(term->type), term->arity,
                   .view = view};
    bool is_inside = true, is_linear = true;
    for (int i = 0; i < term->arity; i++) {
        Node *subscript = fields.operands[i] = plan_term(planner, term->operands[i]);
        size_t extent = term->arity == 1 ? view->count : view->shape.extents[i];
        is_inside &= subscript->range.low >= 0 && subscript->range.high < (double)extent;
        is_linear &= subscript->kind == NODE_LINEAR;
    }
    Node *flat = fields.operands[0];
    BUG_UNLESS(flat);
    if (term->arity > 1 && (is_inside || is_linear))
        flat = flatten(planner, &view->shape, fields.operands, term->arity);
    if (is_inside) {
        Node *value = node_is_constant(flat) ? read_now(planner, view, flat->constant.bits) : NULL;
        if (value)
            return value;
        fields.arity = 1;
        fields.operands[0] = flat;
    }
    fields.address = is_linear ? flat : NULL;
    fields.is_safe = is_inside && !view->poisoned && !view->was_given_nan;
    return graph_add(&planner->graph, &fields);
}

static Node *plan_cast(Planner *planner, const Term *term) {
    const Term *from = term->operands[0];
    return graph_cast(&planner->graph, plan_term(planner, from), from->type, term->type);
}

static Node *plan_bits(Planner *planner, const Term *term) {
    const Term *from = term->operands[0];
    return graph_add(&planner->graph, &(Node){NODE_BITS,
                                              term->type,
                                              from->type,
                                              .range = interval_of_type(term->type),
                                              1,
                                              {plan_term(planner, from)},
                                              .is_safe = true});
}

// Decides whether to ask for this split. In a reduction, one can turn quadratic work into linear.
// Elsewhere it only saves a division, which pays only for long rows of a large region. Only one
// wish is kept, and the longer period wins.
static void weigh_wish(Planner *planner, Split wish) {
    enum { SHORTEST_ROW = 16, SMALLEST_REGION = 4096 };
    const Region *region = planner->plan.region;
    if (!planner->in_reduction &&
        (wish.period < SHORTEST_ROW || region_size(region) < SMALLEST_REGION))
        return;
    if (wish.is_uneven && (!planner->in_reduction || region->variables[0].index_step == 1))
        return;
    double worth = (double)(wish.period * region->variables[wish.variable].index_step) *
                   (planner->in_reduction ? 0x1p64 : 1);
    if (worth > planner->wish_worth && region->count < MAX_REGION_VARIABLES) {
        planner->wish_worth = worth;
        planner->plan.wish = wish;
    }
}

static Node *plan_operation(Planner *planner, const Term *term) {
    Node *operands[3] = {0};
    for (int i = 0; i < term->arity; i++)
        operands[i] = plan_term(planner, term->operands[i]);
    Split wish = {0};
    Node *node =
        algebra_operate(&planner->graph, term->operation, term->operand_type, operands, &wish);
    if (wish.period)
        weigh_wish(planner, wish);
    return node;
}

static Node *plan_choice(Planner *planner, const Term *term) {
    Graph *graph = &planner->graph;
    Node *condition = plan_term(planner, term->operands[0]);
    if (scalar_is_real(condition->type))
        condition =
            algebra_operate(graph, operation_of(ALGEBRA_UNEQUAL), SCALAR_DOUBLE,
                            (Node *[]){condition, graph_constant(graph, true, (Cell){0})}, NULL);
    if (node_is_constant(condition))
        return plan_term(planner, term->operands[condition->constant.bits ? 1 : 2]);
    bool was_conditional = planner->is_conditional;
    planner->is_conditional = true;
    Node *then = plan_term(planner, term->operands[1]);
    Node *otherwise = plan_term(planner, term->operands[2]);
    planner->is_conditional = was_conditional;
    return graph_choice(graph, condition, then, otherwise);
}

// Sets the bounds, and the extent of the variable. Linear bounds become 0 and the length, so that
// the reduction does not depend on a variable that only shifts both.
static void set_bounds(Planner *planner, Node *fields, Node *from, Node *to) {
    Graph *graph = &planner->graph;
    if (from->kind == NODE_LINEAR && to->kind == NODE_LINEAR &&
        isfinite(from->range.low + to->range.low)) {
        to = algebra_combine(graph, to, ALGEBRA_SUBTRACT, from);
        from = integer(planner, 0);
    }
    fields->operands[0] = from;
    fields->operands[1] = to;
    double longest = node_is_constant(from) && node_is_constant(to)
                         ? (double)to->constant.integer - (double)from->constant.integer
                         : to->range.high - from->range.low;
    bool is_known = from->kind == NODE_LINEAR && to->kind == NODE_LINEAR && isfinite(longest);
    // Longer reductions are refused. The sum of two huge ends may have been rounded.
    graph->extents[fields->variable] = isfinite(from->range.low + to->range.high)
                                           ? fmin(fmax(longest, 1), MAX_SUM_TERMS)
                                           : MAX_SUM_TERMS;
    graph->trips[fields->variable] = fmax(is_known ? longest : fmin(longest, LIKELY_NUMBER), 0);
}

static void count_terms(Planner *planner, const Node *reduction) {
    const Node *term = reduction->operands[2];
    double terms = term->points * (reduction->product ? PRODUCT_TERM_WEIGHT : 1);
    AXES_EACH (variable, term->axes & ~planner->graph.reduced)
        terms *= planner->graph.extents[variable];
    planner->plan.terms += terms;
}

static Node *plan_reduction(Planner *planner, const Term *term) {
    Graph *graph = &planner->graph;
    bool was_in_reduction = planner->in_reduction, was_conditional = planner->is_conditional;
    bool wants_place = term->reduction >= REDUCE_ARGMAX;
    Node fields = {NODE_REDUCTION,
                   widest_of(term->type),
                   term->operand_type,
                   .range = any_integer,
                   3,
                   .reduction = term->reduction,
                   .variable = planner->plan.region->count + (int)term->place - 1};
    planner->in_reduction = true;
    Node *from = plan_term(planner, term->operands[0]);
    set_bounds(planner, &fields, from, plan_term(planner, term->operands[1]));
    planner->is_conditional |= !node_is_constant(fields.operands[0]) ||
                               !node_is_constant(fields.operands[1]) ||
                               !graph->trips[fields.variable];
    uint64_t steps[MAX_VARIABLES];
    steps[fields.variable] = 1;
    Node *counter = algebra_linear(graph, 0, AXIS(fields.variable), steps);
    planner->indices[term->place] = algebra_combine(graph, from, ALGEBRA_ADD, counter);
    fields.operands[2] = plan_term(planner, term->operands[2]);

    size_t known = graph->count;
    Node *node = graph_add(graph, &fields);
    if (node->id >= known) {
        node->product = factors_find(graph, node);
        node->has_product |= node->product != NULL;
        node->is_counted = !planner->is_conditional;
        if (node->is_counted)
            count_terms(planner, node);
    }
    planner->in_reduction = was_in_reduction;
    planner->is_conditional = was_conditional;
    return wants_place ? algebra_combine(graph, from, ALGEBRA_ADD, node) : node;
}

static Node *plan_term(Planner *planner, const Term *term) {
    static Node *(*const kinds[])(Planner *, const Term *) = {
        [FORMULA_NUMBER] = plan_number,       [FORMULA_INDEX] = plan_index,
        [FORMULA_ELEMENT] = plan_element,     [FORMULA_CAST] = plan_cast,
        [FORMULA_BITS] = plan_bits,           [FORMULA_CHOICE] = plan_choice,
        [FORMULA_OPERATION] = plan_operation, [FORMULA_REDUCTION] = plan_reduction,
    };
    return kinds[term->kind](planner, term);
}

FormulaPlan formula_plan(Arena *arena, const Vectors *vectors, const Term *term,
                         const Region *region) {
    Axes axes = AXIS(region->count) - 1;
    Planner planner = {{arena, vectors, .reduced = ~axes}, {region, term->type}};
    uint64_t steps[MAX_REGION_VARIABLES];
    for (int each = 0; each < region->count; each++) {
        planner.graph.extents[each] = (double)region->variables[each].extent;
        steps[each] = region->variables[each].index_step;
    }
    planner.indices[0] = algebra_linear(&planner.graph, region->first_index, axes, steps);
    planner.plan.root = graph_spread(&planner.graph, plan_term(&planner, term), axes);
    planner.plan.node_count = planner.graph.count;
    return planner.plan;
}
