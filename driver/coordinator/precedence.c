#include "coordinator/precedence.h"

#include "base/map.h"
#include "base/numbers.h"

typedef struct Vertex Vertex;
typedef VEC(Vertex *) Vertices;

struct Vertex {
    const Test *test;
    int number;     // or NONE if it is not in the batch
    size_t awaited; // how many earlier tests it still waits for
    Vertices followers;
    bool is_free; // it awaits none, and the caller has been told
    bool has_ended, has_failed;
};

struct Precedence {
    Arena *arena;
    Map vertices;  // by the address of the test
    size_t linked; // how many vertices are linked to their predecessors
    Vertices free; // those that wait for nothing
    size_t given;  // how many of those the caller has been given
};

Precedence *precedence_new(Arena *arena) {
    Precedence *precedence = ARENA_NEW(arena, Precedence);
    precedence->arena = arena;
    return precedence;
}

bool precedence_holds(const Test *test) {
    return test->ties && test->ties->after.count;
}

static Vertex *vertex_of(Precedence *precedence, const Test *test) {
    Vertex *vertex = map_get(&precedence->vertices, (Str){(const char *)&test, sizeof(void *)});
    if (!vertex) {
        vertex = ARENA_NEW(precedence->arena, Vertex);
        *vertex = (Vertex){test, NONE, test->ties->after.count};
        map_put(precedence->arena, &precedence->vertices,
                (Str){(const char *)&vertex->test, sizeof(void *)}, vertex);
    }
    return vertex;
}

void precedence_add(Precedence *precedence, const Test *test, int number) {
    if (test->ties)
        vertex_of(precedence, test)->number = number;
}

static void pass_turn(Precedence *precedence, const Vertex *vertex) {
    VEC_EACH (follower, &vertex->followers)
        if (--(*follower)->awaited == 0)
            VEC_PUSH(precedence->arena, &precedence->free, *follower);
}

void precedence_end(Precedence *precedence, const Test *test, bool has_failed) {
    if (!test->ties)
        return;
    Vertex *vertex = vertex_of(precedence, test);
    vertex->has_ended = true;
    vertex->has_failed = has_failed;
    if (vertex->is_free)
        pass_turn(precedence, vertex);
}

// Links each vertex to its predecessors. Tests that are not in the batch get vertices too, which
// are then linked in turn.
static void link_vertices(Precedence *precedence) {
    while (precedence->linked < precedence->vertices.entries.count) {
        Vertex *vertex = precedence->vertices.entries.items[precedence->linked++].value;
        VEC_EACH (earlier, &vertex->test->ties->after) {
            Vertex *before = vertex_of(precedence, *earlier);
            VEC_PUSH(precedence->arena, &before->followers, vertex);
        }
        if (!vertex->awaited)
            VEC_PUSH(precedence->arena, &precedence->free, vertex);
    }
}

bool precedence_next(Precedence *precedence, int *number, const Test **lack) {
    link_vertices(precedence);
    while (precedence->given < precedence->free.count) {
        Vertex *vertex = precedence->free.items[precedence->given++];
        vertex->is_free = true;
        if (vertex->number == NONE || vertex->has_ended) {
            pass_turn(precedence, vertex);
        } else if (precedence_holds(vertex->test)) {
            *number = vertex->number;
            *lack = NULL;
            VEC_EACH (set_up, &vertex->test->ties->set_ups)
                if (!*lack && vertex_of(precedence, *set_up)->has_failed)
                    *lack = *set_up;
            return true;
        }
    }
    return false;
}
