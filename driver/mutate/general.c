#include "mutate/general.h"

#include "mutate/flow/intrinsics.h"

#include <ctype.h>
#include <math.h>

static const char ARITHMETIC[] = "+ -  - +  * +  / *  % /  << >>  >> <<  & |  | &  ^ |  "
                                 "+= -=  -= +=  *= +=  /= *=  %= /=  <<= >>=  >>= <<=  "
                                 "&= |=  |= &=  ^= |=  ++ --  -- ++";
static const char COMPARISONS[] = "== !=  != ==  < >=  <= >  > <=  >= <  && ||  || &&";
static const char BOUNDS[] = "< <=  <= <  > >=  >= >";
// Built-in functions that are arithmetic by another name.
static const char FUNCTIONS[] =
    "min max  max min  fmin fmax  fmax fmin  fminf fmaxf  fmaxf fminf  floor ceil  ceil floor  "
    "floorf ceilf  ceilf floorf  add_sat sub_sat  sub_sat add_sat  __hadd __hsub  __hsub __hadd  "
    "__hmul __hadd  __hadd2 __hsub2  __hsub2 __hadd2  __hmul2 __hadd2  atomic_min atomic_max  "
    "atomic_max atomic_min  atomicMin atomicMax  atomicMax atomicMin";
// Beyond this a constant stands for infinity, and twice as much would do the same.
static const double HUGE_CONSTANT = 1e20;

static const Node *outside_of(const Node *node) {
    while (node->parent && node->parent->kind == NODE_GROUP)
        node = node->parent;
    return node->parent;
}

// As in `a < b ? a : b` and `if (a < b) b = a;`, where it makes no difference which wins a tie.
static bool picks_extreme(const Unit *unit, const Node *comparison) {
    const Node *outer = outside_of(comparison);
    if (!outer || outer->parts.count < 2 || ast_ungrouped(outer->parts.items[0]) != comparison)
        return false;
    Node *const *picked = outer->parts.items + 1, *const *sides = comparison->parts.items;
    if (outer->kind == NODE_IF && outer->parts.count == 2) {
        const Node *inner = picked[0];
        while ((inner->kind == NODE_BLOCK || inner->kind == NODE_EXPRESSION) &&
               inner->parts.count == 1)
            inner = inner->parts.items[0];
        if (inner->kind != NODE_ASSIGNMENT || !ast_is(unit, inner, "="))
            return false;
        picked = inner->parts.items;
    } else if (outer->kind != NODE_CHOICE) {
        return false;
    }
    return (ast_have_same_text(unit, sides[0], picked[0]) &&
            ast_have_same_text(unit, sides[1], picked[1])) ||
           (ast_have_same_text(unit, sides[0], picked[1]) &&
            ast_have_same_text(unit, sides[1], picked[0]));
}

// Whether the counterpart of its operator would not compile, or would change nothing.
static bool has_no_counterpart(const Unit *unit, const Node *node) {
    if (node->parts.count < 2)
        return false;
    const Node *right = ast_ungrouped(node->parts.items[1]);
    if (ast_is_address(right->type))
        return true;
    return right->kind == NODE_LITERAL &&
           ((ast_is(unit, node, "+ - += -= << >>") && ast_is(unit, right, "0 0u 0.0 0.0f")) ||
            (ast_is(unit, node, "/ /=") && ast_is(unit, right, "1 1u 1.0 1.0f")));
}

static void mutate_operator(Mutator *mutator, const Node *node) {
    const Unit *unit = mutator->unit;
    Str mark = ast_text(unit, node->mark);
    // After `&&` or `||`, the operator also decides whether the right side is evaluated.
    MutantRisk risk =
        mutator_risk(mutator, node->value,
                     names_have("&& ||", mark) ? node->parts.items[0]->value : node->value);
    if (node->kind == NODE_PREFIX && !names_have("++ --", mark)) {
        if (names_have("- ~ !", mark))
            mutator_replace_lexeme(mutator,
                                   str_is(mark, "!") ? MUTATE_COMPARISON : MUTATE_ARITHMETIC, risk,
                                   node->mark, "");
        return;
    }
    if (!has_no_counterpart(unit, node))
        mutator_replace_lexeme(mutator, MUTATE_ARITHMETIC, risk, node->mark,
                               mutator_counterpart(mutator, ARITHMETIC, mark));
    mutator_replace_lexeme(mutator, MUTATE_COMPARISON, risk, node->mark,
                           mutator_counterpart(mutator, COMPARISONS, mark));
    if (names_have("< <= > >=", mark) && !picks_extreme(unit, node))
        mutator_replace_lexeme(mutator, MUTATE_BOUND, risk, node->mark,
                               mutator_counterpart(mutator, BOUNDS, mark));
}

// One more; but a mask in hexadecimal, and the largest of a type, get their lowest bit changed.
static const char *other_integer(Arena *arena, const char *text) {
    char *suffix;
    uint64_t value = strtoull(text, &suffix, 0);
    if (strspn(suffix, "uUlL") != strlen(suffix))
        return NULL;
    if (tolower((unsigned char)text[1]) == 'x')
        return str_printf(arena, "0x%llx%s", (unsigned long long)(value ^ 1), suffix);
    bool is_largest = value >= INT32_MAX && !(value & (value + 1));
    return str_printf(arena, "%llu%s", (unsigned long long)(is_largest ? value - 1 : value + 1),
                      suffix);
}

