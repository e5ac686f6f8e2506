// Calls: of the source's own functions, of built-in ones, and of those that we cannot see.
#include "mutate/flow/intrinsics.h"
#include "mutate/flow/walker.h"

// A call whose operands have been walked. The first of `terms` is a method's object, if it has one.
typedef struct Call {
    Node *node;
    Str name, qualifier;
    bool is_method;
    Evaluated *terms;
    Node **operands;
    size_t count;
    Vertex result;
} Call;

void walker_reach(Walker *walker, Function *function) {
    if (function->is_reached)
        return;
    function->is_reached = true;
    ast_read_function(walker->unit, function);
    function->result = graph_vertex(walker->graph);
    function->runs = graph_vertex(walker->graph);
    function->runs_more = graph_vertex(walker->graph);
    VEC_PUSH(walker->unit->arena, &walker->flow->reached, function);
    if (!function->outer)
        VEC_PUSH(walker->unit->arena, &walker->extents, (Extent){function->first, function->last});
}

static void link_frames(Walker *walker, Vertex runs, Vertex runs_more) {
    VEC_EACH (frame, &walker->frames) {
        graph_link(walker->graph, frame->runs, LINK_AFFECTS, runs);
        graph_link(walker->graph, frame->runs_more, LINK_AFFECTS, runs_more);
    }
}

// A reference is both an address and what is there. After a subscript the caller reads it.
static void link_result(Walker *walker, const Function *function, Vertex result) {
    graph_link(walker->graph, function->result, LINK_COPIES, result);
    if (function->returns_reference && !str_is(function->name, "operator["))
        graph_link(walker->graph, function->result, LINK_LOADS, result);
}

void walker_pass_function(Walker *walker, Function *function) {
    Switchboard *board = &walker->switchboard;
    if (function->is_indirect || function->is_kernel)
        return;
    function->is_indirect = board->has_callees = true;
    walker_reach(walker, function);
    for (size_t at = 0; at < function->parameters.count; at++) {
        Variable *parameter = function->parameters.items[at];
        const Vertex *vertices = parameter->type.is_reference ? board->addresses : board->values;
        graph_link(walker->graph, vertices[at < INDIRECT_PARAMETERS ? at : INDIRECT_PARAMETERS - 1],
                   LINK_COPIES, walker_vertex_of(walker, parameter));
    }
    if (function->is_member)
        graph_link(walker->graph, board->self, LINK_COPIES,
                   walker_vertex_of(walker, function->self));
    link_result(walker, function, board->result);
    graph_link(walker->graph, board->runs, LINK_AFFECTS, function->runs);
    graph_link(walker->graph, board->runs_more, LINK_AFFECTS, function->runs_more);
}

// The functions of that name that a device could run. Those for the host are left out where any
// is marked as for the device.
static Functions functions_named(Walker *walker, Str name) {
    const Functions *all = map_get(&walker->unit->functions_by_name, name);
    Functions marked = {0};
    if (!all)
        return marked;
    VEC_EACH (function, all)
        if ((*function)->is_for_device || (*function)->is_constexpr)
            VEC_PUSH(walker->unit->arena, &marked, *function);
    return marked.count ? marked : *all;
}

void walker_pass(Walker *walker, Str name) {
    Functions functions = functions_named(walker, name);
    VEC_EACH (function, &functions)
        walker_pass_function(walker, *function);
}

static void link_function(Walker *walker, Function *function, Evaluated object,
                          const Evaluated *arguments, size_t count, Vertex result) {
    walker_reach(walker, function);
    size_t known = function->parameters.count;
    for (size_t at = 0; known && at < count; at++) {
        Variable *parameter = function->parameters.items[at < known ? at : known - 1];
        graph_link(walker->graph,
                   parameter->type.is_reference ? walker_address_of(walker, arguments[at])
                                                : arguments[at].value,
                   LINK_COPIES, walker_vertex_of(walker, parameter));
    }
    if (function->is_member && (object.value || object.address))
        graph_link(walker->graph, walker_address_of(walker, object), LINK_COPIES,
                   walker_vertex_of(walker, function->self));
    link_result(walker, function, result);
    link_frames(walker, function->runs, function->runs_more);
    if (walker->function)
        VEC_PUSH(walker->unit->arena, &walker->function->callees, function);
}

bool walker_call_named(Walker *walker, Str name, Evaluated object, const Evaluated *arguments,
                       size_t count, Vertex result) {
    Functions functions = functions_named(walker, name);
    VEC_EACH (function, &functions) {
        // The first operand of an operator that is a member is its object.
        size_t taken = (*function)->is_member && !object.address && count;
        link_function(walker, *function, taken ? arguments[0] : object, arguments + taken,
                      count - taken, result);
    }
    return functions.count;
}

// Whether it can take so many arguments, given that some may have defaults or be a pack.
static bool may_take(Walker *walker, Function *function, size_t count) {
    ast_read_function(walker->unit, function);
    bool is_flexible = false;
    for (size_t at = function->open; at < function->brace; at++)
        is_flexible |= names_have("= ...", ast_text(walker->unit, at));
    return is_flexible || function->parameters.count == count;
}

