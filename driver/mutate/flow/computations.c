// The flow of values through expressions.
#include "mutate/flow/walker.h"

static bool is_plain(const Walker *walker, ValueType type) {
    return ast_is_scalar(type) || ast_is_address(type) || !walker->unit->dialect->has_operators;
}

// Links the source's own version of the node's operator, if its operands could have one.
static void call_operator(Walker *walker, const Node *node, const Evaluated *operands,
                          Vertex result) {
    bool may_be_own = false;
    VEC_EACH (part, &node->parts)
        may_be_own |= !is_plain(walker, (*part)->type);
    if (!may_be_own)
        return;
    Str mark = ast_text(walker->unit, node->mark);
    Str name = str_of(str_printf(walker->unit->arena, "operator%.*s", STR_ARG(mark)));
    walker_call_named(walker, name, (Evaluated){0}, operands, node->parts.count, result);
}

// Gives a place its value. That of an array is its address.
static Evaluated load(Walker *walker, const Node *node, Evaluated place) {
    if (node->type.dimensions) {
        place.value = walker_join(walker, walker_address_of(walker, place), LINK_COPIES, 0);
        return place;
    }
    bool may_be_array = !node->type.base && !node->type.pointers && !node->variable &&
                        !node->type.name.len && (place.variable || place.address) &&
                        !walker->unit->dialect->is_shader;
    Vertex value = walker_read(walker, place);
    if (may_be_array)
        graph_link(walker->graph, walker_address_of(walker, place), LINK_COPIES, value);
    if (node->type.is_volatile && !node->type.pointers)
        graph_mark(walker->graph, value, PROVENANCE_THREADS);
    place.value = value;
    return place;
}

static Evaluated walk_name(Walker *walker, Node *node) {
    Variable *variable = node->variable;
    Str name = ast_text(walker->unit, node->mark);
    Variable *self = walker->function ? walker->function->self : NULL;
    if (variable && variable->first_value && variable->first_value->lambda)
        walker_pass_function(walker, variable->first_value->lambda);
    if (variable && variable->type.is_reference)
        return load(walker, node, walker_follow(walker, walker_vertex_of(walker, variable), node));
    if (variable)
        return load(walker, node, (Evaluated){.variable = variable});
    if (self && map_get(&walker->unit->fields, name))
        return load(walker, node, (Evaluated){.address = walker_vertex_of(walker, self)});
    walker_pass(walker, name);
    Vertex value = graph_vertex(walker->graph);
    // It may be a variable that we cannot see, and be bound to a reference.
    if (!node->type.base && !map_get(&walker->unit->template_values, name))
        graph_link(walker->graph, value, LINK_POINTS, walker->unknown_memory);
    return (Evaluated){value};
}

static Evaluated walk_subscript(Walker *walker, Node *node) {
    Node *array = node->parts.items[0], *index = node->parts.items[1];
    Evaluated operands[] = {walk_expression(walker, array), walk_expression(walker, index)};
    Evaluated base = operands[0], place;
    graph_warn(walker->graph, index->value, RISK_STRAY);
    bool is_in_place = array->type.dimensions || array->type.base == BASE_VECTOR ||
                       walker->unit->dialect->is_shader;
    is_in_place &= array->type.dimensions || !array->type.pointers;
    bool is_own = !ast_is_address(array->type) &&
                  map_get(&walker->unit->scopes, array->type.name) &&
                  map_get(&walker->unit->functions_by_name, STR("operator["));
    if (is_own) {
        Vertex address = walker_join(walker, 0, LINK_AFFECTS, index->value);
        call_operator(walker, node, operands, address);
        place = walker_follow(walker, address, node);
    } else if (is_in_place && !base.address) {
        place = base;
        place.index = walker_join(walker, base.index, LINK_AFFECTS, index->value);
        if (index->kind != NODE_LITERAL)
            walker_warn_more(walker, RISK_STRAY, node);
    } else {
        Vertex address =
            walker_join(walker, is_in_place ? base.address : base.value,
                        ast_is_address(index->type) ? LINK_COPIES : LINK_AFFECTS, index->value);
        // It may be a struct with an operator of its own, which we cannot see.
        if (!is_in_place && !array->type.pointers && (base.variable || base.address))
            graph_link(walker->graph, walker_address_of(walker, base), LINK_COPIES, address);
        call_operator(walker, node, operands, address);
        place = walker_follow(walker, address, node);
    }
    return load(walker, node, place);
}

