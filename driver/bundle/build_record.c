#include "bundle/build_record.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/path.h"
#include "os/file.h"

enum { RECORD_VERSION = 2 };

static const char *const ending_names[] = {
    [ENDED_PASSED] = "passed",
    [ENDED_FAILED] = "failed",
    [ENDED_TOOL_MISSING] = "tool-missing",
    [ENDED_SELF_SKIPPED] = "skipped",
    [ENDED_NOT_BUILT] = "not-built",
    [ENDED_TIMED_OUT] = "timed-out",
    [ENDED_MALFORMED] = "malformed",
};

static void release_json(void *json) {
    json_decref(json);
}

json_t *build_record_new(Arena *arena) {
    json_t *record = json_pack("{ss si}", "format", "gpulit-build", "version", RECORD_VERSION);
    arena_defer(arena, release_json, record);
    return record;
}

const char *build_record_path(Arena *arena, const char *folder) {
    return path_join(arena, folder, "build.json");
}

bool build_record_write(Arena *arena, const json_t *record, const char *folder, Diag *diag) {
    char *text = json_dumps(record, JSON_INDENT(1));
    BUG_UNLESS(text);
    arena_defer(arena, free, text);
    return file_publish(build_record_path(arena, folder), str_of(text), diag);
}

// Version 1 stored a place as one number, with commands counted from 0. It also ran no command at
// all after a build that had not passed.
static void migrate(json_t *record) {
    enum { PARTS_PER_COMMAND = 100 };
    const json_t *earlier = json_object_get(record, "earlier");
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        json_t *leg = json_array_get(earlier, i);
        int until = build_record_number(leg, "until");
        json_object_set_new(leg, "until",
                            build_record_of_place(
                                (Place){until / PARTS_PER_COMMAND + 1, until % PARTS_PER_COMMAND}));
    }
    if (build_record_ending(record) != ENDED_PASSED)
        json_object_set_new(record, "stop", build_record_of_place((Place){0}));
}

json_t *build_record_read(Arena *arena, const char *folder, Diag *diag) {
    const char *path = build_record_path(arena, folder);
    Str text;
    if (!file_read(arena, path, MAX_CONFIG_BYTES, &text, diag))
        return NULL;
    json_error_t error;
    json_t *record = json_loadb(text.ptr, text.len, 0, &error);
    arena_defer(arena, release_json, record);
    int version = build_record_number(record, "version");
    if (!record) {
        diag_report_error(diag, (Loc){path, error.line}, "the record is damaged: %s", error.text);
        return NULL;
    }
    if (version < 1 || version > RECORD_VERSION) {
        diag_report_error(diag, (Loc){path, 0},
                          "its format is version %d, and this gpulit reads up to version %d",
                          version, RECORD_VERSION);
        return NULL;
    }
    if (version == 1)
        migrate(record);
    return record;
}

bool build_record_is_version_1(const json_t *record) {
    return build_record_number(record, "version") == 1;
}

const char *build_record_text(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

int build_record_number(const json_t *object, const char *name) {
    return (int)json_integer_value(json_object_get(object, name));
}

bool build_record_text_is(const json_t *object, const char *name, const char *value) {
    const char *field = build_record_text(object, name);
    return field && value && strcmp(field, value) == 0;
}

void build_record_append(json_t *object, const char *list, json_t *item) {
    if (!json_object_get(object, list))
        json_object_set_new(object, list, json_array());
    json_array_append_new(json_object_get(object, list), item);
}

json_t *build_record_of_place(Place place) {
    return json_pack("{si si}", "command", place.command, "part", place.part);
}

Place build_record_place(const json_t *object) {
    return (Place){build_record_number(object, "command"), build_record_number(object, "part")};
}

void build_record_set_ending(Arena *arena, json_t *object, Ending ending, int line,
                             const char *reason) {
    bool named = ending < COUNT_OF(ending_names) && ending_names[ending];
    json_object_set_new(object, "ending",
                        json_string(ending_names[named ? ending : ENDED_MALFORMED]));
    json_object_set_new(object, "line", json_integer(line));
    if (reason)
        json_object_set_new(object, "reason", json_string(escape_utf8(arena, reason)));
}

Ending build_record_ending(const json_t *object) {
    for (size_t i = 0; i < COUNT_OF(ending_names); i++)
        if (build_record_text_is(object, "ending", ending_names[i]))
            return (Ending)i;
    return ENDED_MALFORMED;
}
