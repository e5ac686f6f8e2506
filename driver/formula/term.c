// Turns a Formula into a Term, by C's rules for types.
#include "formula/term.h"

#include "base/bounds.h"
#include "base/hash.h"

typedef struct KnownView {
    size_t place;
    bool initial;
    const BufferView *view;
} KnownView;

typedef struct Binder {
    Arena *arena;
    Scope *scope;
    TermOptions options;
    VEC(KnownView) views;
    // Places number the indices in use. A reduction's index gets a higher place than any index
    // around it or in its bounds.
    size_t last_place, highest_place;
    size_t places[MAX_REDUCTION_DEPTH + 1]; // by the place in the formula
} Binder;

static const Term *bind(Binder *binder, const Formula *formula);

static const Term *new_term(Binder *binder, Term fields) {
    Term *term = ARENA_NEW(binder->arena, Term);
    *term = fields;
    return term;
}

static const Term *constant(Binder *binder, Number number) {
    return new_term(binder, (Term){FORMULA_NUMBER, number.type, .value = number.cell});
}

static const Term *integer(Binder *binder, uint64_t bits) {
    return constant(binder, (Number){SCALAR_INT, {.bits = bits}});
}

static const Term *flat_index(Binder *binder) {
    return new_term(binder, (Term){FORMULA_INDEX, SCALAR_INT});
}

static const Term *combine(Binder *binder, const Term *left, Algebra algebra, const Term *right) {
    return new_term(binder, (Term){FORMULA_OPERATION,
                                   SCALAR_INT,
                                   2,
                                   {left, right},
                                   .operation = operation_of(algebra),
                                   SCALAR_INT});
}

static const Term *cast(Binder *binder, const Term *term, Scalar type) {
    return new_term(binder, (Term){FORMULA_CAST, type, 1, {term}});
}

// The promoted types are in order of rank.
static Scalar promoted(Scalar type) {
    if (scalar_is_real(type))
        return type == SCALAR_DOUBLE ? type : SCALAR_FLOAT;
    return type < SCALAR_INT ? SCALAR_INT : type;
}

// If their common type is real, casts the integer terms to reals. Returns that type, which is
// `least` or greater. Nothing is narrowed: arithmetic is in 64 bits whatever the type.
static Scalar unify(Binder *binder, const Term **terms, int count, Scalar least) {
    Scalar common = least;
    for (int i = 0; i < count; i++) {
        if (promoted(terms[i]->type) > common)
            common = promoted(terms[i]->type);
    }
    for (int i = 0; i < count && scalar_is_real(common); i++) {
        if (!scalar_is_real(terms[i]->type))
            terms[i] = cast(binder, terms[i], SCALAR_DOUBLE);
    }
    return common;
}

static bool is_integer(Binder *binder, const Term *term, const char *what) {
    return !scalar_is_real(term->type) ||
           scope_error(binder->scope, "%s must be an integer; int(x) makes one", what);
}

static const Term *bind_number(Binder *binder, const Formula *formula) {
    return constant(binder, formula->number);
}

static const Term *bind_index(Binder *binder, const Formula *formula) {
    return new_term(binder,
                    (Term){FORMULA_INDEX, SCALAR_INT, .place = binder->places[formula->place]});
}

static const Term *bind_axis(Binder *binder, const Formula *formula) {
    const Shape *shape = binder->options.shape;
    int axis = (int)formula->place;
    if (axis >= shape->rank) {
        (void)scope_error(binder->scope, "there is no i%d, since the shape here has %d dimension%s",
                          axis, shape->rank, shape->rank == 1 ? "" : "s");
        return NULL;
    }
    size_t stride = 1;
    for (int inner = axis + 1; inner < shape->rank; inner++)
        stride *= shape->extents[inner];
    const Term *steps = flat_index(binder);
    if (stride != 1)
        steps = combine(binder, steps, ALGEBRA_DIVIDE, integer(binder, stride));
    return axis ? combine(binder, steps, ALGEBRA_MODULO, integer(binder, shape->extents[axis]))
                : steps;
}

static const Term *bind_loop(Binder *binder, const Formula *formula) {
    const Binding *binding = &binder->scope->bindings.items[formula->place];
    if (!binding->is_word)
        return constant(binder, binding->number);
    (void)scope_error(binder->scope, "%s is '%s', which is not a number", binding->name,
                      binding->text);
    return NULL;
}

static const Term *bind_size(Binder *binder, const Formula *formula) {
    Scope *scope = binder->scope;
    size_t size = 1;
    if (scope->size_of && !scope->size_of(scope, formula, &size))
        return NULL;
    return constant(binder, (Number){size > INT32_MAX ? SCALAR_LONG : SCALAR_INT, {.bits = size}});
}

