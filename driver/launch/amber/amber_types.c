#include "launch/amber/amber_types.h"

#include "base/rounding.h"

#include <ctype.h>
#include <math.h>

enum { VEC4_BYTES = 16, NO_OFFSET = -1 };

typedef struct AmberType AmberType;

typedef struct AmberMember {
    const char *name;
    const AmberType *type;
    int64_t offset; // or NO_OFFSET
} AmberMember;

struct AmberType {
    Scalar scalar;
    size_t rows, columns;
    char channels[4]; // of an image format
    bool is_array, is_normalized;
    VEC(AmberMember) members; // of a struct
    size_t stride;            // of a struct, or 0
    size_t field_count;       // 0 while a struct is being read
};

static const struct {
    const char *name, *format;
    Scalar scalar;
    unsigned channel, normalized_channel; // 0 if no image has them
} scalars[] = {
    {"int8", "8_SINT", SCALAR_CHAR, CHANNEL_INT8, CHANNEL_SNORM8},
    {"int16", "16_SINT", SCALAR_SHORT, CHANNEL_INT16, CHANNEL_SNORM16},
    {"int32", "32_SINT", SCALAR_INT, CHANNEL_INT32},
    {"int64", "64_SINT", SCALAR_LONG},
    {"uint8", "8_UINT", SCALAR_UCHAR, CHANNEL_UINT8, CHANNEL_UNORM8},
    {"uint16", "16_UINT", SCALAR_USHORT, CHANNEL_UINT16, CHANNEL_UNORM16},
    {"uint32", "32_UINT", SCALAR_UINT, CHANNEL_UINT32},
    {"uint64", "64_UINT", SCALAR_ULONG},
    {"float16", "16_SFLOAT", SCALAR_HALF, CHANNEL_HALF},
    {"float", "32_SFLOAT", SCALAR_FLOAT, CHANNEL_FLOAT},
    {"double", "64_SFLOAT", SCALAR_DOUBLE},
};

static bool take_size(Str *text, size_t *size) {
    if (!text->len || *text->ptr < '2' || *text->ptr > '4')
        return false;
    *size = (size_t)(*text->ptr - '0');
    *text = str_from(*text, 1);
    return true;
}

// Such as `float`, `vec3<int8>[]` or `mat2x4<double>`, which has two columns.
static bool parse_data_type(Str text, AmberType *type) {
    *type = (AmberType){.rows = 1, .columns = 1, .is_array = str_ends(text, STR("[]"))};
    text.len -= type->is_array ? 2 : 0;
    bool is_matrix = str_skip(&text, STR("mat"));
    if (is_matrix && !(take_size(&text, &type->columns) && str_skip(&text, STR("x"))))
        return false;
    if (is_matrix || str_skip(&text, STR("vec"))) {
        if (!take_size(&text, &type->rows) || !str_skip(&text, STR("<")) ||
            !str_ends(text, STR(">")))
            return false;
        text.len--;
    }
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        type->scalar = scalars[i].scalar;
        if (str_is(text, scalars[i].name))
            return true;
    }
    return false;
}

// Such as R8G8B8A8_UNORM. All channels must have one size.
static bool parse_image_format(Arena *arena, Str text, AmberType *type) {
    Str channels, mode, bits = {0};
    str_cut(text, '_', &channels, &mode);
    *type = (AmberType){.columns = 1, .is_normalized = str_ends(mode, STR("NORM"))};
    while (channels.len && type->rows < COUNT_OF(type->channels) && strchr("RGBA", *channels.ptr)) {
        size_t end = 1;
        while (end < channels.len && isdigit((unsigned char)channels.ptr[end]))
            end++;
        if (type->rows && !str_eq(bits, str_slice(channels, 1, end)))
            return false;
        type->channels[type->rows++] = *channels.ptr;
        bits = str_slice(channels, 1, end);
        channels = str_from(channels, end);
    }
    Str wanted = str_of(str_printf(arena, "%.*s_%s", STR_ARG(bits),
                                   str_replace(arena, mode, STR("NORM"), STR("INT")).ptr));
    for (size_t i = 0; !channels.len && i < COUNT_OF(scalars); i++) {
        type->scalar = scalars[i].scalar;
        if (str_is(wanted, scalars[i].format))
            return !type->is_normalized || scalars[i].normalized_channel;
    }
    return false;
}

static bool looks_like_image_format(Str name) {
    return words_occur_in(WORDS("_UINT", "_SINT", "_UNORM", "_SNORM", "_SFLOAT", "_UFLOAT", "_SRGB",
                                "_USCALED", "_SSCALED", "/"),
                          name);
}

static const AmberType *find_type(AmberReader *reader, AmberToken token) {
    const AmberType *known = map_get(&reader->structs, token.text);
    if (known)
        return known;
    AmberType *type = ARENA_NEW(reader->arena, AmberType);
    if (token.kind == AMBER_WORD && (parse_data_type(token.text, type) ||
                                     parse_image_format(reader->arena, token.text, type))) {
        type->field_count = type->rows * type->columns;
        return type;
    }
    if (looks_like_image_format(token.text))
        amber_lack(reader, "format %.*s", STR_ARG(token.text));
    else
        amber_unexpected(reader, token, "a type, such as uint32 or vec4<float>");
    return NULL;
}

