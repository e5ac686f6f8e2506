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

static void compare_batch(Comparison *comparison, const ValueStream *stream) {
    const BufferView view = comparison->view;
    for (size_t lane = 0; lane < stream->count; lane++) {
        size_t index = stream->index[lane].bits;
        uint64_t got = element_load(view.type, view.bytes, index), wanted = stream->bits[lane];
        bool close =
            got == wanted || compare_accepts(view.type.scalar, got, wanted, &comparison->tolerance);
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

static bool report(Execution *execution, const Buffer *buffer, const Mismatch *mismatch) {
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
    if (buffer->taken_as)
        diag_hint(scope->diag, "%s is declared as %s, and the kernel takes it as %s",
                  mismatch->buffer, scalar_facts[mismatch->type].name, buffer->taken_as);
    return false;
}

bool expect_check(Execution *execution, const ExpectPlan *plan) {
    Scope *scope = &execution->scope;
    Comparison comparison = {.tolerance.gaps_of_wanted = plan->ulp_of_wanted,
                             .arena = execution->report_arena};
    if (!buffer_view(scope, plan->buffer, false, &comparison.view) ||
        !read_slice(scope, plan, &comparison.view, &comparison.slice) ||
        !read_tolerance(scope, &plan->ulp, "ulp", &comparison.tolerance.ulp) ||
        !read_tolerance(scope, &plan->abs, "abs", &comparison.tolerance.abs) ||
        !read_tolerance(scope, &plan->rel, "rel", &comparison.tolerance.rel))
        return false;
    comparison.mismatch = (Mismatch){scope->loc.line, comparison.view.name,
                                     comparison.view.type.scalar, comparison.slice.count};
    ValueStream stream;
    bool known =
        value_stream_init(&stream, scope, &plan->values, &comparison.view, comparison.slice);
    while (known && stream.done < comparison.slice.count && (known = value_stream_next(&stream)))
        compare_batch(&comparison, &stream);
    value_stream_release(&stream);
    if (!known)
        return false;
    if (plan->must_differ)
        return comparison.mismatch.differing ||
               scope_failure(scope, "%s matches, but expect_test_fail is set",
                             comparison.view.name);
    return !comparison.mismatch.differing ||
           report(execution, &execution->buffers[plan->buffer], &comparison.mismatch);
}
