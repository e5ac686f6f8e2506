// The flow of control through statements.
#include "mutate/budget.h"
#include "mutate/flow/walker.h"

static void walk_statement(Walker *walker, Node *node);

static Vertex walk_declaration(Walker *walker, Node *node) {
    Variable *variable = node->variable;
    if (!variable->depth)
        variable->depth = walker->function->has_goto ? FRAME_BODY : walker->frames.count;
    Vertex vertex = walker_vertex_of(walker, variable);
    Node *value = node->parts.count ? node->parts.items[0] : NULL;
    bool is_ranged = ast_is(walker->unit, node, ":");
    if (value && variable->type.is_reference) {
        Evaluated term = walk_expression(walker, value);
        graph_link(walker->graph, walker_address_of(walker, term), LINK_COPIES, vertex);
        if (is_ranged)
            graph_link(walker->graph, term.value, LINK_COPIES, vertex);
    } else if (value) {
        graph_link(walker->graph, walk_copy(walker, value), LINK_COPIES, vertex);
        if (is_ranged)
            graph_link(walker->graph, value->value, LINK_LOADS, vertex);
    } else if (variable->type.name.len && !variable->type.pointers) {
        Evaluated object = {.address =
                                walker_address_of(walker, (Evaluated){.variable = variable})};
        walker_call_named(walker, variable->type.name, object, &object, 0, 0);
    }
    // The range of a `for` may be a struct whose functions decide when the loop ends.
    if (value && is_ranged && !value->type.dimensions)
        walker_obstruct(walker, "a `for` over a range that is no array");
    return vertex;
}

// An expression or declarations in a statement's head. Gives its value.
static Vertex walk_clause(Walker *walker, Node *node) {
    if (node->kind != NODE_DECLARATIONS && node->kind != NODE_BLOCK)
        return walk_expression(walker, node).value;
    VEC_EACH (part, &node->parts)
        node->value =
            node->kind == NODE_BLOCK ? walk_clause(walker, *part) : walk_declaration(walker, *part);
    return node->value;
}

static void walk_branching(Walker *walker, Node *node) {
    Node *condition = node->parts.items[0];
    condition->runs = walker_open(walker, condition).runs;
    Vertex value = walk_clause(walker, condition);
    walker_close(walker);
    for (size_t at = 1; at < node->parts.count; at++) {
        graph_link(walker->graph, value, LINK_AFFECTS, walker_open(walker, node).runs_more);
        walk_statement(walker, node->parts.items[at]);
        walker_close(walker);
    }
}

static void note_loop(Walker *walker, Node *node, Vertex repeats) {
    MutantRisk risk =
        budget_is_firm(walker->unit, walker->function, node) ? RISK_STRAY : RISK_DEADLOCK;
    node->repeats = repeats;
    // Without a budget, waiting for memory could last for ever even where no other thread is meant.
    walker->graph->vertices.items[repeats].waits_at =
        budget_covers(walker->unit, walker->function, node) ? PROVENANCE_THREADS
                                                            : PROVENANCE_MEMORY;
    graph_warn(walker->graph, repeats, risk);
    walker_warn_more(walker, risk, NULL);
}

static void walk_loop(Walker *walker, Node *node) {
    Node **parts = node->parts.items;
    walk_clause(walker, parts[LOOP_START]);
    Vertex repeats = walker_open(walker, node).runs_more;
    note_loop(walker, node, repeats);
    graph_link(walker->graph, walk_clause(walker, parts[LOOP_CONDITION]), LINK_AFFECTS, repeats);
    walk_statement(walker, parts[LOOP_BODY]);
    walk_clause(walker, parts[LOOP_STEP]);
    walker_close(walker);
}

// `do ... while (0)`, which macros use.
static void walk_once(Walker *walker, Node *node) {
    walker_open(walker, node);
    walk_statement(walker, node->parts.items[LOOP_BODY]);
    walker_close(walker);
}

// The frame that a jump cuts short.
static size_t frame_left_by(const Walker *walker, const Node *jump) {
    bool is_break = ast_is(walker->unit, jump, "break");
    if (!is_break && !ast_is(walker->unit, jump, "continue"))
        return FRAME_BODY;
    for (size_t at = walker->frames.count; --at > FRAME_BODY;) {
        NodeKind kind = walker->frames.items[at].node->kind;
        if (kind == NODE_LOOP || (kind == NODE_SWITCH && is_break))
            return at;
    }
    return FRAME_BODY;
}

