#include "launch/fitting.h"

#include "base/bounds.h"

#include <stdint.h>

// An extent of 0 is that of an array with no length.
typedef struct Axis {
    size_t extent, stride;
} Axis;
typedef VEC(Axis) Axes; // the outermost first

typedef struct Fitter {
    Arena *arena;
    const Layout *layout;
    const char *cause; // the first that was met
} Fitter;

static const Type *refuse(Fitter *fitter, const char *format, ...) PRINTF_LIKE(2, 3);
static const Type *refuse(Fitter *fitter, const char *format, ...) {
    va_list args;
    va_start(args, format);
    if (!fitter->cause)
        fitter->cause = str_vprintf(fitter->arena, format, args);
    va_end(args);
    return NULL;
}

static bool is_number(const Type *type) {
    return type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR;
}

const char *fitting_text(Arena *arena, const Type *type) {
    const Type *item = type_innermost(type);
    const char *text = item->kind == TYPE_POINTER ? "pointer" : item->name ? item->name : "struct";
    if (is_number(item))
        text = str_printf(arena, "%s%.0zu", scalar_facts[item->scalar].name,
                          item->kind == TYPE_VECTOR ? item->count : 0);
    for (; type != item; type = type->element)
        text = str_printf(arena, "%s[%.0zu]", text, type->count);
    return text;
}

size_t fitting_reach(const Type *type, const Layout *layout) {
    if (is_number(type))
        return type->count * scalar_facts[type->scalar].size;
    if (type->kind == TYPE_ARRAY)
        return type->count ? (type->count - 1) * type_stride(type, layout) +
                                 fitting_reach(type->element, layout)
                           : 0;
    size_t reach = type->members.count ? 0 : type_size(type, layout);
    for (size_t i = 0; i < type->members.count; i++) {
        size_t end =
            type_offset(type, i, layout) + fitting_reach(type->members.items[i].type, layout);
        reach = end > reach ? end : reach;
    }
    return reach;
}

bool fitting_agrees(const Type *a, const Type *b, const Layout *layout) {
    if (a->kind == TYPE_ARRAY)
        return (a->count == 1 || type_stride(a, layout) == type_stride(b, layout)) &&
               fitting_agrees(a->element, b->element, layout);
    for (size_t i = 0; i < a->members.count; i++)
        if (type_offset(a, i, layout) != type_offset(b, i, layout) ||
            !fitting_agrees(a->members.items[i].type, b->members.items[i].type, layout))
            return false;
    return true;
}

// Dimensions that follow each other with no gap become one.
static void add_axis(Fitter *fitter, Axes *axes, Axis axis) {
    if (axis.extent == 1)
        return;
    if (axes->count && VEC_LAST(axes)->stride == axis.extent * axis.stride)
        *VEC_LAST(axes) = (Axis){VEC_LAST(axes)->extent * axis.extent, axis.stride};
    else
        VEC_PUSH(fitter->arena, axes, axis);
}

static const Type *enter_arrays(Fitter *fitter, const Type *type, Axes *axes) {
    for (; type->kind == TYPE_ARRAY; type = type->element)
        add_axis(fitter, axes, (Axis){type->count, type_stride(type, fitter->layout)});
    return type;
}

static bool is_same_sort(Scalar a, Scalar b) {
    return a == b || (!scalar_is_real(a) && !scalar_is_real(b) &&
                      scalar_facts[a].size == scalar_facts[b].size);
}

static bool is_wrapper(const Type *type) {
    return type->members.count == 1 && !type->members.items[0].offset;
}

// Describes a shader's type as one array of scalars. A struct is that too, if its members have one
// sort of scalar and no gaps.
static bool flatten(Fitter *fitter, const Type *type, Axes *axes, Scalar *scalar) {
    type = enter_arrays(fitter, type, axes);
    if (is_wrapper(type))
        return flatten(fitter, type->members.items[0].type, axes, scalar);
    size_t count = type->count;
    *scalar = type->kind == TYPE_POINTER ? SCALAR_ULONG : type->scalar;
    if (type->kind != TYPE_STRUCT)
        count = is_number(type) ? count : 1;
    VEC_EACH (member, &type->members) {
        Axes own = {0};
        Scalar each = SCALAR_CHAR;
        if (!flatten(fitter, member->type, &own, &each))
            return false;
        size_t size = scalar_facts[each].size;
        Axis run = own.count ? own.items[0] : (Axis){1, size};
        if (member == type->members.items)
            *scalar = each, count = 0;
        if (own.count > 1 || run.stride != size || !is_same_sort(each, *scalar) ||
            member->offset != count * size)
            return false;
        count = run.extent ? count + run.extent : 0;
    }
    add_axis(fitter, axes, (Axis){count, scalar_facts[*scalar].size});
    return true;
}

