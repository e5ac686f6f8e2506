#include "launch/report.h"

static void put_difference(Buf *body, Difference difference) {
    message_put_int(body, (int64_t)difference.index);
    message_put_int(body, (int64_t)difference.got);
    message_put_int(body, (int64_t)difference.wanted);
    message_put_int(body, difference.unwritten);
}

static Difference take_difference(Message *message) {
    Difference difference = {(size_t)message_take_int(message)};
    difference.got = (uint64_t)message_take_int(message);
    difference.wanted = (uint64_t)message_take_int(message);
    difference.unwritten = message_take_int(message);
    return difference;
}

static void put_places(Buf *body, const Mismatch *mismatch) {
    message_put_int(body, mismatch->shape.rank);
    for (int axis = 0; axis < mismatch->shape.rank; axis++) {
        message_put_int(body, (int64_t)mismatch->shape.extents[axis]);
        message_put_int(body, (int64_t)mismatch->box_from[axis]);
        message_put_int(body, (int64_t)mismatch->box_to[axis]);
    }
    message_put_int(body, (int64_t)mismatch->map.rows);
    message_put_int(body, (int64_t)mismatch->map.columns);
    message_put_int(body, (int64_t)mismatch->map.cell_rows);
    message_put_int(body, (int64_t)mismatch->map.cell_columns);
    message_put_str(body, mismatch->map.cells);
}

static void take_places(Message *message, Mismatch *mismatch) {
    uint64_t rank = (uint64_t)message_take_int(message);
    message->broken |= rank > MAX_RANK;
    mismatch->shape.rank = message->broken ? 0 : (int)rank;
    for (int axis = 0; axis < mismatch->shape.rank; axis++) {
        mismatch->shape.extents[axis] = (size_t)message_take_int(message);
        mismatch->box_from[axis] = (size_t)message_take_int(message);
        mismatch->box_to[axis] = (size_t)message_take_int(message);
    }
    MismatchMap *map = &mismatch->map;
    map->rows = (size_t)message_take_int(message);
    map->columns = (size_t)message_take_int(message);
    map->cell_rows = (size_t)message_take_int(message);
    map->cell_columns = (size_t)message_take_int(message);
    map->cells = message_take_str(message);
    message->broken |= map->rows > MAP_SIDE || map->columns > MAP_SIDE ||
                       map->cells.len != map->rows * map->columns;
}

static void put_mismatch(Buf *body, const Mismatch *mismatch) {
    message_put_int(body, mismatch->line);
    message_put_name(body, mismatch->buffer);
    message_put_int(body, mismatch->type);
    message_put_int(body, (int64_t)mismatch->checked);
    message_put_int(body, (int64_t)mismatch->differing);
    message_put_int(body, (int64_t)mismatch->unwritten);
    put_difference(body, mismatch->worst);
    message_put_name(body, mismatch->combination);
    put_places(body, mismatch);
    message_put_int(body, (int64_t)mismatch->first.count);
    VEC_EACH (difference, &mismatch->first)
        put_difference(body, *difference);
}

static Mismatch take_mismatch(Arena *arena, Message *message) {
    Mismatch mismatch = {(int)message_take_int(message)};
    mismatch.buffer = message_take_name(message);
    mismatch.type = (Scalar)message_take_int(message);
    mismatch.checked = (size_t)message_take_int(message);
    mismatch.differing = (size_t)message_take_int(message);
    mismatch.unwritten = (size_t)message_take_int(message);
    mismatch.worst = take_difference(message);
    mismatch.combination = message_take_name(message);
    take_places(message, &mismatch);
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--)
        VEC_PUSH(arena, &mismatch.first, take_difference(message));
    return mismatch;
}

void launch_report_put(Buf *body, const LaunchReport *report) {
    message_put_int(body, report->ending);
    message_put_int(body, report->phase);
    message_put_name(body, report->reason);
    message_put_int(body, report->line);
    message_put_str(body, report->out);
    message_put_str(body, report->err);
    message_put_str(body, report->mutation);
    message_put_words(body, report->warnings);
    message_put_words(body, report->failed_combinations);
    message_put_words(body, report->updated);
    message_put_int(body, report->faulted);
    message_put_int(body, report->retried);
    message_put_int(body, report->signal);
    sanitizer_findings_put(body, report->sanitized);
    message_put_int(body, (int64_t)report->mismatches.count);
    VEC_EACH (mismatch, &report->mismatches)
        put_mismatch(body, mismatch);
    message_put_int(body, (int64_t)report->findings.count);
    VEC_EACH (finding, &report->findings) {
        message_put_int(body, finding->kind);
        message_put_int(body, finding->line);
        message_put_name(body, finding->text);
    }
}

LaunchReport launch_report_take(Arena *arena, Message *message) {
    LaunchReport report = {(Ending)message_take_int(message)};
    report.phase = (LaunchPhase)message_take_int(message);
    report.reason = message_take_name(message);
    report.line = (int)message_take_int(message);
    report.out = message_take_str(message);
    report.err = message_take_str(message);
    report.mutation = message_take_str(message);
    report.warnings = message_take_words(arena, message);
    report.failed_combinations = message_take_words(arena, message);
    report.updated = message_take_words(arena, message);
    report.faulted = message_take_int(message);
    report.retried = message_take_int(message);
    report.signal = (int)message_take_int(message);
    report.sanitized = sanitizer_findings_take(arena, message);
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--)
        VEC_PUSH(arena, &report.mismatches, take_mismatch(arena, message));
    for (int64_t left = message_take_int(message); left > 0 && !message->broken; left--) {
        LaunchFinding finding = {(FindingKind)message_take_int(message)};
        finding.line = (int)message_take_int(message);
        finding.text = message_take_name(message);
        VEC_PUSH(arena, &report.findings, finding);
    }
    return report;
}
