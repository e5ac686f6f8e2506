#include "cli/merge.h"

#include "cli/commands.h"
#include "cli/option_tables.h"
#include "os/file.h"
#include "os/signals.h"
#include "report/step_summary.h"
#include "report/writer.h"

static const char intro[] =
    "usage: gpulit merge [options] RESULTS.json...\n\n"
    "Makes one report from the -o files of shards and machines. The exit status is 3 if a shard "
    "is\n"
    "missing or repeated, or if a test is not accounted for exactly once in each run. A test that\n"
    "failed, and passed in a rerun, is flaky.\n";

typedef struct MergeRequest {
    Words expected; // each is a comma-separated list
    Words reruns;
    bool ignore_fail;
} MergeRequest;

static const Arg merge_args[] = {
    {"--expect", ARG_LIST, offsetof(MergeRequest, expected), "NAME,...",
     "the values of --run-name that must all be there"},
    {"--rerun", ARG_LIST, offsetof(MergeRequest, reruns), "FILE",
     "results to lay over the others, as those of --failed-in and --filter-failed are"},
    {"--ignore-fail", ARG_FLAG, offsetof(MergeRequest, ignore_fail), NULL,
     "do not exit 1 for failed tests"},
    {0},
};

bool merge_and_report(Arena *arena, const ReportOptions *options, MergeInputs inputs, RunEnd *end) {
    signals_set(SIGPIPE, SIG_IGN);
    Diag diag = {0};
    Merged merged;
    bool ok = merge_files(arena, inputs, &merged, &diag);
    if (ok && options->min_score > 0 && merged.runs.count && !merged.mutants)
        ok = diag_error(&diag, NOWHERE, "--min-score needs the results of `gpulit mutate`");
    diag_flush(&diag);
    *end = (RunEnd){.incomplete = true};
    if (ok && merged.runs.count)
        ok = reporter_merge(arena, options, &merged, end, &diag);
    else if (ok)
        step_summary_write(&(Tally){.incomplete = merged.incomplete}, NULL,
                           "No shard or run has left results.", &diag);
    diag_flush(&diag);
    return ok;
}

void merge_outdate_reports(Arena *arena, ReportOptions options, Words inputs) {
    const char *json = options.json ? file_real_path(arena, options.json) : NULL;
    VEC_EACH (path, &inputs)
        if (json && str_is(str_of(file_real_path(arena, *path)), json))
            options.json = NULL;
    writer_outdate(&options);
}

int merge_status(RunEnd end) {
    return end.failed ? EXIT_TEST_FAILED : end.incomplete ? EXIT_INCOMPLETE : EXIT_WELL;
}

// Writes a step summary, so that the CI run's page shows that the merge failed.
static int refuse(void) {
    Diag diag = {0};
    step_summary_write(&(Tally){.incomplete = WORDS("the merge refused its options or files")},
                       NULL, "Nothing was merged. The log of this step has the error.", &diag);
    diag_flush(&diag);
    diag_release(&diag);
    return EXIT_USAGE;
}

int command_merge(Arena *arena, Words args) {
    ReportOptions options = {0};
    MergeRequest request = {0};
    Words paths = {0};
    const ArgGroup groups[] = {{"Merging", merge_args, &request},
                               {"Results of `gpulit mutate`", score_args, &options},
                               {"Output", report_args, &options},
                               {0}};
    int status;
    bool parsed = args_parse(arena, &(Usage){"gpulit merge", intro, groups}, args, &paths, &status);
    signals_set(SIGXFSZ, SIG_IGN);
    Words inputs = paths;
    VEC_APPEND(arena, &inputs, &request.reruns);
    if (parsed || status != EXIT_WELL)
        merge_outdate_reports(arena, options, inputs);
    if (!parsed)
        return status == EXIT_WELL ? status : refuse();
    Words expected = words_split(arena, str_of(words_join(arena, request.expected, ",")), ",");
    RunEnd end;
    if (!merge_and_report(arena, &options, (MergeInputs){paths, request.reruns, expected}, &end))
        return refuse();
    end.failed &= !request.ignore_fail;
    return merge_status(end);
}
