#include "launch/amber/amber_buffers.h"

static BufferPlan *add_plan(AmberReader *reader, const char *name) {
    BufferPlan *plan = ARENA_NEW(reader->arena, BufferPlan);
    size_t place = reader->section.buffers.count;
    // --save-buffers makes a file's name of it.
    *plan = (BufferPlan){str_replace(reader->arena, str_of(name), STR("/"), STR("_")).ptr,
                         reader->loc,
                         .type = {ITEM_NUMBER, scalar_facts[SCALAR_UCHAR].name},
                         .values = {VALUES_BYTES},
                         .use = ARENA_NEW(reader->arena, BufferName),
                         .root = place};
    plan->use->place = place;
    VEC_PUSH(reader->arena, &reader->section.buffers, plan);
    return plan;
}

static AmberBuffer *declare(AmberReader *reader) {
    const char *name = NULL;
    AmberBuffer *buffer = amber_declare(reader, &reader->buffers, "buffer", sizeof *buffer, &name);
    if (buffer)
        *buffer = (AmberBuffer){name, add_plan(reader, name),
                                .shape = {IMAGE_TYPE_2D, .width = 1, .height = 1, .depth = 1},
                                .mip_levels = 1};
    return buffer;
}

AmberBuffer *amber_find_buffer(AmberReader *reader) {
    return amber_find(reader, &reader->buffers, "buffer");
}

static bool set_count(AmberReader *reader, AmberBuffer *buffer, double count) {
    if (count * (double)buffer->format.size > (double)MAX_BUFFER_BYTES)
        return amber_error(reader, "%s is past the limit of %zu MiB for a buffer", buffer->name,
                           MAX_BUFFER_BYTES / MIB);
    buffer->count = (size_t)count;
    return true;
}

static bool count_pixels(AmberReader *reader, AmberBuffer *buffer) {
    const ImageShape *shape = &buffer->shape;
    return set_count(reader, buffer,
                     (double)shape->width * (double)shape->height * (double)shape->depth);
}

// Zeros for this many elements, which become the buffer's values. NULL after a diagnostic.
static char *make_bytes(AmberReader *reader, AmberBuffer *buffer, size_t count) {
    size_t size = count * buffer->format.size;
    if (size > MAX_AMBER_BYTES - reader->made_bytes) {
        (void)amber_error(reader, "the script's data is past the limit of %zu MiB",
                          MAX_AMBER_BYTES / MIB);
        return NULL;
    }
    char *bytes = arena_alloc(reader->arena, size);
    reader->made_bytes += size;
    buffer->plan->values.bytes = (Str){bytes, size};
    return bytes;
}

// Only a file's values may end without END.
static bool count_values(AmberReader ahead, const AmberFormat *format, bool is_file,
                         size_t *count) {
    AmberToken token = amber_take_past_lines(&ahead);
    for (; amber_is_number(token); token = amber_take_past_lines(&ahead))
        if (!scalar_is_real(amber_field(format, (*count)++).scalar) && token.kind == AMBER_REAL)
            return amber_unexpected(&ahead, token, "an integer");
    if (!amber_is(token, "END") && !(is_file && token.kind == AMBER_END_OF_FILE))
        return amber_unexpected(&ahead, token, "a number or END");
    return *count % format->fields.count == 0 ||
           amber_error(&ahead, "there are %zu values, and each %s takes %zu", *count, format->name,
                       format->fields.count);
}

// `from` is the reader, or a copy of it that stands in a file of values.
static bool read_values(AmberReader *reader, AmberReader *from, AmberBuffer *buffer) {
    const AmberFormat *format = &buffer->format;
    size_t count = 0;
    if (!count_values(*from, format, from != reader, &count))
        return false;
    buffer->count = count / format->fields.count;
    char *bytes = make_bytes(reader, buffer, buffer->count);
    for (size_t i = 0; bytes && i < count; i++) {
        AmberToken token = amber_take_past_lines(from);
        amber_store(bytes, amber_field(format, i), token.whole, token.real);
    }
    amber_take_past_lines(from);
    return bytes;
}

