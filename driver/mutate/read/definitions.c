#include "mutate/read/definitions.h"

enum { MOST_WORK = 1 << 20, MOST_DEPTH = 100 };

// What is still to be read: a lexeme, or the end of a macro's replacement.
typedef struct Pending {
    Lexeme lexeme;
    Definition *ends;
    size_t first; // the index in the result where that replacement began
} Pending;
typedef VEC(Pending) Stack;
typedef VEC(Lexemes) Arguments;

Definition definition_read(Arena *arena, Lexemes line) {
    Definition definition = {.is_function =
                                 lexemes_is(&line, 1, "(") && !lexemes_at(&line, 1)->is_spaced};
    size_t at = 1;
    while (definition.is_function && at < line.count && !lexemes_is(&line, at++, ")")) {
        const Lexeme *next = lexemes_at(&line, at);
        definition.is_variadic |= str_is(next->text, "...");
        if (next->kind == TOKEN_WORD)
            VEC_PUSH(arena, &definition.parameters, next->text);
        else if (str_is(next->text, "...") && line.items[at - 1].kind != TOKEN_WORD)
            VEC_PUSH(arena, &definition.parameters, STR("__VA_ARGS__"));
    }
    for (; at < line.count; at++) {
        Lexeme lexeme = line.items[at];
        lexeme.origin = lexeme.origin == ORIGIN_CODE ? ORIGIN_DEFINITION : lexeme.origin;
        lexeme.start = lexeme.end = (Edge){0};
        VEC_PUSH(arena, &definition.body, lexeme);
    }
    return definition;
}

Definition *definitions_find(const Definitions *definitions, Str name) {
    Definition *definition = map_get(&definitions->by_name, name);
    return definition && !definition->is_removed ? definition : NULL;
}

// How many entries on top of the stack make up `(...)`, or 0.
static size_t measure_call(Definitions *definitions, const Stack *stack) {
    int depth = 0;
    for (size_t at = stack->count; at-- > 0; definitions->work++) {
        const Pending *next = &stack->items[at];
        if (next->ends)
            continue;
        depth += str_is(next->lexeme.text, "(") - str_is(next->lexeme.text, ")");
        if (depth <= 0)
            return depth == 0 && str_is(next->lexeme.text, ")") ? stack->count - at : 0;
    }
    return 0;
}

static Arguments take_arguments(Definitions *definitions, const Definition *definition,
                                Stack *stack, size_t count) {
    Arena *arena = definitions->arena;
    Arguments arguments = {0};
    for (int depth = 0; count-- > 0;) {
        Pending next = stack->items[--stack->count];
        if (next.ends) {
            next.ends->is_expanding = false;
            continue;
        }
        bool takes_rest =
            definition->is_variadic && arguments.count >= definition->parameters.count;
        bool opens = depth == 0 || (depth == 1 && !takes_rest && str_is(next.lexeme.text, ","));
        depth += str_is(next.lexeme.text, "(") - str_is(next.lexeme.text, ")");
        if (opens) {
            VEC_PUSH(arena, &arguments, (Lexemes){0});
            definitions->arguments++;
        } else if (depth > 0) {
            next.lexeme.start.argument = next.lexeme.end.argument = definitions->arguments;
            VEC_PUSH(arena, VEC_LAST(&arguments), next.lexeme);
        }
    }
    return arguments;
}

static const Lexemes *argument_for(const Definition *definition, const Arguments *arguments,
                                   Str name) {
    static const Lexemes none = {0};
    for (size_t at = 0; at < definition->parameters.count; at++)
        if (str_eq(definition->parameters.items[at], name))
            return at < arguments->count ? &arguments->items[at] : &none;
    return NULL;
}

