#include "formula/plan/tiling.h"

enum {
    SMALL_BOX = 1024,        // its nodes stay in the fastest cache
    SMALL_REDUCED_BOX = 256, // the same, with room for several terms of each element
    LARGE_BOX = 65536,
    CELLS_OF_A_THREAD = 2 << 20, // in all its nodes
    LONG_BOX_NANOSECONDS = 2000000,
    NODE_NANOSECONDS = 30,
    MAX_COSTS = 32,
};

// Nanoseconds for each point of some of the region's variables.
typedef struct Cost {
    Axes axes;
    double each;
    double reduced; // the part of it that is inside reductions
} Cost;

typedef struct Survey {
    const Region *region;
    Axes all;
    bool *seen; // by node
    size_t arrays;
    int cost_count;
    Cost costs[MAX_COSTS];
} Survey;

static void add_cost(Survey *survey, Axes axes, double each) {
    int at = 0;
    while (at < survey->cost_count && survey->costs[at].axes != (axes & survey->all))
        at++;
    if (at == MAX_COSTS)
        at--;
    else if (at == survey->cost_count)
        survey->costs[survey->cost_count++] = (Cost){axes & survey->all};
    survey->costs[at].each += each;
    survey->costs[at].reduced += axes & ~survey->all ? each : 0;
}

static double cost_of_cell(const Node *node) {
    if (node->kind == NODE_ELEMENT)
        return node->address ? 0.4 : 1.5;
    if (node->kind != NODE_OPERATION)
        return node_is_constant(node) ? 0 : 0.2;
    const Operation *operation = node->operation;
    if (scalar_is_real(node->operand_type) && !operation->on_real)
        return node->vector ? 3 : 80;
    return node->vector && !operation->demand ? 0.2 : 2;
}

// A transposed read uses whole cache lines only if the box is wide along the variable in which the
// buffer is contiguous.
static void add_cost_of_lines(Survey *survey, const Node *node) {
    const Node *address = node->address;
    if (!address || !(address->depends & survey->all & 1) || address->steps[0] < 16)
        return;
    AXES_EACH (variable, address->depends & survey->all)
        if (address->steps[variable] == 1)
            add_cost(survey, node->axes & ~AXIS(variable), 4 * node->points);
}

static void visit(Survey *survey, const Node *node) {
    if (survey->seen[node->id])
        return;
    survey->seen[node->id] = true;
    survey->arrays++;
    add_cost(survey, node->axes, cost_of_cell(node) * node->points);
    add_cost_of_lines(survey, node);
    for (int i = 0; i < (node->address ? 0 : node->product ? 2 : node->arity); i++)
        visit(survey, node->operands[i]);
    if (node->kind != NODE_REDUCTION)
        return;
    const Node *term = node->operands[2];
    int factors = node->product ? node->product->form.factor_count : 0;
    add_cost(survey, term->axes, (factors ? 0.02 * factors : 0.4) * term->points);
    for (int i = 0; i < factors; i++) {
        const Node *factor = node->product->factors[i];
        add_cost(survey, factor->axes, 0.5 * factor->points);
        visit(survey, factor);
    }
}

static double volume_of(Axes axes, const size_t *counts) {
    double volume = 1;
    AXES_EACH (variable, axes)
        volume *= (double)counts[variable];
    return volume;
}

// What depends on no variable is computed once, and so is left out.
static double cost_of_box(const Survey *survey, const size_t *counts) {
    double total = 0;
    for (const Cost *cost = survey->costs; cost < survey->costs + survey->cost_count; cost++)
        total += cost->axes ? cost->each * volume_of(cost->axes, counts) : 0;
    return total;
}

static size_t doubled(const Survey *survey, const size_t *counts, int variable) {
    size_t extent = survey->region->variables[variable].extent;
    return 2 * counts[variable] < extent ? 2 * counts[variable] : extent;
}