static Evaluated walk_member(Walker *walker, Node *node) {
    const Node *object = node->parts.items[0];
    Evaluated base = walk_expression(walker, node->parts.items[0]);
    // Another struct, which we cannot see, may have an ordinary member of that name.
    if (node->variable && map_get(&walker->unit->types, object->type.name))
        return load(walker, node, (Evaluated){.variable = node->variable});
    if (object->type.pointers || str_is(ast_text(walker->unit, object->last + 1), "->"))
        base = walker_follow(walker, base.value, node);
    return load(walker, node, base);
}

// In C++, `a = b`, `++a` and `(b, a)` can be assigned to, or bound to a reference, as `a` can.
static Evaluated in_place_of(Evaluated place, Vertex value) {
    place.value = value;
    return place;
}

static Evaluated walk_unary(Walker *walker, Node *node) {
    Node *inner = node->parts.items[0];
    Evaluated operand = walk_expression(walker, inner);
    if (ast_is(walker->unit, node, "&"))
        return (Evaluated){walker_join(walker, walker_address_of(walker, operand), LINK_COPIES, 0)};
    Vertex result = ast_is(walker->unit, node, "!")
                        ? walker_join(walker, 0, LINK_AFFECTS, operand.value)
                        : walker_join(walker, operand.value, LINK_COPIES, 0);
    call_operator(walker, node, &operand, result);
    if (ast_is(walker->unit, node, "*"))
        return load(walker, node, walker_follow(walker, result, node));
    if (ast_is(walker->unit, node, "++ --"))
        walker_write(walker, operand, result);
    if (ast_is(walker->unit, node, "++ --") && inner->type.pointers)
        graph_warn(walker->graph, result, RISK_STRAY);
    return node->kind == NODE_PREFIX && ast_is(walker->unit, node, "++ --")
               ? in_place_of(operand, result)
               : (Evaluated){result};
}

// The result of arithmetic points where its operands do, but for what is added to a pointer.
static Vertex combine(Walker *walker, const Node *node) {
    const Node *left = node->parts.items[0], *right = node->parts.items[1];
    bool is_test = ast_is(walker->unit, node, "== != < > <= >= && || ^^");
    bool left_points = ast_is_address(left->type), right_points = ast_is_address(right->type);
    bool is_sum = ast_is(walker->unit, node, "+ - += -=") && (left_points || right_points);
    Vertex result = graph_vertex(walker->graph);
    graph_link(walker->graph, left->value,
               is_test || (is_sum && !left_points) ? LINK_AFFECTS : LINK_COPIES, result);
    graph_link(walker->graph, right->value,
               is_test || (is_sum && !right_points) ? LINK_AFFECTS : LINK_COPIES, result);
    if (is_sum)
        graph_warn(walker->graph, result, RISK_STRAY);
    return result;
}

// Walks code that is carried out only as `condition` says.
static Evaluated walk_guarded(Walker *walker, const Node *whole, Vertex condition, Node *node) {
    graph_link(walker->graph, condition, LINK_AFFECTS, walker_open(walker, whole).runs_more);
    Evaluated term = walk_expression(walker, node);
    walker_close(walker);
    return term;
}

static Evaluated walk_binary(Walker *walker, Node *node) {
    Evaluated operands[2] = {walk_expression(walker, node->parts.items[0])};
    operands[1] = ast_is(walker->unit, node, "&& ||")
                      ? walk_guarded(walker, node, operands[0].value, node->parts.items[1])
                      : walk_expression(walker, node->parts.items[1]);
    Vertex result = combine(walker, node);
    call_operator(walker, node, operands, result);
    return ast_is(walker->unit, node, ",") ? in_place_of(operands[1], result) : (Evaluated){result};
}

static Vertex copy_of(Walker *walker, const Node *node, Evaluated term) {
    return node->type.dimensions && walker->unit->dialect->is_shader
               ? walker_join(walker, term.value, LINK_COPIES, walker_read(walker, term))
               : term.value;
}

static Evaluated walk_assignment(Walker *walker, Node *node) {
    Node *left = node->parts.items[0], *right = node->parts.items[1];
    Evaluated operands[2] = {walk_expression(walker, left)};
    operands[1] = walk_expression(walker, right);
    Vertex result = ast_is(walker->unit, node, "=")
                        ? walker_join(walker, copy_of(walker, right, operands[1]), LINK_COPIES, 0)
                        : combine(walker, node);
    call_operator(walker, node, operands, result);
    walker_write(walker, operands[0], result);
    return in_place_of(operands[0], result);
}

