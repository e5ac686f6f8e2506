#include "launch/soundness.h"

// What is known of one buffer while the directives are gone through in order.
typedef struct Standing {
    const BufferPlan *plan;
    bool is_taken;        // by some launch, earlier or later
    bool has_expect;      // after such a launch
    bool tells_of_run;    // a launch has had it, or its values come from such a buffer or launch
    InputReads sources;   // the buffers that its values were computed from, as they were then
    VEC(size_t) launches; // the places of those that have had it
} Standing;

typedef struct Examiner {
    Arena *arena;
    Section *section;
    Standing *buffers;
    size_t at; // the directive at work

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
    VEC_EACH (operand, &examiner->section->directives.items[at].launch.operands)
        if (operand->kind == OPERAND_BUFFER && operand->buffer != buffer)
            add_read(examiner, (InputRead){operand->buffer, at, buffer});
}

static void follow(Examiner *examiner, const Formula *formula) {
    examiner->tells_of_run |= formula->uses_launch;
    if (formula->kind == FORMULA_ELEMENT) {
        const Standing *buffer = &examiner->buffers[formula->place];
        examiner->tells_of_run |= buffer->tells_of_run;
        if (!formula->is_on_purpose) {
            add_read(examiner, (InputRead){formula->place, examiner->at, SIZE_MAX});
            VEC_EACH (launch, &buffer->launches)
                follow_launch(examiner, *launch, formula->place);
        }
        VEC_EACH (source, &buffer->sources)
            add_read(examiner, *source);
    }
    for (int i = 0; i < 3 && formula->operands[i]; i++)
        follow(examiner, formula->operands[i]);
}

static void follow_values(Examiner *examiner, const Values *values) {
    examiner->tells_of_run = false;
    examiner->reads = (InputReads){0};
    VEC_EACH (item, &values->items)
        follow(examiner, *item);
}

static bool is_same_number(const Formula *a, const Formula *b) {
    return a->kind == FORMULA_NUMBER && b->kind == FORMULA_NUMBER &&
           a->number.cell.bits == b->number.cell.bits;
}

static bool is_against_itself(const ExpectPlan *expect) {
    if (expect->values.kind != VALUES_FORMULA)
        return false;
    const Formula *wanted = expect->values.items.items[0];
    if (wanted->kind != FORMULA_ELEMENT || wanted->place != expect->buffer)
        return false;
    const Formula *index = wanted->operands[0];
    return index->kind == FORMULA_INDEX || (expect->single && is_same_number(index, expect->from));
}

// Only a launch with several buffers can both give a result and spoil what that is checked against.
static bool has_company(const Section *section, size_t buffer) {
    VEC_EACH (directive, &section->directives)
        if (directive_takes(directive, buffer) && directive_takes_another(directive, buffer))
            return true;
    return false;
}

static void watch(const Examiner *examiner, size_t buffer) {
    examiner->buffers[buffer].plan->use->is_watched = true;
}

// An input has values and no check of its own, so nothing else would notice a kernel changing it.
static void note_inputs(Examiner *examiner, ExpectPlan *expect) {
    const Directive *directives = examiner->section->directives.items;
    VEC_EACH (read, &examiner->reads) {
        const Standing *input = &examiner->buffers[read->buffer];
        bool is_direct = read->through == SIZE_MAX;
        if (input->has_expect || input->plan->values.kind == VALUES_POISON ||
            !has_company(examiner->section, read->buffer) ||
            (!is_direct && directive_takes(&directives[read->at], expect->buffer)))
            continue;
        VEC_PUSH(examiner->arena, &expect->inputs, *read);
        watch(examiner, read->buffer);
        watch(examiner, expect->buffer);
        if (!is_direct)
            watch(examiner, read->through);
    }
}

static bool examine_expect(Examiner *examiner, LaunchScript *script, Directive *directive,
                           Diag *diag) {
    ExpectPlan *expect = &directive->expect;
    const Standing *checked = &examiner->buffers[expect->buffer];
    const char *name = checked->plan->name;
    follow_values(examiner, &expect->values);
    bool tells_of_run = checked->tells_of_run || examiner->tells_of_run;
    if (is_against_itself(expect)) {
        diag_report_error(diag, directive->loc, "this compares %s with itself, and cannot fail",
                          name);
        diag_hint(diag, "initial(%s) is what it held before the launch", name);
        return false;
    }
    if (!tells_of_run && !checked->is_taken) {
        diag_report_error(diag, directive->loc, "no launch takes %s, so this checks no kernel",
                          name);
        diag_hint(diag, "pass %s to a LAUNCH, or check the buffer that the kernel writes", name);
        return false;
    }
    script->checks |= tells_of_run;
    note_inputs(examiner, expect);
    return true;
}

static void mark_operands(Examiner *examiner, const LaunchPlan *launch, bool has_run) {
    VEC_EACH (operand, &launch->operands) {
        if (operand->kind != OPERAND_BUFFER)
            continue;
        Standing *buffer = &examiner->buffers[operand->buffer];
        buffer->is_taken = true;
        buffer->tells_of_run = has_run;
        if (has_run)
            VEC_PUSH(examiner->arena, &buffer->launches, examiner->at);
    }
}

bool soundness_examine(Arena *arena, LaunchScript *script, Section *section, Diag *diag) {
    Examiner examiner = {arena, section, ARENA_ARRAY(arena, Standing, section->buffer_count)};
    bool launches = false, sound = true;
    VEC_EACH (directive, &section->directives) {
        launches |= directive->kind == DIRECTIVE_LAUNCH;
        if (directive->kind == DIRECTIVE_LAUNCH)
            mark_operands(&examiner, &directive->launch, false);
        if (directive->kind == DIRECTIVE_EXPECT) {
            Standing *checked = &examiner.buffers[directive->expect.buffer];
            checked->has_expect = checked->is_taken;
        }
    }
    // With no launch at all, that is the mistake to report, once the source is known to compile.
    script->checks |= !launches;
    for (; launches && sound && examiner.at < section->directives.count; examiner.at++) {
        Directive *directive = &section->directives.items[examiner.at];
        if (directive->kind == DIRECTIVE_LAUNCH) {
            mark_operands(&examiner, &directive->launch, true);
        } else if (directive->kind == DIRECTIVE_EXPECT) {
            sound = examine_expect(&examiner, script, directive, diag);
        } else {
            Standing *buffer = &examiner.buffers[directive->buffer.use->place];
            follow_values(&examiner, &directive->buffer.values);
            buffer->plan = &directive->buffer;
            buffer->tells_of_run = examiner.tells_of_run;
            buffer->sources = examiner.reads;
        }
    }
    return sound;
}
