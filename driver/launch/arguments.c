#include "launch/arguments.h"

#include "formula/fill.h"
#include "launch/contents.h"
#include "launch/handles.h"
#include "launch/layout.h"

// One argument, with what is known of its parameter.
typedef struct Pairing {
    Execution *execution;
    const Operand *operand;
    const Type *param;
    const char *label; // "argument 2 of fill"
} Pairing;

static const char *const kind_names[] = {
    [TYPE_OPAQUE] = "a value", [TYPE_POINTER] = "a buffer",  [TYPE_LOCAL_POINTER] = "local(BYTES)",
    [TYPE_IMAGE] = "an image", [TYPE_SAMPLER] = "a sampler",
};

static Pairing pair_up(Execution *execution, const Geometry *geometry, size_t index) {
    Pairing pairing = {execution, &geometry->directive->launch.operands.items[index]};
    static const Type unknown = {TYPE_UNKNOWN};
    pairing.param = geometry->info.params_known ? geometry->info.params.items[index] : &unknown;
    pairing.label = str_printf(&execution->arena, "argument %zu of %s", index + 1, geometry->name);
    return pairing;
}

static const BufferPlan *plan_of_buffer(const Pairing *pairing) {
    return pairing->execution->section->buffers.items[pairing->operand->buffer];
}

// TYPE_OPAQUE stands for any value, here and in kind_of.
static TypeKind wanted_kind(const Pairing *pairing) {
    TypeKind kind = pairing->param->kind;
    return kind >= TYPE_OPAQUE && kind <= TYPE_ARRAY ? TYPE_OPAQUE : kind;
}

// Where kernels take an image as a number, its parameter is a value of 64 bits.
static TypeKind kind_of_image(const Pairing *pairing) {
    const Type *param = pairing->param;
    if (param->kind == TYPE_UNKNOWN)
        return param->size || pairing->execution->runtime->image_handle ? TYPE_OPAQUE : TYPE_IMAGE;
    return param->kind == TYPE_SCALAR && param->scalar == SCALAR_ULONG ? TYPE_OPAQUE : TYPE_IMAGE;
}

static TypeKind kind_of(const Pairing *pairing) {
    switch (pairing->operand->kind) {
    case OPERAND_BUFFER:
        return plan_of_buffer(pairing)->image ? kind_of_image(pairing) : TYPE_POINTER;
    case OPERAND_TEXTURE:
    case OPERAND_SURFACE:
        return kind_of_image(pairing);
    case OPERAND_TENSOR_MAP:
        return wanted_kind(pairing) == TYPE_POINTER || (pairing->param->kind == TYPE_UNKNOWN &&
                                                        pairing->param->size == sizeof(uint64_t))
                   ? TYPE_POINTER
                   : TYPE_OPAQUE;
    case OPERAND_NULL:
        return TYPE_POINTER;
    case OPERAND_NULL_OR_LOCAL:
        return wanted_kind(pairing) == TYPE_POINTER ? TYPE_POINTER : TYPE_LOCAL_POINTER;
    case OPERAND_LOCAL:
        return TYPE_LOCAL_POINTER;
    case OPERAND_SAMPLER:
        return TYPE_SAMPLER;
    default:
        return TYPE_OPAQUE;
    }
}

static const Layout *layout_of(const Pairing *pairing) {
    return &pairing->execution->runtime->layout;
}

// Stand-ins for what is not known before the script runs. Only the types of the results are used.
static bool typical_view(Scope *scope, size_t place, bool initial, BufferView *view) {
    Execution *execution = (Execution *)scope;
    const BufferPlan *plan = execution->section->buffers.items[place];
    const BufferPlan *root = execution->section->buffers.items[plan->root];
    const char *name = plan->type.name;
    size_t rank = plan->type.extents.count;
    (void)initial;
    if (root->type.record && plan != root && !plan->image) {
        const Leaf *leaf = &root->type.record->leaves.items[place - plan->root - 1];
        name = leaf->type_name;
        rank = root->type.extents.count + (size_t)leaf->rank;
    }
    *view = (BufferView){plan->name, {SCALAR_LONG, 1, 1}, 1};
    if (name && !scope_type(scope, name, &view->type))
        return false;
    for (rank += view->type.width > 1; rank && view->shape.rank < MAX_RANK; rank--)
        view->shape.extents[view->shape.rank++] = 1;
    return true;
}