static bool is_place(const Node *node) {
    NodeKind kind = ast_ungrouped(node)->kind;
    return kind != NODE_LITERAL && kind != NODE_POSTFIX && kind != NODE_LIST;
}

static Evaluated walk_choice(Walker *walker, Node *node) {
    Node *condition = node->parts.items[0];
    condition->runs = walker_open(walker, condition).runs;
    Vertex result = walker_join(walker, 0, LINK_AFFECTS, walk_expression(walker, condition).value);
    walker_close(walker);
    // In C++ it is a place if both sides are.
    Evaluated whole = {result};
    if (walker->unit->dialect->has_host_code && is_place(node->parts.items[1]) &&
        is_place(node->parts.items[2]))
        whole.address = walker_join(walker, 0, LINK_AFFECTS, condition->value);
    for (size_t at = 1; at < node->parts.count; at++) {
        Node *part = node->parts.items[at];
        Evaluated term = walk_guarded(walker, node, condition->value, part);
        graph_link(walker->graph, copy_of(walker, part, term), LINK_COPIES, result);
        if (whole.address)
            graph_link(walker->graph, walker_address_of(walker, term), LINK_COPIES, whole.address);
    }
    return whole;
}

// A cast, a construction or a list.
static Evaluated walk_parts(Walker *walker, Node *node) {
    Evaluated *terms = ARENA_ARRAY(walker->unit->arena, Evaluated, node->parts.count + 1);
    Evaluated result = {graph_vertex(walker->graph)};
    for (size_t at = 0; at < node->parts.count; at++) {
        terms[at] = walk_expression(walker, node->parts.items[at]);
        graph_link(walker->graph, copy_of(walker, node->parts.items[at], terms[at]), LINK_COPIES,
                   result.value);
    }
    if (node->type.is_reference && node->parts.count == 1) {
        terms[0].value = result.value;
        return terms[0];
    }
    // The constructor is that of a cast's type, or of the variable that the list is for.
    const Node *parent = node->parent;
    ValueType type = node->kind == NODE_LIST && parent && parent->kind == NODE_DECLARATION
                         ? parent->variable->type
                         : node->type;
    if (type.name.len && !ast_is_address(type)) {
        Evaluated object = {.address = graph_vertex(walker->graph)};
        graph_link(walker->graph, object.address, LINK_POINTS, result.value);
        walker_call_named(walker, type.name, object, terms, node->parts.count, 0);
    }
    return result;
}

static Evaluated walk_lambda(Walker *walker, Node *node) {
    walker_reach(walker, node->lambda);
    if (!node->parent || node->parent->kind != NODE_DECLARATION)
        walker_pass_function(walker, node->lambda);
    return (Evaluated){graph_vertex(walker->graph)};
}

static Evaluated walk_by_kind(Walker *walker, Node *node) {
    switch (node->kind) {
    case NODE_LITERAL:
        return (Evaluated){graph_vertex(walker->graph)};
    case NODE_NAME:
        return walk_name(walker, node);
    case NODE_GROUP:
        return walk_expression(walker, node->parts.items[0]);
    case NODE_PREFIX:
    case NODE_POSTFIX:
        return walk_unary(walker, node);
    case NODE_BINARY:
        return walk_binary(walker, node);
    case NODE_ASSIGNMENT:
        return walk_assignment(walker, node);
    case NODE_CHOICE:
        return walk_choice(walker, node);
    case NODE_CALL:
        return walk_call(walker, node);
    case NODE_SUBSCRIPT:
        return walk_subscript(walker, node);
    case NODE_MEMBER:
        return walk_member(walker, node);
    case NODE_CAST:
    case NODE_LIST:
        return walk_parts(walker, node);
    case NODE_LAMBDA:
        return walk_lambda(walker, node);
    default:
        walker_lose_track(walker);
        return (Evaluated){walker_join(walker, walker->exposed, LINK_COPIES, 0)};
    }
}

Evaluated walk_expression(Walker *walker, Node *node) {
    Evaluated term = walk_by_kind(walker, node);
    node->value = term.value;
    walker_check_type(walker, node->type);
    if (walker->doubts)
        walker_expose(walker, term.value);
    return term;
}

Vertex walk_copy(Walker *walker, Node *node) {
    return copy_of(walker, node, walk_expression(walker, node));
}
