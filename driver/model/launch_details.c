#include "model/launch_details.h"

static void put_size(Buf *body, size_t size) {
    message_put_int(body, (int64_t)size);
}

static size_t take_size(Message *message) {
    return (size_t)message_take_int(message);
}

static void put_indices(Buf *body, const Indices *indices) {
    put_size(body, indices->count);
    VEC_EACH (index, indices)
        put_size(body, *index);
}

static Indices take_indices(Message *message) {
    size_t count = take_size(message);
    message->broken |= count > MAX_RANK;
    Indices indices = {message->broken ? 0 : count};
    VEC_EACH (index, &indices)
        *index = take_size(message);
    return indices;
}

static void put_value(Buf *body, const WrongValue *value) {
    put_indices(body, &value->at);
    message_put_name(body, value->got);
    message_put_name(body, value->wanted);
}

static WrongValue take_value(Message *message) {
    WrongValue value = {take_indices(message)};
    value.got = message_take_name(message);
    value.wanted = message_take_name(message);
    return value;
}

static void put_expect(Buf *body, const FailedExpect *expect) {
    message_put_int(body, expect->line);
    message_put_name(body, expect->buffer);
    message_put_name(body, expect->type);
    message_put_name(body, expect->combination);
    put_size(body, expect->checked);
    put_size(body, expect->differing);
    put_size(body, expect->unwritten);
    put_indices(body, &expect->shape);
    put_indices(body, &expect->box_from);
    put_indices(body, &expect->box_to);
    put_value(body, &expect->worst);
    message_put_words(body, expect->map);
    put_size(body, expect->cell_rows);
    put_size(body, expect->cell_columns);
    put_size(body, expect->first.count);
    VEC_EACH (value, &expect->first)
        put_value(body, value);
}

static FailedExpect take_expect(Arena *arena, Message *message) {
    FailedExpect expect = {(int)message_take_int(message)};
    expect.buffer = message_take_name(message);
    expect.type = message_take_name(message);
    expect.combination = message_take_name(message);
    expect.checked = take_size(message);
    expect.differing = take_size(message);
    expect.unwritten = take_size(message);
    expect.shape = take_indices(message);
    expect.box_from = take_indices(message);
    expect.box_to = take_indices(message);
    expect.worst = take_value(message);
    expect.map = message_take_words(arena, message);
    expect.cell_rows = take_size(message);
    expect.cell_columns = take_size(message);
    for (size_t left = take_size(message); left && !message->broken; left--)
        VEC_PUSH(arena, &expect.first, take_value(message));
    return expect;
}

void launch_details_put(Buf *body, const LaunchDetails *details) {
    message_put_words(body, details->failed_combinations);
    put_size(body, details->mismatch_count);
    put_size(body, details->failed_combination_count);
    message_put_name(body, details->saved);
    message_put_words(body, details->updated);
    sanitizer_findings_put(body, details->findings);
    put_size(body, details->mismatches.count);
    VEC_EACH (expect, &details->mismatches)
        put_expect(body, expect);
}

LaunchDetails launch_details_take(Arena *arena, Message *message) {
    LaunchDetails details = {.failed_combinations = message_take_words(arena, message)};
    details.mismatch_count = take_size(message);
    details.failed_combination_count = take_size(message);
    details.saved = message_take_name(message);
    details.updated = message_take_words(arena, message);
    details.findings = sanitizer_findings_take(arena, message);
    for (size_t left = take_size(message); left && !message->broken; left--)
        VEC_PUSH(arena, &details.mismatches, take_expect(arena, message));
    return details;
}

LaunchDetails launch_details_copy(Arena *arena, const LaunchDetails *details) {
    if (!details->mismatches.count && !details->failed_combinations.count && !details->saved &&
        !details->updated.count && !details->findings.count)
        return (LaunchDetails){0};
    Buf body = {0};
    launch_details_put(&body, details);
    return launch_details_take(arena, &(Message){.rest = buf_finish(&body, arena), .fd = -1});
}
