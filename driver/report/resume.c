#include "report/resume.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/path.h"
#include "cache/folder_print.h"
#include "compile/includes.h"
#include "model/settings.h"
#include "model/ties.h"
#include "os/clock.h"
#include "os/file.h"
#include "report/text.h"
#include "suite/ctest/entry.h"
#include "suite/test_case.h"

#include <errno.h>
#include <sys/stat.h>

// This setting matters only for results that needed a retry.
#define RETRIES "--max-retries-per-test"

enum { MOST_CAUSES = 8 };

// What the tests of one Config share.
typedef struct Folder {
    const Config *config;
    SettingList settings;
    Map by_name;            // as the journal spells them
    PremiseRanges premises; // none until a result needs them
} Folder;

// Since the Unix epoch, or -1 with errno.
static double changed_at(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? clock_seconds(status.st_mtim) : -1;
}

// A report or a log may be in a folder that a test names, and must not count as a change to it.
static void leave_out_reports(const ReportOptions *options) {
    Words paths = WORDS(options->json, options->junit, options->html, options->time_trace,
                        options->resultdb, "/proc/self/fd/1", "/proc/self/fd/2");
    VEC_EACH (path, &paths)
        folder_print_leave_out(*path);
}

bool resumer_init(Resumer *resumer, Arena *arena, Journal *journal, const ReportOptions *options,
                  int retries, Diag *diag) {
    leave_out_reports(options);
    const char *since = options->resume_since;
    *resumer = (Resumer){arena, journal, options, retries, since ? changed_at(since) : 0};
    return resumer->since >= 0 ||
           diag_error(diag, (Loc){since, 0}, "cannot read: %s", strerror(errno));
}

static Folder *folder_of(Resumer *resumer, const Config *config) {
    Arena *arena = resumer->arena;
    Folder *folder = map_get(&resumer->folders, (Str){(const char *)&config, sizeof(void *)});
    if (!folder) {
        folder = ARENA_NEW(arena, Folder);
        *folder = (Folder){config, settings_of(arena, config)};
        map_put(arena, &resumer->folders, (Str){(const char *)&folder->config, sizeof(void *)},
                folder);
    }
    return folder;
}

static PremiseRanges premises_of_folder(Resumer *resumer, const Config *config) {
    Folder *folder = folder_of(resumer, config);
    if (folder->premises.count)
        return folder->premises;
    Buf evidence = {0};
    VEC_EACH (setting, &folder->settings)
        if (!setting->feature)
            premise_put(&evidence,
                        &(Premise){PREMISE_SETTING, setting->name, .state = setting->state});
    journal_add_premises(resumer->journal, buf_str(&evidence), resumer->arena, &folder->premises);
    buf_release(&evidence);
    return folder->premises;
}

static void add_devices(Resumer *resumer, Arena *arena, const TestResult *result,
                        PremiseRanges *premises) {
    VEC_EACH (device, &result->devices)
        journal_add_premises(resumer->journal, device->evidence, arena, premises);
}

static void add_retries(Resumer *resumer, Arena *arena, PremiseRanges *premises) {
    Buf evidence = {0};
    premise_put(&evidence, &(Premise){PREMISE_SETTING, RETRIES, .state = {resumer->retries}});
    journal_add_premises(resumer->journal, buf_finish(&evidence, arena), arena, premises);
}

PremiseRanges resume_note(Resumer *resumer, Arena *scratch, const Test *test,
                          const TestResult *result) {
    PremiseRanges premises = {0};
    if (!journal_is_for_resuming(resumer->journal, result))
        return premises;
    PremiseRanges settings = premises_of_folder(resumer, test->config);
    VEC_APPEND(scratch, &premises, &settings);
    const PremiseRanges *built =
        test->test_case ? map_get(&resumer->builds, str_of(test_file_name(scratch, test))) : NULL;
    if (built)
        VEC_APPEND(scratch, &premises, built);
    add_devices(resumer, scratch, result, &premises);
    VEC_EACH (device, &result->devices)
        if (device->attempts.count)
            add_retries(resumer, scratch, &premises);
    return premises;
}

