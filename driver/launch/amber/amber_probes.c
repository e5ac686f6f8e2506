#include "launch/amber/amber_probes.h"

#include "launch/buffers.h"
#include "launch/differences.h"
#include "launch/tolerance.h"

#include <math.h>

const char *amber_comparator_names[COMPARATOR_COUNT] = {"EQ",
                                                        "NE",
                                                        "LT",
                                                        "LE",
                                                        "GT",
                                                        "GE",
                                                        "EQ_RGB",
                                                        "EQ_RGBA",
                                                        "EQ_BUFFER",
                                                        "RMSE_BUFFER",
                                                        "EQ_HISTOGRAM_EMD_BUFFER"};

// Amber's, where an EXPECT gives none.
static const AmberProbeTolerance for_reals = {1e-6, true}, for_colours = {0.002};

typedef struct Probing {
    Execution *execution;
    const AmberProbe *probe;
    const AmberFormat *format;
    BufferView view, other;
    Differences found;
} Probing;

static bool is_within(double distance, double reference, AmberProbeTolerance tolerance) {
    return distance <=
           (tolerance.is_percent ? tolerance.bound / 100 * fabs(reference) : tolerance.bound);
}

// NaN is close only to NaN, and an infinity only to itself.
static bool is_close(double value, double reference, AmberProbeTolerance tolerance) {
    if (!isfinite(value) || !isfinite(reference))
        return value == reference || (isnan(value) && isnan(reference));
    return is_within(fabs(value - reference), reference, tolerance);
}

static bool is_ordered(Comparator comparator, bool is_less, bool is_greater) {
    return comparator == PROBE_LT   ? is_less
           : comparator == PROBE_GT ? is_greater
                                    : !(comparator == PROBE_LE ? is_greater : is_less);
}

static bool accepts_real(const AmberProbe *probe, double got, double wanted) {
    if (probe->comparator > PROBE_NE)
        return !isunordered(got, wanted) &&
               is_ordered(probe->comparator, (got < wanted), (got > wanted));
    return is_close(got, wanted, probe->tolerance_count ? probe->tolerances[0] : for_reals) ==
           (probe->comparator == PROBE_EQ);
}

static bool accepts_integer(const AmberProbe *probe, Scalar type, uint64_t got, uint64_t wanted) {
    uint64_t rank = compare_rank(type, got), wanted_rank = compare_rank(type, wanted);
    if (probe->comparator > PROBE_NE)
        return is_ordered(probe->comparator, (rank < wanted_rank), (rank > wanted_rank));
    if (probe->tolerance_count)
        return is_within((double)compare_distance(type, got, wanted), scalar_real(type, wanted),
                         probe->tolerances[0]);
    return (got == wanted) == (probe->comparator == PROBE_EQ);
}

// The buffer's view has one type, so a difference among structs of several types is told at once.
static bool note(Probing *probing, AmberField field, uint64_t got, uint64_t wanted) {
    Arena *arena = &probing->execution->arena;
    if (amber_format_is_uniform(probing->format)) {
        differences_add(&probing->found,
                        (Difference){field.offset / scalar_facts[field.scalar].size, got, wanted});
        return true;
    }
    return scope_failure(&probing->execution->scope,
                         "EXPECT failed: byte %zu of %s has %s, which is not %s %s", field.offset,
                         probing->view.name, differences_value_text(arena, field.scalar, got),
                         amber_comparator_names[probing->probe->comparator],
                         differences_value_text(arena, field.scalar, wanted));
}

static bool conclude(Probing *probing) {
    const Mismatch *mismatch = &probing->found.mismatch;
    Comparator comparator = probing->probe->comparator;
    if (!mismatch->differing)
        return true;
    differences_report(&probing->found,
                       comparator == PROBE_EQ || comparator > PROBE_GE
                           ? NULL
                           : str_printf(&probing->execution->arena,
                                        "%zu of %zu elements of %s %s not %s the wanted value",
                                        mismatch->differing, mismatch->checked, mismatch->buffer,
                                        mismatch->differing == 1 ? "is" : "are",
                                        amber_comparator_names[comparator]));
    return false;
}

static size_t size_of(const AmberBuffer *buffer) {
    return buffer->count * buffer->format.size;
}

// A wanted value is first given the field's type, except that a float16 is compared as a float.
static bool probe_values(Probing *probing) {
    const AmberProbe *probe = probing->probe;
    size_t count = probe->values.count;
    if (probe->x + amber_field(probing->format, count - 1).offset >= size_of(probe->buffer))
        return scope_error(&probing->execution->scope,
                           "the values reach past the end of %s, which has %zu bytes",
                           probing->view.name, size_of(probe->buffer));
    probing->found.mismatch.checked = count;
    for (size_t i = 0; i < count; i++) {
        AmberField field = amber_field(probing->format, i);
        Scalar type = field.scalar, compared = type == SCALAR_HALF ? SCALAR_FLOAT : type;
        field.offset += probe->x;
        Cell value = probe->values.items[i];
        uint64_t got = amber_load(probing->view.bytes, field), wanted = scalar_encode(type, value);
        bool accepted = scalar_is_real(type)
                            ? accepts_real(probe, amber_real(type, got),
                                           scalar_real(compared, scalar_encode(compared, value)))
                            : accepts_integer(probe, type, got, wanted);
        if (!accepted && !note(probing, field, got, wanted))
            return false;
    }
    return conclude(probing);
}

