// Computes the nodes of a plan over a box, which is a range (a stretch) of each variable. Each
// thread has its own evaluator. A node's values are an array of cells, one for each point of its
// axes in the box. A request for them comes with `need`, a mask of the same layout that is nonzero
// where the value will be used, or NULL if all will. The other cells are computed too, but they may
// hold anything, never fail and have no effect.
#pragma once

#include "formula/plan/plan.h"

#include <pthread.h>
#include <stdatomic.h>

// What the threads of one computation share.
typedef struct Computation {
    Scope *scope;
    const Vectors *vectors;
    pthread_mutex_t lock; // over the scope and the poison watches
    atomic_bool stopped;  // the reason has been reported
    atomic_bool read_given_nan;
    _Atomic int64_t terms;
} Computation;

// An array that grows as needed, and then loses its contents. A zeroed one is empty.
typedef struct Cells {
    Cell *items;
    size_t room;
} Cells;

typedef struct NodeState {
    Cells values;
    uint64_t computed_at; // by the evaluator's clock; 0 if the values are invalid
    bool is_whole;        // all of them were needed
    Cells need;           // those that were, if not all
    Cells scratch;
    void *own; // for the node's step
} NodeState;

typedef struct Evaluator Evaluator;
// Computes a node of one kind into `out`. It is false after evaluator_fail, or when stopped.
typedef bool Step(Evaluator *, const Node *, const Cell *need, Cell *out, size_t count);

struct Evaluator {
    Arena *arena;
    Computation *computation;
    const Vectors *vectors;
    Step *const *steps; // by kind
    size_t room;
    NodeState *states;
    uint64_t from[MAX_VARIABLES];
    size_t counts[MAX_VARIABLES];
    uint64_t clock, moved_at[MAX_VARIABLES], resized_at[MAX_VARIABLES];
    size_t unspent;       // cells of work not yet reported to scope_spend
    Buf fault;            // the latest
    bool is_wrong_result; // the fault is the kernel's, and not the script's
};

void evaluator_set_stretch(Evaluator *evaluator, int variable, uint64_t from, size_t count);
// Whether all of these variables have kept their stretch since that time.
bool evaluator_is_unmoved(const Evaluator *evaluator, Axes axes, uint64_t since);
// The values stay until the stretch of one of the node's variables changes. NULL on failure.
const Cell *evaluate(Evaluator *evaluator, const Node *node, const Cell *need);

// Room for `count` cells and a vector's slack.
Cell *evaluator_reserve(Evaluator *evaluator, Cells *cells, size_t count);
// Records a fault of the script, and is false.
bool evaluator_fail(Evaluator *evaluator, const char *format, ...) PRINTF_LIKE(2, 3);
// Counts work, and is false if the computation has to stop.
bool evaluator_spend(Evaluator *evaluator, size_t cells);
// Counts a reduction's terms before they are computed, and refuses them if they are too many.
bool computation_add_terms(Computation *computation, const Node *reduction, double terms);
// Stops the computation, and is false.
bool computation_refuse_terms(Computation *computation);
#define TOO_MANY_TERMS "the reductions are past the limit of %lld terms"

static inline size_t evaluator_volume(const Evaluator *evaluator, Axes axes) {
    size_t volume = 1;
    AXES_EACH (variable, axes)
        volume *= evaluator->counts[variable];
    return volume;
}

static inline bool is_needed(const Cell *need, size_t at) {
    return !need || need[at].bits;
}
