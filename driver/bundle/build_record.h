// build.json, the record of one build. docs/bundles.md has its fields.
#pragma once

#include "base/diag.h"
#include "bundle/place.h"
#include "model/verdict.h"

#include <jansson.h>

const char *build_record_path(Arena *arena, const char *folder);
// The arena owns the records that these two give.
json_t *build_record_new(Arena *arena);
// One of version 1 is brought up to date, but for its launches. NULL after a diagnostic.
json_t *build_record_read(Arena *arena, const char *folder, Diag *diag);
bool build_record_write(Arena *arena, const json_t *record, const char *folder, Diag *diag);
bool build_record_is_version_1(const json_t *record);

// The field, or NULL or 0 if the object has none of that type.
const char *build_record_text(const json_t *object, const char *name);
int build_record_number(const json_t *object, const char *name);
bool build_record_text_is(const json_t *object, const char *name, const char *value);
// Appends to a list, which is made if need be. The object takes the item over.
void build_record_append(json_t *object, const char *list, json_t *item);

json_t *build_record_of_place(Place place);
Place build_record_place(const json_t *object);
// Sets `ending`, `line` and `reason`.
void build_record_set_ending(Arena *arena, json_t *object, Ending ending, int line,
                             const char *reason);
Ending build_record_ending(const json_t *object);