static bool read_file(AmberReader *reader, AmberBuffer *buffer) {
    bool is_text = amber_accept(reader, "TEXT");
    const char *name = NULL, *path = NULL;
    Str contents = {0};
    if (!is_text && !amber_accept(reader, "BINARY"))
        return amber_lack(reader, "FILE PNG");
    if (!amber_read_word(reader, "the name of a file", &name) ||
        !amber_read_file(reader, str_of(name), is_text, &path, &contents))
        return false;
    if (is_text) {
        AmberReader file = {reader->arena, reader->diag, .rest = contents, 1, {path}};
        return read_values(reader, &file, buffer);
    }
    buffer->count = contents.len / buffer->format.size;
    buffer->plan->values.bytes = contents;
    return true;
}

// Amber converts nothing here: `FILL 1` gives floats of zero, and `FILL 1.0` integers of zero.
// Only a plain type of reals takes a real at all.
static bool read_seed(AmberReader *reader, const AmberFormat *format, AmberToken *seed) {
    *seed = amber_take(reader);
    if (seed->kind != AMBER_INTEGER && seed->kind != AMBER_REAL)
        return amber_unexpected(reader, *seed, "a decimal number");
    bool takes_reals = format->is_plain && seed->kind == AMBER_REAL, is_lost = false;
    VEC_EACH (field, &format->fields)
        is_lost |= scalar_is_real(field->scalar) ? !takes_reals : seed->kind == AMBER_REAL;
    if (is_lost && seed->real != 0)
        diag_warning(reader->diag, reader->loc, "as in Amber, %.*s counts as 0 for a buffer of %s",
                     STR_ARG(seed->text), format->name);
    seed->real = takes_reals ? seed->real : 0;
    return true;
}

static bool read_fill(AmberReader *reader, AmberBuffer *buffer) {
    AmberToken value;
    char *element =
        read_seed(reader, &buffer->format, &value) ? make_bytes(reader, buffer, 1) : NULL;
    for (size_t i = 0; element && i < buffer->format.fields.count; i++)
        amber_store(element, buffer->format.fields.items[i], value.whole, value.real);
    return element;
}

static bool read_series(AmberReader *reader, AmberBuffer *buffer) {
    const AmberFormat *format = &buffer->format;
    AmberToken value, step;
    if (format->fields.count > 1)
        return amber_error(reader, "SERIES_FROM needs a scalar type, and %s is none", format->name);
    if (!read_seed(reader, format, &value) || !amber_expect(reader, "INC_BY") ||
        !read_seed(reader, format, &step))
        return false;
    char *bytes = make_bytes(reader, buffer, buffer->count);
    for (size_t i = 0; bytes && i < buffer->count; i++) {
        amber_store(bytes, amber_field(format, i), value.whole, value.real);
        value.whole += step.whole;
        value.real += step.real;
    }
    return bytes;
}

// An image has its size already, and needs no values.
static bool read_initializer(AmberReader *reader, AmberBuffer *buffer, bool is_image) {
    size_t pixels = buffer->count;
    if (amber_accept(reader, "FILL"))
        return read_fill(reader, buffer);
    if (amber_accept(reader, "SERIES_FROM"))
        return read_series(reader, buffer);
    if (!is_image && amber_accept(reader, "FILE"))
        return read_file(reader, buffer);
    if (!is_image)
        return amber_unexpected(reader, amber_take(reader), "FILL, SERIES_FROM or FILE");
    return !amber_accept(reader, "DATA") ||
           (read_values(reader, reader, buffer) &&
            (buffer->count == pixels || amber_error(reader, "%s has %zu pixels, and DATA for %zu",
                                                    buffer->name, pixels, buffer->count)));
}

// Takes one option that sizes an image, if one comes next.
static bool read_size(AmberReader *reader, AmberBuffer *buffer, bool *found) {
    enum { MOST_SAMPLES = 64 };
    ImageShape *shape = &buffer->shape;
    const struct {
        const char *name;
        size_t *size;
    } sizes[] = {{"WIDTH", &shape->width},
                 {"HEIGHT", &shape->height},
                 {"DEPTH", &shape->depth},
                 {"MIP_LEVELS", &buffer->mip_levels}};
    size_t samples = 0;
    *found = true;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (amber_accept(reader, sizes[i].name))
            return amber_read_count(reader, "a size", 1, UINT32_MAX, sizes[i].size);
    *found = amber_accept(reader, "SAMPLES");
    if (*found && !amber_read_count(reader, "a count of samples", 1, MOST_SAMPLES, &samples))
        return false;
    if (*found)
        shape->samples = samples > 1 ? (unsigned)samples : 0;
    return !(samples & (samples - 1)) || amber_error(reader, "SAMPLES must be a power of two");
}

