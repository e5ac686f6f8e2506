#include "launch/expect.h"

#include "base/rounding.h"
#include "launch/buffers.h"
#include "launch/contents.h"
#include "launch/data_files.h"
#include "launch/differences.h"
#include "launch/screen.h"
#include "launch/spoilers.h"
#include "launch/unordered.h"
#include "launch/values.h"
#include "os/pages.h"

#include <math.h>

typedef struct Comparison {
    Execution *execution;
    const CheckPlan *plan;
    Arena scratch;
    BufferView view;
    FillTarget target;
    Values values;    // the plan's, computed only where its condition holds
    Screening arrays; // the selected elements
    char *wanted;
    const char *counts; // with a condition, a byte for each of them
    double nmse;
    Differences found;
    bool nan_is_meant, met_stray_nan;
    bool shares_golden; // an earlier check has just given its file new values
} Comparison;

static bool read_bound(Scope *scope, const Formula *formula, const char *what, size_t *bound) {
    return !formula || formula_count(scope, formula, what, 0, SIZE_MAX - 1, bound);
}

// `place` is the buffer's name, with a [:] for each dimension before this one.
static bool read_range(Scope *scope, const RangePlan *plan, const char *place, size_t extent,
                       const char *whose, Range *range) {
    size_t from = 0, to = extent, step = 1;
    if (!read_bound(scope, plan->from, "the start of the range", &from) ||
        !read_bound(scope, plan->to, "the end of the range", &to) ||
        (plan->step && !formula_count(scope, plan->step, "the step", 1, SIZE_MAX, &step)))
        return false;
    if (plan->single)
        to = from + 1;
    if (to > extent)
        return scope_error(scope, "%s[%zu:%zu] is outside the %s %zu elements", place, from, to,
                           whose, extent);
    if (from >= to)
        return scope_error(scope, "%s[%zu:%zu] is empty, so nothing would be checked", place, from,
                           to);
    size_t count = (to - from - 1) / step + 1;
    *range = (Range){from, count > 1 ? step : 1, count};
    return true;
}

static bool read_selection(Comparison *comparison) {
    Scope *scope = &comparison->execution->scope;
    const BufferView *view = &comparison->view;
    const CheckPlan *plan = comparison->plan;
    Selection *selection = &comparison->target.selection;
    size_t count = plan->ranges.count;
    *selection = !count       ? contents_whole(view)
                 : count == 1 ? selection_flat(view->count, (Range){0})
                              : selection_whole(&view->shape);
    if (count > (size_t)selection->frame.rank)
        return scope_error(scope, "this has %zu ranges, and the shape is %s%s", count, view->name,
                           shape_text(&comparison->scratch, &view->shape));
    const char *place = view->name;
    for (size_t axis = 0; axis < count; axis++) {
        if (!read_range(scope, &plan->ranges.items[axis], place, selection->frame.extents[axis],
                        count > 1 ? "dimension's" : "buffer's", &selection->ranges[axis]))
            return false;
        place = str_printf(&comparison->scratch, "%s[:]", place);
    }
    comparison->arrays.count = selection_count(selection);
    return true;
}

// Leaves the bound as it is, if the option was left out.
static bool read_tolerance(Scope *scope, const Formulas *given, const char *name, double *bound) {
    Number number;
    if (!given->count)
        return true;
    if (!formula_value(scope, given->items[0], &number))
        return false;
    *bound = number_real(number);
    return *bound >= 0 || scope_error(scope, "%s=%g must be zero or more", name, *bound);
}

static bool read_tolerances(Comparison *comparison) {
    Scope *scope = &comparison->execution->scope;
    const CheckPlan *plan = comparison->plan;
    Tolerance *tolerance = &comparison->arrays.tolerance;
    tolerance->gaps_of_wanted = plan->ulp_of_wanted;
    if (plan->is_close)
        tolerance_set_close(tolerance, comparison->target.type);
    return read_tolerance(scope, &plan->ulp, "ulp", &tolerance->ulp) &&
           read_tolerance(scope, &plan->abs, "abs", &tolerance->abs) &&
           read_tolerance(scope, &plan->rel, "rel", &tolerance->rel) &&
           read_tolerance(scope, &plan->base, "atol", &tolerance->base) &&
           read_tolerance(scope, &plan->slope, "rtol", &tolerance->slope) &&
           read_tolerance(scope, &plan->nmse, "nmse", &comparison->nmse);
}

