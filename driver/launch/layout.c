#include "launch/layout.h"

#include "formula/fill.h"

enum { LARGEST_ALIGNMENT = 4096 };

static const Layout *layout_of(const Execution *execution) {
    return &execution->runtime->layout;
}

static bool read_alignment(Scope *scope, const Formulas *given, size_t *alignment) {
    return !given->count ||
           (formula_count(scope, given->items[0], "the alignment", 1, LARGEST_ALIGNMENT,
                          alignment) &&
            (!(*alignment & (*alignment - 1)) ||
             scope_error(scope, "the alignment is %zu, and must be a power of two", *alignment)));
}

static const Type *build_struct(Execution *execution, const StructPlan *plan) {
    Scope *scope = &execution->scope;
    Type *type =
        type_new(&execution->arena, (Type){TYPE_STRUCT, plan->name, .is_packed = plan->is_packed});
    VEC_EACH (member, &plan->members) {
        const Type *plain = layout_type(execution, &member->type);
        Type *own = plain ? type_new(&execution->arena, *plain) : NULL;
        size_t alignment = 0;
        if (!own || !read_alignment(scope, &member->alignment, &alignment))
            return NULL;
        if (alignment > own->least_alignment || (alignment && member->type.kind == ITEM_TENSOR_MAP))
            own->least_alignment = alignment;
        VEC_PUSH(&execution->arena, &type->members, (StructMember){member->name, own});
    }
    if (!read_alignment(scope, &plan->alignment, &type->least_alignment))
        return NULL;
    type->size = type_size(type, layout_of(execution));
    if (type->size <= MAX_STRUCT_BYTES)
        return type;
    (void)scope_error(scope, "%s is past the limit of %zu MiB for a struct", plan->name,
                      MAX_STRUCT_BYTES / MIB);
    return NULL;
}

// Errors here are reported at the STRUCT's line.
static const Type *struct_type(Execution *execution, const StructPlan *plan) {
    Loc user = execution->scope.loc;
    execution->scope.loc = plan->loc;
    const Type *type = build_struct(execution, plan);
    execution->scope.loc = user;
    return type;
}

static const Type *item_type(Execution *execution, const TypePlan *plan) {
    Arena *arena = &execution->arena;
    ElementType element = {SCALAR_ULONG, 1, 1};
    if (plan->kind == ITEM_STRUCT)
        return struct_type(execution, plan->record);
    if (plan->kind == ITEM_POINTER)
        return type_new(arena, (Type){TYPE_POINTER});
    if (plan->kind == ITEM_TENSOR_MAP)
        return type_new(arena, (Type){TYPE_OPAQUE, .size = TENSOR_MAP_BYTES,
                                      .least_alignment = TENSOR_MAP_BYTES});
    if (plan->kind == ITEM_NUMBER && !scope_type(&execution->scope, plan->name, &element))
        return NULL;
    return type_of_element(arena, element);
}

const Type *layout_type(Execution *execution, const TypePlan *plan) {
    size_t extents[MAX_RANK] = {0};
    const Type *type = item_type(execution, plan);
    for (size_t axis = 0; type && axis < plan->extents.count; axis++) {
        const char *what = plan->extents.count == 1 ? "the count of elements" : "a dimension";
        if (!formula_count(&execution->scope, plan->extents.items[axis], what, 1, SIZE_MAX,
                           &extents[axis]))
            return NULL;
    }
    for (size_t axis = plan->extents.count; type && axis-- > 0;)
        type = type_new(&execution->arena,
                        (Type){TYPE_ARRAY, .count = extents[axis], .element = type});
    return type;
}

static bool enter_arrays(const Type **type, const Layout *layout, Placement *placement) {
    for (; (*type)->kind == TYPE_ARRAY; *type = (*type)->element)
        if (!placement_add_axis(placement, (*type)->count, type_stride(*type, layout)))
            return false;
    return true;
}

bool layout_place(Execution *execution, const Type *type, const Leaf *leaf, Placement *placement,
                  Scalar *scalar) {
    const Layout *layout = layout_of(execution);
    *placement = (Placement){0};
    bool fits = enter_arrays(&type, layout, placement);
    for (size_t i = 0; fits && leaf && i < leaf->steps.count; i++) {
        placement->offset += type_offset(type, leaf->steps.items[i], layout);
        type = type->members.items[leaf->steps.items[i]].type;
        fits = enter_arrays(&type, layout, placement);
    }
    placement->item_size = type_size(type, layout);
    *scalar = placement->item_size == sizeof(uint32_t) ? SCALAR_UINT : SCALAR_ULONG;
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR) {
        *scalar = type->scalar;
        placement->item_size = scalar_facts[type->scalar].size;
    }
    if (fits && type->kind == TYPE_VECTOR)
        fits = placement_add_axis(placement, type->count, placement->item_size);
    return fits || scope_error(&execution->scope,
                               "with its members' and its vectors', this is past the limit of %d "
                               "dimensions",
                               MAX_RANK);
}

