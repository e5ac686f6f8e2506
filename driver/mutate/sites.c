#include "mutate/sites.h"

static void add(Mutator *mutator, MutationOperator kind, MutantRisk risk, Str from,
                const char *to) {
    if (from.len && to && !str_is(from, to))
        VEC_PUSH(mutator->arena, mutator->sites,
                 (Site){kind, risk > mutator->least_risk ? risk : mutator->least_risk, from,
                        str_copy(mutator->arena, str_of(to))});
}

void mutator_replace_lexeme(Mutator *mutator, MutationOperator kind, MutantRisk risk, size_t lexeme,
                            const char *to) {
    const Lexeme *own = lexemes_at(&mutator->unit->code.lexemes, lexeme);
    if (own->origin == ORIGIN_CODE)
        add(mutator, kind, risk, own->text, to);
}

void mutator_replace(Mutator *mutator, MutationOperator kind, MutantRisk risk, size_t first,
                     size_t last, const char *to) {
    const Unit *unit = mutator->unit;
    add(mutator, kind, risk, lexemes_span(&unit->code.lexemes, unit->source, first, last), to);
}

// Its `;` stays, unless that is part of a macro.
void mutator_drop(Mutator *mutator, MutationOperator kind, MutantRisk risk, const Node *statement) {
    size_t before = mutator->sites->count;
    mutator_replace(mutator, kind, risk, statement->first, statement->last - 1, "");
    if (mutator->sites->count == before)
        mutator_replace(mutator, kind, risk, statement->first, statement->last, ";");
}

const char *mutator_text(const Mutator *mutator, const Node *node) {
    const Unit *unit = mutator->unit;
    Str code = lexemes_span(&unit->code.lexemes, unit->source, node->first, node->last);
    Str line = lexemes_squeeze(unit->arena, code);
    return line.len && !str_has(line, STR("\n")) ? str_dup(unit->arena, line) : NULL;
}

const char *mutator_operand(const Mutator *mutator, const Node *node) {
    const char *text = mutator_text(mutator, node);
    bool is_tight = node->kind <= NODE_GROUP || node->kind == NODE_CALL ||
                    node->kind == NODE_SUBSCRIPT || node->kind == NODE_MEMBER;
    return !text || is_tight ? text : str_printf(mutator->unit->arena, "(%s)", text);
}

MutantRisk mutator_risk(const Mutator *mutator, Vertex one, Vertex other) {
    MutantRisk first = flow_risk(mutator->flow, one), second = flow_risk(mutator->flow, other);
    return first > second ? first : second;
}

const char *mutator_counterpart(const Mutator *mutator, const char *pairs, Str word) {
    Str rest = str_of(pairs), one, other;
    while (str_next_word(&rest, &one) && str_next_word(&rest, &other))
        if (str_eq(one, word))
            return str_dup(mutator->unit->arena, other);
    return NULL;
}