static void walk_jump(Walker *walker, Node *node) {
    Function *function = walker->function;
    size_t left = frame_left_by(walker, node);
    walker_guard(walker, left + 1, walker->frames.items[left].runs_more);
    if (node->is_backward)
        note_loop(walker, node, walker->frames.items[FRAME_BODY].runs_more);
    if (!node->parts.count)
        return;
    Node *value = node->parts.items[0];
    if (function->returns_reference)
        graph_link(walker->graph, walker_address_of(walker, walk_expression(walker, value)),
                   LINK_COPIES, function->result);
    else
        graph_link(walker->graph, walk_copy(walker, value), LINK_COPIES, function->result);
    walker_guard(walker, FRAME_BODY, function->result);
}

static void walk_assembly(Walker *walker, Node *node) {
    Vertex result = graph_vertex(walker->graph);
    VEC_EACH (operand, &node->parts) {
        Evaluated term = walk_expression(walker, *operand);
        Str constraint = ast_text(walker->unit, (*operand)->first - 1);
        graph_link(walker->graph, term.value, LINK_COPIES, result);
        if (words_occur_in(WORDS("=", "+"), constraint))
            walker_write(walker, term, result);
    }
    if (!walker_check_assembly(walker, node)) {
        walker_expose(walker, result);
        // It can reach shared memory by an address that is just a number.
        walker_expose(walker, walker->memories[HOME_DYNAMIC]);
        graph_link(walker->graph, walker->exposed, LINK_COPIES, result);
        graph_mark(walker->graph, result, PROVENANCE_THREADS);
        walker_lose_track(walker);
    } else if (ast_assembly_has(walker->unit, node, "sync membar fence")) {
        walker_warn_runs(walker, RISK_DEADLOCK);
    }
}

// Whether a lexeme of the statement is doubtful that belongs to no statement within it.
static bool is_doubtful(const Unit *unit, const Node *node) {
    size_t at = node->first;
    for (size_t part = 0; at <= node->last; part++) {
        const Node *inner = part < node->parts.count ? node->parts.items[part] : NULL;
        bool is_nested =
            inner &&
            (node->kind == NODE_BLOCK ||
             (node->kind == NODE_LOOP ? part == LOOP_BODY : node->kind == NODE_IF && part));
        if (inner && !is_nested)
            continue;
        for (size_t end = inner ? inner->first : node->last + 1; at < end; at++)
            if (lexemes_at(&unit->code.lexemes, at)->is_doubtful)
                return true;
        at = inner ? inner->last + 1 : at;
    }
    return false;
}

static void walk_by_kind(Walker *walker, Node *node) {
    switch (node->kind) {
    case NODE_BLOCK:
        VEC_EACH (part, &node->parts)
            walk_statement(walker, *part);
        break;
    case NODE_EXPRESSION:
        walk_expression(walker, node->parts.items[0]);
        break;
    case NODE_IF:
    case NODE_SWITCH:
        walk_branching(walker, node);
        break;
    case NODE_LOOP:
        (ast_runs_once(walker->unit, node) ? walk_once : walk_loop)(walker, node);
        break;
    case NODE_JUMP:
        walk_jump(walker, node);
        break;
    case NODE_ASSEMBLY:
        walk_assembly(walker, node);
        break;
    default:
        walk_clause(walker, node);
    }
}

static void walk_statement(Walker *walker, Node *node) {
    static const Node statement = {NODE_EXPRESSION};
    bool has_doubt = is_doubtful(walker->unit, node);
    bool has_frame = node->kind != NODE_DECLARATIONS;
    if (has_frame)
        node->runs = walker_open(walker, &statement).runs;
    walker->doubts += has_doubt;
    if (walker->doubts)
        walker_lose_track(walker);
    walk_by_kind(walker, node);
    walker->doubts -= has_doubt;
    if (has_frame)
        walker_close(walker);
}

void walk_function(Walker *walker, Function *function) {
    walker->function = function;
    walker->frames.count = 0;
    VEC_PUSH(walker->unit->arena, &walker->frames, (Frame){function->runs, function->runs_more});
    graph_link(walker->graph, function->runs_more, LINK_AFFECTS, function->runs);
    walker_open(walker, NULL);
    VEC_EACH (parameter, &function->parameters) {
        walker_vertex_of(walker, *parameter);
        (*parameter)->depth = FRAME_BODY;
    }
    walk_statement(walker, function->body);
    walker->frames.count = 0;
    walker->function = NULL;
}