static bool typical_property(Scope *scope, const char *name, int64_t *value) {
    (void)scope, (void)name;
    *value = 1;
    return true;
}

// The C type of a value whose parameter's type is not known.
static bool own_type(const Pairing *pairing, ElementType *type) {
    Execution probe = *pairing->execution;
    const Formulas *items = &pairing->operand->items;
    Scalar scalar = SCALAR_CHAR;
    probe.scope.view = typical_view;
    probe.scope.launch_property = typical_property;
    Scope *scope = probe.buffers ? &pairing->execution->scope : &probe.scope;
    bool bound = formula_type(scope, items->items[0], &(FillTarget){0}, &scalar);
    *type = (ElementType){scalar, 1, 1};
    return bound;
}

// A list or a bare number would be sent as the bytes of a vector or of an int, whatever is inside
// the parameter. A value with a type written out is the user's own choice of bytes.
static bool check_guess(const Pairing *pairing) {
    const Formulas *items = &pairing->operand->items;
    Scope *scope = &pairing->execution->scope;
    FormulaKind kind = items->items[0]->kind;
    bool is_struct = pairing->param->kind == TYPE_STRUCT;
    if (items->count == 1 && (!is_struct || kind == FORMULA_CAST || kind == FORMULA_BITS))
        return true;
    (void)scope_error(scope, "%s is %s, and the parameter %s", pairing->label,
                      items->count > 1 ? "a list" : "a number",
                      is_struct ? "is a struct" : "may be a struct");
    diag_hint(scope->diag, "declare it with STRUCT: and write name{.n = 1}; to fill it with the "
                           "bytes of a scalar or a vector, name that type: float(1), int2(1, 2)");
    return false;
}

static bool value_type(const Pairing *pairing, ElementType *type) {
    const Operand *operand = pairing->operand;
    Scope *scope = &pairing->execution->scope;
    ElementType declared = {0};
    bool known = type_to_element(pairing->param, layout_of(pairing), &declared);
    *type = declared;
    if (operand->kind == OPERAND_TYPED
            ? !scope_type(scope, operand->type, type)
            : !known && !(check_guess(pairing) && own_type(pairing, type)))
        return false;
    if (operand->items.count != 1 && operand->items.count != type->width)
        return scope_error(scope, "%s has %zu components, and needs %u", pairing->label,
                           operand->items.count, type->width);
    size_t size = element_type_size(*type), wanted = type_size(pairing->param, layout_of(pairing));
    if (!wanted || size == wanted)
        return true;
    (void)scope_error(scope, "%s has %zu bytes, and the parameter has %zu", pairing->label, size,
                      wanted);
    if (operand->kind == OPERAND_VALUE)
        diag_hint(scope->diag, "its type is not known, so write one: 1.5f, 7L, short(3)");
    return false;
}

bool arguments_encode(Scope *scope, const Operand *operand, size_t component, Scalar type,
                      const char *label, uint64_t *bits) {
    Number number;
    if (!formula_value(scope, operand->items.items[component % operand->items.count], &number))
        return false;
    bool wraps = operand->kind == OPERAND_TYPED;
    return (number_encode(number, type, bits) && (wraps || number_fits(number, type))) ||
           scope_error(scope, "%s is %.17g, which the type %s cannot hold", label,
                       number_real(number), scalar_facts[type].name);
}

static bool make_value(const Pairing *pairing, Argument *argument) {
    Scope *scope = &pairing->execution->scope;
    ElementType type;
    if (!value_type(pairing, &type))
        return false;
    char *bytes = arena_alloc(&pairing->execution->arena, element_type_size(type));
    *argument = (Argument){ARGUMENT_BYTES, bytes, element_type_size(type)};
    for (unsigned component = 0; component < type.width; component++) {
        uint64_t bits = 0;
        if (!arguments_encode(scope, pairing->operand, component, type.scalar, pairing->label,
                              &bits))
            return false;
        element_store(type, bytes, component, bits);
    }
    return true;
}

// Where the value is known before the script runs, it has to fit as well.
static bool check_value(const Pairing *pairing) {
    bool known = true;
    VEC_EACH (item, &pairing->operand->items)
        known &= model_is_known_early(*item);
    return known ? make_value(pairing, &(Argument){0}) : value_type(pairing, &(ElementType){0});
}

static const Type *struct_type(const Pairing *pairing) {
    return layout_type(pairing->execution,
                       &(TypePlan){ITEM_STRUCT, .record = pairing->operand->record});
}