static bool call_own(Walker *walker, const Call *call) {
    Functions named = functions_named(walker, call->name);
    Variable *self = walker->function ? walker->function->self : NULL;
    size_t skipped = call->is_method;
    bool has_scope = false, is_found = false;
    VEC_EACH (function, &named)
        has_scope |= call->qualifier.len && str_eq((*function)->scope, call->qualifier);
    Evaluated object = call->is_method
                           ? call->terms[0]
                           : (Evaluated){.address = self ? walker_vertex_of(walker, self) : 0};
    VEC_EACH (item, &named) {
        Function *function = *item;
        bool fits = call->is_method ? function->is_member
                                    : !function->is_member || self || call->qualifier.len;
        // An added version of a function such as `__ldcs` calls the built-in one, and not itself.
        fits &= function != walker->function || !str_starts(call->name, STR("__"));
        if (!fits || function->is_kernel || !may_take(walker, function, call->count - skipped) ||
            (has_scope && !str_eq(function->scope, call->qualifier)))
            continue;
        link_function(walker, function, object, call->terms + skipped, call->count - skipped,
                      call->result);
        is_found = true;
    }
    // A library may have a function of the same name.
    Str owner = call->is_method ? call->operands[0]->type.name : call->qualifier;
    return is_found &&
           (!owner.len || str_is(owner, "auto") || map_get(&walker->unit->scopes, owner) ||
            map_get(&walker->unit->types, owner));
}

static void call_unknown(Walker *walker, const Call *call) {
    for (size_t at = 0; at < call->count; at++)
        walker_expose(walker, call->terms[at].value);
    graph_link(walker->graph, walker->exposed, LINK_COPIES, call->result);
    graph_mark(walker->graph, call->result, PROVENANCE_MEMORY);
    graph_link(walker->graph, call->result, LINK_POINTS, walker->memories[HOME_DYNAMIC]);
    walker_lose_track(walker);
}

static void call_indirect(Walker *walker, const Call *call, Node *callee) {
    Switchboard *board = &walker->switchboard;
    Evaluated object = walk_expression(walker, callee);
    board->has_callers = true;
    graph_warn(walker->graph, object.index, RISK_DEADLOCK);
    graph_link(walker->graph, walker_address_of(walker, object), LINK_COPIES, board->self);
    graph_link(walker->graph, object.value, LINK_AFFECTS, board->runs_more);
    graph_link(walker->graph, object.value, LINK_AFFECTS, call->result);
    for (size_t at = 0; at < call->count; at++) {
        size_t place = at < INDIRECT_PARAMETERS ? at : INDIRECT_PARAMETERS - 1;
        graph_link(walker->graph, call->terms[at].value, LINK_COPIES, board->values[place]);
        graph_link(walker->graph, walker_address_of(walker, call->terms[at]), LINK_COPIES,
                   board->addresses[place]);
    }
    graph_link(walker->graph, board->result, LINK_COPIES, call->result);
    link_frames(walker, board->runs, board->runs_more);
    Str type = callee->type.name;
    // A pointer may lead to a library's function.
    if (callee->type.pointers ||
        (type.len && !str_is(type, "auto") && !map_get(&walker->unit->types, type)))
        call_unknown(walker, call);
}

// The memory that a built-in function reads or writes through an argument.
static Evaluated target_of(Walker *walker, const Call *call, size_t at, Vertex index) {
    const Node *operand = ast_ungrouped(call->operands[at]);
    Evaluated term = call->terms[at];
    if (walker->unit->dialect->is_shader && !ast_is_address(operand->type))
        return term;
    Vertex address = walker_join(walker, term.value, LINK_AFFECTS, index);
    bool is_variable = operand->kind == NODE_PREFIX && ast_is(walker->unit, operand, "&") &&
                       operand->parts.items[0]->kind == NODE_NAME;
    return is_variable && !index ? (Evaluated){.address = address}
                                 : walker_follow(walker, address, NULL);
}

// Gives what chooses the places that the call reads and writes, or 0.
static Vertex link_inputs(Walker *walker, const Call *call, const Intrinsic *intrinsic) {
    Vertex index = 0;
    for (size_t at = 0; at < call->count; at++) {
        Role role = intrinsic_role(intrinsic, at);
        Vertex value = call->terms[at].value;
        if (role == ROLE_READ || role == ROLE_WRITTEN || role == ROLE_UPDATED)
            continue;
        bool is_passed = role == ROLE_VALUE || role == ROLE_POINTER;
        graph_link(walker->graph, value, is_passed ? LINK_COPIES : LINK_AFFECTS, call->result);
        if (role == ROLE_VALUE && ast_is_address(call->operands[at]->type))
            walker_expose(walker, value);
        if (role == ROLE_INDEX)
            index = walker_join(walker, index, LINK_AFFECTS, value);
        if (role == ROLE_LANE)
            graph_warn(walker->graph, value, RISK_RACE);
        if (role == ROLE_FIXED || role == ROLE_MEMBERS)
            graph_warn(walker->graph, value,
                       intrinsic->kind == INTRINSIC_OUTPUT ? RISK_STRAY : RISK_DEADLOCK);
    }
    graph_warn(walker->graph, index,
               intrinsic->kind >= INTRINSIC_BARRIER ? RISK_DEADLOCK : RISK_STRAY);
    return index;
}

