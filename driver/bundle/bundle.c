#include "bundle/bundle.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/hash.h"
#include "base/path.h"
#include "bundle/build_record.h"
#include "bundle/bundle_sources.h"
#include "bundle/ingredients.h"
#include "cache/evidence.h"
#include "os/file.h"

#define SKIP_FOLDER "unsupported"

static const char *short_hash(Arena *arena, const char *text) {
    return str_printf(arena, "%.12s", hash_hex(hash_of(str_of(text))).text);
}

// The test's folder in the bundle, with a subfolder for each of its builds.
static const char *test_folder(const char *bundle, Arena *arena, const Source *source) {
    const Test *test = source->test;
    const char *base = path_base(test->file);
    if (!bundle)
        return str_printf(arena, "%s/Output/%s.builds", source->paths.folder, base);
    const char *name = test_file_name(arena, test);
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

static const char *source_hash(Arena *arena, const Source *source) {
    return str_printf(arena, "%s", hash_hex(hash_of_lines(source->text)).text);
}

bool bundle_begin(const char *bundle, Arena *arena, const Source *source, const Device *device,
                  Build *build, Diag *diag) {
    const char *folder = test_folder(bundle, arena, source);
    *build = (Build){source, device, path_join(arena, folder, build_name(arena, device)),
                     build_record_new(arena)};
    return folder_remove(path_join(arena, folder, SKIP_FOLDER), diag) &&
           folder_remove(build->folder, diag) && folder_make(build->folder, diag) &&
           bundle_files_clear(arena, source->paths, diag);
}

// The names of the features that are present. Those that were never probed are left out, since no
// test asked about them.
static json_t *known_features(Arena *arena, const Features *features) {
    json_t *names = json_array();
    VEC_EACH (entry, &features->names.entries) {
        const Feature *feature = entry->value;
        if (feature->present && !feature->probe)
            json_array_append_new(names, json_string(escape_utf8(arena, entry->key.ptr)));
    }
    return names;
}

static json_t *feature_values(Arena *arena, const Features *features) {
    json_t *values = json_object();
    VEC_EACH (entry, &features->values.entries)
        if (entry->value)
            json_object_set_new(values, escape_utf8(arena, entry->key.ptr),
                                json_string(escape_utf8(arena, entry->value)));
    return values;
}

static json_t *describe_device(Arena *arena, const Device *device) {
    if (!device)
        return NULL;
    return json_pack("{ss ss ss* ss* so so}", "kind", escape_utf8(arena, device->kind), "backend",
                     device->backend, "arch", device_property(device, "arch"), "target",
                     target_of(arena, device), "features", known_features(arena, &device->features),
                     "values", feature_values(arena, &device->features));
}

static json_t *store_files(Arena *arena, Build *build, Diag *diag) {
    return bundle_files_store(arena, build->source->paths, build->folder, &build->history, diag);
}

bool bundle_store_leg(Arena *arena, Build *build, Place place, Diag *diag) {
    json_t *files = store_files(arena, build, diag);
    if (files)
        build_record_append(
            build->record, "earlier",
            json_pack("{so so}", "until", build_record_of_place(place), "files", files));
    return files != NULL;
}

void bundle_store_status(const Build *build, Place place, int status) {
    if (!status)
        return;
    json_t *entry = build_record_of_place(place);
    json_object_set_new(entry, "status", json_integer(status));
    build_record_append(build->record, "failures", entry);
}

void bundle_store_stop(const Build *build, Place place) {
    json_object_set_new(build->record, "stop", build_record_of_place(place));
}

bool bundle_store(Arena *arena, Build *build, const ShellResult *result, Diag *diag) {
    const Source *source = build->source;
    json_t *files = store_files(arena, build, diag);
    if (!files)
        return false;
    build_record_set_ending(arena, build->record, result->ending, result->line, result->reason);
    json_t *fields =
        json_pack("{ss so so* so so}", "source", source_hash(arena, source), "ingredients",
                  ingredients_list(arena, source, evidence_so_far()), "device",
                  describe_device(arena, build->device), "features",
                  known_features(arena, &source->test->config->features), "files", files);
    BUG_UNLESS(json_object_update_new(build->record, fields) == 0);
    // Write the record last, so that an interrupted build counts as missing.
    bool stored = file_publish(path_join(arena, build->folder, "log"), result->log, diag) &&
                  build_record_write(arena, build->record, build->folder, diag);
    evidence_insist_on(build_record_path(arena, build->folder));
    return stored;
}

bool bundle_store_skip(const char *bundle, Arena *arena, const Source *source, Diag *diag) {
    Features features = {0};
    features_add_all(arena, &features, &source->test->config->features);
    features_remove(arena, &features, FEATURE_BUILD_MODE);
    json_t *record = build_record_new(arena);
    json_object_set_new(record, "features", known_features(arena, &features));
    return build_record_write(
        arena, record, path_join(arena, test_folder(bundle, arena, source), SKIP_FOLDER), diag);
}

// How well a build suits the device; 0 if not at all. A shared build serves several back ends.
static int fitness(Arena *arena, const Build *wanted, const json_t *built_for) {
    const Device *device = wanted->device;
    if (!device || !built_for)
        return !device && !built_for;
    if (build_record_text_is(built_for, "kind", escape_utf8(arena, device->kind)))
        return 4;
    if (build_record_text_is(built_for, "backend", device->backend))
        return build_record_text_is(built_for, "arch", device_property(device, "arch")) ? 3 : 2;
    return wanted->source->test->config->shared_build &&
           build_record_text_is(built_for, "target", target_of(arena, device));
}

static Words list_builds(const char *bundle, Arena *arena, const Source *source) {
    const char *folder = test_folder(bundle, arena, source);
    Words builds;
    evidence_insist_on(folder);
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
        json_t *record = build_record_read(arena, *folder, diag);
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
    if (bundle && !builds.count && bundle_is_named_after_folder(source->test->config->suite))
        diag_hint(diag, "builds go by the suite's name, which is that of its folder; if the folder "
                        "had another name then, set `name:` in lit.yml");
    return false;
}

bool bundle_open(Arena *arena, const Build *build, ShellResult *result, Diag *diag) {
    const Source *source = build->source;
    const json_t *record = build->record;
    if (!build_record_text_is(record, "source", source_hash(arena, source))) {
        diag_report_error(diag, (Loc){source->paths.source, 0},
                          "it has changed since it was built");
        diag_hint(diag, "run --build-only again");
        return false;
    }
    evidence_insist_on(build_record_path(arena, build->folder));
    const char *changed =
        ingredients_find_changed(arena, source, json_object_get(record, "ingredients"));
    if (changed) {
        diag_report_error(diag, (Loc){source->paths.source, 0}, "%s has changed since it was built",
                          changed);
        diag_hint(diag, "run --build-only again; or name no path, to run the bundle's own copy");
        return false;
    }
    *result = (ShellResult){.ending = build_record_ending(record),
                            .line = build_record_number(record, "line"),
                            .reason = build_record_text(record, "reason")};
    return file_read(arena, path_join(arena, build->folder, "log"), MAX_DATA_BYTES, &result->log,
                     diag);
}

bool bundle_is_version_1(const Build *build) {
    return build_record_is_version_1(build->record);
}

bool bundle_has_stopped(const Build *build, Place place) {
    const json_t *stop = json_object_get(build->record, "stop");
    return stop && !place_is_before(place, build_record_place(stop));
}

int bundle_status(const Build *build, Place place) {
    const json_t *failures = json_object_get(build->record, "failures");
    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *failure = json_array_get(failures, i);
        Place at = build_record_place(failure);
        if (at.command == place.command && at.part == place.part)
            return build_record_number(failure, "status");
    }
    return 0;
}