static const Term *bind_device(Binder *binder, const Formula *formula) {
    NumberList numbers = {0};
    if (!scope_device_numbers(binder->arena, binder->scope, formula->name, &numbers))
        return NULL;
    if (numbers.count == 1)
        return constant(binder, numbers.items[0]);
    (void)scope_error(binder->scope, "device.%s is a list of %zu; go through it with FOR",
                      formula->name, numbers.count);
    return NULL;
}

static bool is_running(Scope *scope) {
    return scope->view || scope_error(scope, "FOR and grf= are settled before the build, so they "
                                             "cannot use a buffer or a launch's properties");
}

static const Term *bind_launch(Binder *binder, const Formula *formula) {
    Scope *scope = binder->scope;
    int64_t value = 0;
    if (!is_running(scope) || !scope->launch_property(scope, formula->name, &value))
        return NULL;
    return constant(binder, (Number){value > INT32_MAX ? SCALAR_LONG : SCALAR_INT, {value}});
}

static const BufferView *find_view(Binder *binder, size_t place, bool initial) {
    VEC_EACH (known, &binder->views)
        if (known->place == place && known->initial == initial)
            return known->view;
    Scope *scope = binder->scope;
    BufferView *view = ARENA_NEW(binder->arena, BufferView);
    if (!is_running(scope) || !scope->view(scope, place, initial, view))
        return NULL;
    VEC_PUSH(binder->arena, &binder->views, (KnownView){place, initial, view});
    return view;
}

static const Term *bind_element(Binder *binder, const Formula *formula, Term term) {
    for (int i = 0; i < term.arity; i++) {
        if (!is_integer(binder, term.operands[i], "an index"))
            return NULL;
    }
    term.view = find_view(binder, formula->place, formula->kind == FORMULA_INITIAL);
    if (!term.view)
        return NULL;
    const Shape *shape = &term.view->shape;
    if (term.arity > 1 && term.arity != shape->rank && !binder->options.is_estimate) {
        Buf text = {0};
        for (int axis = 0; axis < shape->rank; axis++)
            buf_printf(&text, "[%zu]", shape->extents[axis]);
        (void)scope_error(binder->scope, "%s has the shape %s, and cannot take %d subscripts",
                          term.view->name, shape->rank ? buf_str(&text).ptr : "of one number",
                          term.arity);
        buf_release(&text);
        return NULL;
    }
    term.kind = FORMULA_ELEMENT;
    term.type = term.view->type.scalar;
    return new_term(binder, term);
}

static const Term *bind_cast(Binder *binder, const Formula *formula, Term term) {
    ElementType type;
    if (!scope_type(binder->scope, formula->name, &type))
        return NULL;
    if (type.width > 1) {
        (void)scope_error(binder->scope, "an expression is one scalar, and cannot be a %s",
                          formula->name);
        return NULL;
    }
    term.type = type.scalar;
    return new_term(binder, term);
}

static const Term *bind_operation(Binder *binder, const Formula *formula, Term term) {
    const Operation *operation = formula->operation;
    for (int i = 0; i < operation->arity && !operation_takes_reals(operation); i++) {
        const char *what = str_printf(binder->arena, "an operand of '%s'", operation->name);
        if (!is_integer(binder, term.operands[i], what))
            return NULL;
    }
    int count = operation->result == RESULT_FIRST ? 1 : operation->arity;
    Scalar least = operation->on_signed ? SCALAR_INT : SCALAR_DOUBLE;
    term.operand_type = unify(binder, term.operands, count, least);
    term.type = operation->result == RESULT_INT ? SCALAR_INT : term.operand_type;
    term.operation = operation;
    // ~0u is a mask of 32 bits, as in C.
    if (term.type == SCALAR_UINT && operation->name[0] == '~')
        return cast(binder, new_term(binder, term), SCALAR_UINT);
    return new_term(binder, term);
}

// NAME(x), where NAME is a FOR's, may be a function as well as a cast. A cast to bool is a test.
static const Term *bind_call(Binder *binder, const Formula *formula, Term term) {
    Str name = str_of(scope_expand(binder->arena, binder->scope, formula->name));
    Formula call = {FORMULA_OPERATION, .operation = operation_find(name, 1)};
    if (str_is(name, "bool")) {
        call.operation = operation_find(STR("!="), 2);
        term.operands[1] = integer(binder, 0);
        term.arity = 2;
    }
    if (!call.operation)
        return bind_cast(binder, formula, term);
    term.kind = FORMULA_OPERATION;
    return bind_operation(binder, &call, term);
}

