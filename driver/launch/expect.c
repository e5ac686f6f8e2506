#include "launch/expect.h"

#include "launch/buffers.h"
#include "launch/tolerance.h"
#include "launch/values.h"

#include <inttypes.h>
#include <math.h>

enum { MISMATCHES_SHOWN = 8 };

typedef struct Comparison {
    BufferView view;
    Slice slice;
    Tolerance tolerance;
    Arena *arena; // the report's
    Mismatch mismatch;
    uint64_t worst_distance;
    Scope *scope;
    const Values *values;
    bool nan_is_meant;
    bool met_stray_nan;
    bool zeros_may_pass; // so far, the tolerance would accept a zero for each wanted value
    bool wants_nonzero;
} Comparison;

static bool read_bound(Scope *scope, const Formula *formula, const char *what, size_t *bound) {
    return !formula || formula_count(scope, formula, what, 0, SIZE_MAX - 1, bound);
}

static bool read_slice(Scope *scope, const ExpectPlan *plan, const BufferView *view, Slice *slice) {
    size_t from = 0, to = view->count, step = 1;
    if (!read_bound(scope, plan->from, "the start of the range", &from) ||
        !read_bound(scope, plan->to, "the end of the range", &to) ||
        (plan->step && !formula_count(scope, plan->step, "the step", 1, SIZE_MAX, &step)))
        return false;
    if (plan->single)
        to = from + 1;
    if (to > view->count)
        return scope_error(scope, "%s[%zu:%zu] is outside the buffer's %zu elements", view->name,
                           from, to, view->count);
    if (from >= to)
        return scope_error(scope, "%s[%zu:%zu] is empty, so nothing would be checked", view->name,
                           from, to);
    *slice = (Slice){from, step, (to - from - 1) / step + 1};
    return true;
}

static bool read_tolerance(Scope *scope, const Formulas *given, const char *name, double *bound) {
    Number number = {0};
    if (given->count && !formula_value(scope, given->items[0], &number))
        return false;
    *bound = number_real(number);
    return *bound >= 0 || scope_error(scope, "%s=%g must be zero or more", name, *bound);
}

static bool holds_poison(const BufferView *view, uint64_t bits) {
    return view->poisoned && bits == view->poison;
}

static void note_difference(Comparison *comparison, Difference difference) {
    Mismatch *mismatch = &comparison->mismatch;
    if (mismatch->differing++ < MISMATCHES_SHOWN)
        VEC_PUSH(comparison->arena, &mismatch->first, difference);
    if (difference.unwritten) {
        mismatch->unwritten++;
        return;
    }
    uint64_t distance = compare_distance(mismatch->type, difference.got, difference.wanted);
    if (distance > comparison->worst_distance) {
        comparison->worst_distance = distance;
        mismatch->worst = difference;
    }
}

// A NaN that the script gave to an input may spread to the results. One that arithmetic made, as
// from an overflow, would agree with a kernel that went wrong in the same way.
static bool is_nan_meant(Comparison *comparison, size_t index) {
    Scope *scope = comparison->scope;
    if (comparison->nan_is_meant || !scope->read_given_nan)
        return comparison->nan_is_meant;
    int64_t terms = scope->terms;
    ValueStream again;
    scope->read_given_nan = false;
    bool meant = value_stream_init(&again, scope, comparison->values, &comparison->view,
                                   (Slice){index, 1, 1}) &&
                 value_stream_next(&again) && scope->read_given_nan;
    value_stream_release(&again);
    scope->read_given_nan = true;
    scope->terms = terms;
    return meant;
}

static void weigh_tolerance(Comparison *comparison, const ValueStream *stream) {
    Scalar type = comparison->view.type.scalar;
    for (size_t lane = 0; comparison->zeros_may_pass && lane < stream->count; lane++) {
        comparison->zeros_may_pass =
            compare_accepts(type, 0, stream->bits[lane], &comparison->tolerance);
        comparison->wants_nonzero |= compare_distance(type, 0, stream->bits[lane]) > 0;
    }
}

static void compare_batch(Comparison *comparison, const ValueStream *stream) {
    const BufferView view = comparison->view;
    // The bits of a NaN, without the sign, are above those of infinity. No integer's are.
    const ScalarFacts *facts = &scalar_facts[view.type.scalar];
    uint64_t magnitude = UINT64_MAX >> (65 - 8 * facts->size);
    uint64_t infinity = magnitude >> facts->fraction_bits << facts->fraction_bits;
    for (size_t lane = 0; lane < stream->count; lane++) {
        size_t index = stream->index[lane].bits;
        uint64_t got = element_load(view.type, view.bytes, index), wanted = stream->bits[lane];
        bool close =
            got == wanted || compare_accepts(view.type.scalar, got, wanted, &comparison->tolerance);
        if (close && (wanted & magnitude) > infinity && !is_nan_meant(comparison, index)) {
            comparison->met_stray_nan = true;
            close = false;
        }
        if (!close || (holds_poison(&view, got) && !poison_excuses(view.watch, index)))
            note_difference(comparison, (Difference){index, got, wanted, holds_poison(&view, got)});
    }
}

static void print_value(Buf *out, Scalar type, uint64_t bits) {
    scalar_print(out, type, scalar_decode(type, bits));
    buf_printf(out, " (0x%0*" PRIx64 ")", 2 * (int)scalar_facts[type].size, bits);
}