// Joins the lexeme at `seam` to the one before it, as `##` does.
static void paste(Definitions *definitions, Lexemes *body, size_t seam) {
    if (!seam || seam >= body->count || lexemes_is(body, seam - 1, ","))
        return;
    Lexeme *left = &body->items[seam - 1];
    Str text = str_of(str_printf(definitions->arena, "%.*s%.*s", STR_ARG(left->text),
                                 STR_ARG(body->items[seam].text)));
    definitions->work += text.len;
    *left = (Lexeme){.text = text, .kind = left->kind};
    memmove(left + 1, left + 2, (--body->count - seam) * sizeof *left);
}

static void substitute(Definitions *definitions, const Definition *definition,
                       const Arguments *arguments, Lexemes *result) {
    const Lexemes *body = &definition->body;
    size_t before = 0; // the length of the result before the last operand of `##`
    for (size_t at = 0; at < body->count && definitions->work < MOST_WORK; at++) {
        if (lexemes_is(body, at, "##"))
            continue;
        bool is_pasted = lexemes_is(body, at - 1, "##");
        size_t seam = result->count;
        const Lexemes *argument = argument_for(definition, arguments, body->items[at].text);
        if (definition->is_function && lexemes_is(body, at, "#")) {
            VEC_PUSH(definitions->arena, result, (Lexeme){STR("\"\""), TOKEN_LITERAL});
            at++;
        } else if (!argument) {
            VEC_PUSH(definitions->arena, result, body->items[at]);
        } else if (is_pasted || lexemes_is(body, at + 1, "##")) {
            VEC_APPEND(definitions->arena, result, argument);
        } else {
            definitions_expand(definitions, *argument, result);
        }
        definitions->work += result->count - seam;
        if (!is_pasted)
            before = seam;
        else if (seam > before)
            paste(definitions, result, seam);
    }
}

static void push_all(Arena *arena, Stack *stack, const Lexemes *code, bool is_doubtful) {
    for (size_t at = code->count; at-- > 0;) {
        VEC_PUSH(arena, stack, (Pending){code->items[at]});
        VEC_LAST(stack)->lexeme.is_doubtful |= is_doubtful;
    }
}

// False if the name is that of a macro with parameters, and no call follows it.
static bool replace(Definitions *definitions, Definition *definition, Lexeme name, Stack *stack,
                    size_t first) {
    Arguments arguments = {0};
    if (definition->is_function) {
        size_t count = measure_call(definitions, stack);
        if (!count)
            return false;
        name.end = stack->items[stack->count - count].lexeme.end;
        arguments = take_arguments(definitions, definition, stack, count);
        definitions->work += 3 * count; // they are copied, stacked and read again
    }
    Lexemes body = {0};
    substitute(definitions, definition, &arguments, &body);
    definition->is_expanding = true;
    definitions->used_uncertain |= definition->is_uncertain;
    VEC_PUSH(definitions->arena, stack, (Pending){name, definition, first});
    push_all(definitions->arena, stack, &body, definition->is_doubtful || name.is_doubtful);
    return true;
}

static void end_replacement(const Pending *call, Lexemes *result) {
    call->ends->is_expanding = false;
    if (result->count == call->first)
        return;
    result->items[call->first].start = call->lexeme.start;
    VEC_LAST(result)->end = call->lexeme.end;
}

void definitions_expand(Definitions *definitions, Lexemes code, Lexemes *result) {
    Stack stack = {0};
    push_all(definitions->arena, &stack, &code, false);
    definitions->depth++;
    while (stack.count) {
        Pending next = stack.items[--stack.count];
        if (next.ends) {
            end_replacement(&next, result);
            continue;
        }
        definitions->is_overwhelmed |=
            ++definitions->work >= MOST_WORK || definitions->depth > MOST_DEPTH;
        Definition *definition = next.lexeme.kind == TOKEN_WORD && !definitions->is_overwhelmed
                                     ? definitions_find(definitions, next.lexeme.text)
                                     : NULL;
        next.lexeme.is_expanded |= definition && definition->is_expanding;
        if (!definition || next.lexeme.is_expanded ||
            !replace(definitions, definition, next.lexeme, &stack, result->count))
            VEC_PUSH(definitions->arena, result, next.lexeme);
    }
    definitions->depth--;
}
