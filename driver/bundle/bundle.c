#include "bundle/bundle.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/hash.h"
#include "base/path.h"
#include "bundle/bundle_files.h"
#include "os/file.h"

enum { RECORD_VERSION = 1 };
#define SKIP_FOLDER "unsupported"

static const char *const ending_names[] = {
    [ENDED_PASSED] = "passed",
    [ENDED_FAILED] = "failed",
    [ENDED_TOOL_MISSING] = "tool-missing",
    [ENDED_SELF_SKIPPED] = "skipped",
    [ENDED_TIMED_OUT] = "timed-out",
    [ENDED_MALFORMED] = "malformed",
};

static const char *short_hash(Arena *arena, const char *text) {
    return str_printf(arena, "%.12s", hash_hex(hash_of(str_of(text))).text);
}

// It holds a folder for each of the test's builds.
static const char *test_folder(const char *bundle, Arena *arena, const Source *source) {
    const Test *test = source->test;
    const char *base = path_base(test->file);
    if (!bundle)
        return str_printf(arena, "%s/%s.builds", path_folder(arena, source->paths.temp), base);
    const char *name = str_printf(arena, "%s :: %s", test->config->suite->name, test->file);
    return str_printf(arena, "%s/builds/%.100s-%s", bundle, base, short_hash(arena, name));
}

static const char *build_name(Arena *arena, const Device *device) {
    return device ? str_printf(arena, "%s-%s", device->backend, short_hash(arena, device->kind))
                  : "host";
}

static const char *target_of(Arena *arena, const Device *device) {
    Words names = features_names(arena, &device->features);
    VEC_EACH (name, &names)
        if (str_starts(str_of(*name), STR("target-")))
            return *name;
    return NULL;
}

// A checkout on another machine may have other line ends.
static const char *source_hash(Arena *arena, const Source *source) {
    Hash hash = {0};
    for (Str rest = source->text, line; str_next_line(&rest, &line);)
        hash_add(&hash, line);
    return str_printf(arena, "%s", hash_hex(hash).text);
}

static void release_json(void *json) {
    json_decref(json);
}

static json_t *new_record(Arena *arena) {
    json_t *record = json_pack("{ss si}", "format", "gpulit-build", "version", RECORD_VERSION);
    arena_defer(arena, release_json, record);
    return record;
}

static bool write_record(Arena *arena, const json_t *record, const char *folder, Diag *diag) {
    char *text = json_dumps(record, JSON_INDENT(1));
    BUG_UNLESS(text);
    arena_defer(arena, free, text);
    return file_publish(path_join(arena, folder, "build.json"), str_of(text), diag);
}

bool bundle_begin(const char *bundle, Arena *arena, const Source *source, const Device *device,
                  Build *build, Diag *diag) {
    const char *folder = test_folder(bundle, arena, source);
    *build = (Build){source, device, path_join(arena, folder, build_name(arena, device)),
                     new_record(arena)};
    return folder_remove(path_join(arena, folder, SKIP_FOLDER), diag) &&
           folder_remove(build->folder, diag) && folder_make(build->folder, diag) &&
           bundle_files_clear(arena, source->paths.temp, diag);
}

// Those that were never probed stay out, since no test asked about them.
static json_t *known_features(Arena *arena, const Features *features) {
    json_t *names = json_array();
    VEC_EACH (entry, &features->names.entries) {
        const Feature *feature = entry->value;
        if (feature->present && !feature->probe)
            json_array_append_new(names, json_string(escape_utf8(arena, entry->key.ptr)));
    }
    return names;
}

static json_t *describe_device(Arena *arena, const Device *device) {
    if (!device)
        return NULL;
    return json_pack("{ss ss ss* ss*}", "kind", escape_utf8(arena, device->kind), "backend",
                     device->backend, "arch", device_property(device, "arch"), "target",
                     target_of(arena, device));
}

bool bundle_store_leg(Arena *arena, const Build *build, int place, Diag *diag) {
    json_t *files = bundle_files_store(arena, build->source->paths.temp, build->folder, diag);
    if (!files)
        return false;
    if (!json_object_get(build->record, "earlier"))
        json_object_set_new(build->record, "earlier", json_array());
    json_array_append_new(json_object_get(build->record, "earlier"),
                          json_pack("{si so}", "until", place, "files", files));
    return true;
}

bool bundle_store(Arena *arena, const Build *build, const ShellResult *result, Diag *diag) {
    const Source *source = build->source;
    json_t *files = bundle_files_store(arena, source->paths.temp, build->folder, diag);
    if (!files)
        return false;
    Ending ending = result->ending < COUNT_OF(ending_names) && ending_names[result->ending]
                        ? result->ending
                        : ENDED_MALFORMED;
    json_t *fields =
        json_pack("{ss ss si so* so* so so}", "source", source_hash(arena, source), "ending",
                  ending_names[ending], "line", result->line, "reason",
                  result->reason ? json_string(escape_utf8(arena, result->reason)) : NULL, "device",
                  describe_device(arena, build->device), "features",
                  known_features(arena, &source->test->config->features), "files", files);
    BUG_UNLESS(json_object_update_new(build->record, fields) == 0);
    // The record comes last: without one, the build is not there.
    return file_publish(path_join(arena, build->folder, "log"), result->log, diag) &&
           write_record(arena, build->record, build->folder, diag);
}

