#include "report/launch_record.h"

static void add_indices(Buf *out, const char *key, const Indices *indices) {
    if (!indices->count)
        return;
    fields_open(out, key, '[');
    VEC_EACH (index, indices)
        fields_add_count(out, NULL, *index);
    buf_putc(out, ']');
}

static void add_value(Buf *out, const char *key, const WrongValue *value) {
    fields_open(out, key, '{');
    add_indices(out, "at", &value->at);
    fields_add_name(out, "got", value->got);
    fields_add_name(out, "wanted", value->wanted);
    buf_putc(out, '}');
}

static void add_expect(Buf *out, const FailedExpect *expect) {
    fields_open(out, NULL, '{');
    fields_add_count(out, "line", (size_t)expect->line);
    fields_add_name(out, "buffer", expect->buffer);
    fields_add_name(out, "type", expect->type);
    add_indices(out, "shape", &expect->shape);
    fields_add_name(out, "combination", expect->combination);
    fields_add_count(out, "checked", expect->checked);
    fields_add_count(out, "differing", expect->differing);
    fields_add_count(out, "unwritten", expect->unwritten);
    add_indices(out, "box_from", &expect->box_from);
    add_indices(out, "box_to", &expect->box_to);
    fields_open(out, "first", '[');
    VEC_EACH (value, &expect->first)
        add_value(out, NULL, value);
    buf_putc(out, ']');
    if (expect->worst.wanted)
        add_value(out, "worst", &expect->worst);
    if (expect->map.count) {
        fields_add_words(out, "map", expect->map);
        add_indices(out, "map_cell", &(Indices){2, {expect->cell_rows, expect->cell_columns}});
    }
    buf_putc(out, '}');
}

static void add_place(Buf *out, const char *file_key, const char *line_key, Loc loc) {
    fields_add_name(out, file_key, loc.file);
    if (loc.line)
        fields_add_count(out, line_key, (size_t)loc.line);
}

static void add_finding(Buf *out, const SanitizerFinding *finding) {
    fields_open(out, NULL, '{');
    fields_add_name(out, "check", finding->check);
    fields_add_name(out, "kind", finding->kind);
    add_place(out, "file", "line", finding->loc);
    add_place(out, "other_file", "other_line", finding->other);
    fields_add_name(out, "kernel", finding->kernel);
    fields_add_count(out, "count", finding->count);
    fields_add_flag(out, "may_be_more", finding->may_be_more);
    buf_putc(out, '}');
}

void launch_record_add(Buf *out, const LaunchDetails *details) {
    if (details->mismatches.count) {
        fields_open(out, "mismatches", '[');
        VEC_EACH (expect, &details->mismatches)
            add_expect(out, expect);
        buf_putc(out, ']');
        fields_add_count(out, "mismatch_count", details->mismatch_count);
    }
    fields_add_words(out, "failed_combinations", details->failed_combinations);
    if (details->failed_combinations.count)
        fields_add_count(out, "failed_combination_count", details->failed_combination_count);
    fields_add_name(out, "saved", details->saved);
    fields_add_words(out, "updated", details->updated);
    if (details->findings.count) {
        fields_open(out, "findings", '[');
        VEC_EACH (finding, &details->findings)
            add_finding(out, finding);
        buf_putc(out, ']');
    }
}

// The list under `key`, which may not be longer than `most`.
static const json_t *read_list(Fields *fields, const json_t *object, const char *key, size_t most) {
    const json_t *list = fields_get(fields, object, key, JSON_ARRAY);
    if (json_array_size(list) <= most)
        return list;
    fields_refuse(fields, key);
    return NULL;
}

static Indices read_indices(Fields *fields, const json_t *object, const char *key) {
    const json_t *list = read_list(fields, object, key, MAX_RANK);
    Indices indices = {json_array_size(list)};
    for (size_t i = 0; i < indices.count; i++)
        indices.items[i] = fields_size(fields, json_array_get(list, i), NULL);
    return indices;
}

static WrongValue read_value(Fields *fields, const json_t *object) {
    return (WrongValue){read_indices(fields, object, "at"), fields_name(fields, object, "got"),
                        fields_name(fields, object, "wanted")};
}

static FailedExpect read_expect(Fields *fields, const json_t *object) {
    Indices cell = read_indices(fields, object, "map_cell");
    FailedExpect expect = {
        .line = fields_count(fields, object, "line"),
        .buffer = fields_name(fields, object, "buffer"),
        .type = fields_name(fields, object, "type"),
        .combination = fields_name(fields, object, "combination"),
        .checked = fields_size(fields, object, "checked"),
        .differing = fields_size(fields, object, "differing"),
        .unwritten = fields_size(fields, object, "unwritten"),
        .shape = read_indices(fields, object, "shape"),
        .box_from = read_indices(fields, object, "box_from"),
        .box_to = read_indices(fields, object, "box_to"),
        .worst = read_value(fields, fields_get(fields, object, "worst", JSON_OBJECT)),
        .map = fields_words(fields, object, "map"),
        .cell_rows = cell.items[0],
        .cell_columns = cell.items[1],
    };
    const json_t *first = fields_get(fields, object, "first", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(first); i++)
        VEC_PUSH(fields->arena, &expect.first, read_value(fields, json_array_get(first, i)));
    if (expect.box_from.count != expect.box_to.count)
        fields_refuse(fields, "box_to");
    if (expect.map.count && (!expect.cell_rows || !expect.cell_columns || expect.shape.count < 2))
        fields_refuse(fields, "map");
    return expect;
}

static SanitizerFinding read_finding(Fields *fields, const json_t *object) {
    SanitizerFinding finding = {
        .check = fields_name(fields, object, "check"),
        .kind = fields_name(fields, object, "kind"),
        .loc = {fields_name(fields, object, "file"), fields_count(fields, object, "line")},
        .other = {fields_name(fields, object, "other_file"),
                  fields_count(fields, object, "other_line")},
        .kernel = fields_name(fields, object, "kernel"),
        .count = fields_size(fields, object, "count"),
        .may_be_more = fields_flag(fields, object, "may_be_more"),
    };
    if (!finding.check || !finding.kind)
        fields_refuse(fields, "findings");
    return finding;
}

static size_t at_least(size_t least, size_t count) {
    return count < least ? least : count;
}

LaunchDetails launch_record_read(Fields *fields, const json_t *object) {
    LaunchDetails details = {
        .failed_combinations = fields_words(fields, object, "failed_combinations"),
        .saved = fields_name(fields, object, "saved"),
        .updated = fields_words(fields, object, "updated"),
    };
    const json_t *list = fields_get(fields, object, "mismatches", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(list); i++)
        VEC_PUSH(fields->arena, &details.mismatches, read_expect(fields, json_array_get(list, i)));
    list = read_list(fields, object, "findings", MAX_KEPT_FINDINGS);
    for (size_t i = 0; i < json_array_size(list); i++)
        VEC_PUSH(fields->arena, &details.findings, read_finding(fields, json_array_get(list, i)));
    details.mismatch_count =
        at_least(details.mismatches.count, fields_size(fields, object, "mismatch_count"));
    details.failed_combination_count = at_least(
        details.failed_combinations.count, fields_size(fields, object, "failed_combination_count"));
    return details;
}