// The size of `x[0]` is the stride of the first dimension, as in C.
static bool size_of_buffer(Execution *execution, const Formula *formula, size_t *size) {
    const Placement *placement = &execution->buffers[formula->place].placement;
    const Buffer *root = execution_root(execution, formula->place);
    int64_t subscripts = formula->number.cell.integer;
    if (!placement->item_size)
        return scope_error(&execution->scope, "the size of %s is not known yet", formula->name);
    if (subscripts > placement->shape.rank)
        return scope_error(&execution->scope, "sizeof has more subscripts than %s has dimensions",
                           formula->name);
    Shape inner = {placement->shape.rank - (int)subscripts};
    memcpy(inner.extents, placement->shape.extents + subscripts,
           (size_t)inner.rank * sizeof(size_t));
    if (root != &execution->buffers[formula->place])
        *size = shape_count(&inner) * placement->item_size;
    else
        *size = subscripts ? placement->strides[subscripts - 1] : root->size;
    return true;
}

bool layout_size_of(Scope *scope, const Formula *formula, size_t *size) {
    Execution *execution = (Execution *)scope;
    TypePlan plan = {ITEM_NUMBER, formula->name};
    // While arguments are matched there are no buffers, and only the type of the result counts.
    if (formula->place < SIZE_OF_STRUCT)
        return !execution->buffers || size_of_buffer(execution, formula, size);
    VEC_EACH (record, &execution->sweep->script->structs)
        if (strcmp((*record)->name, formula->name) == 0)
            plan = (TypePlan){ITEM_STRUCT, .record = *record};
    const Type *type = layout_type(execution, &plan);
    *size = type ? type_size(type, layout_of(execution)) : 0;
    return type;
}

// NULL for a type that may stand for any other of its size.
static const char *sort_of(const Type *type) {
    if (type->kind == TYPE_POINTER)
        return "a pointer";
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_VECTOR)
        return NULL;
    return scalar_is_real(type->scalar) ? scalar_facts[type->scalar].name : "an integer";
}

// Libraries keep half and fp8 in plain integers, and a test may want the bits of a small real.
static bool types_disagree(const Type *ours, const Type *theirs) {
    const char *own = sort_of(ours), *other = theirs ? sort_of(theirs) : NULL;
    if (!own || !other || strcmp(own, other) == 0)
        return false;
    if (ours->kind == TYPE_POINTER || theirs->kind == TYPE_POINTER)
        return scalar_is_real(ours->kind == TYPE_POINTER ? theirs->scalar : ours->scalar);
    Scalar real = scalar_is_real(ours->scalar) ? ours->scalar : theirs->scalar;
    return scalar_is_real(ours->scalar) == scalar_is_real(theirs->scalar) ||
           scalar_facts[real].size > 2;
}

// How the source's member differs, or NULL.
static const char *compare_member(Execution *execution, const Type *type, size_t index,
                                  const SourceMember *theirs) {
    const StructMember *ours = &type->members.items[index];
    size_t offset = type_offset(type, index, layout_of(execution));
    size_t size = type_size(ours->type, layout_of(execution));
    Arena *arena = &execution->arena;
    if (!theirs->exists)
        return str_printf(arena, "the source's has no member %s, or it is private or a bit-field",
                          ours->name);
    if (offset != theirs->offset)
        return str_printf(arena, "%s is at byte %zu here, and at byte %zu in the source",
                          ours->name, offset, theirs->offset);
    if (size != theirs->size)
        return str_printf(arena, "%s has %zu byte%s here, and %zu in the source", ours->name, size,
                          size == 1 ? "" : "s", theirs->size);
    if (types_disagree(type_innermost(ours->type), theirs->type))
        return str_printf(arena, "%s is %s here, and %s in the source", ours->name,
                          sort_of(type_innermost(ours->type)), sort_of(theirs->type));
    return NULL;
}

static bool confirm(Execution *execution, const StructPlan *plan, const Type *type,
                    const SourceStruct *source) {
    Scope *scope = &execution->scope;
    const char *difference = NULL;
    for (size_t i = 0; !difference && i < type->members.count && i < source->members.count; i++)
        difference = compare_member(execution, type, i, &source->members.items[i]);
    if (!difference && type->size == source->size)
        return true;
    const char *sizes =
        str_printf(&execution->arena, "it has %zu bytes here, and %zu in the source", type->size,
                   source->size);
    diag_report_error(scope->diag, plan->loc, "STRUCT: %s differs from the source's: %s",
                      plan->name, difference ? difference : sizes);
    if (difference && type->size != source->size)
        diag_hint(scope->diag, "%s", sizes);
    if (difference)
        diag_hint(scope->diag, "to view the type in another way on purpose, give the STRUCT a name "
                               "that the source does not have");
    if (!difference)
        diag_hint(scope->diag,
                  "a member may be missing at its end, or it may need align= or packed");
    return false;
}

bool layout_confirm_structs(Execution *execution) {
    Runtime *runtime = execution->runtime;
    VEC_EACH (plan, &execution->sweep->script->structs) {
        const Type *type = struct_type(execution, *plan);
        if (!type)
            return false;
        const char *name = scope_expand(&execution->arena, &execution->scope, (*plan)->source_name);
        runtime->loc = (*plan)->loc;
        VEC_EACH (build, &execution->combination->builds) {
            const SourceStruct *source = NULL;
            if (runtime->find_struct &&
                !(execution_open(execution) &&
                  execution_call(execution, runtime->find_struct(runtime, *build, name, &source))))
                return false;
            if (source && !confirm(execution, *plan, type, source))
                return false;
        }
    }
    return true;
}
