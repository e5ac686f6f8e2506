#include "cli/select_args.h"

#include "base/escape.h"
#include "cli/option_tables.h"
#include "report/results_file.h"
#include "suite/ties.h"

#define AT(field) offsetof(SelectOptions, field)

static bool shuffle(void *target, const char *value, Diag *diag) {
    (void)value, (void)diag;
    ((SelectOptions *)target)->order = ORDER_RANDOM;
    return true;
}

static bool incremental(void *target, const char *value, Diag *diag) {
    (void)target, (void)value;
    diag_warning(diag, NOWHERE,
                 "--incremental changes nothing: the smart order runs failures first");
    return true;
}

const Arg select_args[] = {
    {"--filter", ARG_TEXT, AT(filter), "REGEX", "only tests whose names match", "LIT_FILTER"},
    {"--filter-out", ARG_TEXT, AT(filter_out), "REGEX", "leave out tests whose names match",
     "LIT_FILTER_OUT"},
    {"--filter-failed", ARG_FLAG, AT(filter_failed), NULL, "only tests that failed last time"},
    {"--failed-in", ARG_LIST, AT(failed_in), "FILE",
     "only tests that fail the run in this -o file"},
    {"--uses-feature", ARG_LIST, AT(uses_features), "NAME", "only tests whose REQUIRES names it"},
    {"--xfail", ARG_TEXT, AT(xfail), "LIST", "expect these tests, between semicolons, to fail",
     "LIT_XFAIL"},
    {"--xfail-not", ARG_TEXT, AT(xfail_not), "LIST", "expect these to pass, whatever they say",
     "LIT_XFAIL_NOT"},
    {"--unsupported", ARG_TEXT, AT(unsupported), "LIST", "skip these tests as UNSUPPORTED",
     "LIT_UNSUPPORTED"},
    {"--unsupported-not", ARG_TEXT, AT(unsupported_not), "LIST",
     "run these, whatever that or their UNSUPPORTED lines say", "LIT_UNSUPPORTED_NOT"},
    {"--order", ARG_CHOICE, AT(order), "smart|lexical|random",
     "smart, the default, starts with last run's failures, then the slowest"},
    {"--shuffle", ARG_CALL, 0, NULL, "the same as --order=random", NULL, shuffle},
    {"-i --incremental", ARG_CALL, 0, NULL, NULL, NULL, incremental},
    {"--max-tests", ARG_COUNT, AT(max_tests), "N", "run the first N tests only"},
    {"--num-shards", ARG_COUNT, AT(shard_count), "M", "split the tests into M shards",
     "LIT_NUM_SHARDS"},
    {"--run-shard", ARG_COUNT, AT(shard), "N", "run the Nth of them, from 1", "LIT_RUN_SHARD"},
    {"--shard-times", ARG_TEXT, AT(shard_times), "FILE",
     "balance the shards by the times in an earlier -o file"},
    {0},
};

typedef struct TimesReader {
    Arena *arena;
    Timings *timings;
} TimesReader;

static void take_time(void *context, const TestResult *result) {
    TimesReader *reader = context;
    if (result->verdict != VERDICT_EXCLUDED && result->verdict != VERDICT_SKIPPED)
        VEC_PUSH(reader->arena, reader->timings,
                 (Timing){outcome_name(reader->arena, result), result->elapsed});
}

static bool read_times(Arena *arena, SelectOptions *options, Diag *diag) {
    if (options->shard_times && results_file_is_empty(options->shard_times))
        options->shard_times = NULL;
    ResultsFile file = {options->shard_times, take_time, &(TimesReader){arena, &options->timings}};
    if (!options->shard_times || !options->shard_count || results_file_read(arena, &file, diag))
        return true;
    diag_hint(diag, "--shard-times takes a file that -o wrote, the same one for every shard; "
                    "where there is none yet, give an empty file");
    return false;
}

typedef struct Failure {
    const char *name, *origin; // `origin` names the source of a case, or is NULL
    int run;
} Failure;

typedef struct FailureReader {
    Arena *arena;
    VEC(Failure) failures;
} FailureReader;

static void take_failures(void *context, const TestResult *result) {
    FailureReader *reader = context;
    VEC_EACH (device, &result->devices)
        if (outcome_fails_run(device))
            VEC_PUSH(reader->arena, &reader->failures,
                     (Failure){outcome_name(reader->arena, result),
                               outcome_origin_name(reader->arena, result), device->run});
}

// Why the file's list of failures may be incomplete, or NULL.
static const char *find_gap(const ResultsFile *file) {
    if (file->outdated)
        return "a later run began, and never replaced it";
    VEC_EACH (run, &file->runs)
        if (!outcome_run_executes(&run->info))
            return "its run executed nothing";
    return file->incomplete.count ? file->incomplete.items[0] : NULL;
}

// If the file has runs with this run's name, only their failures are read.
static bool read_failures(Arena *arena, SelectOptions *options, const char *path, Str run_name,
                          Diag *diag) {
    FailureReader reader = {arena};
    ResultsFile file = {path, take_failures, &reader};
    if (!results_file_read(arena, &file, diag))
        return false;
    const char *gap = find_gap(&file);
    if (gap)
        diag_warning(diag, (Loc){path, 0},
                     "these results are incomplete, so a rerun of their failures is too: %s", gap);
    options->failures_unknown |= gap != NULL;
    bool has_own = false;
    VEC_EACH (run, &file.runs)
        has_own |= str_eq(str_of(run->info.name), run_name);
    VEC_EACH (failure, &reader.failures) {
        if (has_own && !str_eq(str_of(file.runs.items[failure->run].info.name), run_name))
            continue;
        map_put(arena, &options->failed, str_of(failure->name), failure);
        if (failure->origin)
            map_put(arena, &options->failed_sources, str_of(failure->origin), failure);
    }
    return true;
}

// Until its source is built, a failed case is found by that source. A fixture is found by its name
// without the shard's suffix.
static bool is_found(const Map *found, const Failure *failure) {
    Str name = str_of(failure->name);
    return map_get(found, name) || (failure->origin && map_get(found, str_of(failure->origin))) ||
           map_get(found, ties_name_in_no_shard(name));
}

void select_args_check_failures(const SelectOptions *options, Tests tests, Diag *diag) {
    if (!options->failed.entries.count)
        return;
    Arena scratch = {0};
    Map found = {0};
    VEC_EACH (test, &tests) {
        const char *file = test_file_name(&scratch, *test);
        map_put(&scratch, &found, str_of(escape_utf8(&scratch, file)), *test);
        map_put(&scratch, &found, str_of(escape_utf8(&scratch, test_name(&scratch, *test))), *test);
    }
    Words absent = {0};
    VEC_EACH (entry, &options->failed.entries)
        if (!is_found(&found, entry->value))
            VEC_PUSH(&scratch, &absent, entry->key.ptr);
    if (absent.count)
        diag_warning(diag, NOWHERE,
                     "--failed-in cannot rerun '%s'%s: there is no such test in the paths given",
                     absent.items[0],
                     absent.count > 1 ? str_printf(&scratch, " and %zu more", absent.count - 1)
                                      : "");
    arena_release(&scratch);
}

bool select_args_read_files(Arena *arena, SelectOptions *options, const char *run_name,
                            Diag *diag) {
    VEC_EACH (path, &options->failed_in)
        if (!read_failures(arena, options, *path, str_of(escape_utf8(arena, run_name)), diag))
            return false;
    return read_times(arena, options, diag);
}