static size_t byte_count(const Comparison *comparison) {
    return comparison->arrays.count * scalar_facts[comparison->target.type].size;
}

static void gather_results(Comparison *comparison) {
    const Selection *selection = &comparison->target.selection;
    const char *all = buffer_dense(&comparison->scratch, &comparison->view);
    Placement whole =
        placement_of_dense(&selection->frame, scalar_facts[comparison->target.type].size);
    Placement part = placement_select(&whole, selection);
    comparison->arrays.got = all + part.offset;
    if (placement_is_dense(&part))
        return;
    char *got = pages_alloc(&comparison->scratch, byte_count(comparison));
    placement_gather(&part, all, got);
    comparison->arrays.got = got;
}

static const Formula *only_where(Arena *arena, const Formula *condition, const Formula *value) {
    Formula *choice = ARENA_NEW(arena, Formula);
    *choice =
        (Formula){FORMULA_CHOICE, (condition->depth > value->depth ? condition : value)->depth + 1,
                  .spells_nan = value->spells_nan,
                  .operands = {condition, value, formula_of_number(arena, (Number){SCALAR_INT})}};
    return choice;
}

static bool find_counted(Comparison *comparison) {
    Arena *arena = &comparison->scratch;
    const Formula *condition = comparison->plan->condition;
    FillTarget target = comparison->target;
    size_t *checked = &comparison->found.mismatch.checked;
    char *counts = pages_alloc(arena, comparison->arrays.count);
    target.type = SCALAR_UCHAR;
    if (!formula_fill(
            &comparison->execution->scope,
            only_where(arena, condition, formula_of_number(arena, (Number){SCALAR_INT, {1}})),
            &target, counts))
        return false;
    comparison->counts = counts;
    for (size_t i = 0; i < comparison->arrays.count; i++)
        *checked -= !counts[i];
    if (comparison->values.kind == VALUES_FORMULA) {
        const Formula *wanted = only_where(arena, condition, comparison->values.items.items[0]);
        comparison->values.items = (Formulas){0};
        VEC_PUSH(arena, &comparison->values.items, wanted);
    }
    return *checked || scope_error(&comparison->execution->scope,
                                   "`where` holds for no element, so nothing would be checked");
}

// Elements that the condition leaves out become zeros on both sides, so they match.
static const char *blank_uncounted(Comparison *comparison, char *to, const char *from) {
    ElementType type = {comparison->target.type, 1, 1};
    for (size_t i = 0; i < comparison->arrays.count; i++)
        element_store(type, to, i, comparison->counts[i] ? element_load(type, from, i) : 0);
    return to;
}

// Under --update-golden the results become the wanted values, so only elements that were never
// written or are NaN can fail.
static bool find_wanted(Comparison *comparison) {
    Execution *execution = comparison->execution;
    const Values *values = &comparison->values;
    char *wanted = comparison->wanted = pages_alloc(&comparison->scratch, byte_count(comparison));
    comparison->arrays.wanted = wanted;
    if (comparison->counts)
        comparison->arrays.got =
            blank_uncounted(comparison, pages_alloc(&comparison->scratch, byte_count(comparison)),
                            comparison->arrays.got);
    if (execution->sweep->script->options.update_golden && data_file_is_golden(comparison->plan)) {
        comparison->nan_is_meant = comparison->plan->nan_equal;
        comparison->shares_golden = data_file_is_updated(execution, values);
        if (!comparison->shares_golden)
            data_file_update(execution, values, &comparison->target, comparison->arrays.got);
    }
    execution->scope.read_given_nan = false;
    if (!values_fill(execution, values, &comparison->target, wanted))
        return false;
    if (comparison->counts)
        blank_uncounted(comparison, wanted, wanted);
    return true;
}

