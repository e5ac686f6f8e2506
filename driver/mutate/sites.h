// Where the operators report the changes that they can make to one build's code.
#pragma once

#include "mutate/flow/flow.h"

typedef struct Site {
    MutationOperator kind;
    MutantRisk risk;
    Str from, to; // `from` is a part of the source
} Site;
typedef VEC(Site) Sites;

typedef struct Mutator {
    Arena *arena; // for the sites; it outlives the unit's
    const Unit *unit;
    const Flow *flow;
    Sites *sites;
    MutantRisk least_risk;
} Mutator;

// Each of these does nothing if the code is not written in the source, outside its directives.
void mutator_replace_lexeme(Mutator *mutator, MutationOperator kind, MutantRisk risk, size_t lexeme,
                            const char *to);
void mutator_replace(Mutator *mutator, MutationOperator kind, MutantRisk risk, size_t first,
                     size_t last, const char *to);
void mutator_drop(Mutator *mutator, MutationOperator kind, MutantRisk risk, const Node *statement);
// The node's code on one line, or NULL if it is not written in the source.
const char *mutator_text(const Mutator *mutator, const Node *node);
// The same, in parentheses unless it binds as tightly as a call does.
const char *mutator_operand(const Mutator *mutator, const Node *node);
// The highest risk of a change to one vertex or to the other, which may be the same.
MutantRisk mutator_risk(const Mutator *mutator, Vertex one, Vertex other);
// What follows `word` in a list of pairs between blanks, or NULL.
const char *mutator_counterpart(const Mutator *mutator, const char *pairs, Str word);
