#include "formula/plan/graph.h"

#include <math.h>

const Interval any_integer = {-INFINITY, INFINITY};

static size_t bucket_of(const Graph *graph, const Node *node) {
    uint64_t hash = node->constant.bits + node->depends + (uintptr_t)node->operation;
    for (int i = 0; i < node->arity; i++)
        hash = hash * 31 + node->operands[i]->id;
    return (size_t)(hash * 0x9E3779B97F4A7C15U >> 32) % COUNT_OF(graph->buckets);
}

// The range is compared too, since reductions of one level share a variable even if their lengths
// differ.
static bool is_same(const Node *a, const Node *b) {
    if (a->kind != b->kind || a->type != b->type || a->operand_type != b->operand_type ||
        a->axes != b->axes || a->depends != b->depends || a->constant.bits != b->constant.bits ||
        a->range.low != b->range.low || a->range.high != b->range.high ||
        a->operation != b->operation || a->view != b->view || a->reduction != b->reduction ||
        a->variable != b->variable || a->arity != b->arity)
        return false;
    AXES_EACH (variable, a->kind == NODE_LINEAR ? a->depends : 0)
        if (a->steps[variable] != b->steps[variable])
            return false;
    return memcmp(a->operands, b->operands, (size_t)a->arity * sizeof *a->operands) == 0;
}

static Node *find_or_add(Graph *graph, const Node *fields) {
    Node **bucket = &graph->buckets[bucket_of(graph, fields)];
    for (Node *known = *bucket; known; known = known->next_in_bucket)
        if (is_same(known, fields))
            return known;
    Node *node = ARENA_NEW(graph->arena, Node);
    *node = *fields;
    node->id = graph->count++;
    node->next_in_bucket = *bucket;
    node->points = 1;
    AXES_EACH (variable, node->axes & graph->reduced)
        node->points *= graph->trips[variable];
    if (node->kind == NODE_LINEAR && node->depends) {
        size_t size = (size_t)(32 - __builtin_clz(node->depends)) * sizeof *node->steps;
        node->steps = memcpy(arena_alloc(graph->arena, size), fields->steps, size);
    }
    for (int i = 0; i < node->arity; i++) {
        Node *operand = node->operands[i];
        operand->is_shared |= operand->is_used || node->kind == NODE_SPREAD;
        operand->is_used = true;
        node->is_safe &= operand->is_safe;
        node->has_product |= operand->has_product;
    }
    return *bucket = node;
}

Node *graph_add(Graph *graph, Node *fields) {
    bool reduces = fields->kind == NODE_REDUCTION;
    for (int i = 0; i < fields->arity; i++)
        fields->depends |= fields->operands[i]->depends;
    if (reduces)
        fields->depends &= ~AXIS(fields->variable);
    fields->axes = fields->depends;
    for (int i = 0; i < fields->arity; i++) {
        Node *operand = fields->operands[i];
        Axes axes = reduces && i == 2 ? operand->depends | AXIS(fields->variable) : fields->axes;
        fields->operands[i] = graph_spread(graph, operand, axes);
    }
    return find_or_add(graph, fields);
}

Node *graph_constant(Graph *graph, bool is_real, Cell value) {
    Node fields = {NODE_LINEAR, is_real ? SCALAR_DOUBLE : SCALAR_LONG, .range = any_integer,
                   .constant = value, .is_safe = true};
    if (!is_real && fabs((double)value.integer) < 0x1p52)
        fields.range = (Interval){(double)value.integer, (double)value.integer};
    return find_or_add(graph, &fields);
}

// A linear node can be written out over any axes, and so needs no spread.
Node *graph_spread(Graph *graph, Node *node, Axes axes) {
    if (node->axes == axes)
        return node;
    node = node_unspread(node);
    if (node->axes == axes)
        return node;
    Node fields = {NODE_SPREAD,    node->type, .axes = axes, node->range, .depends = node->depends,
                   .is_safe = true};
    if (node->kind == NODE_LINEAR) {
        fields.kind = NODE_LINEAR;
        fields.constant = node->constant;
        fields.steps = node->steps;
    } else {
        fields.operands[fields.arity++] = node;
    }
    return find_or_add(graph, &fields);
}

Interval interval_of_type(Scalar type) {
    const ScalarFacts *facts = &scalar_facts[type];
    if (scalar_is_real(type) || facts->size == sizeof(Cell))
        return any_integer;
    double values = (double)(1ULL << 8 * facts->size);
    return facts->is_signed ? (Interval){-values / 2, values / 2 - 1} : (Interval){0, values - 1};
}

Node *graph_cast(Graph *graph, Node *operand, Scalar from, Scalar to) {
    Interval range = interval_of_type(to);
    bool fits = scalar_is_real(to)
                    ? to == SCALAR_DOUBLE
                    : operand->range.low >= range.low && operand->range.high <= range.high;
    if (scalar_is_real(from) == scalar_is_real(to) && fits)
        return operand;
    uint64_t bits = 0;
    if (node_is_constant(operand) && number_cast((Number){from, operand->constant}, to, &bits))
        return graph_constant(graph, scalar_is_real(to), scalar_decode(to, bits));
    return graph_add(graph, &(Node){NODE_CAST,
                                    to,
                                    from,
                                    .range = range,
                                    1,
                                    {operand},
                                    .is_safe = scalar_is_real(to) || !scalar_is_real(from)});
}

Node *graph_choice(Graph *graph, Node *condition, Node *then, Node *otherwise) {
    Interval range = {fmin(then->range.low, otherwise->range.low),
                      fmax(then->range.high, otherwise->range.high)};
    return graph_add(graph, &(Node){NODE_CHOICE,
                                    widest_of(then->type),
                                    .range = range,
                                    3,
                                    {condition, then, otherwise},
                                    .is_safe = true});
}