// Shaders keep the small reals that they lack in integers of that size, and anything small in the
// bytes of an array of words.
static bool fit_scalar(Fitter *fitter, Scalar ours, Scalar theirs, Axes *axes) {
    size_t size = scalar_facts[ours].size, room = scalar_facts[theirs].size;
    if (is_same_sort(ours, theirs))
        return true;
    if (scalar_is_real(theirs) || size >= sizeof(uint32_t) || size > room)
        return false;
    add_axis(fitter, axes, (Axis){room / size, size});
    return size == room || !scalar_facts[theirs].is_signed;
}

// Gives each of our dimensions its stride. Several of ours may make up one of theirs.
static bool spread(Axis *ours, size_t rank, Axes theirs, size_t item_size, bool is_whole) {
    size_t left = theirs.count, covered = 1, stride = item_size;
    if (left)
        stride = theirs.items[left - 1].stride;
    for (size_t axis = rank; axis-- > 0;) {
        ours[axis].stride = stride;
        stride *= ours[axis].extent;
        covered *= ours[axis].extent;
        if (left > 1 && covered == theirs.items[left - 1].extent) {
            stride = theirs.items[--left - 1].stride;
            covered = 1;
        }
    }
    size_t wanted = left ? theirs.items[0].extent : 1;
    return left <= 1 && (is_whole || !wanted || covered == wanted);
}

// `item` takes the place of what the arrays of `ours` hold.
static const Type *arrange(Fitter *fitter, const Type *ours, Type item, Axes axes, bool is_whole) {
    Axis own[MAX_RANK + 1];
    size_t arrays = 0;
    for (; ours->kind == TYPE_ARRAY; ours = ours->element)
        own[arrays++] = (Axis){ours->count};
    size_t rank = arrays, size = is_number(&item) ? scalar_facts[item.scalar].size : item.size;
    if (item.kind == TYPE_VECTOR)
        own[rank++] = (Axis){item.count};
    if (!spread(own, rank, axes, size, is_whole) || (rank > arrays && own[arrays].stride != size))
        return NULL;
    if (is_number(&item))
        item.size = item.count * size;
    else if (arrays && own[arrays - 1].stride > size)
        item.size = own[arrays - 1].stride;
    const Type *type = type_new(fitter->arena, item);
    while (arrays-- > 0)
        type = type_new(fitter->arena, (Type){TYPE_ARRAY, .count = own[arrays].extent,
                                              .element = type, .stride = own[arrays].stride});
    return type;
}

// Without the structs that only hold one member, as blocks and Slang's matrices do.
static const Type *unwrap(Arena *arena, const Type *type) {
    while (is_wrapper(type))
        type = type->members.items[0].type;
    if (type->kind != TYPE_ARRAY)
        return type;
    Type *array = type_new(arena, *type);
    array->element = unwrap(arena, type->element);
    return array;
}

static const Type *refuse_shape(Fitter *fitter, const Type *ours, const Type *theirs, Axes axes,
                                const char *what) {
    theirs = unwrap(fitter->arena, theirs);
    return refuse(fitter, "%s is %s here, and %s in the shader%s", what,
                  fitting_text(fitter->arena, ours), fitting_text(fitter->arena, theirs),
                  axes.count > 1 ? ", whose gaps need dimensions that match" : "");
}

// Our vectors must be as wide as the shader's, and as many to a matrix, even where no gap would
// show the difference. A vector may also stand for scalars, or for a whole struct.
static bool has_same_vectors(const Fitter *fitter, const Type *ours, const Type *theirs) {
    const Type *vector = type_innermost(ours), *row = ours, *other_row = NULL;
    size_t depth = 0;
    if (vector->kind != TYPE_VECTOR)
        return true;
    while (row->kind == TYPE_ARRAY && row->element != vector)
        row = row->element;
    while (theirs->kind == TYPE_ARRAY || is_wrapper(theirs)) {
        bool is_array = theirs->kind == TYPE_ARRAY;
        other_row = is_array ? theirs : other_row;
        depth += is_array;
        theirs = is_array ? theirs->element : theirs->members.items[0].type;
    }
    if (theirs->kind == TYPE_VECTOR && is_same_sort(vector->scalar, theirs->scalar))
        return theirs->count == vector->count &&
               (depth < 2 || (row != vector && row->count == other_row->count));
    if (fitting_reach(theirs, fitter->layout) == fitting_reach(vector, fitter->layout))
        return true;
    VEC_EACH (member, &theirs->members)
        if (!has_same_vectors(fitter, vector, type_innermost(member->type)))
            return false;
    return true;
}

