#include "launch/directives/declarations.h"

#include "launch/directives/operands.h"
#include "launch/directives/types.h"

static BufferPlan *new_plan(Reader *reader, Storage storage) {
    BufferPlan *plan = ARENA_NEW(reader->arena, BufferPlan);
    plan->storage = storage;
    return plan;
}

static bool has_room(Reader *reader, const BufferPlan *plan) {
    size_t members = plan->type.record ? plan->type.record->leaves.count : 0;
    return reader->section.buffers.count + members < MAX_BUFFERS ||
           refuse(reader, "the script is past the limit of %d buffers", MAX_BUFFERS);
}

// The members of a buffer of structs are buffers of their own.
static void declare(Reader *reader, BufferPlan *plan) {
    bool is_single = !plan->type.extents.count && !plan->image;
    reader_declare(reader, plan);
    plan->use->is_number = is_single && !plan->type.record;
    for (size_t i = 0; plan->type.record && i < plan->type.record->leaves.count; i++) {
        const Leaf *leaf = &plan->type.record->leaves.items[i];
        BufferPlan *member = new_plan(reader, STORAGE_PART);
        member->name = str_printf(reader->arena, "%s.%s", plan->name, leaf->path);
        member->type.kind = leaf->kind;
        member->root = plan->root;
        reader_declare(reader, member);
        member->use->is_number = is_single && !leaf->rank;
    }
}

// The name is declared even after a mistake, so that its uses add no messages of their own. Values
// cannot read their own buffer, but pointers among them may lead into it.
static bool finish(Reader *reader, BufferPlan *plan, bool read) {
    if (!has_room(reader, plan))
        return false;
    bool may_point = plan->type.kind != ITEM_NUMBER;
    if (may_point)
        declare(reader, plan);
    read =
        read && (!scanner_accept(reader->scanner, "=") ||
                 operands_read_values(reader, plan->type.kind, plan->type.record, &plan->values));
    if (!may_point)
        declare(reader, plan);
    plan->reaches = reader->named;
    VEC_PUSH(reader->arena, &reader->section.directives,
             (Directive){DIRECTIVE_BUFFER, plan->loc, reader->seen, .buffer = plan});
    return read;
}

static bool read_shape(Reader *reader, BufferPlan *plan) {
    return (str_is(scanner_peek(reader->scanner), "[") || scanner_expect(reader->scanner, "[")) &&
           reader_subscripts(reader, &plan->type.extents);
}

bool declarations_read_buffer(Reader *reader) {
    BufferPlan *plan = new_plan(reader, STORAGE_MEMORY);
    return reader_new_name(reader, &plan->name) &&
           finish(reader, plan, types_read_name(reader, &plan->type) && read_shape(reader, plan));
}

bool declarations_read_let(Reader *reader) {
    BufferPlan *plan = new_plan(reader, STORAGE_HOST);
    if (!reader_new_name(reader, &plan->name))
        return false;
    bool read =
        reader_subscripts(reader, &plan->type.extents) &&
        (str_is(scanner_peek(reader->scanner), "=") || scanner_expect(reader->scanner, "="));
    // A single number has no index, so an array whose brackets were forgotten must not be taken for
    // its first element.
    if (read && !plan->type.extents.count) {
        Scanner ahead = *reader->scanner;
        scanner_take(&ahead);
        if (!reader_accept_call(&ahead, "file")) {
            scanner_take(reader->scanner);
            plan->values.kind = VALUES_FORMULA;
            read = reader_add_formula(reader, &plan->values.items) && reader_end(reader);
        }
    }
    return finish(reader, plan, read);
}

bool declarations_read_symbol(Reader *reader) {
    BufferPlan *plan = new_plan(reader, STORAGE_VARIABLE);
    plan->values.kind = VALUES_KEPT;
    return reader_qualified_name(reader, &plan->name, &plan->symbol) &&
           finish(reader, plan,
                  types_read_name(reader, &plan->type) &&
                      reader_subscripts(reader, &plan->type.extents));
}

static const struct {
    const char *name;
    unsigned order;
    const char *width; // ends the name of the pixel's type
} channel_orders[] = {
    {"r", CHANNELS_R, ""}, {"rg", CHANNELS_RG, "2"}, {"rgba", CHANNELS_RGBA, "4"}};

static const struct {
    const char *name;
    unsigned type;
    const char *scalar;
} channel_types[] = {
    {"8", CHANNEL_UNORM8, "uchar"},      {"16", CHANNEL_UNORM16, "ushort"},
    {"8_snorm", CHANNEL_SNORM8, "char"}, {"16_snorm", CHANNEL_SNORM16, "short"},
    {"8i", CHANNEL_INT8, "char"},        {"16i", CHANNEL_INT16, "short"},
    {"32i", CHANNEL_INT32, "int"},       {"8ui", CHANNEL_UINT8, "uchar"},
    {"16ui", CHANNEL_UINT16, "ushort"},  {"32ui", CHANNEL_UINT32, "uint"},
    {"16f", CHANNEL_HALF, "half"},       {"32f", CHANNEL_FLOAT, "float"},
};

