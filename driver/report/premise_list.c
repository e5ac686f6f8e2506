#include "report/premise_list.h"

#include <limits.h>

static const char *const kind_names[] = {
    [PREMISE_FILE] = "file", [PREMISE_SETTING] = "setting", [PREMISE_UNKNOWN] = "unknown"};

typedef struct Numbered {
    Hash key;
    int number;
} Numbered;

static void write_premise(Buf *out, const Premise *premise) {
    fields_open(out, NULL, '{');
    fields_add_name(out, kind_names[premise->kind], premise->name);
    if (premise->uses)
        fields_add_count(out, "uses", premise->uses);
    fields_add_hash(out, "state", premise->state);
    fields_add_hash(out, "times", premise->times);
    buf_putc(out, '}');
}

static void add_number(Arena *arena, PremiseRanges *ranges, int number) {
    if (ranges->count && VEC_LAST(ranges)->first + VEC_LAST(ranges)->count == number)
        VEC_LAST(ranges)->count++;
    else
        VEC_PUSH(arena, ranges, (PremiseRange){number, 1});
}

void premise_list_add(Arena *arena, PremiseList *list, Str evidence, Buf *out, Arena *scratch,
                      PremiseRanges *ranges) {
    int first_new = list->count;
    Premise premise;
    for (Str rest = evidence; premise_next(&rest, &premise); evidence = rest) {
        Hash key = hash_of(str_slice(evidence, 0, evidence.len - rest.len));
        Numbered *known = map_get(&list->numbers, (Str){(const char *)&key, sizeof(key)});
        if (!known) {
            if (list->count == first_new)
                buf_printf(out, "{\"first\":%d,\"premises\":[", first_new);
            write_premise(out, &premise);
            known = ARENA_NEW(arena, Numbered);
            *known = (Numbered){key, list->count++};
            map_put(arena, &list->numbers, (Str){(const char *)&known->key, sizeof(key)}, known);
        }
        add_number(scratch, ranges, known->number);
    }
    if (list->count > first_new)
        buf_puts(out, "]}\n");
}

void premise_list_add_ranges(Buf *out, const char *key, PremiseRanges ranges) {
    fields_open(out, key, '[');
    VEC_EACH (range, &ranges) {
        fields_add_count(out, NULL, (size_t)range->first);
        fields_add_count(out, NULL, (size_t)range->count);
    }
    buf_putc(out, ']');
}

static bool is_in_bounds(size_t first, size_t count, size_t most) {
    return first + count <= most && first + count < INT_MAX / 2;
}

static Premise read_premise(Arena *arena, Fields *fields, const json_t *object) {
    Premise premise = {.uses = (unsigned)fields_count(fields, object, "uses"),
                       .state = fields_hash(fields, object, "state"),
                       .times = fields_hash(fields, object, "times")};
    for (size_t kind = 0; kind < COUNT_OF(kind_names); kind++) {
        const char *name = fields_name(fields, object, kind_names[kind]);
        if (name) {
            premise.kind = (PremiseKind)kind;
            premise.name = str_dup(arena, str_of(name));
        }
    }
    if (!premise.name)
        fields_refuse(fields, "premises");
    return premise;
}

bool premise_list_read(Arena *arena, PremiseList *list, Fields *fields, const json_t *line,
                       bool is_copy, size_t most) {
    const json_t *premises = fields_get(fields, line, "premises", JSON_ARRAY);
    if (!premises)
        return false;
    size_t first = (size_t)fields_count(fields, line, "first"), count = json_array_size(premises);
    if (first < list->old.count || !is_in_bounds(first, count, most))
        fields_refuse(fields, "first");
    while (!fields->bad && list->old.count < first)
        VEC_PUSH(arena, &list->old, NULL);
    for (size_t i = 0; !fields->bad && i < count; i++) {
        OldPremise *old = ARENA_NEW(arena, OldPremise);
        *old = (OldPremise){read_premise(arena, fields, json_array_get(premises, i)), is_copy};
        VEC_PUSH(arena, &list->old, fields->bad ? NULL : old);
    }
    if (list->count < (int)list->old.count)
        list->count = (int)list->old.count;
    return true;
}

PremiseRanges premise_list_read_ranges(Fields *fields, const json_t *object, const char *key,
                                       size_t most) {
    const json_t *numbers = fields_get(fields, object, key, JSON_ARRAY);
    PremiseRanges ranges = {0};
    for (size_t i = 0; i < json_array_size(numbers); i += 2) {
        PremiseRange range = {fields_count(fields, json_array_get(numbers, i), NULL),
                              fields_count(fields, json_array_get(numbers, i + 1), NULL)};
        if (range.count && is_in_bounds((size_t)range.first, (size_t)range.count, most))
            VEC_PUSH(fields->arena, &ranges, range);
        else
            fields_refuse(fields, key);
    }
    return ranges;
}

void premise_list_reserve(PremiseList *list, PremiseRanges ranges) {
    VEC_EACH (range, &ranges)
        if (list->count < range->first + range->count)
            list->count = range->first + range->count;
}

OldPremise *premise_list_find(const PremiseList *list, int number) {
    return (size_t)number < list->old.count ? list->old.items[number] : NULL;
}
