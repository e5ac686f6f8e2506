#include "launch/arguments.h"

#include "formula/term.h"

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

static const BufferPlan *plan_of_buffer(const Execution *execution, size_t place) {
    VEC_EACH (directive, &execution->section->directives) {
        if (directive->kind == DIRECTIVE_BUFFER && directive->buffer.use->place == place)
            return &directive->buffer;
    }
    BUG("an argument names no buffer");
}

// TYPE_OPAQUE stands for any value, here and in kind_of.
static TypeKind wanted_kind(const Pairing *pairing) {
    TypeKind kind = pairing->param->kind;
    return kind >= TYPE_OPAQUE && kind <= TYPE_ARRAY ? TYPE_OPAQUE : kind;
}

static TypeKind kind_of(const Pairing *pairing) {
    switch (pairing->operand->kind) {
    case OPERAND_BUFFER:
        return plan_of_buffer(pairing->execution, pairing->operand->buffer)->image ? TYPE_IMAGE
                                                                                   : TYPE_POINTER;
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
    (void)initial;
    return scope_type(scope, plan_of_buffer((Execution *)scope, place)->type, &view->type);
}

static bool typical_property(Scope *scope, const char *name, int64_t *value) {
    (void)scope, (void)name;
    *value = 1;
    return true;
}

// The C type of a value whose parameter's type is not known.
static bool own_type(const Pairing *pairing, ElementType *type) {
    Execution probe = *pairing->execution;
    Arena arena = {0};
    Cell index = {0};
    const Formulas *items = &pairing->operand->items;
    Scalar scalar = SCALAR_CHAR;
    probe.scope.view = typical_view;
    probe.scope.launch_property = typical_property;
    const Term *term = NULL;
    VEC_EACH (item, items) {
        term = term_bind(&arena, &probe.scope, *item, (TermOptions){1, &index});
        if (!term)
            break;
        scalar = term->type > scalar ? term->type : scalar;
    }
    bool bound = term;
    arena_release(&arena);
    const char *name = scalar_facts[scalar].name;
    if (items->count > 1)
        name = str_printf(&pairing->execution->arena, "%s%zu", name, items->count);
    return bound && scope_type(&pairing->execution->scope, name, type);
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
    diag_hint(
        scope->diag,
        "to fill it with the bytes of a scalar or a vector, name that type: float(1), int2(1, 2)");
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

// Either signedness will do, so that -1 can be a mask.
static bool fits(Number number, Scalar type) {
    Cell whole;
    unsigned bits = 8 * scalar_facts[type].size;
    if (scalar_is_real(type) || bits == 64 || !number_whole(number, &whole))
        return true;
    return whole.integer >= -(1LL << (bits - 1)) && whole.integer < 1LL << bits;
}

// One value fills every component of a vector.
static bool make_value(const Pairing *pairing, Argument *argument) {
    Scope *scope = &pairing->execution->scope;
    const Formulas *items = &pairing->operand->items;
    ElementType type;
    if (!value_type(pairing, &type))
        return false;
    char *bytes = arena_alloc(&pairing->execution->arena, element_type_size(type));
    *argument = (Argument){ARGUMENT_BYTES, bytes, element_type_size(type)};
    for (unsigned component = 0; component < type.width; component++) {
        Number number;
        uint64_t bits = 0;
        if (!formula_value(scope, items->items[component % items->count], &number))
            return false;
        bool wraps = pairing->operand->kind == OPERAND_TYPED;
        if (!number_encode(number, type.scalar, &bits) || !(wraps || fits(number, type.scalar)))
            return scope_error(scope, "%s is %.17g, which the type %s cannot hold", pairing->label,
                               number_real(number), scalar_facts[type.scalar].name);
        element_store(type, bytes, component, bits);
    }
    return true;
}

static bool is_known_early(const Formula *formula) {
    bool known = !formula->uses_launch && formula->kind != FORMULA_ELEMENT &&
                 formula->kind != FORMULA_INITIAL;
    for (int i = 0; known && i < 3 && formula->operands[i]; i++)
        known = is_known_early(formula->operands[i]);
    return known;
}

// Where the value is known before the script runs, it has to fit as well.
static bool check_value(const Pairing *pairing) {
    bool known = true;
    VEC_EACH (item, &pairing->operand->items)
        known &= is_known_early(*item);
    return known ? make_value(pairing, &(Argument){0}) : value_type(pairing, &(ElementType){0});
}

static bool check_pairing(const Pairing *pairing) {
    Scope *scope = &pairing->execution->scope;
    TypeKind given = kind_of(pairing), wanted = wanted_kind(pairing);
    size_t size = pairing->param->size;
    if (wanted != TYPE_UNKNOWN && given != wanted)
        return scope_error(scope, "%s is %s, and must be %s", pairing->label, kind_names[given],
                           kind_names[wanted]);
    if (given == TYPE_POINTER && wanted == TYPE_UNKNOWN && size &&
        size != layout_of(pairing)->pointer_size)
        return scope_error(scope, "%s is a buffer, and the parameter has %zu bytes", pairing->label,
                           size);
    return given != TYPE_OPAQUE || check_value(pairing);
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

// A kernel may take a buffer as another type. That is worth a word only after a mismatch.
static RuntimeMemory *pass_buffer(const Pairing *pairing) {
    Buffer *buffer = &pairing->execution->buffers[pairing->operand->buffer];
    ElementType type;
    const Type *pointee = pairing->param->element;
    bool differs = pointee && type_to_element(pointee, layout_of(pairing), &type) &&
                   type.scalar != buffer->view.type.scalar;
    buffer->taken_as = differs ? pointee->name : NULL;
    return buffer->memory;
}

static bool make_argument(const Pairing *pairing, Argument *argument) {
    Execution *execution = pairing->execution;
    Runtime *runtime = execution->runtime;
    const Operand *operand = pairing->operand;
    *argument = (Argument){ARGUMENT_MEMORY};
    switch (kind_of(pairing)) {
    case TYPE_OPAQUE:
        return make_value(pairing, argument);
    case TYPE_LOCAL_POINTER:
        argument->kind = ARGUMENT_LOCAL;
        return formula_count(&execution->scope, operand->items.items[0], "the size of local memory",
                             1, INT32_MAX, &argument->size);
    case TYPE_SAMPLER:
        if (!runtime->make_sampler)
            return scope_error(&execution->scope, "this device's back end has no samplers");
        return execution_call(execution,
                              runtime->make_sampler(runtime, &operand->sampler, &argument->memory));
    default:
        if (operand->kind == OPERAND_BUFFER)
            argument->memory = pass_buffer(pairing);
        return true;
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