static bool read_sizes(AmberReader *reader, AmberBuffer *buffer) {
    for (bool found = true; found;)
        if (!read_size(reader, buffer, &found))
            return false;
    return true;
}

static bool read_typed(AmberReader *reader, AmberBuffer *buffer) {
    size_t count = 0;
    if (amber_accept(reader, "DATA"))
        return read_values(reader, reader, buffer);
    if (amber_is(amber_peek(reader), "WIDTH"))
        return read_sizes(reader, buffer) && count_pixels(reader, buffer) &&
               read_initializer(reader, buffer, true);
    if (!amber_accept(reader, "SIZE"))
        return amber_unexpected(reader, amber_take(reader), "DATA, SIZE or WIDTH");
    return amber_read_count(reader, "a size", 0, UINT32_MAX, &count) &&
           set_count(reader, buffer, (double)count) && read_initializer(reader, buffer, false);
}

bool amber_read_buffer(AmberReader *reader) {
    AmberBuffer *buffer = declare(reader);
    size_t is_format = 0;
    if (!buffer || !amber_read_choice(reader, WORDS("DATA_TYPE", "FORMAT"), &is_format) ||
        !amber_read_format(reader, &buffer->format))
        return false;
    bool read = is_format ? read_sizes(reader, buffer) &&
                                (!amber_accept(reader, "FILE") || read_file(reader, buffer))
                          : read_typed(reader, buffer);
    return read && amber_expect_end_of_line(reader);
}

// Sizes that are not given stay 0 here.
static bool read_image_options(AmberReader *reader, AmberBuffer *buffer, size_t *dimensions) {
    static const char *const names[] = {"DIM_1D", "DIM_2D", "DIM_3D"};
    for (bool found = true; found;) {
        if (amber_accept(reader, "DATA_TYPE") || amber_accept(reader, "FORMAT")) {
            if (!amber_read_format(reader, &buffer->format))
                return false;
            continue;
        }
        if (!read_size(reader, buffer, &found))
            return false;
        for (size_t i = 0; !found && i < COUNT_OF(names); i++)
            if ((found = amber_accept(reader, names[i])))
                *dimensions = i + 1;
    }
    return true;
}

bool amber_read_image(AmberReader *reader) {
    static const unsigned types[] = {IMAGE_TYPE_2D, IMAGE_TYPE_1D, IMAGE_TYPE_2D, IMAGE_TYPE_3D};
    AmberBuffer *buffer = declare(reader);
    size_t dimensions = 0;
    if (!buffer)
        return false;
    ImageShape *shape = &buffer->shape;
    *shape = (ImageShape){0};
    if (!read_image_options(reader, buffer, &dimensions))
        return false;
    const char *lacking = !buffer->format.name               ? "FORMAT or DATA_TYPE"
                          : !shape->width                    ? "WIDTH"
                          : dimensions > 1 && !shape->height ? "HEIGHT"
                          : dimensions > 2 && !shape->depth  ? "DEPTH"
                                                             : NULL;
    if (lacking)
        return amber_unexpected(reader, amber_take(reader), lacking);
    shape->type = types[dimensions];
    shape->height += !shape->height;
    shape->depth += !shape->depth;
    if ((dimensions == 1 && shape->height > 1) || (dimensions < 3 && shape->depth > 1))
        return amber_error(reader, "%s has more sizes than dimensions", buffer->name);
    return count_pixels(reader, buffer) && read_initializer(reader, buffer, true) &&
           amber_expect_end_of_line(reader);
}

static void add_extent(Arena *arena, TypePlan *type, size_t extent) {
    VEC_PUSH(arena, &type->extents,
             formula_of_number(arena, (Number){SCALAR_ULONG, {.bits = extent}}));
}

