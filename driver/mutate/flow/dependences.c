#include "mutate/flow/dependences.h"

enum { MOST_TARGETS = 1024, MOST_ROUNDS = 200, WORD_BITS = 64 };

// For each vertex, the set of vertices that it may point to.
typedef struct Targets {
    VEC(Vertex) vertices; // by their bits
    size_t width;         // of a set, in words
    uint64_t *sets;
} Targets;

// For each vertex, the vertices at the other ends of its links.
typedef struct Neighbours {
    size_t *starts;
    Vertex *vertices;
} Neighbours;

Vertex graph_vertex(FlowGraph *graph) {
    if (!graph->vertices.count)
        VEC_PUSH(graph->arena, &graph->vertices, (VertexFacts){RISK_DEADLOCK});
    VEC_PUSH(graph->arena, &graph->vertices, (VertexFacts){0});
    return (Vertex)graph->vertices.count - 1;
}

void graph_link(FlowGraph *graph, Vertex from, LinkKind kind, Vertex to) {
    if (from && to)
        VEC_PUSH(graph->arena, &graph->links, (Link){kind, from, to});
}

void graph_warn(FlowGraph *graph, Vertex vertex, MutantRisk risk) {
    if (vertex && graph->vertices.items[vertex].risk < risk)
        graph->vertices.items[vertex].risk = risk;
}

void graph_mark(FlowGraph *graph, Vertex vertex, Provenance provenance) {
    if (graph->vertices.items[vertex].provenance < provenance)
        graph->vertices.items[vertex].provenance = provenance;
}

static uint64_t *set_of(const Targets *targets, Vertex vertex) {
    return targets->sets + vertex * targets->width;
}

// The next vertex from the bit `*at` on that `pointer` may lead to, or 0.
static Vertex next_target(const Targets *targets, Vertex pointer, size_t *at) {
    const uint64_t *set = set_of(targets, pointer);
    while (*at < targets->vertices.count) {
        uint64_t rest = set[*at / WORD_BITS] >> *at % WORD_BITS;
        if (rest) {
            *at += (size_t)__builtin_ctzll(rest) + 1;
            return targets->vertices.items[*at - 1];
        }
        *at += WORD_BITS - *at % WORD_BITS;
    }
    return 0;
}

// Beyond MOST_TARGETS, vertices share a bit, and so count as one memory.
static Targets number_targets(FlowGraph *graph) {
    Targets targets = {0};
    size_t *bits = ARENA_ARRAY(graph->arena, size_t, graph->vertices.count), count = 0;
    for (size_t at = 0, end = graph->links.count; at < end; at++) {
        Vertex vertex = graph->links.items[at].to;
        if (graph->links.items[at].kind != LINK_POINTS || graph->vertices.items[vertex].is_memory)
            continue;
        graph->vertices.items[vertex].is_memory = true;
        bits[vertex] = count++ % MOST_TARGETS;
        if (count <= MOST_TARGETS) {
            VEC_PUSH(graph->arena, &targets.vertices, vertex);
        } else {
            graph_link(graph, vertex, LINK_COPIES, targets.vertices.items[bits[vertex]]);
            graph_link(graph, targets.vertices.items[bits[vertex]], LINK_COPIES, vertex);
        }
    }
    targets.width = targets.vertices.count / WORD_BITS + 1;
    targets.sets = ARENA_ARRAY(graph->arena, uint64_t, graph->vertices.count * targets.width);
    VEC_EACH (link, &graph->links)
        if (link->kind == LINK_POINTS)
            set_of(&targets, link->from)[bits[link->to] / WORD_BITS] |=
                UINT64_C(1) << bits[link->to] % WORD_BITS;
    return targets;
}

static bool add_set(Targets *targets, Vertex from, Vertex to) {
    uint64_t *source = set_of(targets, from), *sum = set_of(targets, to), added = 0;
    for (size_t word = 0; word < targets->width; word++) {
        added |= source[word] & ~sum[word];
        sum[word] |= source[word];
    }
    return added;
}

