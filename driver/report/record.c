#include "report/record.h"

#include "report/launch_record.h"

static const char *const mode_names[] = {[MODE_FULL] = "full",
                                         [MODE_DRY_RUN] = "dry-run",
                                         [MODE_BUILD_ONLY] = "build-only",
                                         [MODE_RUN_ONLY] = "run-only"};

const char *record_mode_name(RunMode mode) {
    return mode_names[mode];
}

static void add_unless_zero(Buf *out, const char *key, int count) {
    if (count > 0)
        fields_add_count(out, key, (size_t)count);
}

static void add_attempts(Buf *out, const DeviceResult *device) {
    fields_open(out, "attempts", '[');
    VEC_EACH (attempt, &device->attempts)
        fields_add_text(out, NULL, *attempt);
    buf_putc(out, ']');
    add_unless_zero(out, "attempts_allowed", device->attempts_allowed);
}

static void add_held(Buf *out, const DeviceResult *device) {
    fields_open(out, "held", '[');
    VEC_EACH (span, &device->held) {
        fields_open(out, NULL, '{');
        fields_add_name(out, "id", span->device);
        fields_add_seconds(out, "start", span->start);
        fields_add_seconds(out, "end", span->end);
        buf_putc(out, '}');
    }
    buf_putc(out, ']');
}

static void add_device_result(Buf *out, const DeviceResult *device, bool with_output) {
    fields_open(out, NULL, '{');
    fields_add_name(out, "id", outcome_id(device));
    fields_add_name(out, "kind", outcome_kind(device));
    fields_add_name(out, "code", verdict_name(device->verdict));
    fields_add_name(out, "reason", device->reason);
    fields_add_words(out, "missing", device->missing);
    if (with_output && device->output.len)
        fields_add_text(out, "output", device->output);
    if (device->attempts.count)
        add_attempts(out, device);
    add_unless_zero(out, "line", device->line);
    fields_add_name(out, "reproduce", device->reproduce);
    fields_add_words(out, "warnings", device->warnings);
    launch_record_add(out, &device->launches);
    fields_add_flag(out, "forced", device->forced);
    fields_add_name(out, "excuse", device->excuse);
    fields_add_seconds(out, "start", device->start);
    fields_add_seconds(out, "elapsed", device->elapsed);
    add_unless_zero(out, "slot", device->slot);
    add_unless_zero(out, "run", device->run);
    add_unless_zero(out, "reruns", device->reruns);
    if (device->reruns)
        fields_add_seconds(out, "last_rerun", device->last_rerun);
    fields_add_hash(out, "config_hash", device->config_hash);
    if (device->held.count)
        add_held(out, device);
    if (device->card_seconds > 0) {
        fields_add_seconds(out, "card_seconds", device->card_seconds);
        fields_add_seconds(out, "device_seconds", device->device_seconds);
    }
    buf_putc(out, '}');
}

void record_add_result(Buf *out, Arena *scratch, const TestResult *result, Runs runs) {
    fields_add_name(out, "name", outcome_name(scratch, result));
    fields_add_name(out, "code", verdict_name(result->verdict));
    fields_add_seconds(out, "elapsed", result->elapsed);
    fields_add_text(out, "output", outcome_logs(scratch, result, runs));
    fields_add_name(out, "suite", result->suite);
    fields_add_name(out, "shared_name", result->shared_name);
    fields_add_name(out, "source", result->source);
    fields_add_name(out, "origin", result->origin);
    fields_add_hash(out, "text_hash", result->text_hash);
    fields_add_words(out, "lost", result->lost);
    fields_open(out, "devices", '[');
    VEC_EACH (device, &result->devices)
        add_device_result(out, device, result->devices.count > 1);
    buf_putc(out, ']');
}

static void add_device(Buf *out, const Device *device) {
    fields_open(out, NULL, '{');
    fields_add_name(out, "id", device->id);
    fields_add_name(out, "kind", device->kind);
    fields_add_name(out, "driver", device->driver);
    fields_add_name(out, "uuid", device->uuid);
    fields_add_count(out, "card", (size_t)device->card);
    buf_putc(out, '}');
}

// An empty list is written too, since an absent one means that they are not known.
static void add_params(Buf *out, Words params) {
    fields_open(out, "params", '[');
    VEC_EACH (param, &params)
        fields_add_name(out, NULL, *param);
    buf_putc(out, ']');
}

