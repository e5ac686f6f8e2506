// build.json, the record of one build. Its fields are:
//
//   format, version  "gpulit-build", 2. Version 1 is still read
//   source           a hash of the test file's lines
//   ingredients      the same for each other file that the build used, by its path from the test
//   ending           how the build commands ended, with `line`, and `reason` for a skip
//   device           `kind`, `backend`, `arch`, `target`, `features` and their `values`; absent for
//                    a test that needs no device
//   features         those of the build machine
//   files            for each %t file: its `suffix` after %t, `executable`, and `content` (a hash)
//                    or `link`; a folder has neither. `leg` counts how often the test had gone back
//                    to building when it wrote the file
//   earlier          where a test builds again after a run: the `files` as they were before, for
//                    the run commands before the place `until`
//   failures         the place and `status` of each build command that failed
//   stop             the place at which the build ended, if it ended early
//   launches         for each: its `command`, and its `number` among the launches `of` that
//                    command. If it was compiled, also `file`, the working `folder` and `ending`
//
// A place is a RUN `command`, counted from 1, and a `part` of it; see bundle/place.h.
#pragma once

#include "base/diag.h"
#include "bundle/place.h"
#include "model/verdict.h"

#include <jansson.h>

const char *build_record_path(Arena *arena, const char *folder);
// The arena owns the records that these two give.
json_t *build_record_new(Arena *arena);
// Reads a record. One of version 1 is converted, except for its launches, which
// bundle_list_old_launches adds. NULL after a diagnostic.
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