static const Type *fit_numbers(Fitter *fitter, const Type *ours, const Type *theirs,
                               const char *what, bool is_whole) {
    Type item = *type_innermost(ours);
    Axes axes = {0};
    Scalar scalar = SCALAR_CHAR;
    if (!flatten(fitter, theirs, &axes, &scalar))
        return refuse(fitter,
                      "%s is %s here, and the shader has members of several types or with gaps, "
                      "which need a STRUCT",
                      what, fitting_text(fitter->arena, ours));
    bool is_pointer = item.kind == TYPE_POINTER;
    if (is_pointer)
        item.size = fitter->layout->pointer_size;
    if (!(is_pointer || is_number(&item)) ||
        !fit_scalar(fitter, is_pointer ? SCALAR_ULONG : item.scalar, scalar, &axes))
        return refuse_shape(fitter, ours, theirs, (Axes){0}, what);
    const Type *type = arrange(fitter, ours, item, axes, is_whole);
    return type && has_same_vectors(fitter, ours, theirs)
               ? type
               : refuse_shape(fitter, ours, theirs, axes, what);
}

static const Type *fit(Fitter *fitter, const Type *ours, const Type *theirs, const char *what,
                       bool is_whole);

static bool is_named(const StructMember *member, const char *name) {
    return member->name && strcmp(member->name, name) == 0;
}

// Members pair up in order. Names only show that the order is wrong, since they may be stripped.
static bool fit_members(Fitter *fitter, const Type *ours, const Type *theirs, Type *placed) {
    if (ours->members.count != theirs->members.count)
        return refuse(fitter, "%s has %zu member%s, and the shader's %s has %zu", ours->name,
                      ours->members.count, ours->members.count == 1 ? "" : "s",
                      fitting_text(fitter->arena, theirs), theirs->members.count);
    *placed = (Type){TYPE_STRUCT, ours->name, .is_placed = true};
    for (size_t i = 0; i < ours->members.count; i++) {
        const StructMember *own = &ours->members.items[i], *other = &theirs->members.items[i];
        const char *what = str_printf(fitter->arena, "%s.%s", ours->name, own->name);
        VEC_EACH (each, &theirs->members)
            if (each != other && is_named(each, own->name) && !is_named(other, own->name))
                return refuse(fitter, "%s is member %zu here, and member %td in the shader", what,
                              i + 1, each - theirs->members.items + 1);
        const Type *type = fit(fitter, own->type, other->type, what, false);
        if (!type)
            return false;
        VEC_PUSH(fitter->arena, &placed->members, (StructMember){own->name, type, other->offset});
        size_t end = other->offset + type_size(type, fitter->layout);
        placed->size = end > placed->size ? end : placed->size;
    }
    return true;
}

// A block that only wraps an array of structs stands for that array.
static const Type *fit_structs(Fitter *fitter, const Type *ours, const Type *theirs, Axes axes,
                               const char *what, bool is_whole) {
    VEC_OWN(fitter->arena, &axes);
    const Type *item = enter_arrays(fitter, theirs, &axes), *type = NULL;
    Type placed;
    if (item->kind != TYPE_STRUCT)
        return refuse_shape(fitter, ours, theirs, (Axes){0}, what);
    if (is_wrapper(item) && type_innermost(item->members.items[0].type)->kind == TYPE_STRUCT)
        type = fit_structs(fitter, ours, item->members.items[0].type, axes, what, is_whole);
    if (type || !fit_members(fitter, type_innermost(ours), item, &placed))
        return type;
    const Type *last = VEC_LAST(&item->members)->type;
    bool takes_the_rest = last->kind == TYPE_ARRAY && !last->count;
    type = arrange(fitter, ours, placed, axes, is_whole && !takes_the_rest);
    return type ? type : refuse_shape(fitter, ours, theirs, axes, what);
}

static const Type *fit(Fitter *fitter, const Type *ours, const Type *theirs, const char *what,
                       bool is_whole) {
    return type_innermost(ours)->kind == TYPE_STRUCT
               ? fit_structs(fitter, ours, theirs, (Axes){0}, what, is_whole)
               : fit_numbers(fitter, ours, theirs, what, is_whole);
}

const Type *fitting_place(Arena *arena, const Type *ours, const Type *block, const Layout *layout,
                          const char **cause) {
    Fitter fitter = {arena, layout};
    const Type *type = fit(&fitter, ours, block, "it", true);
    *cause = fitter.cause;
    return type;
}