static const Term *bind_reduction(Binder *binder, const Formula *formula, Term term) {
    BUG_UNLESS(term.operands[0] && term.operands[1]);
    const char *name = reduction_names[formula->reduction];
    for (int i = 0; i < 2; i++) {
        if (scalar_is_real(term.operands[i]->type) &&
            !is_integer(binder, term.operands[i],
                        str_printf(binder->arena, "the %s of %s %s", i ? "end" : "start",
                                   formula->reduction >= REDUCE_ARGMAX ? "an" : "a", name)))
            return NULL;
    }
    term.place = ++binder->highest_place;
    if (term.place > MAX_REDUCTION_DEPTH) {
        (void)scope_error(binder->scope, "the reductions are nested past the limit of %d levels",
                          MAX_REDUCTION_DEPTH);
        return NULL;
    }
    size_t outer = binder->last_place;
    binder->last_place = binder->places[formula->place] = term.place;
    term.operands[term.arity++] = bind(binder, formula->operands[2]);
    binder->last_place = outer;
    if (!term.operands[2])
        return NULL;
    term.reduction = formula->reduction;
    term.operand_type = promoted(term.operands[2]->type);
    term.type = term.reduction >= REDUCE_ARGMAX ? SCALAR_INT : term.operand_type;
    return new_term(binder, term);
}

static const Term *bind_choice(Binder *binder, const Formula *formula, Term term) {
    (void)formula;
    term.type = unify(binder, term.operands + 1, 2, SCALAR_INT);
    return new_term(binder, term);
}

static const Term *bind_random(Binder *binder, const Formula *formula, Term term) {
    if (!is_integer(binder, term.operands[2], "a seed"))
        return NULL;
    Scalar least =
        binder->options.wants_reals || formula->kind == FORMULA_NORMAL ? SCALAR_DOUBLE : SCALAR_INT;
    term.type = term.operand_type = unify(binder, term.operands, 2, least);
    term.kind = FORMULA_OPERATION;
    term.operation = formula->kind == FORMULA_NORMAL ? &operation_normal : &operation_random;
    // The generator's state is own * (2 * seed + 1) + i, where each draw has its own odd number.
    uint64_t own = random_next(&binder->options.seed) | 1;
    const Term *seed = term.operands[2];
    const Term *start =
        seed->kind == FORMULA_NUMBER
            ? integer(binder, own * (2 * seed->value.bits + 1))
            : combine(binder, combine(binder, seed, ALGEBRA_MULTIPLY, integer(binder, 2 * own)),
                      ALGEBRA_ADD, integer(binder, own));
    term.operands[2] = combine(binder, start, ALGEBRA_ADD, flat_index(binder));
    return new_term(binder, term);
}

static const Term *bind(Binder *binder, const Formula *formula) {
    static const struct {
        const Term *(*leaf)(Binder *, const Formula *);
        const Term *(*branch)(Binder *, const Formula *, Term with_operands);
    } kinds[] = {
        [FORMULA_NUMBER] = {bind_number},
        [FORMULA_LOOP] = {bind_loop},
        [FORMULA_DEVICE] = {bind_device},
        [FORMULA_LAUNCH] = {bind_launch},
        [FORMULA_SIZE] = {bind_size},
        [FORMULA_INDEX] = {bind_index},
        [FORMULA_ELEMENT] = {NULL, bind_element},
        [FORMULA_INITIAL] = {NULL, bind_element},
        [FORMULA_CAST] = {NULL, bind_call},
        [FORMULA_BITS] = {NULL, bind_cast},
        [FORMULA_OPERATION] = {NULL, bind_operation},
        [FORMULA_CHOICE] = {NULL, bind_choice},
        [FORMULA_REDUCTION] = {NULL, bind_reduction},
        [FORMULA_RANDOM] = {NULL, bind_random},
        [FORMULA_NORMAL] = {NULL, bind_random},
        [FORMULA_AXIS] = {bind_axis},
    };
    if (!kinds[formula->kind].branch)
        return kinds[formula->kind].leaf(binder, formula);
    Term term = {formula->kind};
    // A reduction's term comes later, when its index exists.
    int arity = formula->kind == FORMULA_REDUCTION ? 2 : MAX_RANK;
    size_t highest = binder->highest_place;
    binder->highest_place = binder->last_place;
    for (; term.arity < arity && formula->operands[term.arity]; term.arity++) {
        term.operands[term.arity] = bind(binder, formula->operands[term.arity]);
        if (!term.operands[term.arity])
            return NULL;
    }
    const Term *bound = kinds[formula->kind].branch(binder, formula, term);
    if (highest > binder->highest_place)
        binder->highest_place = highest;
    return bound;
}

const Term *term_bind(Arena *arena, Scope *scope, const Formula *formula, TermOptions options) {
    Binder binder = {arena, scope, options};
    return bind(&binder, formula);
}

// It is the operand's own type if that is as wide as the result.
Scalar term_bits_source(Scalar from, Scalar to) {
    unsigned size = scalar_facts[to].size;
    if (scalar_facts[from].size == size)
        return from;
    if (size == 1 && scalar_is_real(to))
        return to;
    return size == 8 ? SCALAR_DOUBLE : size == 4 ? SCALAR_FLOAT : SCALAR_HALF;
}