// Twice as much, or 1 for 0.
static const char *other_real(Arena *arena, const char *text) {
    char *suffix;
    double value = strtod(text, &suffix);
    if (!(fabs(value) < HUGE_CONSTANT) || strspn(suffix, "fFhHlL") != strlen(suffix))
        return NULL;
    const char *digits = str_printf(arena, "%.15g", value != 0 ? 2 * value : 1);
    return str_printf(arena, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix);
}

static bool is_null_pointer(const Unit *unit, const Node *literal) {
    const Node *outer = outside_of(literal);
    if (!outer)
        return false;
    if (outer->kind == NODE_DECLARATION || outer->kind == NODE_CAST)
        return (outer->variable ? outer->variable->type : outer->type).pointers;
    return ast_is(unit, outer, "= == !=") && outer->parts.items[0]->type.pointers;
}

static void mutate_literal(Mutator *mutator, const Node *node) {
    const Unit *unit = mutator->unit;
    const Lexeme *lexeme = lexemes_at(&unit->code.lexemes, node->mark);
    const char *text = str_dup(unit->arena, lexeme->text);
    const char *other = mutator_counterpart(mutator, "true false  false true", lexeme->text);
    if (lexeme->kind == TOKEN_NUMBER && !is_null_pointer(unit, node))
        other = (node->type.base == BASE_REAL ? other_real : other_integer)(unit->arena, text);
    const Node *outer = outside_of(node);
    // To a ballot, 2 is as true as 1.
    if (outer && outer->intrinsic && outer->intrinsic->kind == INTRINSIC_BALLOT &&
        str_is(lexeme->text, "1"))
        other = "0";
    // As in `threadIdx.x & 31`.
    bool is_lane_mask = outer && outer->kind == NODE_BINARY && ast_is(unit, outer, "&") &&
                        names_have("31 31u 0x1f 0x1F 0x1fu 63", lexeme->text);
    mutator_replace_lexeme(mutator, is_lane_mask ? MUTATE_LANE_MASK : MUTATE_CONSTANT,
                           flow_risk(mutator->flow, node->value), node->mark, other);
}

static bool is_droppable(const Unit *unit, const Node *node) {
    if (node->kind == NODE_JUMP)
        return !node->parts.count && !ast_is(unit, node, "goto");
    if (node->kind == NODE_LOOP)
        return ast_runs_once(unit, node) && node->has_effects;
    if (node->kind != NODE_EXPRESSION)
        return false;
    // Barriers and fences have operators of their own.
    const Intrinsic *intrinsic = node->parts.items[0]->intrinsic;
    IntrinsicKind kind = intrinsic ? intrinsic->kind : INTRINSIC_MEMORY;
    return node->has_effects && kind != INTRINSIC_HINT && kind != INTRINSIC_TRAP &&
           kind != INTRINSIC_BARRIER && kind != INTRINSIC_FENCE;
}

// As a `return` at the end of a function, or a `break` at the end of a switch.
static bool jumps_nowhere(const Unit *unit, const Node *jump) {
    const Node *block = jump->parent;
    if (jump->kind != NODE_JUMP || block->kind != NODE_BLOCK || *VEC_LAST(&block->parts) != jump)
        return false;
    if (!block->parent)
        return true;
    return block->parent->kind == NODE_SWITCH
               ? ast_is(unit, jump, "break")
               : block->parent->kind == NODE_LOOP && ast_is(unit, jump, "continue");
}

static void mutate_condition(Mutator *mutator, const Node *node) {
    const Node *condition = node->parts.items[0], *inner = node->parts.items[1];
    if (condition->kind >= NODE_BLOCK || condition->kind == NODE_OPAQUE ||
        ast_ungrouped(condition)->kind == NODE_LITERAL)
        return;
    mutator_replace(mutator, MUTATE_BRANCH,
                    mutator_risk(mutator, condition->value, condition->runs), condition->first,
                    condition->last, "true");
    // With no `else`, nothing runs that did not run before.
    bool only_drops = node->parts.count == 2;
    Vertex changed = only_drops ? inner->runs : condition->value;
    while (inner->kind == NODE_BLOCK && inner->parts.count == 1)
        inner = inner->parts.items[0];
    if (!only_drops || !is_droppable(mutator->unit, inner))
        mutator_replace(mutator, MUTATE_BRANCH, mutator_risk(mutator, changed, condition->runs),
                        condition->first, condition->last, "false");
}

void general_mutate(Mutator *mutator, const Node *node) {
    const Unit *unit = mutator->unit;
    if (node->kind == NODE_LITERAL) {
        mutate_literal(mutator, node);
    } else if (node->kind >= NODE_PREFIX && node->kind <= NODE_ASSIGNMENT) {
        mutate_operator(mutator, node);
    } else if (node->kind == NODE_IF || node->kind == NODE_CHOICE) {
        mutate_condition(mutator, node);
    } else if (node->kind == NODE_CALL && node->intrinsic) {
        size_t name = node->parts.items[0]->mark;
        mutator_replace_lexeme(mutator, MUTATE_ARITHMETIC, flow_risk(mutator->flow, node->value),
                               name, mutator_counterpart(mutator, FUNCTIONS, ast_text(unit, name)));
    } else if (is_droppable(unit, node) && !jumps_nowhere(unit, node)) {
        mutator_drop(mutator, MUTATE_STATEMENT, flow_risk(mutator->flow, node->runs), node);
    }
}
