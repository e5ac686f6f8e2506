#include "suite/times.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/path.h"
#include "os/file.h"

#include <errno.h>
#include <math.h>

#define TIMES_FILE ".lit_test_times.txt"

// One suite's times: from a test's path to its seconds, which are negative after a failure.
typedef struct Record {
    const Suite *suite;
    Map times;
    Map unbuilt; // the set of files that have just failed, and listed no case
} Record;

static void put_time(Arena *arena, Record *record, Str path, float seconds) {
    float *stored = ARENA_NEW(arena, float);
    *stored = seconds;
    map_put(arena, &record->times, path, stored);
}

static void read_record(Arena *arena, Record *record, Diag *diag) {
    const char *file = path_join(arena, record->suite->exec_root, TIMES_FILE);
    if (!file_exists(file))
        file = path_join(arena, record->suite->source_root, TIMES_FILE);
    Str text, line, number, path;
    if (!file_read(arena, file, MAX_SOURCE_BYTES, &text, NULL))
        return;
    int damaged = 0;
    for (int at = 1; str_next_line(&text, &line); at++) {
        double seconds;
        if (str_cut(line, ' ', &number, &path) && str_to_real(number, &seconds) &&
            fabs(seconds) < 1e9)
            put_time(arena, record, path, (float)seconds);
        else if (!damaged)
            damaged = at;
    }
    if (damaged && diag)
        diag_warning(diag, (Loc){file, damaged}, "this is not a time and a path; it is left out");
}

static Record *record_of(Arena *arena, Map *records, const Suite *suite, Diag *diag) {
    Record *record = map_get(records, str_of(suite->exec_root));
    if (!record) {
        record = ARENA_NEW(arena, Record);
        record->suite = suite;
        read_record(arena, record, diag);
        map_put(arena, records, str_of(suite->exec_root), record);
    }
    return record;
}

// The file has a line for each test, so a line break in a path is spelt out.
static Str key_of(Arena *arena, const Test *test) {
    if (!strpbrk(test->path, "\r\n"))
        return str_of(test->path);
    Buf key = {0};
    escape_add(&key, str_of(test->path), ESCAPE_ONE_LINE);
    return buf_finish(&key, arena);
}

void times_recall(Tests tests, Diag *diag) {
    Arena arena = {0};
    Map records = {0};
    VEC_EACH (test, &tests) {
        const Record *record = record_of(&arena, &records, (*test)->config->suite, diag);
        const float *seconds = map_get(&record->times, key_of(&arena, *test));
        (*test)->last_elapsed = seconds ? fabsf(*seconds) : 0;
        (*test)->last_failed = seconds && *seconds < 0;
    }
    arena_release(&arena);
}

static void write_record(Arena *arena, const Record *record, Diag *diag) {
    Buf text = {0};
    VEC_EACH (entry, &record->times.entries)
        buf_printf(&text, "%e %.*s\n", (double)*(float *)entry->value, STR_ARG(entry->key));
    const char *file = path_join(arena, record->suite->exec_root, TIMES_FILE);
    if (!file_publish(file, buf_str(&text), NULL))
        diag_warning(diag, (Loc){file, 0}, "cannot save the tests' times: %s", strerror(errno));
    buf_release(&text);
}

// Whether the path is that of a case of one of these files.
static bool is_case_of(Str path, const Map *files) {
    for (size_t at = 0; at < path.len; at++)
        if (path.ptr[at] == '/' && map_get(files, str_slice(path, 0, at)))
            return true;
    return false;
}

// A file that has failed to build ran none of its cases. --filter-failed reruns all of a file's
// cases only if none is marked as failed, so clear the marks of earlier runs.
static void unmark_cases_of_failures(Record *record) {
    VEC_EACH (entry, &record->times.entries) {
        float *seconds = entry->value;
        if (*seconds < 0 && is_case_of(entry->key, &record->unbuilt))
            *seconds = -*seconds;
    }
}

static void note_unbuilt(Arena *arena, Map *records, Tests ran) {
    VEC_EACH (each, &ran) {
        const Test *test = *each;
        Record *record = record_of(arena, records, test->config->suite, NULL);
        bool is_case = strcmp(test->path, test->file) != 0;
        // A file comes before its cases in the list. If a case follows, the file did build.
        if (is_case || test->last_failed)
            map_put(arena, &record->unbuilt, str_of(test->file), is_case ? NULL : record);
    }
}

void times_record(Tests ran, Diag *diag) {
    Arena arena = {0};
    Map records = {0};
    note_unbuilt(&arena, &records, ran);
    VEC_EACH (entry, &records.entries)
        unmark_cases_of_failures(entry->value);
    VEC_EACH (each, &ran) {
        const Test *test = *each;
        // A failure is stored as a negative time, so it must not be zero.
        float seconds = test->last_failed ? -fmaxf(test->last_elapsed, 1e-6F) : test->last_elapsed;
        put_time(&arena, record_of(&arena, &records, test->config->suite, NULL),
                 key_of(&arena, test), seconds);
    }
    VEC_EACH (entry, &records.entries)
        write_record(&arena, entry->value, diag);
    arena_release(&arena);
}
