#include "launch/directives/soundness.h"

// What is known of one whole buffer while the directives are gone through in order.
typedef struct Standing {
    bool is_taken;      // some launch takes it, earlier or later
    bool has_expect;    // it has an EXPECT after such a launch
    bool tells_of_run;  // a launch has taken it, or its values come from such a buffer or launch
    InputReads sources; // the buffers that its values were computed from, as they were then
    Places launches;    // the places of the launches that have taken it
    size_t declared_at;
} Standing;

typedef struct Examiner {
    Arena *arena;
    Section *section;
    Standing *buffers;
    size_t at; // the current directive

    // What that directive's values read.
    bool tells_of_run;
    InputReads reads;
} Examiner;

static void add_read(Examiner *examiner, InputRead read) {
    VEC_EACH (known, &examiner->reads) {
        if (known->buffer == read.buffer && known->through == read.through) {
            known->at = read.at > known->at ? read.at : known->at;
            return;
        }
    }
    VEC_PUSH(examiner->arena, &examiner->reads, read);
}

// A launch may have computed the buffer from any other that it took.
static void follow_launch(Examiner *examiner, size_t at, size_t buffer) {
    VEC_EACH (taken, &examiner->section->directives.items[at].launch.taken)
        if (*taken != buffer)
            add_read(examiner, (InputRead){*taken, at, buffer});
}

static const BufferPlan *plan_of(const Examiner *examiner, size_t place) {
    return examiner->section->buffers.items[place];
}

static void follow(void *context, const Formula *part) {
    Examiner *examiner = context;
    examiner->tells_of_run |= part->uses_launch;
    if (part->kind != FORMULA_ELEMENT)
        return;
    size_t root = plan_of(examiner, part->place)->root;
    const Standing *buffer = &examiner->buffers[root];
    examiner->tells_of_run |= buffer->tells_of_run;
    if (!part->is_on_purpose) {
        add_read(examiner, (InputRead){root, examiner->at, SIZE_MAX});
        VEC_EACH (launch, &buffer->launches)
            follow_launch(examiner, *launch, root);
    }
    VEC_EACH (source, &buffer->sources)
        add_read(examiner, *source);
}

static void follow_values(Examiner *examiner, const Values *values) {
    VEC_EACH (item, &values->items)
        model_walk(*item, follow, examiner);
    VEC_EACH (member, &values->members)
        follow_values(examiner, &member->values);
}

static bool is_same_number(const Formula *a, const Formula *b) {
    return a->kind == FORMULA_NUMBER && b->kind == FORMULA_NUMBER &&
           a->number.cell.bits == b->number.cell.bits;
}

static bool is_against_itself(const CheckPlan *expect) {
    if (expect->values.kind != VALUES_FORMULA)
        return false;
    const Formula *wanted = expect->values.items.items[0];
    if (wanted->kind != FORMULA_ELEMENT || wanted->place != expect->buffer)
        return false;
    for (size_t axis = 0; axis < COUNT_OF(wanted->operands) && wanted->operands[axis]; axis++) {
        const Formula *index = wanted->operands[axis];
        const RangePlan *range = axis < expect->ranges.count ? &expect->ranges.items[axis] : NULL;
        bool runs_along = index->kind == FORMULA_AXIS ? index->place == axis
                                                      : index->kind == FORMULA_INDEX &&
                                                            !index->place && !wanted->operands[1];
        if (!runs_along && !(range && range->single && is_same_number(index, range->from)))
            return false;
    }
    return true;
}

// Whether some launch takes this buffer and another. Only such a launch can both write a result and
// change the input that the result is checked against.
static bool has_company(const Section *section, size_t buffer) {
    VEC_EACH (directive, &section->directives)
        if (directive_takes(directive, buffer) && directive_takes_another(directive, buffer))
            return true;
    return false;
}

static void watch(const Examiner *examiner, size_t buffer) {
    plan_of(examiner, buffer)->use->is_watched = true;
}