// The variable along which a longer box saves the most for each element, or -1 if none saves much.
static int best_growth(const Survey *survey, size_t *counts) {
    int best = -1;
    double least = 0.96 * cost_of_box(survey, counts) / volume_of(survey->all, counts);
    for (int variable = 0; variable < survey->region->count; variable++) {
        size_t old = counts[variable];
        counts[variable] = doubled(survey, counts, variable);
        double cost = cost_of_box(survey, counts) / volume_of(survey->all, counts);
        counts[variable] = old;
        if (cost < least) {
            least = cost * (1 - 1e-6);
            best = variable;
        }
    }
    return best;
}

// A box first grows along the fastest variables, where memory is contiguous. It then grows wherever
// that lets more work be shared. Otherwise it stays small enough for the cache, and for many
// threads.
static void grow_box(const Survey *survey, Tiling *tiling) {
    bool reduces = false;
    for (int i = 0; i < survey->cost_count; i++)
        reduces |= survey->costs[i].axes == survey->all && survey->costs[i].reduced > 0;
    double dense = reduces ? 16 : 128, small = reduces ? SMALL_REDUCED_BOX : SMALL_BOX;
    size_t *counts = tiling->counts;
    for (double volume; 2 * (volume = volume_of(survey->all, counts)) <= (double)tiling->room;) {
        int fastest = 0;
        while (fastest < survey->region->count &&
               counts[fastest] == survey->region->variables[fastest].extent)
            fastest++;
        if (fastest == survey->region->count)
            return;
        int best = best_growth(survey, counts);
        if (best < 0 && (2 * volume > small || cost_of_box(survey, counts) > LONG_BOX_NANOSECONDS))
            return;
        int variable = best < 0 || volume < dense ? fastest : best;
        counts[variable] = doubled(survey, counts, variable);
    }
}

// A node keeps its values as long as its own variables do not move, so the variables of costly
// reductions are made to move least often.
static void order_variables(const Survey *survey, Tiling *tiling) {
    double weights[MAX_REGION_VARIABLES] = {0};
    for (const Cost *cost = survey->costs; cost < survey->costs + survey->cost_count; cost++)
        AXES_EACH (variable, cost->axes == survey->all ? 0 : cost->axes)
            weights[variable] += cost->reduced * volume_of(cost->axes, tiling->counts);
    for (int variable = 0; variable < survey->region->count; variable++) {
        int at = variable;
        for (; at > 0 && weights[tiling->order[at - 1]] > weights[variable]; at--)
            tiling->order[at] = tiling->order[at - 1];
        tiling->order[at] = variable;
    }
}

Tiling tiling_choose(Arena *arena, const FormulaPlan *plan) {
    const Region *region = plan->region;
    Survey survey = {region, plan->root->axes, ARENA_ARRAY(arena, bool, plan->node_count)};
    visit(&survey, plan->root);
    add_cost(&survey, survey.all, 0.4);
    size_t room = CELLS_OF_A_THREAD / (survey.arrays + 1);
    Tiling tiling = {.box_count = 1, .room = room < LARGE_BOX ? room : LARGE_BOX};
    bool is_small = region_size(region) <= SMALL_REDUCED_BOX / 2;
    for (int each = 0; each < region->count; each++)
        tiling.counts[each] = is_small ? region->variables[each].extent : 1;
    if (!is_small || cost_of_box(&survey, tiling.counts) > LONG_BOX_NANOSECONDS) {
        for (int each = 0; each < region->count; each++)
            tiling.counts[each] = 1;
        grow_box(&survey, &tiling);
    }
    order_variables(&survey, &tiling);
    for (int each = 0; each < region->count; each++)
        tiling.box_count *= (region->variables[each].extent - 1) / tiling.counts[each] + 1;
    tiling.box_nanoseconds =
        cost_of_box(&survey, tiling.counts) + (double)survey.arrays * NODE_NANOSECONDS;
    tiling.nanoseconds = tiling.box_nanoseconds * (double)tiling.box_count;
    for (int i = 0; i < survey.cost_count; i++)
        tiling.nanoseconds += survey.costs[i].axes ? 0 : survey.costs[i].each;
    return tiling;
}
