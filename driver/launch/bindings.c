#include "launch/bindings.h"

#include "formula/fill.h"

#include <math.h>

// As a C expression of the same value and type.
static const char *macro_text(Arena *arena, Number number) {
    static const char *const suffixes[SCALAR_COUNT] = {
        [SCALAR_UINT] = "U", [SCALAR_LONG] = "L", [SCALAR_ULONG] = "UL", [SCALAR_FLOAT] = "f"};
    const char *suffix = suffixes[number.type] ? suffixes[number.type] : "";
    double real = number_real(number);
    if (!isfinite(real))
        return isnan(real) ? "(0.0f/0.0f)" : real > 0 ? "(1.0f/0.0f)" : "(-1.0f/0.0f)";
    Buf text = {0};
    scalar_print(&text, number.type, number.cell);
    if (scalar_is_real(number.type) && !strpbrk(buf_str(&text).ptr, ".e"))
        buf_puts(&text, ".0");
    buf_puts(&text, suffix);
    return buf_finish(&text, arena).ptr;
}

// Outside a tuple, a list property of the device gives several values.
static bool add_item(Arena *arena, Scope *scope, Binding binding, const LoopItem *item,
                     bool may_be_list, Bindings *values) {
    NumberList numbers = {0};
    binding.is_word = !item->formula;
    binding.text = item->text;
    if (binding.is_word) {
        VEC_PUSH(arena, values, binding);
        return true;
    }
    if (item->formula->kind == FORMULA_LOOP) {
        VEC_PUSH(arena, values, scope->bindings.items[item->formula->place]);
        VEC_LAST(values)->name = binding.name;
        return true;
    }
    if (may_be_list && item->formula->kind == FORMULA_DEVICE) {
        if (!scope_device_numbers(arena, scope, item->formula->name, &numbers))
            return false;
    } else {
        VEC_PUSH(arena, &numbers, (Number){0});
        if (!formula_value(scope, item->formula, numbers.items))
            return false;
    }
    // A literal stays as written, unless it ends in a K, M or G, which C lacks.
    bool literal = item->text && !strpbrk(item->text, "kKmMgG");
    VEC_EACH (number, &numbers) {
        binding.text = literal ? item->text : macro_text(arena, *number);
        binding.number = *number;
        VEC_PUSH(arena, values, binding);
    }
    return true;
}

static bool add_range(Arena *arena, Scope *scope, const char *name, Formulas range,
                      Bindings *values) {
    Cell bounds[3] = {[2] = {1}};
    for (size_t i = 0; i < range.count; i++) {
        Number number;
        if (!formula_value(scope, range.items[i], &number))
            return false;
        if (!number_whole(number, &bounds[i]))
            return scope_error(scope, "a range takes whole numbers, not %g", number_real(number));
    }
    int64_t at = bounds[0].integer, end = bounds[1].integer, step = bounds[2].integer;
    if (!step)
        return scope_error(scope, "the step of a range cannot be 0");
    while (step > 0 ? at < end : at > end) {
        Number number = {at == (int32_t)at ? SCALAR_INT : SCALAR_LONG, {at}};
        if (values->count >= MAX_COMBINATIONS)
            return scope_error(scope, "the range is past the limit of %d combinations",
                               MAX_COMBINATIONS);
        VEC_PUSH(arena, values, (Binding){name, macro_text(arena, number), false, number});
        if (__builtin_add_overflow(at, step, &at))
            break;
    }
    return true;
}

bool bindings_of_loop(Arena *arena, Scope *scope, const Loop *loop, Bindings *values) {
    bool may_be_list = loop->names.count == 1 && loop->kind != LOOP_LET;
    VEC_EACH (row, &loop->rows) {
        if (row->range.count && !add_range(arena, scope, loop->names.items[0], row->range, values))
            return false;
        for (size_t i = 0; i < row->items.count; i++) {
            if (!add_item(arena, scope, (Binding){loop->names.items[i]}, &row->items.items[i],
                          may_be_list, values))
                return false;
        }
    }
    return true;
}

// 1K is 1024, and 0x10 is 16.
static bool has_value(const Binding *binding, Str text) {
    Number number;
    if (str_is(text, binding->text))
        return true;
    double sign = str_skip(&text, STR("-")) ? -1 : 1;
    return !binding->is_word && token_to_number(text, &number) &&
           sign * number_real(number) == number_real(binding->number);
}

bool binding_is_chosen(const Binding *binding, Words with) {
    bool is_named = false;
    VEC_EACH (choice, &with) {
        Str name, value;
        str_cut(str_of(*choice), '=', &name, &value);
        if (!str_is(name, binding->name))
            continue;
        if (has_value(binding, value))
            return true;
        is_named = true;
    }
    return !is_named;
}