// A NaN that the script put in an input may rightly spread to the results. A NaN that arithmetic
// made, as from an overflow, is not accepted, since it would match a kernel that went wrong in the
// same way.
static bool is_nan_meant(Comparison *comparison, size_t index) {
    Scope *scope = &comparison->execution->scope;
    if (comparison->nan_is_meant || !scope->read_given_nan)
        return comparison->nan_is_meant;
    Scope before = *scope;
    FillTarget one = comparison->target;
    uint64_t bits = 0;
    one.selection = selection_flat(comparison->view.count, (Range){index, 1, 1});
    scope->read_given_nan = false;
    bool meant = values_fill(comparison->execution, &comparison->values, &one, (char *)&bits) &&
                 scope->read_given_nan;
    scope->read_given_nan = true;
    scope->terms = before.terms;
    return meant;
}

static void compare_element(Comparison *comparison, size_t place) {
    const Screening *arrays = &comparison->arrays;
    ElementType type = {arrays->type, 1, 1};
    uint64_t got = element_load(type, arrays->got, place);
    uint64_t wanted = element_load(type, arrays->wanted, place);
    bool holds_poison = arrays->poisoned && got == arrays->poison;
    bool close = got == wanted || compare_accepts(type.scalar, got, wanted, &arrays->tolerance);
    if (close && !holds_poison && !scalar_is_nan(type.scalar, wanted))
        return;
    size_t index = selection_index(&comparison->target.selection, place);
    if (close && scalar_is_nan(type.scalar, wanted) && !is_nan_meant(comparison, index)) {
        comparison->met_stray_nan = true;
        close = false;
    }
    if (!close || (holds_poison && !poison_excuses(comparison->view.watch, index)))
        differences_add(&comparison->found, (Difference){index, got, wanted, holds_poison});
}

static void compare_elements(Comparison *comparison) {
    const bool *passes = screen_pieces(&comparison->scratch, &comparison->arrays);
    for (size_t place = 0; place < comparison->arrays.count; place++) {
        if (passes[place / SCREEN_PIECE])
            place += SCREEN_PIECE - 1;
        else
            compare_element(comparison, place);
    }
}

// Checks nmse=. Within the bound, any finite value passes and this returns NULL. Otherwise it
// returns the headline, and the elements to show are those that are off by more than the mean.
static const char *weigh_squares(Comparison *comparison) {
    SquareSums sums = screen_sum_squares(&comparison->scratch, &comparison->arrays);
    Tolerance *tolerance = &comparison->arrays.tolerance;
    if (comparison->nmse > 0 && sums.errors <= comparison->nmse * sums.wanted) {
        tolerance->abs = INFINITY;
        return NULL;
    }
    double mean = sqrt(sums.errors / (double)comparison->found.mismatch.checked) / sums.scale;
    const bool *passes = screen_pieces(&comparison->scratch, &comparison->arrays);
    if (!sums.errors || !memchr(passes, false, divide_up(comparison->arrays.count, SCREEN_PIECE)))
        return NULL;
    if (isfinite(mean) && !tolerance->ulp && !tolerance->rel && !tolerance->slope &&
        !tolerance->base && !tolerance->abs)
        tolerance->abs = mean * (1 - 1e-6);
    return str_printf(&comparison->scratch, "the nmse of %s is %.3g, above %g; these are off most",
                      comparison->view.name, sums.errors / sums.wanted, comparison->nmse);
}

static bool zeros_would_pass(const Comparison *comparison, const Tolerance *tolerance) {
    ElementType type = {comparison->target.type, 1, 1};
    bool wants_nonzero = false;
    for (size_t i = 0; i < comparison->arrays.count; i++) {
        uint64_t wanted = element_load(type, comparison->wanted, i);
        if (!wanted || !compare_distance(type.scalar, 0, wanted))
            continue;
        if (comparison->nmse < 1 && !compare_accepts(type.scalar, 0, wanted, tolerance))
            return false;
        wants_nonzero = true;
    }
    return wants_nonzero;
}

static bool doubt_tolerance(Execution *execution, const char *buffer) {
    const char *cause =
        str_printf(&execution->arena,
                   "the tolerance is so wide that %s would pass if it were all zeros", buffer);
    Loc loc = execution->scope.loc;
    if (execution->runtime->is_strict)
        return scope_error(&execution->scope, "%s", cause);
    words_add_once(
        execution->sweep->arena, &execution->report->warnings,
        str_printf(execution->sweep->arena, "%s:%d: warning: %s", loc.file, loc.line, cause));
    return true;
}