static void call_intrinsic(Walker *walker, const Call *call, const Intrinsic *intrinsic) {
    Vertex index = link_inputs(walker, call, intrinsic);
    for (size_t at = 0; at < call->count; at++) {
        Role role = intrinsic_role(intrinsic, at);
        if (role != ROLE_READ && role != ROLE_WRITTEN && role != ROLE_UPDATED)
            continue;
        Evaluated target = target_of(walker, call, at, index);
        if (role != ROLE_WRITTEN)
            graph_link(walker->graph, walker_read(walker, target), LINK_COPIES, call->result);
        if (role != ROLE_READ)
            walker_write(walker, target, call->result);
        if (intrinsic->kind >= INTRINSIC_BARRIER)
            graph_warn(walker->graph, call->terms[at].value, RISK_DEADLOCK);
    }
    if (intrinsic->kind == INTRINSIC_ATOMIC)
        graph_mark(walker->graph, call->result, PROVENANCE_THREADS);
    else if (intrinsic->kind == INTRINSIC_TRAP)
        walker_warn_runs(walker, RISK_STRAY);
    else if (intrinsic->kind == INTRINSIC_HINT)
        walker_warn_more(walker, RISK_STRAY, NULL);
    else if (intrinsic->kind == INTRINSIC_FENCE)
        walker_guard(walker, 0, walker->flow->race), walker_warn_runs(walker, RISK_RACE);
    else if (intrinsic->kind >= INTRINSIC_BARRIER)
        walker_warn_runs(walker, RISK_DEADLOCK);
}

static Call walk_operands(Walker *walker, Node *node, const Node *callee) {
    Unit *unit = walker->unit;
    Call call = {node,
                 ast_text(unit, callee->mark),
                 .is_method = callee->kind == NODE_MEMBER,
                 .terms = ARENA_ARRAY(unit->arena, Evaluated, node->parts.count),
                 .operands = ARENA_ARRAY(unit->arena, Node *, node->parts.count),
                 .result = graph_vertex(walker->graph)};
    if (callee->kind == NODE_NAME && callee->mark > callee->first + 1) {
        Str before = ast_text(unit, callee->mark - 2);
        call.qualifier = names_have("> >>", before) ? ast_text(unit, callee->first) : before;
    }
    for (size_t at = !call.is_method; at < node->parts.count; at++, call.count++) {
        call.operands[call.count] = at ? node->parts.items[at] : callee->parts.items[0];
        call.terms[call.count] = walk_expression(walker, call.operands[call.count]);
    }
    if (call.is_method && str_is(ast_text(unit, call.operands[0]->last + 1), "->")) {
        Vertex pointer = call.terms[0].value;
        call.terms[0] = walker_follow(walker, pointer, NULL);
        call.terms[0].value = pointer;
    }
    return call;
}

static void call_by_name(Walker *walker, const Call *call) {
    bool may_be_intrinsic =
        !call->qualifier.len ||
        names_have("std cuda cg cooperative_groups numeric_limits", call->qualifier);
    const Intrinsic *intrinsic =
        may_be_intrinsic ? intrinsic_find(call->name, call->is_method) : NULL;
    bool is_own = call_own(walker, call);
    // As where only a prototype has its default arguments.
    if (!intrinsic && !is_own && functions_named(walker, call->name).count)
        walker_obstruct(walker,
                        str_printf(walker->unit->arena, "a call of `%.*s`", STR_ARG(call->name)));
    if (intrinsic)
        call_intrinsic(walker, call, intrinsic);
    else if (!is_own)
        call_unknown(walker, call);
    call->node->intrinsic = is_own ? NULL : intrinsic;
}

Evaluated walk_call(Walker *walker, Node *node) {
    Node *callee = node->parts.items[0];
    Call call = walk_operands(walker, node, callee);
    const Node *definition = callee->variable ? callee->variable->first_value : NULL;
    if (definition && definition->lambda)
        link_function(walker, definition->lambda, (Evaluated){0}, call.terms, call.count,
                      call.result);
    else if (call.is_method || (callee->kind == NODE_NAME && !callee->variable &&
                                !map_get(&walker->unit->template_values, call.name)))
        call_by_name(walker, &call);
    else
        call_indirect(walker, &call, callee);
    // These may give back a reference to an argument.
    for (size_t at = 0;
         walker->unit->dialect->has_host_code && node->intrinsic && call.qualifier.len &&
         names_have("move forward min max clamp", call.name) && at < call.count;
         at++)
        graph_link(walker->graph, walker_address_of(walker, call.terms[at]), LINK_COPIES,
                   call.result);
    return (Evaluated){call.result};
}
