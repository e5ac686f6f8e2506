#include "mutate/flow/analysis.h"

#include "mutate/flow/walker.h"

static void start(Walker *walker) {
    FlowGraph *graph = walker->graph;
    Switchboard *board = &walker->switchboard;
    for (size_t at = 0; at < INDIRECT_PARAMETERS; at++) {
        board->values[at] = graph_vertex(graph);
        board->addresses[at] = graph_vertex(graph);
    }
    Vertex *vertices[] = {&board->self,           &board->result,   &board->runs,
                          &board->runs_more,      &walker->exposed, &walker->flow->race,
                          &walker->unknown_memory};
    for (size_t at = 0; at < sizeof vertices / sizeof *vertices; at++)
        *vertices[at] = graph_vertex(graph);
    for (Home home = HOME_DYNAMIC; home <= HOME_CONSTANT; home++)
        walker->memories[home] = graph_vertex(graph);
    graph_warn(graph, walker->exposed, RISK_DEADLOCK);
    graph_link(graph, walker->exposed, LINK_LOADS, walker->exposed);
    graph_link(graph, walker->exposed, LINK_STORES, walker->exposed);
    graph_link(graph, walker->exposed, LINK_POINTS, walker->unknown_memory);
}

// Nothing is known of the arguments of such a call, or of what becomes of its result.
static void reach_unread(Walker *walker, const char *name) {
    const Functions *functions = map_get(&walker->unit->functions_by_name, str_of(name));
    VEC_EACH (function, functions) {
        walker_reach(walker, *function);
        walker_expose(walker, (*function)->result);
        VEC_EACH (parameter, &(*function)->parameters)
            graph_link(walker->graph, walker->exposed, LINK_COPIES,
                       walker_vertex_of(walker, *parameter));
    }
}

static void visit_function(Walker *walker, Function *function) {

    VEC_EACH (name, &function->unread_calls)
        reach_unread(walker, *name);
    VEC_EACH (name, &function->passed)
        walker_pass(walker, str_of(*name));
    walk_function(walker, function);
}

static void visit_global(Walker *walker, Variable *variable) {
    ast_read_values(walker->unit, variable);
    VEC_EACH (value, &variable->values)
        graph_link(walker->graph, walk_copy(walker, *value), LINK_COPIES, variable->vertex);
}

static void visit_extent(Walker *walker, Extent extent) {
    for (size_t at = extent.first; at <= extent.last; at++)
        walker_mention(walker, ast_text(walker->unit, at));
}

// Each visit may add to all the lists.
static void visit_all(Walker *walker) {
    Flow *flow = walker->flow;
    for (size_t extents = 0, functions = 0, globals = 0;;) {
        if (extents < walker->extents.count)
            visit_extent(walker, walker->extents.items[extents++]);
        else if (functions < flow->reached.count)
            visit_function(walker, flow->reached.items[functions++]);
        else if (globals < flow->globals.count)
            visit_global(walker, flow->globals.items[globals++]);
        else
            return;
    }
}

static void expose_if_pinned(Walker *walker, Variable *variable) {
    if (!variable->is_pinned && !map_get(&walker->unit->code.unread_names, variable->name))
        return;
    bool is_memory = !variable->owner && variable->home >= HOME_DYNAMIC;
    Vertex vertex =
        is_memory && !variable->vertex ? walker->memories[variable->home] : variable->vertex;
    walker_expose(walker, vertex);
    if (!variable->is_const || variable->type.pointers)
        graph_link(walker->graph, walker->exposed, LINK_COPIES, vertex);
}

// No budget counts calls, so nothing may change whether a recursive one is made. What is left
// after taking away the functions that call nothing that is left is in a cycle, or leads to one.
static void warn_of_recursion(Walker *walker) {
    Functions left = walker->flow->reached;
    VEC_OWN(walker->unit->arena, &left);
    for (size_t before = 0; before != left.count;) {
        before = left.count;
        for (size_t at = left.count; at-- > 0;) {
            Function *function = left.items[at];
            while (function->callees.count && !(*VEC_LAST(&function->callees))->callees.count)
                function->callees.count--;
            if (!function->callees.count)
                left.items[at] = left.items[--left.count];
        }
    }
    VEC_EACH (function, &left)
        graph_warn(walker->graph, (*function)->runs, RISK_DEADLOCK);
}

static void finish_switchboard(Walker *walker) {
    const Switchboard *board = &walker->switchboard;
    if (walker->has_unknown_call)
        walker_expose(walker, board->result);
    if (!board->has_callers || board->has_callees)
        return;
    for (size_t at = 0; at < INDIRECT_PARAMETERS; at++)
        walker_expose(walker, board->values[at]);
    graph_warn(walker->graph, board->runs, RISK_DEADLOCK);
    walker->flow->has_waits = true;
}

Flow flow_analyse(Unit *unit, Words kernels, const LaunchScript *script) {
    Flow *flow = ARENA_NEW(unit->arena, Flow);
    flow->graph.arena = unit->arena;
    Walker walker = {unit, flow, &flow->graph};
    start(&walker);
    walker_launch(&walker, kernels, script);
    visit_all(&walker);
    VEC_EACH (variable, &walker.variables)
        expose_if_pinned(&walker, *variable);
    VEC_EACH (entry, &unit->globals.entries)
        expose_if_pinned(&walker, entry->value);
    warn_of_recursion(&walker);
    finish_switchboard(&walker);
    walker_check_extents(&walker);
    if (!graph_solve(&flow->graph))
        walker_obstruct(&walker, "so many pointers");
    // What other threads may rely on after such a loop is not in the graph.
    if (flow->graph.has_spin_loop)
        walker_obstruct(&walker, "a loop that may wait for another thread");
    // A stray write may hit any memory, and so one that a barrier depends on.
    for (Vertex vertex = 1; vertex < flow->graph.vertices.count; vertex++)
        flow->has_waits |= flow->graph.vertices.items[vertex].is_memory &&
                           flow->graph.vertices.items[vertex].risk == RISK_DEADLOCK &&
                           vertex != walker.unknown_memory;
    return *flow;
}
