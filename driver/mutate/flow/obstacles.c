// Code whose effects the graph does not show: it makes aliases or calls that the text hides. With
// any of it in reach, nothing in the unit is vouched for.
#include "mutate/flow/walker.h"

// Types from system headers that neither refer to a variable nor have operators.
static const char HARMLESS_TYPES[] =
    "auto thread_block thread_block_tile thread_group grid_group cluster_group coalesced_group "
    "cudaTextureObject_t cudaSurfaceObject_t CUtensorMap";
// PTX that only computes its outputs from its inputs.
static const char PURE_INSTRUCTIONS[] =
    "add sub mul mad mul24 mad24 fma div rem abs neg min max and or xor not cnot shl shr shf mov "
    "cvt set setp selp slct lop3 prmt bfe bfi bfind popc clz brev ex2 lg2 sin cos tanh rcp sqrt "
    "rsqrt copysign sad dp4a dp2a mma membar fence";
// Functions that are called where the text shows no name and no operator that we look up.
static const char UNSEEN_CALLS[] = "~ operator";
static const char UNFOLLOWED_OPERATORS[] = "operator-> operator, operator&& operator||";

void walker_obstruct(Walker *walker, const char *obstacle) {
    if (!walker->flow->obstacle)
        walker->flow->obstacle = obstacle;
}

void walker_check_type(Walker *walker, ValueType type) {
    const Unit *unit = walker->unit;
    if (unit->dialect->has_host_code && type.name.len && !type.pointers &&
        !map_get(&unit->types, type.name) && !names_have(HARMLESS_TYPES, type.name))
        walker_obstruct(walker, str_printf(unit->arena, "the type `%.*s`", STR_ARG(type.name)));
}

static bool is_parameter(const Function *function, Str word) {
    VEC_EACH (parameter, &function->parameters)
        if (str_eq((*parameter)->name, word))
            return (*parameter)->is_const || !(*parameter)->type.is_reference;
    return false;
}

// Whether it does no more than a copy of the struct would: it computes numbers and pointers among
// its members from its parameters, with no call, no control and no access to other memory.
static bool only_copies(Unit *unit, Function *function) {
    ast_read_function(unit, function);
    for (size_t at = lexemes_at(&unit->code.lexemes, function->open)->partner + 1;
         at <= function->last; at++) {
        const Lexeme *own = lexemes_at(&unit->code.lexemes, at);
        const Lexeme *before = lexemes_at(&unit->code.lexemes, at - 1);
        const ValueType *field = map_get(&unit->fields, own->text);
        bool is_called = str_is(ast_text(unit, at + 1), "(");
        bool is_plain =
            own->kind == TOKEN_NUMBER || dialect_base_type(own->text) ||
            names_have(": , ; = . + - / ( ) { } this return const noexcept true false "
                       "nullptr",
                       own->text) ||
            (str_is(own->text, "*") && before->kind == TOKEN_NUMBER) ||
            (str_is(own->text, "->") && str_is(before->text, "this")) ||
            (!is_called && is_parameter(function, own->text)) ||
            (field && (field->base || field->pointers) && (!is_called || at < function->brace) &&
             !map_get(&unit->globals, own->text));
        if (!is_plain)
            return false;
    }
    return true;
}

static void mention_member(Walker *walker, Function *function) {
    Unit *unit = walker->unit;
    if (str_is(function->name, "operator("))
        walker_pass_function(walker, function);
    bool is_constructor = str_eq(function->name, function->scope);
    if (!is_constructor && !names_have(UNSEEN_CALLS, function->name))
        return;
    ast_read_function(unit, function);
    if (is_constructor && function->is_explicit && function->parameters.count)
        return;
    function->is_implicit = true;
    walker_reach(walker, function);
    if (!only_copies(unit, function))
        walker_obstruct(walker,
                        str_printf(unit->arena, "a constructor, destructor or conversion of `%.*s`",
                                   STR_ARG(function->scope)));
}

void walker_mention(Walker *walker, Str word) {
    Unit *unit = walker->unit;
    const Extents *declarations = map_get(&unit->declarations, word);
    if (!declarations || map_get(&walker->mentioned, word))
        return;
    map_put(unit->arena, &walker->mentioned, word, walker);
    VEC_APPEND(unit->arena, &walker->extents, declarations);
    VEC_EACH (function, &unit->functions)
        if ((*function)->is_member && str_eq((*function)->scope, word))
            mention_member(walker, *function);
}

// `text` is one instruction, such as `@p add.s32 %0, %1, 1`.
static bool is_pure_instruction(Str text) {
    Str word, name, rest;
    if (!str_next_word(&text, &word) || (word.ptr[0] == '@' && !str_next_word(&text, &word)))
        return true;
    str_cut(word, '.', &name, &rest);
    return str_is(word, ".reg") ||
           (names_have(PURE_INSTRUCTIONS, name) && !str_has(word, STR(".cc")));
}

bool walker_check_assembly(Walker *walker, const Node *node) {
    Unit *unit = walker->unit;
    Str text = str_trim(ast_assembly_text(unit, node));
    Words instructions = words_split(unit->arena, text, ";");
    bool is_pure = true, is_closed = str_starts(text, STR("{")) && str_ends(text, STR("}"));
    VEC_EACH (written, &instructions) {
        Str own = str_of(*written + strspn(*written, "{} \t"));
        is_pure &= is_pure_instruction(own);
        if (str_starts(own, STR(".")) && !is_closed)
            walker_obstruct(walker, "a variable that `asm` statements share");
    }
    Words words = words_split(unit->arena, text, " \t,;[]{}+");
    VEC_EACH (word, &words)
        if (map_get(&unit->globals, str_of(*word)))
            walker_obstruct(walker, "a variable that an `asm` statement names");
    return is_pure;
}

void walker_check_extents(Walker *walker) {
    const Unit *unit = walker->unit;
    VEC_EACH (extent, &walker->extents)
        for (size_t at = extent->first; at <= extent->last; at++)
            walker_obstruct(walker, lexemes_at(&unit->code.lexemes, at)->obstacle);
    VEC_EACH (item, &unit->functions) {
        const Function *function = *item;
        // Without a parameter, `operator&` takes an address.
        bool is_unfollowed = names_have(UNFOLLOWED_OPERATORS, function->name) ||
                             (str_is(function->name, "operator&") &&
                              str_is(ast_text(unit, function->open + 1), ")"));
        if (is_unfollowed && (!function->is_member || map_get(&walker->mentioned, function->scope)))
            walker_obstruct(walker, str_printf(unit->arena, "`%.*s`", STR_ARG(function->name)));
    }
    // GLSL's pointers look like structs.
    VEC_EACH (lexeme, &unit->code.lexemes)
        if (unit->dialect->is_shader && str_is(lexeme->text, "buffer_reference"))
            walker_obstruct(walker, "a buffer_reference");
    if (unit->code.is_incomplete)
        walker_obstruct(walker, "macros or headers of that size");
}