static bool read_format(Reader *reader, BufferPlan *plan, ImageShape *image) {
    Str given = scanner_peek(reader->scanner);
    if (!token_is_name(given))
        return scanner_unexpected(reader->scanner, "a format, as in 'picture rgba8[48][64]',");
    scanner_take(reader->scanner);
    for (size_t order = 0; order < COUNT_OF(channel_orders); order++) {
        for (size_t type = 0; type < COUNT_OF(channel_types); type++) {
            Str rest = given;
            if (!str_skip(&rest, str_of(channel_orders[order].name)) ||
                !str_is(rest, channel_types[type].name))
                continue;
            image->channel_order = channel_orders[order].order;
            image->channel_type = channel_types[type].type;
            plan->type.name = str_printf(reader->arena, "%s%s", channel_types[type].scalar,
                                         channel_orders[order].width);
            return true;
        }
    }
    (void)refuse(reader, "unknown image format '%.*s'", STR_ARG(given));
    diag_hint(reader->scanner->diag,
              "a format is r, rg or rgba, and then 8, 16, 8_snorm, 16_snorm, "
              "8i, 16i, 32i, 8ui, 16ui, 32ui, 16f or 32f");
    return false;
}

// After `over`.
static bool read_image_base(Reader *reader, BufferPlan *plan, ImageShape *image) {
    const BufferPlan *base = reader_buffer(reader);
    if (!base)
        return false;
    if (base->storage != STORAGE_MEMORY)
        return refuse(reader, "an image lies over a whole BUFFER, and %s is none", base->name);
    if (plan->type.extents.count > 2)
        return refuse(reader, "an image over a buffer has one or two dimensions");
    image->type = plan->type.extents.count == 2 ? IMAGE_TYPE_2D : IMAGE_TYPE_OVER_BUFFER;
    plan->storage = STORAGE_PART;
    plan->root = base->root;
    return !str_is(scanner_peek(reader->scanner), "=") ||
           refuse(reader, "%s has the bytes of %s, and takes no values", plan->name, base->name);
}

static bool read_image_shape(Reader *reader, BufferPlan *plan, ImageShape *image) {
    static const unsigned types[] = {IMAGE_TYPE_1D, IMAGE_TYPE_2D, IMAGE_TYPE_3D};
    if (!read_format(reader, plan, image) || !reader_subscripts(reader, &plan->type.extents))
        return false;
    if (scanner_accept(reader->scanner, "over"))
        return read_image_base(reader, plan, image);
    size_t rank = plan->type.extents.count;
    if (rank < 1 || rank > COUNT_OF(types))
        return refuse(reader, "an image has one to three dimensions: [W], [H][W] or [D][H][W]");
    image->type = types[rank - 1];
    return true;
}

bool declarations_read_image(Reader *reader) {
    BufferPlan *plan = new_plan(reader, STORAGE_IMAGE);
    ImageShape *image = ARENA_NEW(reader->arena, ImageShape);
    plan->image = image;
    return reader_new_name(reader, &plan->name) &&
           finish(reader, plan, read_image_shape(reader, plan, image));
}

static Operand *declare_object(Reader *reader, OperandKind kind) {
    const char *name = NULL;
    if (!reader_new_name(reader, &name))
        return NULL;
    Operand *object = ARENA_NEW(reader->arena, Operand);
    object->kind = kind;
    map_put(reader->arena, &reader->objects, str_of(name), object);
    return object;
}

bool declarations_read_sampler(Reader *reader) {
    static const unsigned modes[] = {ADDRESS_CLAMP_TO_EDGE, ADDRESS_CLAMP_TO_EDGE, ADDRESS_BORDER,
                                     ADDRESS_REPEAT,        ADDRESS_MIRROR,        ADDRESS_NONE};
    Operand *object = declare_object(reader, OPERAND_SAMPLER);
    if (!object)
        return false;
    SamplerShape *sampler = &object->sampler;
    int filter = 0, address = 0;
    const Setting settings[] = {{"filter", .words = WORDS("nearest", "linear"), .choice = &filter},
                                {"address",
                                 .words = WORDS("clamp", "border", "repeat", "mirror", "none"),
                                 .choice = &address},
                                {"normalized", .flag = &sampler->normalized}};
    if (!reader_settings(reader, settings, COUNT_OF(settings)))
        return false;
    sampler->filter = filter == 2 ? FILTER_LINEAR : FILTER_NEAREST;
    sampler->addressing = modes[address];
    return sampler->normalized ||
           (sampler->addressing != ADDRESS_REPEAT && sampler->addressing != ADDRESS_MIRROR) ||
           refuse(reader, "address=repeat and address=mirror need `normalized` coordinates");
}

bool declarations_read_tensor_map(Reader *reader) {
    TensorMapPlan *map = ARENA_NEW(reader->arena, TensorMapPlan);
    const Setting settings[] = {{"box", MOST_TENSOR_RANK, &map->box},
                                {"swizzle", 1, &map->swizzle},
                                {"shape", MOST_TENSOR_RANK, &map->extents},
                                {"strides", MOST_TENSOR_RANK, &map->strides}};
    Operand *object = declare_object(reader, OPERAND_TENSOR_MAP), base = {0};
    if (!object || !scanner_expect(reader->scanner, "=") || !operands_read_address(reader, &base) ||
        !reader_settings(reader, settings, COUNT_OF(settings)))
        return false;
    const BufferPlan *buffer = reader->section.buffers.items[base.buffer];
    if (buffer->storage != STORAGE_MEMORY || buffer->type.kind != ITEM_NUMBER)
        return refuse(reader, "a tensor map describes a BUFFER of numbers, and %s is none",
                      buffer->name);
    if (!map->box.count)
        return refuse(reader, "the tensor map needs box=, the size of a tile along each dimension");
    map->loc = reader->scanner->loc;
    map->buffer = base.buffer;
    map->start = base.items;
    map->formulas = reader->seen;
    object->tensor_map = map;
    return true;
}