static const BufferPlan *add_texels(AmberReader *reader, const AmberBuffer *buffer) {
    const AmberFormat *format = &buffer->format;
    BufferPlan *plan = add_plan(reader, str_printf(reader->arena, "%s.texels", buffer->name));
    ImageShape *image = ARENA_NEW(reader->arena, ImageShape);
    *image = (ImageShape){IMAGE_TYPE_OVER_BUFFER, buffer->shape.channel_order,
                          buffer->shape.channel_type};
    plan->storage = STORAGE_PART;
    plan->root = buffer->plan->root;
    plan->image = image;
    plan->type.name =
        str_printf(reader->arena, "%s%.0zu", scalar_facts[format->fields.items[0].scalar].name,
                   format->fields.count > 1 ? format->fields.count : 0);
    return plan;
}

bool amber_use_buffer(AmberReader *reader, AmberBuffer *buffer, ResourceKind kind, size_t *place) {
    bool is_block = kind == RESOURCE_STORAGE_BUFFER || kind == RESOURCE_UNIFORM_BUFFER;
    bool is_texels = kind == RESOURCE_STORAGE_TEXELS || kind == RESOURCE_UNIFORM_TEXELS;
    *(is_block || is_texels ? &buffer->is_memory : &buffer->is_image) = true;
    if (buffer->is_memory && buffer->is_image)
        return amber_lack(reader, "binding of %s both as an image and as a buffer", buffer->name);
    if (!is_block && !amber_format_channels(&buffer->format, &buffer->shape))
        return amber_lack(reader, "images of the format %s", buffer->format.name);
    if (buffer->is_image && buffer->mip_levels > 1)
        return amber_lack(reader, "MIP_LEVELS");
    if (is_texels && !buffer->texels)
        buffer->texels = add_texels(reader, buffer);
    *place = (is_texels ? buffer->texels : buffer->plan)->use->place;
    return true;
}

// An image has a shape, so that a mismatch gives coordinates.
static void give_type(Arena *arena, const AmberBuffer *buffer) {
    const AmberFormat *format = &buffer->format;
    const ImageShape *shape = &buffer->shape;
    TypePlan *type = &buffer->plan->type;
    Scalar scalar = amber_format_is_uniform(format) ? format->fields.items[0].scalar : SCALAR_UCHAR;
    size_t scalars = format->size / scalar_facts[scalar].size;
    type->name = scalar_facts[scalar].name;
    if (shape->height == 1 || buffer->count != shape->width * shape->height * shape->depth) {
        add_extent(arena, type, buffer->count * scalars);
        return;
    }
    if (shape->depth > 1)
        add_extent(arena, type, shape->depth);
    add_extent(arena, type, shape->height);
    add_extent(arena, type, shape->width);
    if (scalars > 1)
        add_extent(arena, type, scalars);
}

static bool finish(AmberReader *reader, const AmberBuffer *buffer) {
    const ImageShape *shape = &buffer->shape;
    reader->loc = buffer->plan->loc;
    if (!buffer->count)
        return amber_error(reader, "%s is used, and has no elements", buffer->name);
    give_type(reader->arena, buffer);
    if (!buffer->is_image)
        return true;
    if (buffer->count != shape->width * shape->height * shape->depth)
        return amber_error(reader, "%s is bound as an image, and has no WIDTH and HEIGHT",
                           buffer->name);
    buffer->plan->storage = STORAGE_IMAGE;
    buffer->plan->image = shape;
    return !shape->samples || !buffer->is_on_host ||
           amber_lack(reader, "EXPECT or COPY of %s, which has SAMPLES", buffer->name);
}

bool amber_declare_buffers(AmberReader *reader, Section *section) {
    VEC_EACH (entry, &reader->buffers.entries) {
        const AmberBuffer *buffer = entry->value;
        if ((buffer->is_memory || buffer->is_image || buffer->is_on_host) &&
            !finish(reader, buffer))
            return false;
    }
    section->buffers = reader->section.buffers;
    VEC_EACH (plan, &section->buffers)
        if ((*plan)->type.extents.count || (*plan)->storage == STORAGE_PART)
            VEC_PUSH(reader->arena, &section->directives,
                     (Directive){DIRECTIVE_BUFFER, (*plan)->loc, .buffer = *plan});
    return true;
}
