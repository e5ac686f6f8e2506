#include "launch/type.h"

#include "base/bounds.h"

Type *type_new(Arena *arena, Type type) {
    Type *copy = ARENA_NEW(arena, Type);
    *copy = type;
    return copy;
}

Type *type_of_element(Arena *arena, ElementType element) {
    return type_new(arena, (Type){element.width > 1 ? TYPE_VECTOR : TYPE_SCALAR,
                                  .scalar = element.scalar, .count = element.width});
}

Type *type_named(Arena *arena, const char *name) {
    ElementType element;
    Type *type = element_type_parse(str_of(name), false, &element)
                     ? type_of_element(arena, element)
                     : type_new(arena, (Type){TYPE_OPAQUE});
    type->name = name;
    return type;
}

bool type_to_element(const Type *type, const Layout *layout, ElementType *element) {
    if (!type || (type->kind != TYPE_SCALAR && type->kind != TYPE_VECTOR))
        return false;
    unsigned width = (unsigned)type->count;
    *element = (ElementType){type->scalar, width, width == 3 && layout->pads_triples ? 4 : width};
    return true;
}

static size_t add(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static size_t round_up(size_t size, size_t alignment) {
    BUG_UNLESS(alignment);
    return add(size, (alignment - size % alignment) % alignment);
}

static size_t member_alignment(const Type *type, size_t member, const Layout *layout) {
    const Type *own = type->members.items[member].type;
    if (type->is_packed)
        return own->kind != TYPE_STRUCT && own->least_alignment ? own->least_alignment : 1;
    return type_alignment(own, layout);
}

static size_t natural_alignment(const Type *type, const Layout *layout) {
    ElementType element;
    if (type_to_element(type, layout, &element)) {
        size_t size =
            element.stride == 3 ? scalar_facts[element.scalar].size : element_type_size(element);
        return size < layout->largest_alignment ? size : layout->largest_alignment;
    }
    if (type->kind == TYPE_ARRAY)
        return type_alignment(type->element, layout);
    size_t largest = type->kind == TYPE_POINTER ? layout->pointer_size : 1;
    for (size_t i = 0; i < type->members.count; i++) {
        size_t alignment = member_alignment(type, i, layout);
        largest = alignment > largest ? alignment : largest;
    }
    return largest;
}

size_t type_alignment(const Type *type, const Layout *layout) {
    size_t natural = natural_alignment(type, layout);
    return natural > type->least_alignment ? natural : type->least_alignment;
}

// Where the first `count` members end.
static size_t end_of_members(const Type *type, size_t count, const Layout *layout) {
    size_t end = 0;
    for (size_t i = 0; i < count; i++)
        end = add(round_up(end, member_alignment(type, i, layout)),
                  type_size(type->members.items[i].type, layout));
    return end;
}

size_t type_offset(const Type *type, size_t member, const Layout *layout) {
    if (type->is_placed)
        return type->members.items[member].offset;
    return round_up(end_of_members(type, member, layout), member_alignment(type, member, layout));
}

size_t type_stride(const Type *array, const Layout *layout) {
    return array->stride ? array->stride : type_size(array->element, layout);
}

size_t type_size(const Type *type, const Layout *layout) {
    ElementType element;
    size_t size = type->size;
    if (size || type->is_placed)
        return size;
    if (type_to_element(type, layout, &element))
        return element_type_size(element);
    if (type->kind == TYPE_ARRAY)
        return __builtin_mul_overflow(type->count, type_stride(type, layout), &size) ? SIZE_MAX
                                                                                     : size;
    if (type->kind == TYPE_POINTER)
        return layout->pointer_size;
    return round_up(end_of_members(type, type->members.count, layout),
                    type_alignment(type, layout));
}

void type_put(Buf *body, const Type *type) {
    message_put_int(body, type != NULL);
    if (!type)
        return;
    message_put_int(body, type->kind);
    message_put_name(body, type->name);
    message_put_int(body, type->scalar);
    message_put_int(body, (int64_t)type->count);
    message_put_int(body, (int64_t)type->size);
    type_put(body, type->element);
    message_put_int(body, (int64_t)type->members.count);
    VEC_EACH (member, &type->members) {
        message_put_name(body, member->name);
        type_put(body, member->type);
    }
}

static bool is_well_formed(const Type *type) {
    VEC_EACH (member, &type->members)
        if (!member->type)
            return false;
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR)
        return type->count >= 1 && type->count <= MAX_VECTOR_WIDTH;
    return type->kind != TYPE_ARRAY || type->element;
}

// The bytes may come from a bundle, so nothing in them is trusted.
static const Type *take(Arena *arena, Message *message, int depth) {
    message->broken |= depth > MAX_NESTING;
    if (message->broken || !message_take_int(message))
        return NULL;
    uint64_t kind = (uint64_t)message_take_int(message);
    Type type = {.name = message_take_name(message)};
    uint64_t scalar = (uint64_t)message_take_int(message);
    type.kind = (TypeKind)(kind % TYPE_KIND_COUNT);
    type.scalar = (Scalar)(scalar % SCALAR_COUNT);
    type.count = (size_t)message_take_int(message);
    type.size = (size_t)message_take_int(message);
    type.element = take(arena, message, depth + 1);
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        StructMember member = {message_take_name(message)};
        member.type = take(arena, message, depth + 1);
        VEC_PUSH(arena, &type.members, member);
    }
    message->broken |= kind >= TYPE_KIND_COUNT || scalar >= SCALAR_COUNT || !is_well_formed(&type);
    return message->broken ? NULL : type_new(arena, type);
}

const Type *type_take(Arena *arena, Message *message) {
    return take(arena, message, 0);
}

const Type *type_innermost(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}
