#include "report/results_file.h"

#include "base/bounds.h"
#include "base/numbers.h"
#include "os/file.h"
#include "report/mutant_record.h"
#include "report/record.h"

#include <sys/stat.h>

// Walks the outer object and the list of tests. Jansson parses every value within them.
typedef struct Walker {
    Arena *arena;
    ResultsFile *file;
    Str text, rest;
    json_t *head; // the members other than the tests
    bool has_tests;
    int last_run;      // the highest that a result names
    Numbers idle_runs; // those with a pass that took no time and has no log
    Diag *diag;
} Walker;

static Loc place(const Walker *walker, const char *at) {
    Loc loc = {walker->file->path, 1};
    for (const char *byte = walker->text.ptr; byte < at; byte++)
        loc.line += *byte == '\n';
    return loc;
}

static bool skip(Walker *walker, char mark) {
    walker->rest = str_trim_left(walker->rest);
    return str_skip(&walker->rest, (Str){&mark, 1});
}

static bool expect(Walker *walker, char mark) {
    if (skip(walker, mark))
        return true;
    return diag_error(walker->diag, place(walker, walker->rest.ptr),
                      walker->rest.len ? "not a results file: '%c' expected"
                                       : "the file is cut short: '%c' expected",
                      mark);
}

static json_t *take_value(Walker *walker) {
    json_error_t error;
    walker->rest = str_trim_left(walker->rest);
    json_t *value = json_loadb(walker->rest.ptr, walker->rest.len,
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
    walker->rest = str_from(walker->rest, (size_t)error.position);
    if (!value)
        diag_report_error(walker->diag, place(walker, walker->rest.ptr), "%s: %s",
                          walker->rest.len ? "not valid JSON" : "the file is cut short",
                          error.text);
    return value;
}

static bool check_version(Walker *walker) {
    const json_t *version = json_object_get(walker->head, "version");
    if (!version || json_number_value(version) == RESULTS_VERSION)
        return true;
    return diag_error(walker->diag, (Loc){walker->file->path, 0},
                      "its format has version %g, and this gpulit reads version %d",
                      json_number_value(version), RESULTS_VERSION);
}

static void note_run(Walker *walker, const DeviceResult *device) {
    if (device->run > walker->last_run)
        walker->last_run = device->run;
    Numbers *idle = &walker->idle_runs;
    if (device->verdict == VERDICT_PASS && device->elapsed == 0 && !device->output.len &&
        (!idle->count || *VEC_LAST(idle) != device->run))
        VEC_PUSH(walker->arena, idle, device->run);
}

// gpulit 0.1.0 did not record --no-execute, but only that option gave passes with no time and no
// log.
static void infer_no_execute(const Walker *walker) {
    Runs runs = walker->file->runs;
    VEC_EACH (run, &walker->idle_runs)
        if (json_object_get(walker->head, "gpulit") && runs.count && runs.items[*run].lacks_params)
            runs.items[*run].info.no_execute = true;
}

static bool take_test(Walker *walker) {
    const char *start = str_trim_left(walker->rest).ptr;
    json_t *object = take_value(walker);
    if (!object)
        return false;
    if (json_is_true(json_object_get(object, "outdated"))) {
        walker->file->outdated = true;
        json_decref(object);
        return true;
    }
    Arena scratch = {0};
    Fields fields = {&scratch};
    TestResult result = record_read_result(&fields, object);
    VEC_EACH (device, &result.devices)
        note_run(walker, device);
    if (fields.bad)
        diag_report_error(walker->diag, place(walker, start), "a test's '%s' is missing or wrong",
                          fields.bad);
    else
        walker->file->take(walker->file->context, &result);
    json_decref(object);
    arena_release(&scratch);
    return !fields.bad;
}

// Items with commas between them, up to the closing mark.
static bool take_all(Walker *walker, bool (*take)(Walker *), char closing) {
    if (skip(walker, closing))
        return true;
    do {
        if (!take(walker))
            return false;
    } while (skip(walker, ','));
    return expect(walker, closing);
}

static bool take_member_value(Walker *walker, const char *key) {
    if (strcmp(key, "tests") == 0) {
        walker->has_tests = true;
        return check_version(walker) && expect(walker, '[') && take_all(walker, take_test, ']');
    }
    json_t *value = take_value(walker);
    return value && json_object_set_new(walker->head, key, value) == 0;
}

static bool take_member(Walker *walker) {
    if (!str_starts(str_trim_left(walker->rest), STR("\"")))
        return expect(walker, '"');
    json_t *key = take_value(walker);
    bool ok = key && expect(walker, ':') && take_member_value(walker, json_string_value(key));
    json_decref(key);
    return ok;
}

static bool read_head(Walker *walker) {
    ResultsFile *file = walker->file;
    Loc loc = {file->path, 0};
    Fields fields = {walker->arena};
    const char *format = fields_name(&fields, walker->head, "format");
    if (!walker->has_tests || (format && strcmp(format, RESULTS_FORMAT) != 0))
        return diag_error(walker->diag, loc, "not a results file, as -o writes them");
    if (!check_version(walker))
        return false;
    const json_t *runs = fields_get(&fields, walker->head, "runs", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(runs); i++)
        VEC_PUSH(walker->arena, &file->runs, record_read_run(&fields, json_array_get(runs, i)));
    file->expected = fields_words(&fields, walker->head, "expected");
    file->incomplete = fields_words(&fields, walker->head, "incomplete");
    file->outdated |= json_is_true(json_object_get(walker->head, "outdated"));
    if (fields.bad)
        return diag_error(walker->diag, loc, "a run's '%s' is missing or wrong", fields.bad);
    file->mutants = mutant_record_read(&fields, walker->head);
    if (fields.bad)
        return diag_error(walker->diag, loc, "a mutant's '%s' is missing or wrong", fields.bad);
    if (walker->last_run && (size_t)walker->last_run >= file->runs.count)
        return diag_error(walker->diag, loc, "a test is from run %d, which is not in 'runs'",
                          walker->last_run);
    infer_no_execute(walker);
    return true;
}

bool results_file_parse(Arena *arena, ResultsFile *file, Str text, Diag *diag) {
    Walker walker = {arena, file, text, text, json_object(), .diag = diag};
    bool ok = expect(&walker, '{') && take_all(&walker, take_member, '}');
    Str after = str_trim_left(walker.rest);
    if (ok && after.len)
        ok = diag_error(diag, place(&walker, after.ptr), "more follows the end of the results");
    ok = ok && read_head(&walker);
    json_decref(walker.head);
    return ok;
}

bool results_file_is_empty(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size;
}

bool results_file_read(Arena *arena, ResultsFile *file, Diag *diag) {
    Arena scratch = {0};
    Str text;
    bool ok = file_read_text(&scratch, file->path, MAX_DATA_BYTES, &text, diag) &&
              results_file_parse(arena, file, text, diag);
    arena_release(&scratch);
    return ok;
}

// Copies the text of the members before the tests, all but the flag, and stops inside their list.
static bool copy_head(Walker *walker, Buf *out) {
    for (char mark = '{'; expect(walker, mark); mark = ',') {
        const char *start = walker->rest.ptr;
        json_t *key = take_value(walker);
        const char *name = str_dup(walker->arena, str_of(json_string_value(key)));
        json_decref(key);
        if (!expect(walker, ':'))
            return false;
        if (strcmp(name, "tests") == 0)
            return expect(walker, '[');
        if (!take_member_value(walker, name))
            return false;
        if (strcmp(name, "outdated") != 0) {
            buf_putc(out, ',');
            buf_add(out, (Str){start, (size_t)(walker->rest.ptr - start)});
        }
    }
    return false;
}

static bool publish_outdated(const Walker *walker, Buf *out, const char *why) {
    if (!json_object_get(walker->head, "incomplete"))
        fields_add_words(out, "incomplete", WORDS(why));
    fields_open(out, "tests", '[');
    buf_puts(out, "\n{");
    fields_add_name(out, "name", COMPLETENESS_NAME);
    fields_add_name(out, "code", verdict_name(verdict_of((Judgement){ENDED_LOST})));
    fields_add_seconds(out, "elapsed", 0);
    fields_add_name(out, "output", why);
    fields_add_flag(out, "outdated", true);
    buf_puts(out, ",\"devices\":[]}");
    if (!str_starts(str_trim_left(walker->rest), STR("]")))
        buf_putc(out, ',');
    Draft draft = draft_open(walker->arena, walker->file->path);
    draft_add(&draft, buf_str(out));
    draft_add(&draft, walker->rest);
    return draft_publish(&draft, NULL);
}

bool results_file_outdate(const char *path, const char *why) {
    Arena arena = {0};
    Diag ignored = {0};
    Buf out = {0};
    Walker walker = {&arena, &(ResultsFile){path}, .head = json_object(), .diag = &ignored};
    bool ok = file_read_text(&arena, path, MAX_DATA_BYTES, &walker.text, NULL);
    walker.rest = walker.text;
    buf_puts(&out, RESULTS_OPENING_OUTDATED);
    ok = ok && copy_head(&walker, &out) &&
         (json_is_true(json_object_get(walker.head, "outdated")) ||
          publish_outdated(&walker, &out, why));
    json_decref(walker.head);
    buf_release(&out);
    diag_release(&ignored);
    arena_release(&arena);
    return ok;
}