// A colour is from 0 to 1, and only a normalised format is scaled to that. A percentage is of what
// the image has.
static void probe_pixel(Probing *probing, size_t pixel) {
    static const char colours[] = "RGBA";
    const AmberProbe *probe = probing->probe;
    const AmberFormat *format = probing->format;
    for (size_t i = 0; i < format->fields.count; i++) {
        AmberField field = amber_field(format, pixel * format->fields.count + i);
        const ScalarFacts *facts = &scalar_facts[field.scalar];
        size_t colour = field.channel ? (size_t)(strchr(colours, field.channel) - colours) : i;
        if (colour >= probe->values.count)
            continue;
        double scale = format->is_normalized ? exp2(8 * facts->size - facts->is_signed) - 1 : 1;
        double wanted = probe->values.items[colour].real;
        uint64_t got = amber_load(probing->view.bytes, field);
        AmberProbeTolerance tolerance = probe->tolerances[probe->tolerance_count == 4 ? colour : 0];
        Cell shown = scalar_is_real(field.scalar) ? (Cell){.real = wanted}
                                                  : (Cell){.integer = llround(wanted * scale)};
        probing->found.mismatch.checked++;
        if (!is_close(wanted, amber_real(field.scalar, got) / scale,
                      probe->tolerance_count ? tolerance : for_colours))
            note(probing, field, got, scalar_encode(field.scalar, shown));
    }
}

static bool probe_pixels(Probing *probing) {
    const AmberProbe *probe = probing->probe;
    const ImageShape *shape = &probe->buffer->shape;
    if (probe->x + probe->width > shape->width || probe->y + probe->height > shape->height ||
        shape->width * shape->height > probe->buffer->count)
        return scope_error(&probing->execution->scope,
                           "the pixels reach outside %s, which is %zu by %zu", probing->view.name,
                           shape->width, shape->height);
    for (size_t y = probe->y; y < probe->y + probe->height; y++)
        for (size_t x = probe->x; x < probe->x + probe->width; x++)
            probe_pixel(probing, y * shape->width + x);
    return conclude(probing);
}

// Bit for bit, and the padding too.
static bool probe_bytes(Probing *probing) {
    const BufferView *view = &probing->view;
    if (memcmp(view->bytes, probing->other.bytes, size_of(probing->probe->buffer)) == 0)
        return true;
    probing->found.mismatch.checked = view->count;
    for (size_t i = 0; i < view->count; i++) {
        Difference difference = {i, element_load(view->type, view->bytes, i),
                                 element_load(view->type, probing->other.bytes, i)};
        if (difference.got != difference.wanted)
            differences_add(&probing->found, difference);
    }
    return conclude(probing);
}

static double root_mean_square(const Probing *probing) {
    size_t count = probing->probe->buffer->count * probing->format->fields.count;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        AmberField field = amber_field(probing->format, i);
        uint64_t one = amber_load(probing->view.bytes, field);
        uint64_t other = amber_load(probing->other.bytes, field);
        double distance = amber_real(field.scalar, one) - amber_real(field.scalar, other);
        sum += one == other ? 0 : distance * distance;
    }
    return sqrt(sum / (double)count);
}

// The earth mover's distance between the histograms of the channel that differs most, from 0 to 1.
static double histogram_distance(const Probing *probing) {
    enum { CHANNELS = 4, BINS = 256 };
    size_t pixels = probing->probe->buffer->count;
    double largest = 0;
    for (size_t channel = 0; channel < CHANNELS; channel++) {
        int64_t surplus[BINS] = {0}, carried = 0;
        double moved = 0;
        for (size_t at = channel; at < pixels * CHANNELS; at += CHANNELS) {
            surplus[(uint8_t)probing->view.bytes[at]]++;
            surplus[(uint8_t)probing->other.bytes[at]]--;
        }
        for (size_t bin = 0; bin < BINS; bin++)
            moved += fabs((double)(carried += surplus[bin]));
        largest = fmax(largest, moved / (double)pixels / BINS);
    }
    return largest;
}

static bool probe_buffers(Probing *probing) {
    const AmberProbe *probe = probing->probe;
    Scope *scope = &probing->execution->scope;
    if (!buffer_view(scope, probe->other->plan->root, false, &probing->other))
        return false;
    if (probe->buffer->count != probe->other->count)
        return scope_error(scope, "a COPY has given %s and %s different sizes", probing->view.name,
                           probing->other.name);
    if (probe->comparator == PROBE_BUFFER)
        return probe_bytes(probing);
    bool is_rmse = probe->comparator == PROBE_RMSE;
    double distance = is_rmse ? root_mean_square(probing) : histogram_distance(probing);
    return distance <= probe->tolerances[0].bound ||
           scope_failure(scope, "EXPECT failed: the %s between %s and %s is %g, above %g",
                         is_rmse ? "root mean square error" : "distance of the histograms",
                         probing->view.name, probing->other.name, distance,
                         probe->tolerances[0].bound);
}

bool amber_probe(Execution *execution, const CheckPlan *check) {
    const AmberProbe *probe = check->details;
    Probing probing = {execution, probe, &probe->buffer->format};
    if (!buffer_view(&execution->scope, check->buffer, false, &probing.view) ||
        !scope_spend(&execution->scope, probing.view.count))
        return false;
    probing.found = differences_begin(execution, &probing.view, 0);
    return probe->comparator <= PROBE_GE     ? probe_values(&probing)
           : probe->comparator <= PROBE_RGBA ? probe_pixels(&probing)
                                             : probe_buffers(&probing);
}
