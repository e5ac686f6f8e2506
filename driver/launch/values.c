#include "launch/values.h"

#include "base/rounding.h"
#include "launch/data_files.h"
#include "launch/references.h"
#include "os/parallel.h"

#include <math.h>

enum { POISON_PIECE = 1 << 20 };

typedef struct Poisoning {
    char *bytes;
    size_t size;
    uint64_t word;
} Poisoning;

static void poison_piece(void *context, size_t piece) {
    const Poisoning *job = context;
    char *bytes = job->bytes + piece * POISON_PIECE;
    size_t left = job->size - piece * POISON_PIECE,
           size = left < POISON_PIECE ? left : POISON_PIECE;
    size_t done = size < sizeof job->word ? size : sizeof job->word;
    for (memcpy(bytes, &job->word, done); done < size; done *= 2)
        memcpy(bytes + done, bytes, done < size - done ? done : size - done);
}

static void fill_poison(const Execution *execution, const FillTarget *target, char *out) {
    unsigned size = scalar_facts[target->type].size;
    Poisoning job = {out, selection_count(&target->selection) * size,
                     poison_bits(target->type, execution->poison->confirming)};
    for (unsigned done = size; done < sizeof job.word; done *= 2)
        job.word |= job.word << 8 * done;
    parallel_each(divide_up(job.size, POISON_PIECE), poison_piece, &job);
}

// Seeded by the name, so that two buffers differ and a new directive changes neither.
static void fill_noise(const FillTarget *target, char *out) {
    uint64_t seed = hash_of(str_of(target->name)).low;
    for (size_t i = 0, count = selection_count(&target->selection); i < count; i++) {
        uint64_t state = seed + i;
        element_store((ElementType){target->type, 1, 1}, out, i, random_next(&state));
    }
}

static bool fill_list(Scope *scope, const Values *values, const FillTarget *target, char *out) {
    size_t count = selection_count(&target->selection), given = values->items.count;
    if (values->kind == VALUES_LIST && given != count)
        return scope_error(scope, "the list has %zu value%s, and %s needs %zu", given,
                           given == 1 ? "" : "s", target->name, count);
    FillTarget one = *target;
    for (size_t i = 0; i < count; i++) {
        const Formula *item = values->items.items[i % given];
        uint64_t bits = 0;
        if (item->kind != FORMULA_NUMBER || !number_encode(item->number, target->type, &bits)) {
            one.selection = selection_flat(shape_count(&target->shape),
                                           (Range){selection_index(&target->selection, i), 1, 1});
            if (!formula_fill(scope, item, &one, &bits))
                return false;
        }
        element_store((ElementType){target->type, 1, 1}, out, i, bits);
    }
    return true;
}

bool values_fill(Execution *execution, const Values *values, const FillTarget *target, char *out) {
    switch (values->kind) {
    case VALUES_POISON:
        fill_poison(execution, target, out);
        return true;
    case VALUES_NOISE:
        fill_noise(target, out);
        return true;
    case VALUES_FORMULA:
        if (execution->sweep->script->options.reference_folder)
            return references_fill(
                execution, values->items.items[0], target,
                values_cost(execution, values, &target->shape, selection_count(&target->selection)),
                out);
        return formula_fill(&execution->scope, values->items.items[0], target, out);
    case VALUES_FILE:
        return data_file_fill(execution, values, target, out);
    case VALUES_LIST:
    case VALUES_CYCLE:
        return fill_list(&execution->scope, values, target, out);
    default:
        BUG("these values are no numbers");
    }
}

static void notice_reduction(void *found, const Formula *part) {
    *(bool *)found |= part->kind == FORMULA_REDUCTION;
}

double values_cost(const Execution *execution, const Values *values, const Shape *shape,
                   size_t count) {
    enum { NANOSECONDS_TO_STORE = 2, FEW = 8192 };
    double cost = (double)count * NANOSECONDS_TO_STORE;
    bool has_reduction = false;
    if (values->kind == VALUES_FORMULA)
        model_walk(values->items.items[0], notice_reduction, &has_reduction);
    // Estimating takes about as long as computing a few values does.
    if (values->kind == VALUES_FORMULA && (has_reduction || count > FEW))
        cost += formula_cost(&execution->scope, values->items.items[0], shape, count);
    VEC_EACH (member, &values->members)
        cost += values_cost(execution, &member->values, shape, count);
    return cost;
}

bool values_spell_nan(const Values *values, const Scope *scope) {
    if (values->kind != VALUES_FORMULA)
        return values->kind != VALUES_POISON;
    VEC_EACH (binding, &scope->bindings)
        if (!binding->is_word && isnan(number_real(binding->number)))
            return true;
    return values->items.items[0]->spells_nan;
}