static bool check_size(const Pairing *pairing, const char *what, size_t size) {
    size_t wanted = type_size(pairing->param, layout_of(pairing));
    return !wanted || size == wanted ||
           scope_error(&pairing->execution->scope,
                       "%s is %s of %zu bytes, and the parameter has %zu", pairing->label, what,
                       size, wanted);
}

static bool check_bytes(const Pairing *pairing) {
    const Type *type = NULL;
    switch (pairing->operand->kind) {
    case OPERAND_VALUE:
    case OPERAND_TYPED:
        return check_value(pairing);
    case OPERAND_STRUCT:
        type = struct_type(pairing);
        return type && check_size(pairing, "a struct", type->size);
    case OPERAND_TENSOR_MAP:
        return check_size(pairing, "a tensor map", TENSOR_MAP_BYTES);
    case OPERAND_ZEROS:
        return type_size(pairing->param, layout_of(pairing)) ||
               scope_error(&pairing->execution->scope,
                           "%s is {}, and the parameter's size is not known", pairing->label);
    default:
        return check_size(pairing, "an image's handle", sizeof(uint64_t));
    }
}

// The API would take an image of other dimensions, and the kernel would read nonsense.
static bool check_image(const Pairing *pairing) {
    static const struct {
        unsigned type;
        const char *name, *declared;
    } sorts[] = {{IMAGE_TYPE_1D, "image1d_t", "has one dimension"},
                 {IMAGE_TYPE_2D, "image2d_t", "has two dimensions"},
                 {IMAGE_TYPE_3D, "image3d_t", "has three dimensions"},
                 {IMAGE_TYPE_OVER_BUFFER, "image1d_buffer_t", "lies over a buffer"}};
    const char *wanted = pairing->param->name;
    for (size_t i = 0; wanted && !pairing->execution->section->is_lax && i < COUNT_OF(sorts); i++)
        if (sorts[i].type == plan_of_buffer(pairing)->image->type &&
            !str_has(str_of(wanted), str_of(sorts[i].name)))
            return scope_error(&pairing->execution->scope,
                               "%s is an image that %s, and the parameter is an %s", pairing->label,
                               sorts[i].declared, wanted);
    return true;
}

static bool check_pairing(const Pairing *pairing) {
    Scope *scope = &pairing->execution->scope;
    TypeKind given = kind_of(pairing), wanted = wanted_kind(pairing);
    size_t size = pairing->param->size;
    if (pairing->operand->name)
        return scope_error(scope, "%s is written %s=, and only a shader takes arguments by name",
                           pairing->label, pairing->operand->name);
    if (wanted != TYPE_UNKNOWN && given != wanted)
        return scope_error(scope, "%s is %s, and must be %s", pairing->label, kind_names[given],
                           kind_names[wanted]);
    if (given == TYPE_POINTER && wanted == TYPE_UNKNOWN && size &&
        size != layout_of(pairing)->pointer_size)
        return scope_error(scope, "%s is a buffer, and the parameter has %zu bytes", pairing->label,
                           size);
    return given == TYPE_IMAGE ? check_image(pairing)
                               : given != TYPE_OPAQUE || check_bytes(pairing);
}

bool arguments_check(Execution *execution, const Geometry *geometry) {
    size_t given = geometry->directive->launch.operands.count, wanted = geometry->info.params.count;
    if (geometry->info.params_known && given != wanted)
        return scope_error(&execution->scope, "%s takes %zu argument%s, and is given %zu",
                           geometry->name, wanted, wanted == 1 ? "" : "s", given);
    for (size_t index = 0; index < given; index++) {
        Pairing pairing = pair_up(execution, geometry, index);
        if (!check_pairing(&pairing))
            return false;
    }
    return true;
}

// A kernel may take a buffer as another type. That is mentioned only after a mismatch, and never
// for bytes, which libraries use to reach any type.
static bool pass_buffer(const Pairing *pairing, Argument *argument) {
    const Operand *operand = pairing->operand;
    Buffer *buffer = execution_root(pairing->execution, operand->buffer);
    ElementType type;
    const Type *pointee = pairing->param->element;
    bool differs = pointee && buffer->plan->type.kind == ITEM_NUMBER &&
                   type_to_element(pointee, layout_of(pairing), &type) &&
                   type.scalar != buffer->view.type.scalar && type.scalar != SCALAR_CHAR &&
                   type.scalar != SCALAR_UCHAR;
    buffer->state.taken_as = differs ? pointee->name : NULL;
    argument->memory = buffer->memory;
    return contents_offsets(pairing->execution, operand->buffer, operand->items, &(Shape){0},
                            &argument->offset);
}