// Amber accepts the two strides, and lays the member out without them.
static bool read_member(AmberReader *reader, AmberToken first, AmberType *type, size_t *fields) {
    AmberMember member = {.type = find_type(reader, first), .offset = NO_OFFSET};
    if (!member.type || !amber_read_word(reader, "the name of a member", &member.name))
        return false;
    if (!member.type->field_count)
        return amber_error(reader, "a struct cannot contain itself");
    if ((*fields += member.type->field_count) > MAX_MEMBERS)
        return amber_error(reader, "the struct is past the limit of %d numbers", MAX_MEMBERS);
    VEC_EACH (earlier, &type->members)
        if (strcmp(earlier->name, member.name) == 0)
            return amber_error(reader, "the struct has two members called %s", member.name);
    while (!amber_ends_line(amber_peek(reader))) {
        size_t option = 0, bytes = 0;
        if (!amber_read_choice(reader, WORDS("OFFSET", "ARRAY_STRIDE", "MATRIX_STRIDE"), &option) ||
            !amber_read_count(reader, "a count of bytes", 0, MAX_STRUCT_BYTES, &bytes))
            return false;
        if (option == 0)
            member.offset = (int64_t)bytes;
        else if (option == 1 ? !member.type->is_array : member.type->columns < 2)
            return amber_error(reader, "%s is no %s", member.name,
                               option == 1 ? "array" : "matrix");
    }
    VEC_PUSH(reader->arena, &type->members, member);
    return true;
}

bool amber_read_struct(AmberReader *reader) {
    const char *name = NULL;
    size_t fields = 0;
    if (reader->structs.entries.count == MAX_STRUCTS)
        return amber_error(reader, "the script is past the limit of %d structs", MAX_STRUCTS);
    AmberType *type = amber_declare(reader, &reader->structs, "struct", sizeof(AmberType), &name);
    if (!type ||
        (amber_accept(reader, "STRIDE") &&
         !amber_read_count(reader, "a stride", 1, MAX_STRUCT_BYTES, &type->stride)) ||
        !amber_expect_end_of_line(reader))
        return false;
    for (AmberToken token; !amber_is(token = amber_take_past_lines(reader), "END");)
        if (!read_member(reader, token, type, &fields))
            return false;
    type->field_count = fields;
    return fields || amber_error(reader, "the struct %s has no members", name);
}

// Amber's layout is not quite GLSL's. It pads each member of a struct to the alignment of the
// struct, and then lets later scalars move into that padding.
typedef struct Packer {
    AmberReader *reader;
    AmberFormat *format;
    size_t gap;   // the padding at the end so far
    bool is_open; // a scalar may move into it
} Packer;

static size_t pad(Packer *packer, size_t bytes, bool is_open) {
    packer->format->size += bytes;
    packer->gap += bytes;
    packer->is_open = is_open;
    return bytes;
}

static void add_field(Packer *packer, Scalar scalar, char channel) {
    AmberFormat *format = packer->format;
    size_t size = scalar_facts[scalar].size;
    if (!packer->is_open || packer->gap < size) {
        format->size += size;
        packer->gap = size;
    }
    VEC_PUSH(packer->reader->arena, &format->fields,
             (AmberField){format->size - packer->gap, scalar, channel});
    packer->gap -= size;
}

static size_t to_vec4(size_t bytes) {
    return divide_up(bytes, VEC4_BYTES) * VEC4_BYTES;
}

static size_t largest_alignment(const AmberType *type, bool is_std140) {
    size_t largest = 0;
    VEC_EACH (member, &type->members) {
        const AmberType *own = member->type;
        size_t alignment = own->members.count
                               ? largest_alignment(own, is_std140)
                               : (own->rows == 3 ? 4 : own->rows) * scalar_facts[own->scalar].size;
        if (is_std140 && (own->members.count || own->is_array || own->columns > 1))
            alignment = to_vec4(alignment);
        largest = alignment > largest ? alignment : largest;
    }
    return largest;
}

static void pack_numbers(Packer *packer, const AmberType *type) {
    bool is_matrix = type->columns > 1;
    bool fills_vec4 =
        type->rows == 3 || (packer->format->is_std140 && (is_matrix || type->is_array));
    for (size_t column = 0; column < type->columns; column++) {
        for (size_t row = 0; row < type->rows; row++)
            add_field(packer, type->scalar, type->channels[row]);
        if (fills_vec4)
            pad(packer, (4 - type->rows) * scalar_facts[type->scalar].size, !is_matrix);
    }
}

