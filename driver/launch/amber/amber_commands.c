#include "launch/amber/amber_commands.h"

#include "launch/amber/amber_pipelines.h"
#include "launch/amber/amber_probes.h"

// Amber's checks are quick, so none is put off until the card is given back.
static bool add_command(AmberReader *reader, Directive directive) {
    directive.stage = STAGE_DURING;
    VEC_PUSH(reader->arena, &reader->section.directives, directive);
    return reader->section.directives.count <= MAX_AMBER_COMMANDS ||
           amber_error(reader, "the script is past the limit of %d commands, with those it repeats",
                       MAX_AMBER_COMMANDS);
}

// Amber only prints the times of a TIMED_EXECUTION. A grid of no work-groups does nothing.
bool amber_read_run(AmberReader *reader) {
    Directive run = {DIRECTIVE_LAUNCH, reader->loc};
    bool is_empty = false;
    amber_accept(reader, "TIMED_EXECUTION");
    if (!amber_find_launch(reader, &run.launch))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        size_t groups = 0;
        if (!amber_read_count(reader, "a count of work-groups", 0, UINT32_MAX, &groups))
            return false;
        is_empty |= !groups;
        VEC_PUSH(reader->arena, &run.launch.grid,
                 formula_of_number(reader->arena, (Number){SCALAR_ULONG, {.bits = groups}}));
    }
    return amber_expect_end_of_line(reader) && (is_empty || add_command(reader, run));
}

static AmberBuffer *find_on_host(AmberReader *reader) {
    AmberBuffer *buffer = amber_find_buffer(reader);
    if (buffer)
        buffer->is_on_host = true;
    return buffer;
}

// The destination has the size of the source, from the start of the script.
bool amber_read_copy(AmberReader *reader) {
    Directive copy = {DIRECTIVE_COPY, reader->loc};
    const AmberBuffer *from = find_on_host(reader);
    AmberBuffer *to = from && amber_expect(reader, "TO") ? find_on_host(reader) : NULL;
    if (!to)
        return false;
    if (from == to)
        return amber_error(reader, "this copies %s to itself", to->name);
    if (from->format.size != to->format.size)
        return amber_error(reader, "%s holds %s and %s holds %s, which differ in size", from->name,
                           from->format.name, to->name, to->format.name);
    to->count = from->count;
    to->shape.width = from->shape.width;
    to->shape.height = from->shape.height;
    copy.copy = (CopyPlan){from->plan->root, to->plan->root};
    return amber_expect_end_of_line(reader) && add_command(reader, copy);
}

// After TOLERANCE.
static bool read_tolerances(AmberReader *reader, AmberProbe *probe, size_t most) {
    do {
        AmberToken bound = amber_take(reader);
        if (!amber_is_number(bound) || !(bound.real >= 0))
            return amber_unexpected(reader, bound, "a tolerance of zero or more");
        if (probe->tolerance_count == most)
            return amber_error(reader, "this takes at most %zu tolerance%s", most,
                               most == 1 ? "" : "s");
        probe->tolerances[probe->tolerance_count++] = (AmberProbeTolerance){
            bound.real, probe->comparator < PROBE_BUFFER && amber_accept(reader, "%")};
    } while (amber_is_number(amber_peek(reader)));
    return true;
}

static bool read_comparator(AmberReader *reader, AmberProbe *probe, Comparator first,
                            Comparator last) {
    size_t choice = 0;
    bool read = amber_read_choice(
        reader, (Words){amber_comparator_names + first, (size_t)(last - first) + 1}, &choice);
    probe->comparator = (Comparator)(first + choice);
    return read;
}

static bool read_values(AmberReader *reader, AmberProbe *probe) {
    const AmberFormat *format = &probe->buffer->format;
    if (probe->x % format->size)
        return amber_error(reader, "IDX counts bytes, and %zu is no multiple of the %zu of one %s",
                           probe->x, format->size, format->name);
    if ((amber_accept(reader, "TOLERANCE") &&
         !read_tolerances(reader, probe, COUNT_OF(probe->tolerances))) ||
        !read_comparator(reader, probe, PROBE_EQ, PROBE_GE))
        return false;
    if (probe->tolerance_count && probe->comparator != PROBE_EQ)
        return amber_error(reader, "only EQ takes a TOLERANCE");
    do {
        AmberToken value = amber_take(reader);
        bool is_real = scalar_is_real(amber_field(format, probe->values.count).scalar);
        if (!amber_is_number(value) || (!is_real && value.kind == AMBER_REAL))
            return amber_unexpected(reader, value, is_real ? "a number" : "an integer");
        VEC_PUSH(reader->arena, &probe->values,
                 is_real ? (Cell){.real = value.real} : (Cell){.bits = value.whole});
    } while (!amber_ends_line(amber_peek(reader)));
    return true;
}