void record_add_run(Buf *out, const RunRecord *run) {
    const RunInfo *info = &run->info;
    fields_add_name(out, "name", info->name);
    fields_add_name(out, "mode", mode_names[info->mode]);
    fields_add_flag(out, "no_execute", info->no_execute);
    fields_add_flag(out, "each_device", info->each_device);
    if (info->timeout >= 0)
        fields_add_seconds(out, "timeout", info->timeout);
    fields_add_name(out, "host", run->hostname);
    add_unless_zero(out, "shard", info->shard);
    add_unless_zero(out, "shard_count", info->shard_count);
    fields_add_name(out, "list_hash", hash_hex(info->list_hash).text);
    if (!run->lacks_params)
        add_params(out, info->params);
    fields_add_words(out, "options", info->options);
    fields_add_words(out, "with", info->with);
    fields_add_words(out, "searched", info->searched);
    fields_add_flag(out, "named_files", info->named_files);
    fields_add_flag(out, "filtered", info->filtered);
    fields_add_flag(out, "rerun", info->rerun);
    fields_add_count(out, "list_count", info->list_count);
    fields_add_count(out, "discovered", info->discovered);
    fields_add_count(out, "selected", info->selected);
    fields_add_count(out, "reported", run->reported);
    add_unless_zero(out, "workers", info->workers);
    fields_add_seconds(out, "started", info->started);
    fields_add_seconds(out, "elapsed", run->elapsed);
    fields_add_flag(out, "failures_only", run->failures_only);
    fields_add_words(out, "notices", run->notices);
    fields_add_words(out, "incomplete", run->incomplete);
    fields_open(out, "devices", '[');
    VEC_EACH (device, &info->devices)
        add_device(out, *device);
    buf_putc(out, ']');
}

static const char *unless_host(const char *name) {
    return strcmp(name, "host") == 0 ? NULL : name;
}

static Verdict read_verdict(Fields *fields, const json_t *object) {
    Verdict verdict = verdict_of((Judgement){ENDED_MALFORMED});
    if (!verdict_parse(fields_text(fields, object, "code"), &verdict))
        fields_refuse(fields, "code");
    return verdict;
}

static DeviceResult read_device_result(Fields *fields, const json_t *object) {
    DeviceResult device = {
        .id = unless_host(fields_required_name(fields, object, "id")),
        .kind = unless_host(fields_required_name(fields, object, "kind")),
        .verdict = read_verdict(fields, object),
        .reason = fields_name(fields, object, "reason"),
        .missing = fields_words(fields, object, "missing"),
        .output = fields_text(fields, object, "output"),
        .attempts_allowed = fields_count(fields, object, "attempts_allowed"),
        .line = fields_count(fields, object, "line"),
        .reproduce = fields_name(fields, object, "reproduce"),
        .warnings = fields_words(fields, object, "warnings"),
        .launches = launch_record_read(fields, object),
        .forced = fields_flag(fields, object, "forced"),
        .excuse = fields_name(fields, object, "excuse"),
        .start = fields_seconds(fields, object, "start"),
        .elapsed = fields_seconds(fields, object, "elapsed"),
        .card_seconds = fields_seconds(fields, object, "card_seconds"),
        .device_seconds = fields_seconds(fields, object, "device_seconds"),
        .slot = fields_count(fields, object, "slot"),
        .run = fields_count(fields, object, "run"),
        .reruns = fields_count(fields, object, "reruns"),
        .last_rerun = fields_seconds(fields, object, "last_rerun"),
        .config_hash = fields_hash(fields, object, "config_hash"),
    };
    const json_t *attempts = fields_get(fields, object, "attempts", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(attempts); i++)
        VEC_PUSH(fields->arena, &device.attempts,
                 fields_text(fields, json_array_get(attempts, i), NULL));
    const json_t *held = fields_get(fields, object, "held", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(held); i++) {
        const json_t *span = json_array_get(held, i);
        VEC_PUSH(fields->arena, &device.held,
                 (Span){fields_required_name(fields, span, "id"),
                        fields_seconds(fields, span, "start"),
                        fields_seconds(fields, span, "end")});
    }
    return device;
}

// A suite's own name may hold " :: ", which is why it is stored beside the test's.
static void read_name(Fields *fields, const json_t *object, TestResult *result) {
    Str name = str_of(fields_required_name(fields, object, "name"));
    result->suite = fields_name(fields, object, "suite");
    if (!result->suite)
        result->suite = str_dup(fields->arena, str_slice(name, 0, str_find(name, STR(" :: "))));
    if (!str_skip(&name, str_of(result->suite)) || !str_skip(&name, STR(" :: ")))
        fields_refuse(fields, "name");
    result->path = name.ptr;
}

