#include "formula/compute/boxes.h"

#include "formula/compute/cellwise.h"
#include "formula/compute/elements.h"
#include "formula/compute/layout.h"
#include "formula/compute/reduce.h"
#include "formula/plan/tiling.h"
#include "os/parallel.h"

enum { ITEM_NANOSECONDS = 200000 };

static Step *const steps[NODE_KIND_COUNT] = {
    [NODE_LINEAR] = compute_linear,   [NODE_SPREAD] = compute_spread,
    [NODE_ELEMENT] = compute_element, [NODE_CAST] = compute_cast,
    [NODE_BITS] = compute_bits,       [NODE_OPERATION] = compute_operation,
    [NODE_CHOICE] = compute_choice,   [NODE_REDUCTION] = compute_reduction,
};

// An evaluator and its memory. One thread at a time uses it.
typedef struct Desk Desk;
struct Desk {
    Evaluator evaluator;
    Arena arena;
    Cells encoded;
    pthread_t last_user;
    Desk *next_free;
};

typedef struct Boxes {
    Arena *arena;
    Computation *computation;
    const FormulaPlan *plan;
    Output *output;
    Tiling tiling;
    size_t per_item;
    Desk *free_desks; // under the computation's lock, as is the arena
} Boxes;

// With only one desk, it allocates from the caller's arena, which is cheaper for a small region.
static Desk *new_desk(Boxes *boxes, bool is_alone) {
    Desk *desk = ARENA_NEW(boxes->arena, Desk);
    Evaluator *evaluator = &desk->evaluator;
    evaluator->arena = is_alone ? boxes->arena : &desk->arena;
    evaluator->computation = boxes->computation;
    evaluator->vectors = boxes->computation->vectors;
    evaluator->steps = steps;
    evaluator->room = boxes->tiling.room;
    evaluator->states = ARENA_ARRAY(evaluator->arena, NodeState, boxes->plan->node_count);
    return desk;
}

// A thread prefers the desk that it had last, whose arrays are still in its core's cache.
static Desk *take_desk(Boxes *boxes) {
    pthread_mutex_lock(&boxes->computation->lock);
    Desk **link = &boxes->free_desks;
    while (*link && (*link)->next_free && !pthread_equal((*link)->last_user, pthread_self()))
        link = &(*link)->next_free;
    Desk *desk = *link;
    if (desk)
        *link = desk->next_free;
    else
        desk = new_desk(boxes, boxes->tiling.box_count <= boxes->per_item);
    pthread_mutex_unlock(&boxes->computation->lock);
    return desk;
}

static void put_desk(Boxes *boxes, Desk *desk) {
    pthread_mutex_lock(&boxes->computation->lock);
    desk->last_user = pthread_self();
    desk->next_free = boxes->free_desks;
    boxes->free_desks = desk;
    pthread_mutex_unlock(&boxes->computation->lock);
}

static void enter_box(const Boxes *boxes, Evaluator *evaluator, size_t number) {
    const Region *region = boxes->plan->region;
    for (int each = 0; each < region->count; each++) {
        int variable = boxes->tiling.order[each];
        size_t extent = region->variables[variable].extent, most = boxes->tiling.counts[variable];
        size_t along = (extent - 1) / most + 1, from = number % along * most;
        evaluator_set_stretch(evaluator, variable, from,
                              extent - from < most ? extent - from : most);
        number /= along;
    }
}

// The index of the box's first element: in the output, or else the flat one in the target.
static size_t start_of_box(const Region *region, const Evaluator *evaluator, bool in_output) {
    size_t start = in_output ? region->first_output : region->first_index;
    for (int each = 0; each < region->count; each++) {
        const Variable *variable = &region->variables[each];
        start += evaluator->from[each] * (in_output ? variable->output_step : variable->index_step);
    }
    return start;
}

