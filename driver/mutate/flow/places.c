// Variables, memory, and the conditions under which they are read and written.
#include "mutate/flow/walker.h"

Vertex walker_join(Walker *walker, Vertex one, LinkKind kind, Vertex other) {
    Vertex both = graph_vertex(walker->graph);
    graph_link(walker->graph, one, LINK_COPIES, both);
    graph_link(walker->graph, other, kind, both);
    return both;
}

Frame walker_open(Walker *walker, const Node *node) {
    Frame frame = {graph_vertex(walker->graph), graph_vertex(walker->graph), node};
    graph_link(walker->graph, frame.runs_more, LINK_AFFECTS, frame.runs);
    VEC_PUSH(walker->unit->arena, &walker->frames, frame);
    return frame;
}

void walker_close(Walker *walker) {
    walker->frames.count--;
}

void walker_guard(Walker *walker, size_t depth, Vertex vertex) {
    for (size_t at = depth; at < walker->frames.count; at++)
        graph_link(walker->graph, walker->frames.items[at].runs, LINK_AFFECTS, vertex);
}

void walker_warn_runs(Walker *walker, MutantRisk risk) {
    VEC_EACH (frame, &walker->frames)
        graph_warn(walker->graph, frame->runs, risk);
}

// Whether evaluating `code` always makes the same access.
static bool always_makes(const Unit *unit, const Node *code, const Node *access) {
    bool is_same = ast_have_same_text(unit, code, access);
    bool skips_rest = ast_is(unit, code, "? && ||");
    for (size_t at = 0; !is_same && at < code->parts.count && !(at && skips_rest); at++)
        is_same = !ast_is(unit, code, "&") && always_makes(unit, code->parts.items[at], access);
    return is_same;
}

void walker_warn_more(Walker *walker, MutantRisk risk, const Node *access) {
    VEC_EACH (frame, &walker->frames) {
        // In `x[i] > 0 ? x[i] : 0` the condition guards nothing that it does not read itself.
        const Node *choice = frame->node;
        if (!access || !choice || choice->kind != NODE_CHOICE || choice->has_effects ||
            !always_makes(walker->unit, choice->parts.items[0], access))
            graph_warn(walker->graph, frame->runs_more, risk);
    }
}

void walker_expose(Walker *walker, Vertex vertex) {
    graph_link(walker->graph, vertex, LINK_COPIES, walker->exposed);
}

void walker_lose_track(Walker *walker) {
    walker_warn_runs(walker, RISK_DEADLOCK);
    walker->flow->has_waits = walker->has_unknown_call = true;
}

// Two declarations with one binding are the same buffer, even if one of them is `readonly`.
static bool is_written_otherwise(const Unit *unit, const Variable *variable) {
    VEC_EACH (entry, &unit->globals.entries) {
        const Variable *other = entry->value;
        if (other->home == HOME_WRITABLE && variable->binding.len &&
            str_eq(other->binding, variable->binding))
            return true;
    }
    return false;
}

Vertex walker_vertex_of(Walker *walker, Variable *variable) {
    if (variable->vertex)
        return variable->vertex;
    walker_check_type(walker, variable->type);
    if (variable->home == HOME_READABLE && is_written_otherwise(walker->unit, variable))
        variable->home = HOME_WRITABLE;
    bool is_memory = variable->home >= HOME_DYNAMIC;
    if (is_memory && variable->type.pointers && !variable->type.dimensions) {
        variable->vertex = graph_vertex(walker->graph);
        graph_link(walker->graph, variable->vertex, LINK_POINTS, walker->memories[HOME_WRITABLE]);
    } else {
        variable->vertex =
            is_memory ? walker->memories[variable->home] : graph_vertex(walker->graph);
    }
    VEC_PUSH(walker->unit->arena, &walker->variables, variable);
    if (!variable->owner)
        VEC_PUSH(walker->unit->arena, &walker->flow->globals, variable);
    return variable->vertex;
}

Vertex walker_address_of(Walker *walker, Evaluated term) {
    if (term.variable) {
        Vertex vertex = walker_vertex_of(walker, term.variable);
        if (!term.variable->address) {
            term.variable->address = graph_vertex(walker->graph);
            graph_link(walker->graph, term.variable->address, LINK_POINTS, vertex);
        }
        return walker_join(walker, term.variable->address, LINK_AFFECTS, term.index);
    }
    if (term.address)
        return term.address;
    // A temporary, or the result of a call, which may be a reference.
    Vertex address = walker_join(walker, term.value, LINK_COPIES, 0);
    graph_link(walker->graph, address, LINK_POINTS,
               walker_join(walker, term.value, LINK_COPIES, 0));
    return address;
}

Evaluated walker_follow(Walker *walker, Vertex address, const Node *access) {
    graph_warn(walker->graph, address, RISK_STRAY);
    walker_warn_more(walker, RISK_STRAY, access);
    return (Evaluated){.address = address};
}

Vertex walker_read(Walker *walker, Evaluated term) {
    if (term.variable) {
        Vertex value =
            walker_join(walker, walker_vertex_of(walker, term.variable), LINK_AFFECTS, term.index);
        if (term.variable->home != HOME_PRIVATE && !term.variable->is_const &&
            term.variable->home != HOME_CONSTANT)
            graph_mark(walker->graph, value, PROVENANCE_MEMORY);
        return value;
    }
    if (!term.address)
        return walker_join(walker, term.value, LINK_AFFECTS, term.index);
    Vertex value = walker_join(walker, 0, LINK_AFFECTS, term.address);
    graph_link(walker->graph, term.address, LINK_LOADS, value);
    graph_mark(walker->graph, value, PROVENANCE_MEMORY);
    return value;
}

void walker_write(Walker *walker, Evaluated term, Vertex value) {
    Variable *variable = term.variable;
    bool is_private = variable && variable->home == HOME_PRIVATE;
    Vertex written = walker_join(walker, value, LINK_AFFECTS, variable ? term.index : term.address);
    // The conditions around a variable's declaration make no difference to its value.
    walker_guard(walker, is_private && variable->owner == walker->function ? variable->depth : 0,
                 written);
    if (!is_private)
        graph_link(walker->graph, walker->flow->race, LINK_AFFECTS, written);
    if (variable)
        graph_link(walker->graph, written, LINK_COPIES, walker_vertex_of(walker, variable));
    else if (term.address || term.value)
        graph_link(walker->graph, written, LINK_STORES, term.address ? term.address : term.value);
}