void resume_note_build(Resumer *resumer, const Test *source, const TestResult *result) {
    if (!resumer->journal->path)
        return;
    PremiseRanges *built = ARENA_NEW(resumer->arena, PremiseRanges);
    add_devices(resumer, resumer->arena, result, built);
    map_put(resumer->arena, &resumer->builds, str_of(test_file_name(resumer->arena, source)),
            built);
}

static const char *file_of(Arena *arena, const Test *test) {
    return path_join(arena, test->config->suite->source_root, test->file);
}

static Str text_of(Arena *arena, const Test *test) {
    if (test_entry(test))
        return str_of(test_entry(test)->summary);
    Str text;
    bool is_program = test->test_case && test->test_case->prebuilt;
    return !is_program && file_read_text(arena, file_of(arena, test), MAX_SOURCE_BYTES, &text, NULL)
               ? text
               : STR("");
}

Hash resume_text_hash(Arena *scratch, const Test *test) {
    return hash_of_lines(text_of(scratch, test));
}

static bool setting_holds(Resumer *resumer, const Config *config, const Premise *premise) {
    if (strcmp(premise->name, RETRIES) == 0)
        return hash_eq(premise->state, (Hash){resumer->retries});
    Folder *folder = folder_of(resumer, config);
    if (!folder->by_name.entries.count)
        VEC_EACH (each, &folder->settings)
            map_put(resumer->arena, &folder->by_name,
                    str_of(escape_utf8(resumer->arena, each->name)), each);
    const Setting *setting = map_get(&folder->by_name, str_of(premise->name));
    return setting && hash_eq(setting_state(setting, config), premise->state);
}

static bool file_holds(OldPremise *old) {
    if (old->found == UNCHECKED)
        old->found = premise_still_holds(&old->premise, old->is_copy) ? HOLDS : HOLDS_NOT;
    return old->found == HOLDS;
}

static const char *has_changed(Arena *arena, const char *name) {
    return str_printf(arena, "%s has changed", name);
}

// Each of these gives why the result is not to be kept, or NULL.

static const char *check_premise(Resumer *resumer, Arena *scratch, const Test *test, int number) {
    OldPremise *old = premise_list_find(&resumer->journal->premises, number);
    if (!old)
        return "the journal has lost what the test used";
    const Premise *premise = &old->premise;
    if (premise->kind == PREMISE_UNKNOWN)
        return premise->name;
    bool holds = premise->kind == PREMISE_FILE ? file_holds(old)
                                               : setting_holds(resumer, test->config, premise);
    return holds ? NULL : has_changed(scratch, premise->name);
}

static const char *check_premises(Resumer *resumer, Arena *scratch, const Test *test,
                                  const TestResult *result, PremiseRanges premises) {
    if (!hash_eq(resume_text_hash(scratch, test), result->text_hash))
        return hash_is_zero(result->text_hash) ? "the test could not be read"
                                               : "the test's own file has changed";
    const char *cause = NULL;
    VEC_EACH (range, &premises)
        for (int i = 0; !cause && i < range->count; i++)
            cause = check_premise(resumer, scratch, test, range->first + i);
    return cause;
}

// For a result with no premises, compares the change times of the files that can be found from the
// test.
static const char *check_times(Arena *scratch, const Test *test, double recorded) {
    KernelBuild build = {.path = file_of(scratch, test), .source = text_of(scratch, test)};
    Task task = {.cwd = path_folder(scratch, build.path)};
    Includes includes = includes_trace(scratch, &task, &build, (Words){0});
    if (changed_at(build.path) > recorded)
        return "the test's own file has changed";
    VEC_EACH (file, &test->config->files)
        if (changed_at(file->path) > recorded)
            return has_changed(scratch, file->path);
    VEC_EACH (header, &includes.headers)
        if (changed_at(header->path) > recorded)
            return has_changed(scratch, header->path);
    return NULL;
}