// Notes the check's inputs: the buffers that have values and no check of their own, so that nothing
// else would notice a kernel changing them.
static void note_inputs(Examiner *examiner, CheckPlan *check, size_t checked) {
    const Directive *directives = examiner->section->directives.items;
    check->result = checked;
    VEC_EACH (read, &examiner->reads) {
        bool is_direct = read->through == SIZE_MAX;
        if (examiner->buffers[read->buffer].has_expect ||
            plan_of(examiner, read->buffer)->values.kind == VALUES_POISON ||
            !has_company(examiner->section, read->buffer) ||
            (!is_direct && directive_takes(&directives[read->at], checked)))
            continue;
        VEC_PUSH(examiner->arena, &check->inputs, *read);
        watch(examiner, read->buffer);
        // If only one launch has had the result, that one wrote it.
        if (examiner->buffers[checked].launches.count > 1)
            watch(examiner, checked);
        if (!is_direct)
            watch(examiner, read->through);
    }
}

// A condition or a LET does not say which of its buffers is the result. One that started as poison
// is taken to be it.
static void guess_inputs(Examiner *examiner, CheckPlan *check) {
    VEC_EACH (read, &examiner->reads) {
        if (read->through == SIZE_MAX && examiner->buffers[read->buffer].launches.count &&
            plan_of(examiner, read->buffer)->values.kind == VALUES_POISON) {
            note_inputs(examiner, check, read->buffer);
            return;
        }
    }
}

// Whether the wanted values are a plain copy of the checked buffer, made since its last launch.
static bool is_against_copy(const Examiner *examiner, const CheckPlan *expect) {
    const Formula *wanted =
        expect->values.kind == VALUES_FORMULA ? expect->values.items.items[0] : NULL;
    if (!wanted || wanted->kind != FORMULA_ELEMENT)
        return false;
    const BufferPlan *copy = plan_of(examiner, wanted->place);
    const Standing *checked = &examiner->buffers[plan_of(examiner, expect->buffer)->root];
    return copy->storage == STORAGE_HOST && checked->launches.count &&
           *VEC_LAST(&checked->launches) < examiner->buffers[copy->root].declared_at &&
           is_against_itself(&(CheckPlan){wanted->place, .values = expect->values}) &&
           is_against_itself(&(CheckPlan){expect->buffer, .values = copy->values});
}

typedef struct OwnReads {
    size_t buffer;
    bool has_own, has_other;
} OwnReads;

static void notice_own(void *context, const Formula *part) {
    OwnReads *reads = context;
    if (part->kind != FORMULA_ELEMENT && part->kind != FORMULA_INITIAL)
        return;
    CheckPlan alone = {reads->buffer, .values = {VALUES_FORMULA, {&part, 1}}};
    *(!part->is_on_purpose && is_against_itself(&alone) ? &reads->has_own : &reads->has_other) =
        true;
}

// Whether the check probably needs the buffer's initial values. For a kernel that works in place,
// `x == max(x, 0)` holds for the right kernel and for many wrong ones.
static bool may_lack_initial(const Examiner *examiner, const CheckPlan *expect) {
    OwnReads reads = {expect->buffer};
    size_t root = plan_of(examiner, expect->buffer)->root;
    if (expect->values.kind != VALUES_FORMULA || !examiner->buffers[root].launches.count ||
        plan_of(examiner, root)->values.kind == VALUES_POISON)
        return false;
    model_walk(expect->values.items.items[0], notice_own, &reads);
    return reads.has_own && !reads.has_other;
}