bool bundle_store_skip(const char *bundle, Arena *arena, const Source *source, Diag *diag) {
    Features features = {0};
    features_add_all(arena, &features, &source->test->config->features);
    features_remove(arena, &features, FEATURE_BUILD_MODE);
    json_t *record = new_record(arena);
    json_object_set_new(record, "features", known_features(arena, &features));
    return write_record(arena, record,
                        path_join(arena, test_folder(bundle, arena, source), SKIP_FOLDER), diag);
}

// The arena owns the result. NULL after a diagnostic.
static json_t *read_record(Arena *arena, const char *folder, Diag *diag) {
    const char *path = path_join(arena, folder, "build.json");
    Str text;
    if (!file_read(arena, path, MAX_CONFIG_BYTES, &text, diag))
        return NULL;
    json_error_t error;
    json_t *record = json_loadb(text.ptr, text.len, 0, &error);
    arena_defer(arena, release_json, record);
    json_int_t version = json_integer_value(json_object_get(record, "version"));
    if (!record)
        diag_report_error(diag, (Loc){path, error.line}, "the record is damaged: %s", error.text);
    else if (version != RECORD_VERSION)
        diag_report_error(diag, (Loc){path, 0},
                          "its format is version %lld, and this gpulit reads version %d", version,
                          RECORD_VERSION);
    return version == RECORD_VERSION ? record : NULL;
}

static bool field_is(const json_t *object, const char *name, const char *value) {
    const char *field = json_string_value(json_object_get(object, name));
    return field && value && strcmp(field, value) == 0;
}

// How well a build suits the device; 0 if not at all. A shared build serves several back ends.
static int fitness(Arena *arena, const Build *wanted, const json_t *built_for) {
    const Device *device = wanted->device;
    if (!device || !built_for)
        return !device && !built_for;
    if (field_is(built_for, "kind", escape_utf8(arena, device->kind)))
        return 4;
    if (field_is(built_for, "backend", device->backend))
        return field_is(built_for, "arch", device_property(device, "arch")) ? 3 : 2;
    return wanted->source->test->config->shared_build &&
           field_is(built_for, "target", target_of(arena, device));
}

static Words list_builds(const char *bundle, Arena *arena, const Source *source) {
    const char *folder = test_folder(bundle, arena, source);
    Words builds;
    folder_list(arena, folder, &builds, NULL);
    VEC_EACH (build, &builds)
        *build = path_join(arena, folder, *build);
    return builds;
}

bool bundle_find(const char *bundle, Arena *arena, const Source *source, const Device *device,
                 Build *build, Diag *diag) {
    *build = (Build){source, device};
    Words builds = list_builds(bundle, arena, source);
    int best = 0;
    VEC_EACH (folder, &builds) {
        if (strcmp(path_base(*folder), SKIP_FOLDER) == 0)
            continue;
        json_t *record = read_record(arena, *folder, diag);
        if (!record)
            return false;
        int fit = fitness(arena, build, json_object_get(record, "device"));
        if (fit > best) {
            best = fit;
            build->folder = *folder;
            build->record = record;
        }
    }
    if (best)
        return true;
    diag_report_error(diag, (Loc){source->paths.source, 0}, "%s has no build of this test for %s",
                      bundle ? bundle : "the Output folder", device ? device->kind : "the host");
    diag_hint(diag, "run --build-only first%s", device ? ", with a --profile of this device" : "");
    return false;
}

bool bundle_open(Arena *arena, const Build *build, ShellResult *result, Diag *diag) {
    const Source *source = build->source;
    const json_t *record = build->record;
    if (!field_is(record, "source", source_hash(arena, source))) {
        diag_report_error(diag, (Loc){source->paths.source, 0},
                          "it has changed since it was built");
        diag_hint(diag, "run --build-only again");
        return false;
    }
    *result = (ShellResult){.ending = ENDED_MALFORMED,
                            .line = (int)json_integer_value(json_object_get(record, "line")),
                            .reason = json_string_value(json_object_get(record, "reason"))};
    for (size_t i = 0; i < COUNT_OF(ending_names); i++)
        if (field_is(record, "ending", ending_names[i]))
            result->ending = (Ending)i;
    return file_read(arena, path_join(arena, build->folder, "log"), MAX_DATA_BYTES, &result->log,
                     diag);
}

bool bundle_restore(Arena *arena, Build *build, int place, Diag *diag) {
    const json_t *earlier = json_object_get(build->record, "earlier"), *leg = build->record;
    for (size_t i = json_array_size(earlier); i-- > 0;)
        if (json_integer_value(json_object_get(json_array_get(earlier, i), "until")) > place)
            leg = json_array_get(earlier, i);
    const json_t *before = build->in_place;
    build->in_place = json_object_get(leg, "files");
    return bundle_files_restore(arena, build->in_place, before, build->folder,
                                build->source->paths.temp, diag);
}

// A damaged record is reported when the test runs.
void bundle_host_features(const char *bundle, Arena *arena, Source *source) {
    Words builds = list_builds(bundle, arena, source);
    Diag later = {0};
    VEC_EACH (folder, &builds) {
        const json_t *names = json_object_get(read_record(arena, *folder, &later), "features");
        for (size_t i = 0; i < json_array_size(names); i++)
            if (json_is_string(json_array_get(names, i)))
                features_add(arena, &source->built_with,
                             json_string_value(json_array_get(names, i)));
    }
    diag_release(&later);
}
