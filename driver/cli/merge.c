#include "cli/merge.h"

#include "cli/commands.h"
#include "cli/option_tables.h"
#include "os/file.h"
#include "os/signals.h"
#include "report/merge.h"
#include "report/writer.h"

static const char intro[] =
    "usage: gpulit merge [options] RESULTS.json...\n\n"
    "Makes one report from the -o files of shards and machines. The exit status is 3 if a shard "
    "is\n"
    "missing or repeated, or if a test is not accounted for exactly once in each run.\n";

typedef struct MergeRequest {
    Words expected; // each a list with commas
    bool ignore_fail;
} MergeRequest;

static const Arg merge_args[] = {
    {"--expect", ARG_LIST, offsetof(MergeRequest, expected), "NAME,...",
     "the values of --run-name that must all be there"},
    {"--ignore-fail", ARG_FLAG, offsetof(MergeRequest, ignore_fail), NULL,
     "do not exit 1 for failed tests"},
    {0},
};

bool merge_and_report(Arena *arena, const ReportOptions *options, Words paths, Words expected,
                      RunEnd *end) {
    signals_set(SIGPIPE, SIG_IGN);
    Diag diag = {0};
    Merged merged;
    bool ok = merge_files(arena, paths, expected, &merged, &diag);
    diag_flush(&diag);
    *end = (RunEnd){.incomplete = true};
    ok = ok && (!merged.runs.count || reporter_merge(arena, options, &merged, end, &diag));
    diag_flush(&diag);
    return ok;
}

// A merge may write its results over one of its inputs, which is then not outdated.
static void outdate_reports(Arena *arena, ReportOptions options, Words paths) {
    const char *json = options.json ? file_real_path(arena, options.json) : NULL;
    VEC_EACH (path, &paths)
        if (json && str_is(str_of(file_real_path(arena, *path)), json))
            options.json = NULL;
    writer_outdate(&options);
}

int merge_status(RunEnd end) {
    return end.failed ? EXIT_TEST_FAILED : end.incomplete ? EXIT_INCOMPLETE : EXIT_WELL;
}

int command_merge(Arena *arena, Words args) {
    ReportOptions options = {0};
    MergeRequest request = {0};
    Words paths = {0};
    const ArgGroup groups[] = {
        {"Merging", merge_args, &request}, {"Output", report_args, &options}, {0}};
    int status;
    bool parsed = args_parse(arena, &(Usage){"gpulit merge", intro, groups}, args, &paths, &status);
    signals_set(SIGXFSZ, SIG_IGN);
    if (parsed || status != EXIT_WELL)
        outdate_reports(arena, options, paths);
    if (!parsed)
        return status;
    Words expected = words_split(arena, str_of(words_join(arena, request.expected, ",")), ",");
    RunEnd end;
    if (!merge_and_report(arena, &options, paths, expected, &end))
        return EXIT_USAGE;
    end.failed &= !request.ignore_fail;
    return merge_status(end);
}