static bool spread_targets(const FlowGraph *graph, Targets *targets) {
    bool has_grown = false;
    VEC_EACH (link, &graph->links) {
        size_t at = 0;
        Vertex target;
        if (link->kind == LINK_COPIES)
            has_grown |= add_set(targets, link->from, link->to);
        while (link->kind == LINK_LOADS && (target = next_target(targets, link->from, &at)))
            has_grown |= add_set(targets, target, link->to);
        while (link->kind == LINK_STORES && (target = next_target(targets, link->to, &at)))
            has_grown |= add_set(targets, link->from, target);
    }
    return has_grown;
}

// A pointer of unknown origin may read any memory, and nothing may be written through it.
static void link_accesses(FlowGraph *graph, const Targets *targets, Vertex any_memory) {
    VEC_EACH (vertex, &targets->vertices)
        graph_link(graph, *vertex, LINK_AFFECTS, any_memory);
    for (size_t index = 0, end = graph->links.count; index < end; index++) {
        Link link = graph->links.items[index];
        size_t at = 0, count = 0;
        Vertex target;
        for (; link.kind == LINK_LOADS && (target = next_target(targets, link.from, &at)); count++)
            graph_link(graph, target, LINK_AFFECTS, link.to);
        for (; link.kind == LINK_STORES && (target = next_target(targets, link.to, &at)); count++)
            graph_link(graph, link.from, LINK_AFFECTS, target);
        if (link.kind == LINK_LOADS && !count)
            graph_link(graph, any_memory, LINK_AFFECTS, link.to);
        if (link.kind == LINK_STORES && !count)
            graph_warn(graph, link.from, RISK_DEADLOCK);
    }
}

static Neighbours find_neighbours(const FlowGraph *graph, bool is_backward) {
    Neighbours neighbours = {ARENA_ARRAY(graph->arena, size_t, graph->vertices.count + 1),
                             ARENA_ARRAY(graph->arena, Vertex, graph->links.count)};
    VEC_EACH (link, &graph->links)
        neighbours.starts[is_backward ? link->to : link->from] += link->kind <= LINK_COPIES;
    for (size_t vertex = 1; vertex <= graph->vertices.count; vertex++)
        neighbours.starts[vertex] += neighbours.starts[vertex - 1];
    VEC_EACH (link, &graph->links)
        if (link->kind <= LINK_COPIES)
            neighbours.vertices[--neighbours.starts[is_backward ? link->to : link->from]] =
                is_backward ? link->from : link->to;
    return neighbours;
}

// Risks go back to what a vertex depends on, and a provenance goes the other way.
static void spread_facts(FlowGraph *graph, bool is_backward) {
    Neighbours neighbours = find_neighbours(graph, is_backward);
    VEC(Vertex) pending = {0};
    for (Vertex vertex = 1; vertex < graph->vertices.count; vertex++)
        VEC_PUSH(graph->arena, &pending, vertex);
    while (pending.count) {
        Vertex vertex = pending.items[--pending.count];
        VertexFacts facts = graph->vertices.items[vertex];
        for (size_t at = neighbours.starts[vertex]; at < neighbours.starts[vertex + 1]; at++) {
            VertexFacts *other = &graph->vertices.items[neighbours.vertices[at]];
            if (is_backward && other->risk < facts.risk)
                other->risk = facts.risk;
            else if (!is_backward && other->provenance < facts.provenance)
                other->provenance = facts.provenance;
            else
                continue;
            VEC_PUSH(graph->arena, &pending, neighbours.vertices[at]);
        }
    }
}

bool graph_solve(FlowGraph *graph) {
    Vertex any_memory = graph_vertex(graph);
    Targets targets = number_targets(graph);
    int rounds = 0;
    while (spread_targets(graph, &targets))
        if (++rounds == MOST_ROUNDS)
            return false;
    link_accesses(graph, &targets, any_memory);
    spread_facts(graph, false);
    VEC_EACH (vertex, &graph->vertices)
        graph->has_spin_loop |= vertex->waits_at && vertex->provenance >= vertex->waits_at;
    spread_facts(graph, true);
    return true;
}