static const char *check_options(const Resumer *resumer, Arena *scratch, const TestResult *result,
                                 const Past *past) {
    VEC_EACH (device, &result->devices) {
        if (resumer->options->resume_passed && verdict_is_failure(device->verdict))
            return "the test failed, and --resume-passed is given";
        if (device->launches.updated.count)
            return "the test updated its files";
    }
    return resumer->since > past->recorded ? has_changed(scratch, resumer->options->resume_since)
                                           : NULL;
}

static bool is_whole(const Resumer *resumer, const TestResult *result) {
    VEC_EACH (device, &result->devices)
        if (device->verdict == VERDICT_SKIPPED || device->run)
            return false;
    return journal_is_for_resuming(resumer->journal, result);
}

static void count_drop(Resumer *resumer, const char *cause) {
    size_t *count = map_get(&resumer->causes, str_of(cause));
    if (!count) {
        count = ARENA_NEW(resumer->arena, size_t);
        map_put(resumer->arena, &resumer->causes, str_copy(resumer->arena, str_of(cause)), count);
    }
    ++*count;
    resumer->dropped++;
}

bool resume_recall(Resumer *resumer, Arena *scratch, const Test *test, const Past *past,
                   TestResult *result, PremiseRanges *premises) {
    if (!past->record.size ||
        !journal_read_result(resumer->journal, scratch, past->record, result) ||
        !journal_read_premises(resumer->journal, scratch, past->record, premises) ||
        !is_whole(resumer, result))
        return false;
    const char *cause = check_options(resumer, scratch, result, past);
    if (test->ties && test->ties->is_fixture)
        cause = "a fixture is set up and cleaned up each time";
    if (!cause)
        cause = premises->count ? check_premises(resumer, scratch, test, result, *premises)
                                : check_times(scratch, test, past->recorded);
    if (cause) {
        count_drop(resumer, cause);
        return false;
    }
    resumer->kept++;
    resumer->kept_by_time += !premises->count;
    return true;
}

static size_t count_of(const MapEntry *cause) {
    return *(const size_t *)cause->value;
}

static int by_count(const void *a, const void *b) {
    const MapEntry *left = a, *right = b;
    if (count_of(left) != count_of(right))
        return count_of(left) > count_of(right) ? -1 : 1;
    return strcmp(left->key.ptr, right->key.ptr);
}

static void list_causes(Resumer *resumer, Buf *text) {
    Map *causes = &resumer->causes;
    qsort(causes->entries.items, causes->entries.count, sizeof(MapEntry), by_count);
    size_t left = resumer->dropped;
    for (size_t i = 0; i < causes->entries.count && i < MOST_CAUSES; i++) {
        const MapEntry *cause = &causes->entries.items[i];
        buf_printf(text, "\n  %zu since %s", count_of(cause), cause->key.ptr);
        left -= count_of(cause);
    }
    if (left)
        buf_printf(text, "\n  %zu for other such reasons", left);
}

const char *resume_account(Resumer *resumer) {
    if (!resumer->kept && !resumer->dropped)
        return NULL;
    Buf text = {0};
    buf_printf(&text, "kept %zu earlier result%s, and dropped %zu", resumer->kept,
               text_plural(resumer->kept), resumer->dropped);
    if (resumer->dropped)
        list_causes(resumer, &text);
    if (resumer->kept_by_time)
        buf_printf(&text,
                   "\n  an older gpulit made %zu of those kept, and did not record their data and "
                   "compilers; if those have changed, run without --resume",
                   resumer->kept_by_time);
    resumer->causes = (Map){0};
    resumer->kept = resumer->dropped = resumer->kept_by_time = 0;
    return buf_finish(&text, resumer->arena).ptr;
}
