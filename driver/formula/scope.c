#include "formula/scope.h"

Ending scope_ending(const Scope *scope) {
    return scope->ending == ENDED_PASSED ? ENDED_MALFORMED : scope->ending;
}

bool scope_spend(Scope *scope, size_t lanes) {
    enum { LANES_BETWEEN_QUESTIONS = 16384 };
    scope->unasked += lanes;
    if (scope->unasked < LANES_BETWEEN_QUESTIONS || !scope->may_go_on)
        return true;
    scope->unasked = 0;
    return scope->may_go_on(scope);
}

static Str expand_token(const Scope *scope, Str token) {
    VEC_EACH (binding, &scope->bindings) {
        if (str_is(token, binding->name))
            return str_of(binding->text);
    }
    return token;
}

bool scope_type(Scope *scope, const char *name, ElementType *type) {
    Str meant = expand_token(scope, str_of(name));
    return element_type_parse(meant, scope->packs_triples, type) ||
           scope_error(scope, "'%.*s' is not a type", STR_ARG(meant));
}

const char *scope_expand(Arena *arena, const Scope *scope, const char *text) {
    if (!scope->bindings.count)
        return text;
    Buf out = {0};
    Scanner scanner = {str_of(text)};
    for (Str token; (token = scanner_take(&scanner)).len; text = scanner.rest.ptr) {
        buf_add(&out, (Str){text, token.ptr - text});
        buf_add(&out, expand_token(scope, token));
    }
    return buf_finish(&out, arena).ptr;
}

static bool unknown_property(Arena *arena, Scope *scope, const char *name) {
    Words known = {0};
    VEC_EACH (entry, &scope->device->properties.entries)
        VEC_PUSH(arena, &known, str_dup(arena, entry->key));
    const char *nearest = words_nearest(known, str_of(name));
    diag_report_error(scope->diag, scope->loc, "%s has no property device.%s", scope->device->id,
                      name);
    if (nearest)
        diag_hint(scope->diag, "did you mean device.%s?", nearest);
    else
        diag_hint(scope->diag, "it has: %s", words_join(arena, known, ", "));
    return false;
}

bool scope_device_numbers(Arena *arena, Scope *scope, const char *name, NumberList *numbers) {
    const char *text = device_property(scope->device, name);
    if (!text)
        return unknown_property(arena, scope, name);
    Words items = words_split(arena, str_of(text), ",");
    VEC_EACH (item, &items) {
        Number number;
        if (!token_to_number(str_of(*item), &number))
            return scope_error(scope, "device.%s is '%s', which is not a number", name, text);
        VEC_PUSH(arena, numbers, number);
    }
    return true;
}