// Elements that were not checked keep the values that the kernel gave.
static void keep_wanted(Comparison *comparison) {
    Execution *execution = comparison->execution;
    size_t size = scalar_facts[comparison->target.type].size;
    const char *got = buffer_dense(&comparison->scratch, &comparison->view);
    char *all = memcpy(pages_alloc(&execution->arena, comparison->view.count * size), got,
                       comparison->view.count * size);
    for (size_t i = 0; i < comparison->arrays.count; i++)
        if (!comparison->counts || comparison->counts[i])
            memcpy(all + selection_index(&comparison->target.selection, i) * size,
                   comparison->wanted + i * size, size);
    execution->failed_buffer = comparison->plan->buffer;
    execution->wanted = all;
}

static bool explain(Comparison *comparison) {
    Execution *execution = comparison->execution;
    const char *taken_as = execution->buffers[comparison->plan->buffer].state.taken_as;
    if (comparison->met_stray_nan)
        diag_hint(execution->scope.diag,
                  "a wanted NaN that comes out of arithmetic or of a kernel matches nothing; add "
                  "nan=equal if it is meant");
    if (comparison->shares_golden && !execution->poison->confirming)
        diag_hint(execution->scope.diag, "an earlier check has just updated that file; give each "
                                         "combination its own, as in file(\"y-{N}.npy\")");
    if (taken_as)
        diag_hint(execution->scope.diag, "%s is declared as %s, and the kernel takes it as %s",
                  comparison->view.name, scalar_facts[comparison->target.type].name, taken_as);
    if (execution->sweep->script->options.save_folder)
        keep_wanted(comparison);
    return false;
}

static bool judge(Comparison *comparison) {
    Execution *execution = comparison->execution;
    const CheckPlan *plan = comparison->plan;
    const Tolerance given = comparison->arrays.tolerance;
    const char *headline = plan->nmse.count ? weigh_squares(comparison) : NULL;
    comparison->found.ranks_by_size = plan->nmse.count || given.abs > 0 || given.base > 0;
    if (!plan->is_unordered)
        compare_elements(comparison);
    else if (!unordered_compare(&comparison->found, &comparison->arrays, &comparison->view,
                                &comparison->target.selection, plan->by_rows,
                                comparison->nan_is_meant || execution->scope.read_given_nan))
        return explain(comparison);
    if (plan->must_differ)
        return comparison->found.mismatch.differing ||
               scope_failure(&execution->scope, "%s matches, but expect_test_fail is set",
                             comparison->view.name);
    if (comparison->found.mismatch.differing) {
        differences_report(&comparison->found, headline);
        return explain(comparison);
    }
    return execution->section->is_lax || !zeros_would_pass(comparison, &given) ||
           doubt_tolerance(execution, comparison->view.name);
}

static bool check(Comparison *comparison) {
    Execution *execution = comparison->execution;
    const CheckPlan *plan = comparison->plan;
    const BufferView *view = &comparison->view;
    if (!buffer_view(&execution->scope, plan->buffer, false, &comparison->view) ||
        !spoilers_check(execution, plan))
        return false;
    comparison->target = (FillTarget){view->name, view->type.scalar, view->shape};
    comparison->arrays =
        (Screening){view->type.scalar, .poisoned = view->poisoned, .poison = view->poison};
    if (!read_selection(comparison) || !read_tolerances(comparison))
        return false;
    comparison->found = differences_begin(execution, view, comparison->arrays.count);
    gather_results(comparison);
    return (!plan->condition || find_counted(comparison)) && find_wanted(comparison) &&
           judge(comparison);
}

bool expect_check(Execution *execution, const CheckPlan *plan) {
    Comparison comparison = {execution, plan, .values = plan->values,
                             .nan_is_meant = plan->nan_equal ||
                                             values_spell_nan(&plan->values, &execution->scope)};
    bool passed = check(&comparison);
    arena_release(&comparison.scratch);
    return passed;
}