static void print_distance(Buf *out, Scalar type, Difference difference) {
    uint64_t distance = compare_distance(type, difference.got, difference.wanted);
    if (!scalar_is_real(type)) {
        buf_printf(out, ", off by %" PRIu64, distance);
        return;
    }
    double got = scalar_decode(type, difference.got).real;
    double wanted = scalar_decode(type, difference.wanted).real;
    if (!isfinite(got) || !isfinite(wanted))
        return;
    buf_printf(out, ", off by %" PRIu64 " ulp, abs %.3g", distance, fabs(got - wanted));
    if (wanted != 0)
        buf_printf(out, ", rel %.3g", fabs((got - wanted) / wanted));
}

static void show_difference(Diag *diag, const Mismatch *mismatch, const char *lead,
                            Difference difference) {
    Buf line = {0};
    buf_printf(&line, "%s%s[%zu]: %s", lead, mismatch->buffer, difference.index,
               difference.unwritten ? "never written" : "got ");
    if (!difference.unwritten)
        print_value(&line, mismatch->type, difference.got);
    buf_puts(&line, ", wanted ");
    print_value(&line, mismatch->type, difference.wanted);
    if (!difference.unwritten)
        print_distance(&line, mismatch->type, difference);
    diag_hint(diag, "%s", buf_str(&line).ptr);
    buf_release(&line);
}

static bool report(Execution *execution, const Buffer *buffer, const Comparison *comparison) {
    const Mismatch *mismatch = &comparison->mismatch;
    Scope *scope = &execution->scope;
    size_t differing = mismatch->differing;
    const char *unwritten = "";
    VEC_PUSH(execution->report_arena, &execution->report->mismatches, *mismatch);
    if (mismatch->unwritten)
        unwritten = str_printf(&execution->arena, ", %zu never written", mismatch->unwritten);
    (void)scope_failure(scope, "EXPECT failed: %zu of %zu elements of %s differ%s%s", differing,
                        mismatch->checked, mismatch->buffer, differing == 1 ? "s" : "", unwritten);
    VEC_EACH (difference, &mismatch->first)
        show_difference(scope->diag, mismatch, "", *difference);
    if (differing > MISMATCHES_SHOWN)
        diag_hint(scope->diag, "... and %zu more", differing - MISMATCHES_SHOWN);
    if (mismatch->worst.index > VEC_LAST(&mismatch->first)->index)
        show_difference(scope->diag, mismatch, "the worst is ", mismatch->worst);
    if (comparison->met_stray_nan)
        diag_hint(scope->diag, "a wanted NaN that comes out of arithmetic or of a kernel matches "
                               "nothing; add nan=equal if it is meant");
    if (buffer->taken_as)
        diag_hint(scope->diag, "%s is declared as %s, and the kernel takes it as %s",
                  mismatch->buffer, scalar_facts[mismatch->type].name, buffer->taken_as);
    return false;
}

static bool doubt_tolerance(Execution *execution, const char *buffer) {
    const char *cause =
        str_printf(&execution->arena,
                   "the tolerance is so wide that %s would pass if it were all zeros", buffer);
    Loc loc = execution->scope.loc;
    if (execution->runtime->is_strict)
        return scope_error(&execution->scope, "%s", cause);
    words_add_once(
        execution->report_arena, &execution->report->warnings,
        str_printf(execution->report_arena, "%s:%d: warning: %s", loc.file, loc.line, cause));
    return true;
}

bool expect_check(Execution *execution, const ExpectPlan *plan) {
    Scope *scope = &execution->scope;
    Comparison comparison = {
        .tolerance.gaps_of_wanted = plan->ulp_of_wanted,
        .arena = execution->report_arena,
        .scope = scope,
        .values = &plan->values,
        .nan_is_meant = plan->nan_equal || values_spell_nan(&plan->values, scope),
        .zeros_may_pass =
            !execution->section->is_lax && (plan->ulp.count || plan->abs.count || plan->rel.count)};
    if (!buffer_view(scope, plan->buffer, false, &comparison.view) ||
        !buffers_check_inputs(execution, plan) ||
        !read_slice(scope, plan, &comparison.view, &comparison.slice) ||
        !read_tolerance(scope, &plan->ulp, "ulp", &comparison.tolerance.ulp) ||
        !read_tolerance(scope, &plan->abs, "abs", &comparison.tolerance.abs) ||
        !read_tolerance(scope, &plan->rel, "rel", &comparison.tolerance.rel))
        return false;
    comparison.mismatch = (Mismatch){scope->loc.line, comparison.view.name,
                                     comparison.view.type.scalar, comparison.slice.count};
    ValueStream stream;
    scope->read_given_nan = false;
    bool known =
        value_stream_init(&stream, scope, &plan->values, &comparison.view, comparison.slice);
    while (known && stream.done < comparison.slice.count && (known = value_stream_next(&stream))) {
        compare_batch(&comparison, &stream);
        weigh_tolerance(&comparison, &stream);
    }
    value_stream_release(&stream);
    if (!known)
        return false;
    if (plan->must_differ)
        return comparison.mismatch.differing ||
               scope_failure(scope, "%s matches, but expect_test_fail is set",
                             comparison.view.name);
    if (comparison.mismatch.differing)
        return report(execution, &execution->buffers[plan->buffer], &comparison);
    return !(comparison.zeros_may_pass && comparison.wants_nonzero) ||
           doubt_tolerance(execution, comparison.view.name);
}
