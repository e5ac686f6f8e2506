// An expression is bound to a Term, planned as a graph for each region of the target, and computed
// in boxes. plan/graph.h and compute/evaluator.h explain the last two.
#include "formula/fill.h"

#include "base/hash.h"
#include "formula/compute/boxes.h"
#include "formula/plan/tiling.h"

// Past so many splits of one selection, each region is computed as it is.
enum { MAX_SPLITS = 128 };

typedef struct Regions Regions;
struct Regions {
    const Term *term;
    const Vectors *vectors;
    int splits;
    bool (*use)(Regions *, Arena *, const FormulaPlan *);
    Computation *computation;
    Output *output;
    double nanoseconds;
};

static bool plan_each(Regions *regions, const Region *region) {
    Arena arena = {0};
    FormulaPlan plan = formula_plan(&arena, regions->vectors, regions->term, region);
    bool splits = plan.wish.period && regions->splits++ < MAX_SPLITS;
    bool done = splits || regions->use(regions, &arena, &plan);
    arena_release(&arena);
    Region pieces[3];
    int count = splits ? region_split(region, plan.wish, pieces) : 0;
    for (int i = 0; i < count && done; i++)
        done = plan_each(regions, &pieces[i]);
    return done;
}

// Reductions that are certain to pass the limit are refused before they start.
static bool compute_region(Regions *regions, Arena *arena, const FormulaPlan *plan) {
    Computation *computation = regions->computation;
    if (plan->region->first_output > regions->output->failed_at)
        return true;
    if (plan->terms > 0 && plan->terms + (double)computation->terms > MAX_SUM_TERMS)
        return computation_refuse_terms(computation);
    return boxes_compute(arena, computation, plan, regions->output);
}

static const Vectors *vectors_of(const Scope *scope) {
    return scope->vectors ? scope->vectors : vectors_supported(0);
}

static bool compute(Scope *scope, const Term *term, const FillTarget *target, void *out) {
    Computation computation = {scope, vectors_of(scope), PTHREAD_MUTEX_INITIALIZER,
                               .terms = scope->terms};
    Output output = {target->name, target->type, out, SIZE_MAX};
    Regions regions = {term, computation.vectors, .use = compute_region, &computation, &output};
    Region region = region_of(&target->selection);
    bool done = plan_each(&regions, &region);
    scope->terms = computation.terms;
    scope->read_given_nan |= computation.read_given_nan;
    if (done && output.failed_at != SIZE_MAX) {
        const char *fault = buf_str(&output.fault).ptr;
        done = output.is_wrong_result ? scope_failure(scope, "%s", fault)
                                      : scope_error(scope, "%s", fault);
    }
    buf_release(&output.fault);
    return done;
}

bool formula_fill(Scope *scope, const Formula *formula, const FillTarget *target, void *out) {
    Arena arena = {0};
    TermOptions options = {&target->shape, scalar_is_real(target->type) || target->draws_reals,
                           hash_of(str_of(target->name)).low};
    const Term *term = term_bind(&arena, scope, formula, options);
    bool done = term && (!selection_count(&target->selection) || compute(scope, term, target, out));
    arena_release(&arena);
    return done;
}

bool formula_type(Scope *scope, const Formula *formula, const FillTarget *target, Scalar *type) {
    Arena arena = {0};
    const Term *term =
        term_bind(&arena, scope, formula, (TermOptions){&target->shape, target->draws_reals});
    if (term)
        *type = term->type;
    arena_release(&arena);
    return term;
}

// Stand-ins for the buffers and properties that an estimate cannot know. They are integers, since
// those are allowed wherever reals are.
static bool guess_view(Scope *scope, size_t buffer, bool initial, BufferView *view) {
    (void)scope, (void)buffer, (void)initial;
    *view = (BufferView){"", {SCALAR_INT, 1, 1}, MAX_BUFFER_BYTES, .shape = {MAX_RANK}};
    for (int axis = 0; axis < MAX_RANK; axis++)
        view->shape.extents[axis] = UINT16_MAX;
    return true;
}

static bool guess_property(Scope *scope, const char *name, int64_t *value) {
    (void)scope, (void)name;
    *value = 1024;
    return true;
}

static bool estimate_region(Regions *regions, Arena *arena, const FormulaPlan *plan) {
    regions->nanoseconds += tiling_choose(arena, plan).nanoseconds;
    return true;
}

// The whole shape is planned. A part of it costs its share, and at least what one element does.
double formula_cost(const Scope *scope, const Formula *formula, const Shape *shape, size_t count) {
    Arena arena = {0};
    Diag unheard = {0};
    Scope quiet = {&unheard, .device = scope->device, .bindings = scope->bindings,
                   .view = guess_view, .launch_property = guess_property};
    const Term *term =
        term_bind(&arena, &quiet, formula, (TermOptions){shape, .is_estimate = true});
    Regions whole = {term, vectors_of(&quiet), .use = estimate_region}, one = whole;
    size_t total = shape_count(shape);
    if (term && count && total) {
        Selection selection = selection_whole(shape);
        Region region = region_of(&selection);
        plan_each(&whole, &region);
        whole.nanoseconds *= (double)count / (double)total;
        if (count < total)
            plan_each(&one, &(Region){0});
    }
    diag_release(&unheard);
    arena_release(&arena);
    return whole.nanoseconds + one.nanoseconds;
}

bool formula_value(Scope *scope, const Formula *formula, Number *number) {
    *number = formula->number;
    if (formula->kind == FORMULA_NUMBER)
        return true;
    Arena arena = {0};
    FillTarget target = {""};
    const Term *term = term_bind(&arena, scope, formula, (TermOptions){&target.shape});
    if (term) {
        *number = (Number){term->type, term->value};
        target.type = widest_of(term->type);
    }
    bool done =
        term && (term->kind == FORMULA_NUMBER || compute(scope, term, &target, &number->cell));
    arena_release(&arena);
    return done;
}

bool formula_count(Scope *scope, const Formula *formula, const char *what, size_t least,
                   size_t most, size_t *count) {
    Number number;
    Cell whole;
    if (!formula_value(scope, formula, &number))
        return false;
    double value = number_real(number);
    if (!number_whole(number, &whole))
        return scope_error(scope, "%s is %g, and must be a whole number", what, value);
    if (value < 0 || whole.bits < least)
        return scope_error(scope, "%s is %.0f, and must be at least %zu", what, value, least);
    if (whole.bits > most)
        return scope_error(scope, "%s is %.0f, past the limit of %zu", what, value, most);
    *count = whole.bits;
    return true;
}