bool bundle_restore(Arena *arena, Build *build, const Place *place, Diag *diag) {
    const json_t *earlier = json_object_get(build->record, "earlier"), *leg = build->record;
    for (size_t i = json_array_size(earlier); place && i-- > 0;) {
        const json_t *each = json_array_get(earlier, i);
        if (place_is_before(*place, build_record_place(json_object_get(each, "until"))))
            leg = each;
    }
    const json_t *before = build->in_place;
    build->in_place = json_object_get(leg, "files");
    return (before && before == build->in_place) ||
           bundle_files_restore(arena, build->in_place, before, build->folder, build->source->paths,
                                diag);
}

static void add_names(Arena *arena, const json_t *names, Features *features) {
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_is_string(json_array_get(names, i)))
            features_add(arena, features, json_string_value(json_array_get(names, i)));
}

bool bundle_built_for(Arena *arena, const Build *build, Device *device) {
    const json_t *stored = json_object_get(build->record, "device"), *value;
    const char *kind = build_record_text(stored, "kind"), *name;
    if (!build->device || !kind || !json_object_get(stored, "features"))
        return false;
    *device = *build->device;
    device->kind = kind;
    device->features = (Features){0};
    add_names(arena, json_object_get(stored, "features"), &device->features);
    json_object_foreach(json_object_get(stored, "values"), name, value)
        features_set_value(arena, &device->features, name, json_string_value(value));
    return true;
}

// A damaged record is reported when the test runs.
void bundle_host_features(const char *bundle, Arena *arena, Source *source) {
    Words builds = list_builds(bundle, arena, source);
    Diag later = {0};
    VEC_EACH (folder, &builds)
        add_names(arena, json_object_get(build_record_read(arena, *folder, &later), "features"),
                  &source->built_with);
    diag_release(&later);
}