// As for a plain argument, a number that a member cannot hold is a mistake.
static bool check_fit(Scope *scope, const Values *values, const BufferView *member) {
    FillTarget target = {member->name, SCALAR_LONG, member->shape,
                         selection_flat(member->count, (Range){0, 1, 1})};
    for (size_t i = 0; !scalar_is_real(member->type.scalar) && i < values->items.count; i++) {
        Number number = {SCALAR_LONG};
        target.selection.ranges[0].from = i;
        if (!formula_fill(scope, values->items.items[i], &target, &number.cell))
            return false;
        if (!number_fits(number, member->type.scalar))
            return scope_error(scope, "%s is %.0f, which the type %s cannot hold", member->name,
                               number_real(number), scalar_facts[member->type.scalar].name);
    }
    return true;
}

bool arguments_fill_struct(Execution *execution, const Operand *operand, const Type *type,
                           char *bytes) {
    const StructPlan *record = operand->record;
    Contents contents = {bytes};
    VEC_EACH (member, &operand->members.members) {
        const Leaf *leaf = &record->leaves.items[member->leaf];
        BufferView view = {str_printf(&execution->arena, "%s.%s", record->name, leaf->path),
                           {.width = 1, .stride = 1}};
        Placement placement;
        if (!layout_place(execution, type, leaf, &placement, &view.type.scalar))
            return false;
        view.shape = placement.shape;
        view.count = shape_count(&view.shape);
        if (!contents_fill(execution, &member->values, &placement, &view, &contents) ||
            !check_fit(&execution->scope, &member->values, &view))
            return false;
    }
    return handles_link(execution, contents.links, bytes);
}

static bool make_bytes(const Pairing *pairing, Argument *argument) {
    Execution *execution = pairing->execution;
    const Operand *operand = pairing->operand;
    if (operand->kind == OPERAND_VALUE || operand->kind == OPERAND_TYPED)
        return make_value(pairing, argument);
    const Type *type = operand->kind == OPERAND_STRUCT ? struct_type(pairing) : pairing->param;
    if (!type)
        return false;
    size_t size = operand->kind == OPERAND_TENSOR_MAP ? TENSOR_MAP_BYTES : sizeof(uint64_t);
    if (operand->kind == OPERAND_STRUCT || operand->kind == OPERAND_ZEROS)
        size = type_size(type, layout_of(pairing));
    char *bytes = arena_alloc(&execution->arena, size);
    *argument = (Argument){ARGUMENT_BYTES, bytes, size};
    if (operand->kind == OPERAND_STRUCT)
        return arguments_fill_struct(execution, operand, type, bytes);
    return operand->kind == OPERAND_ZEROS ||
           handles_link(execution, (Links){&(Link){0, operand}, 1}, bytes);
}

static bool make_argument(const Pairing *pairing, Argument *argument) {
    Execution *execution = pairing->execution;
    const Operand *operand = pairing->operand;
    *argument = (Argument){ARGUMENT_MEMORY};
    switch (kind_of(pairing)) {
    case TYPE_OPAQUE:
        return make_bytes(pairing, argument);
    case TYPE_LOCAL_POINTER:
        argument->kind = ARGUMENT_LOCAL;
        return formula_count(&execution->scope, operand->items.items[0], "the size of local memory",
                             1, INT32_MAX, &argument->size);
    case TYPE_SAMPLER:
        return handles_sampler(execution, &operand->sampler, &argument->memory);
    case TYPE_IMAGE:
        return handles_image(execution, operand->buffer, &argument->memory);
    default:
        if (operand->kind == OPERAND_TENSOR_MAP)
            return handles_store_tensor_map(execution, operand, &argument->memory);
        return operand->kind != OPERAND_BUFFER || pass_buffer(pairing, argument);
    }
}

bool arguments_make(Execution *execution, Geometry *geometry) {
    for (size_t index = 0; index < geometry->directive->launch.operands.count; index++) {
        Pairing pairing = pair_up(execution, geometry, index);
        Argument argument;
        if (!make_argument(&pairing, &argument))
            return false;
        VEC_PUSH(&execution->arena, &geometry->dispatch.arguments, argument);
    }
    return true;
}