static bool examine_expect(Examiner *examiner, LaunchScript *script, Directive *directive,
                           Diag *diag) {
    CheckPlan *expect = &directive->check;
    const BufferPlan *plan = plan_of(examiner, expect->buffer);
    const Standing *checked = &examiner->buffers[plan->root];
    follow_values(examiner, &expect->values);
    bool tells_of_run = checked->tells_of_run || examiner->tells_of_run;
    if (is_against_itself(expect) || is_against_copy(examiner, expect)) {
        diag_report_error(diag, directive->loc, "this compares %s with itself, and cannot fail",
                          plan->name);
        diag_hint(diag, "initial(%s) is what it held before the launch", plan->name);
        return false;
    }
    if (may_lack_initial(examiner, expect)) {
        diag_report_error(diag, directive->loc,
                          "this computes the wanted %s from what the kernel left in %s", plan->name,
                          plan->name);
        diag_hint(diag,
                  "write initial(%s) for what it held before the launch, or now(%s) to check a "
                  "property of the result",
                  plan->name, plan->name);
        return false;
    }
    if (!tells_of_run && !checked->is_taken) {
        diag_report_error(diag, directive->loc, "no launch takes %s, so this checks no kernel",
                          plan->name);
        diag_hint(diag, "pass %s to a LAUNCH, or check the buffer that the kernel writes",
                  plan_of(examiner, plan->root)->name);
        return false;
    }
    script->checks |= tells_of_run;
    if (checked->is_taken) {
        note_inputs(examiner, expect, plan->root);
        return true;
    }
    VEC_EACH (source, &checked->sources)
        add_read(examiner, *source);
    guess_inputs(examiner, expect);
    return true;
}

static void examine_assert(Examiner *examiner, LaunchScript *script, CheckPlan *check) {
    model_walk(check->condition, follow, examiner);
    script->checks |= examiner->tells_of_run;
    guess_inputs(examiner, check);
}

static void examine_buffer(Examiner *examiner, const BufferPlan *plan, bool after_launch) {
    Standing *buffer = &examiner->buffers[plan->root];
    if (plan->storage == STORAGE_PART)
        return;
    follow_values(examiner, &plan->values);
    buffer->tells_of_run =
        examiner->tells_of_run || (plan->values.kind == VALUES_KEPT && after_launch);
    buffer->sources = examiner->reads;
    buffer->declared_at = examiner->at;
}

static void mark_taken(Examiner *examiner, const LaunchPlan *launch, bool has_run) {
    VEC_EACH (taken, &launch->taken) {
        Standing *buffer = &examiner->buffers[*taken];
        buffer->is_taken = true;
        buffer->tells_of_run = has_run;
        if (has_run)
            VEC_PUSH(examiner->arena, &buffer->launches, examiner->at);
    }
}

bool soundness_examine(Arena *arena, LaunchScript *script, Section *section, Diag *diag) {
    Examiner examiner = {arena, section, ARENA_ARRAY(arena, Standing, section->buffers.count)};
    bool launches = false, has_launched = false, sound = true;
    VEC_EACH (directive, &section->directives) {
        launches |= directive->kind == DIRECTIVE_LAUNCH;
        if (directive->kind == DIRECTIVE_LAUNCH)
            mark_taken(&examiner, &directive->launch, false);
        if (directive->kind == DIRECTIVE_EXPECT) {
            Standing *checked =
                &examiner.buffers[plan_of(&examiner, directive->check.buffer)->root];
            checked->has_expect = checked->is_taken;
        }
    }
    // A script with no launch gets that error instead, once the source is known to compile.
    script->checks |= !launches;
    for (; launches && sound && examiner.at < section->directives.count; examiner.at++) {
        Directive *directive = &section->directives.items[examiner.at];
        examiner.tells_of_run = false;
        examiner.reads = (InputReads){0};
        has_launched |= directive->kind == DIRECTIVE_LAUNCH;
        if (directive->kind == DIRECTIVE_LAUNCH)
            mark_taken(&examiner, &directive->launch, true);
        else if (directive->kind == DIRECTIVE_EXPECT)
            sound = examine_expect(&examiner, script, directive, diag);
        else if (directive->kind == DIRECTIVE_ASSERT)
            examine_assert(&examiner, script, &directive->check);
        else
            examine_buffer(&examiner, directive->buffer, has_launched);
    }
    return sound;
}