static bool pack(Packer *packer, const AmberType *type) {
    AmberFormat *format = packer->format;
    size_t start = format->size, alignment = largest_alignment(type, format->is_std140);
    packer->is_open &= type->field_count == 1 && !type->is_array && !type->members.count;
    if (!type->members.count) {
        pack_numbers(packer, type);
        return true;
    }
    VEC_EACH (member, &type->members) {
        size_t used = format->size - start;
        if (member->offset != NO_OFFSET && (size_t)member->offset < used)
            return amber_error(packer->reader, "%s has OFFSET %zu, and %zu bytes come before it",
                               member->name, (size_t)member->offset, used);
        if (member->offset != NO_OFFSET)
            pad(packer, (size_t)member->offset - used, false);
        size_t before = format->size;
        if (!pack(packer, member->type))
            return false;
        if (format->size > before && format->size - before < alignment)
            pad(packer, before + alignment - format->size, true);
    }
    size_t size = format->size - start;
    if (type->stride && type->stride < size)
        return amber_error(packer->reader, "a struct of %zu bytes has STRIDE %zu", size,
                           type->stride);
    if (type->stride || (format->is_std140 && to_vec4(size) > size))
        pad(packer, (type->stride ? type->stride : to_vec4(size)) - size, false);
    return true;
}

bool amber_read_format(AmberReader *reader, AmberFormat *format) {
    AmberToken token = amber_take(reader);
    const AmberType *type = find_type(reader, token);
    if (!type)
        return false;
    *format = (AmberFormat){str_dup(reader->arena, token.text),
                            .is_std140 = amber_accept(reader, "STD140"),
                            .is_normalized = type->is_normalized,
                            .is_plain = !type->members.count && !type->channels[1]};
    if (!format->is_std140)
        amber_accept(reader, "STD430");
    return pack(&(Packer){reader, format}, type);
}

bool amber_formats_equal(const AmberFormat *a, const AmberFormat *b) {
    bool is_equal = a->size == b->size && a->fields.count == b->fields.count &&
                    a->is_std140 == b->is_std140 && a->is_normalized == b->is_normalized &&
                    a->is_plain == b->is_plain;
    for (size_t i = 0; is_equal && i < a->fields.count; i++) {
        AmberField one = a->fields.items[i], other = b->fields.items[i];
        is_equal = one.offset == other.offset && one.scalar == other.scalar &&
                   (a->is_plain || one.channel == other.channel);
    }
    return is_equal;
}

bool amber_format_is_uniform(const AmberFormat *format) {
    Scalar scalar = format->fields.items[0].scalar;
    VEC_EACH (field, &format->fields)
        if (field->scalar != scalar || field->offset % scalar_facts[scalar].size)
            return false;
    return format->size % scalar_facts[scalar].size == 0;
}

bool amber_format_channels(const AmberFormat *format, ImageShape *image) {
    static const unsigned orders[] = {[1] = CHANNELS_R, CHANNELS_RG, [4] = CHANNELS_RGBA};
    size_t count = format->fields.count;
    Scalar scalar = format->fields.items[0].scalar;
    if (count >= COUNT_OF(orders) || !amber_format_is_uniform(format) ||
        format->size != count * scalar_facts[scalar].size)
        return false;
    for (size_t i = 0; i < count; i++)
        if (format->fields.items[i].channel && format->fields.items[i].channel != "RGBA"[i])
            return false;
    image->channel_order = orders[count];
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (scalars[i].scalar == scalar)
            image->channel_type =
                format->is_normalized ? scalars[i].normalized_channel : scalars[i].channel;
    return image->channel_order && image->channel_type;
}

AmberField amber_field(const AmberFormat *format, size_t index) {
    AmberField field = format->fields.items[index % format->fields.count];
    field.offset += index / format->fields.count * format->size;
    return field;
}

static const double SMALLEST_NORMAL_HALF = 0x1p-14, PAST_THE_LARGEST_HALF = 0x1p16;

static double cut_to_half(double real) {
    enum { SIGNIFICANT_BITS = 11 };
    int exponent = 0;
    double single = scalar_real(SCALAR_FLOAT, scalar_encode(SCALAR_FLOAT, (Cell){.real = real}));
    if (!isfinite(single))
        return single;
    if (fabs(single) < SMALLEST_NORMAL_HALF)
        return copysign(0, single);
    double fraction = frexp(single, &exponent);
    return ldexp(trunc(ldexp(fraction, SIGNIFICANT_BITS)), exponent - SIGNIFICANT_BITS);
}

void amber_store(char *array, AmberField field, uint64_t whole, double real) {
    if (scalar_is_real(field.scalar))
        whole = scalar_encode(
            field.scalar, (Cell){.real = field.scalar == SCALAR_HALF ? cut_to_half(real) : real});
    element_store((ElementType){field.scalar, 1, 1}, array + field.offset, 0, whole);
}

uint64_t amber_load(const char *array, AmberField field) {
    return element_load((ElementType){field.scalar, 1, 1}, array + field.offset, 0);
}

// Scripts write a float16's infinity as 65536.
double amber_real(Scalar scalar, uint64_t bits) {
    double real = scalar_real(scalar, bits);
    if (scalar != SCALAR_HALF)
        return real;
    return isinf(real)                         ? copysign(PAST_THE_LARGEST_HALF, real)
           : fabs(real) < SMALLEST_NORMAL_HALF ? copysign(0, real)
                                               : real;
}