// Computes one box. After a failure, the message is accurate only if the box has one element.
static bool fill_box(const Boxes *boxes, Desk *desk) {
    Evaluator *evaluator = &desk->evaluator;
    const FormulaPlan *plan = boxes->plan;
    const Output *output = boxes->output;
    size_t count = evaluator_volume(evaluator, plan->root->axes);
    const Cell *values =
        evaluator_spend(evaluator, count) ? evaluate(evaluator, plan->root, NULL) : NULL;
    if (!values)
        return false;
    const Cell *bits = values;
    if (scalar_is_real(plan->type) ? output->type != SCALAR_DOUBLE : scalar_is_real(output->type)) {
        Cell *encoded = evaluator_reserve(evaluator, &desk->encoded, count);
        size_t done =
            cells_encode(evaluator, plan->type, output->type, false, encoded, values, NULL, count);
        if (done < count)
            return evaluator_fail(
                evaluator, "%s[%zu] is an integer, and cannot be %g; int(x) truncates",
                output->name, start_of_box(plan->region, evaluator, false), values[done].real);
        bits = encoded;
    }
    uint64_t output_steps[MAX_REGION_VARIABLES];
    for (int each = 0; each < plan->region->count; each++)
        output_steps[each] = plan->region->variables[each].output_step;
    size_t size = scalar_facts[output->type].size;
    char *first = output->bytes + start_of_box(plan->region, evaluator, true) * size;
    layout_scatter(evaluator, (Strided){first, size, plan->root->axes, output_steps}, bits,
                   plan->root->axes);
    return true;
}

// Finds the first failing element of a failed box by halving it, and records that element's fault.
static void note_fault(const Boxes *boxes, Desk *desk) {
    Evaluator *evaluator = &desk->evaluator;
    Computation *computation = boxes->computation;
    for (int variable = boxes->plan->region->count; variable-- > 0;) {
        while (evaluator->counts[variable] > 1 && !computation->stopped) {
            size_t from = evaluator->from[variable], count = evaluator->counts[variable];
            evaluator_set_stretch(evaluator, variable, from, count / 2);
            if (fill_box(boxes, desk))
                evaluator_set_stretch(evaluator, variable, from + count / 2, count - count / 2);
        }
    }
    BUG_UNLESS(!fill_box(boxes, desk));
    Output *output = boxes->output;
    size_t place = start_of_box(boxes->plan->region, evaluator, true);
    pthread_mutex_lock(&computation->lock);
    if (!computation->stopped && place < output->failed_at) {
        output->failed_at = place;
        output->is_wrong_result = evaluator->is_wrong_result;
        buf_release(&output->fault);
        buf_add(&output->fault, buf_str(&evaluator->fault));
    }
    pthread_mutex_unlock(&computation->lock);
}

static void fill_item(void *context, size_t item) {
    Boxes *boxes = context;
    Desk *desk = take_desk(boxes);
    size_t first = item * boxes->per_item, end = first + boxes->per_item;
    for (size_t number = first;
         number < end && number < boxes->tiling.box_count && !boxes->computation->stopped;
         number++) {
        enter_box(boxes, &desk->evaluator, number);
        if (start_of_box(boxes->plan->region, &desk->evaluator, true) < boxes->output->failed_at &&
            !fill_box(boxes, desk))
            note_fault(boxes, desk);
    }
    put_desk(boxes, desk);
}

bool boxes_compute(Arena *arena, Computation *computation, const FormulaPlan *plan,
                   Output *output) {
    Boxes boxes = {arena, computation, plan, output, tiling_choose(arena, plan)};
    boxes.per_item = (size_t)(ITEM_NANOSECONDS / boxes.tiling.box_nanoseconds) + 1;
    parallel_each((boxes.tiling.box_count - 1) / boxes.per_item + 1, fill_item, &boxes);
    for (Desk *desk = boxes.free_desks; desk; desk = desk->next_free) {
        if (!computation->stopped && !scope_spend(computation->scope, desk->evaluator.unspent))
            computation->stopped = true;
        buf_release(&desk->evaluator.fault);
        arena_release(&desk->arena);
    }
    return !computation->stopped;
}