static bool read_pixels(AmberReader *reader, AmberProbe *probe) {
    const AmberFormat *format = &probe->buffer->format;
    if (!amber_read_count(reader, "a row", 0, INT32_MAX, &probe->y) ||
        !amber_expect(reader, "SIZE") ||
        !amber_read_count(reader, "a width", 1, INT32_MAX, &probe->width) ||
        !amber_read_count(reader, "a height", 1, INT32_MAX, &probe->height) ||
        !read_comparator(reader, probe, PROBE_RGB, PROBE_RGBA))
        return false;
    if (!amber_format_is_uniform(format) || format->fields.count > 4)
        return amber_lack(reader, "colours of a buffer of %s", format->name);
    size_t colours = probe->comparator == PROBE_RGB ? 3 : 4;
    while (probe->values.count < colours) {
        size_t level = 0;
        if (!amber_read_count(reader, "a colour", 0, UINT8_MAX, &level))
            return false;
        VEC_PUSH(reader->arena, &probe->values, (Cell){.real = (float)level / UINT8_MAX});
    }
    return !amber_accept(reader, "TOLERANCE") || read_tolerances(reader, probe, colours);
}

static bool read_other_buffer(AmberReader *reader, AmberProbe *probe) {
    const AmberBuffer *one = probe->buffer, *other = NULL;
    if (!read_comparator(reader, probe, PROBE_BUFFER, PROBE_HISTOGRAM) ||
        !(probe->other = other = find_on_host(reader)))
        return false;
    if (!amber_formats_equal(&one->format, &other->format))
        return amber_error(reader, "%s and %s differ in their type or its layout", one->name,
                           other->name);
    if (one->count != other->count || one->shape.width != other->shape.width ||
        one->shape.height != other->shape.height)
        return amber_error(reader, "%s and %s differ in size", one->name, other->name);
    if (probe->comparator == PROBE_BUFFER)
        return true;
    if (probe->comparator == PROBE_HISTOGRAM &&
        (one->format.size != 4 || one->format.fields.count != 4 ||
         !amber_format_is_uniform(&one->format) ||
         one->format.fields.items[0].scalar != SCALAR_UCHAR))
        return amber_error(reader, "a histogram needs four unsigned channels of 8 bits");
    if (!amber_expect(reader, "TOLERANCE") || !read_tolerances(reader, probe, 1))
        return false;
    // Amber keeps this one as a float.
    Cell bound = {.real = probe->tolerances[0].bound};
    probe->tolerances[0].bound = scalar_real(SCALAR_FLOAT, scalar_encode(SCALAR_FLOAT, bound));
    return true;
}

static bool read_comparison(AmberReader *reader, AmberProbe *probe) {
    if (!amber_accept(reader, "IDX"))
        return read_other_buffer(reader, probe);
    return amber_read_count(reader, "an index", 0, INT32_MAX, &probe->x) &&
           (amber_is_number(amber_peek(reader)) ? read_pixels : read_values)(reader, probe);
}

bool amber_read_expect(AmberReader *reader) {
    Loc loc = reader->loc;
    AmberProbe *probe = ARENA_NEW(reader->arena, AmberProbe);
    probe->buffer = find_on_host(reader);
    return probe->buffer && read_comparison(reader, probe) && amber_expect_end_of_line(reader) &&
           add_command(reader, (Directive){DIRECTIVE_EXPECT, loc,
                                           .check = {probe->buffer->plan->root, .details = probe}});
}

bool amber_read_repeat(AmberReader *reader) {
    Section *section = &reader->section;
    size_t first = section->directives.count, times = 0;
    Loc loc = reader->loc;
    if (!amber_read_count(reader, "a count", 1, INT32_MAX, &times))
        return false;
    for (AmberToken token; !amber_is(token = amber_take_past_lines(reader), "END");) {
        bool read = amber_is(token, "RUN")      ? amber_read_run(reader)
                    : amber_is(token, "EXPECT") ? amber_read_expect(reader)
                    : amber_is(token, "COPY")
                        ? amber_read_copy(reader)
                        : amber_unexpected(reader, token, "RUN, EXPECT, COPY or END");
        if (!read)
            return false;
    }
    if (!amber_expect_end_of_line(reader))
        return false;
    reader->loc = loc;
    size_t more = (times - 1) * (section->directives.count - first);
    for (size_t i = 0; i < more; i++)
        if (!add_command(reader, section->directives.items[first + i]))
            return false;
    return true;
}