TestResult record_read_result(Fields *fields, const json_t *object) {
    TestResult result = {.source = fields_name(fields, object, "source"),
                         .origin = fields_name(fields, object, "origin"),
                         .lost = fields_words(fields, object, "lost"),
                         .shared_name = fields_name(fields, object, "shared_name"),
                         .text_hash = fields_hash(fields, object, "text_hash")};
    read_name(fields, object, &result);
    Verdict verdict = read_verdict(fields, object);
    const json_t *devices = fields_get(fields, object, "devices", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(devices); i++)
        VEC_PUSH(fields->arena, &result.devices,
                 read_device_result(fields, json_array_get(devices, i)));
    if (!result.devices.count)
        VEC_PUSH(fields->arena, &result.devices,
                 (DeviceResult){.verdict = verdict,
                                .elapsed = fields_seconds(fields, object, "elapsed")});
    if (result.devices.count == 1) {
        Str output = fields_text(fields, object, "output");
        if (!str_eq(output, str_of(result.devices.items->reason)))
            result.devices.items->output = output;
    }
    test_result_settle(&result);
    if (result.verdict != verdict)
        fields_refuse(fields, "code");
    return result;
}

static RunMode read_mode(Fields *fields, const json_t *object) {
    Str name = fields_text(fields, object, "mode");
    for (size_t mode = 0; mode < COUNT_OF(mode_names); mode++)
        if (str_is(name, mode_names[mode]))
            return (RunMode)mode;
    fields_refuse(fields, "mode");
    return MODE_FULL;
}

static Devices read_devices(Fields *fields, const json_t *object) {
    const json_t *list = fields_get(fields, object, "devices", JSON_ARRAY);
    Devices devices = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        Device *device = ARENA_NEW(fields->arena, Device);
        *device = (Device){.id = fields_required_name(fields, item, "id"),
                           .kind = fields_required_name(fields, item, "kind"),
                           .driver = fields_name(fields, item, "driver"),
                           .uuid = fields_name(fields, item, "uuid"),
                           .card = fields_count(fields, item, "card")};
        VEC_PUSH(fields->arena, &devices, device);
    }
    return devices;
}

RunRecord record_read_run(Fields *fields, const json_t *object) {
    RunInfo info = {
        .name = fields_name(fields, object, "name"),
        .mode = read_mode(fields, object),
        .no_execute = fields_flag(fields, object, "no_execute"),
        .each_device = fields_flag(fields, object, "each_device"),
        .timeout =
            json_object_get(object, "timeout") ? fields_seconds(fields, object, "timeout") : -1,
        .shard = fields_count(fields, object, "shard"),
        .shard_count = fields_count(fields, object, "shard_count"),
        .list_hash = fields_hash(fields, object, "list_hash"),
        .list_count = (size_t)fields_count(fields, object, "list_count"),
        .discovered = (size_t)fields_count(fields, object, "discovered"),
        .selected = (size_t)fields_count(fields, object, "selected"),
        .workers = fields_count(fields, object, "workers"),
        .started = fields_seconds(fields, object, "started"),
        .devices = read_devices(fields, object),
        .params = fields_words(fields, object, "params"),
        .options = fields_words(fields, object, "options"),
        .with = fields_words(fields, object, "with"),
        .searched = fields_words(fields, object, "searched"),
        .named_files = fields_flag(fields, object, "named_files"),
        .filtered = fields_flag(fields, object, "filtered"),
        .rerun = fields_flag(fields, object, "rerun"),
    };
    fields_required_name(fields, object, "list_hash");
    if (info.shard > info.shard_count || (info.shard_count && !info.shard))
        fields_refuse(fields, "shard");
    return (RunRecord){
        .info = info,
        .hostname = fields_name(fields, object, "host"),
        .elapsed = fields_seconds(fields, object, "elapsed"),
        .reported = (size_t)fields_count(fields, object, "reported"),
        .failures_only = fields_flag(fields, object, "failures_only"),
        .notices = fields_words(fields, object, "notices"),
        .incomplete = fields_words(fields, object, "incomplete"),
        .lacks_params = !json_object_get(object, "params"),
    };
}
