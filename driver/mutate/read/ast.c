#include "mutate/read/ast.h"

#include "base/buf.h"

bool ast_have_same_text(const Unit *unit, const Node *one, const Node *other) {
    one = ast_ungrouped(one), other = ast_ungrouped(other);
    bool is_same = one->last - one->first == other->last - other->first;
    for (size_t at = 0; is_same && at <= one->last - one->first; at++)
        is_same = str_eq(ast_text(unit, one->first + at), ast_text(unit, other->first + at));
    return is_same;
}

Str ast_assembly_text(const Unit *unit, const Node *assembly) {
    Buf text = {0};
    for (size_t at = assembly->mark + 1;
         !names_have(": :: )", ast_text(unit, at)) && at < assembly->last; at++)
        buf_add(&text, ast_text(unit, at));
    Str joined = str_replace(unit->arena, buf_finish(&text, unit->arena), STR("\""), STR(""));
    joined = str_replace(unit->arena, joined, STR("\\n"), STR(" "));
    return str_replace(unit->arena, joined, STR("\\t"), STR(" "));
}

bool ast_assembly_has(const Unit *unit, const Node *assembly, const char *words) {
    Words own = words_split(unit->arena, ast_assembly_text(unit, assembly), " \t.;,{}");
    VEC_EACH (word, &own)
        if (names_have(words, str_of(*word)))
            return true;
    return false;
}

bool ast_runs_once(const Unit *unit, const Node *loop) {
    const Node *condition = loop->parts.items[LOOP_CONDITION];
    return ast_is(unit, loop, "do") && condition->kind == NODE_LITERAL &&
           ast_is(unit, condition, "0 false");
}
