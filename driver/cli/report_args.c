#include "cli/option_tables.h"
#include "report/options.h"

#include <strings.h>

#define FIELD(name) offsetof(ReportOptions, name)

// A test's output is printed under its result line. So showing fewer results also shows fewer
// outputs, and showing more outputs also shows more results.
static void show_results(ReportOptions *options, Shown level) {
    options->results = level;
    if (options->outputs > level)
        options->outputs = level;
}

static void show_outputs(ReportOptions *options, Shown level) {
    options->outputs = level;
    if (options->results != SHOWN_DEFAULT && options->results < level)
        options->results = level;
}

#define LEVELS "off|failed|failed-or-flaky|all"

// The position of `value` among the choices, "a|b|c", or -1 after an error.
static int choose(const char *option, const char *value, const char *choices, Diag *diag) {
    Arena arena = {0};
    Words words = words_split(&arena, str_of(choices), "|");
    int position = (int)words.count - 1;
    while (position >= 0 && strcmp(value, words.items[position]) != 0)
        position--;
    if (position < 0)
        diag_report_error(diag, NOWHERE, "%s takes one of %s, not '%s'", option,
                          words_join(&arena, words, ", "), value);
    arena_release(&arena);
    return position;
}

static bool set_results(void *options, const char *value, Diag *diag) {
    int level = choose("--print-result-after", value, LEVELS, diag);
    show_results(options, SHOWN_NONE + level);
    return level >= 0;
}

static bool set_outputs(void *options, const char *value, Diag *diag) {
    int level = choose("--test-output", value, LEVELS, diag);
    show_outputs(options, SHOWN_NONE + level);
    return level >= 0;
}

static bool time_tests(void *options, const char *value, Diag *diag) {
    enum { USUAL_COUNT = 20 };
    int64_t *count = &((ReportOptions *)options)->slowest;
    *count = value ? INT64_MAX : USUAL_COUNT;
    if (!value || strcasecmp(value, "all") == 0 || (str_to_int(str_of(value), count) && *count > 0))
        return true;
    return diag_error(diag, NOWHERE, "--time-tests= takes all, or a number from 1 up, not '%s'",
                      value);
}

static bool set_diagnostics(void *target, const char *value, Diag *diag) {
    ReportOptions *options = target;
    int level = choose("--diagnostic-level", value, "error|warning|note", diag);
    options->no_warnings = level < 1;
    options->quiet = level < 2;
    return level >= 0;
}

static bool be_verbose(void *options, const char *value, Diag *diag) {
    (void)value;
    return set_outputs(options, "failed", diag);
}

static bool show_all(void *options, const char *value, Diag *diag) {
    (void)value;
    return set_outputs(options, "all", diag);
}

static bool show_bar(void *options, const char *value, Diag *diag) {
    (void)value, (void)diag;
    ((ReportOptions *)options)->bar = BAR_ALWAYS;
    return true;
}

static bool hide_bar(void *options, const char *value, Diag *diag) {
    (void)value, (void)diag;
    ((ReportOptions *)options)->bar = BAR_NEVER;
    return true;
}

static bool be_succinct(void *options, const char *value, Diag *diag) {
    show_results(options, SHOWN_FAILED);
    return show_bar(options, value, diag);
}

static bool be_quiet(void *target, const char *value, Diag *diag) {
    (void)value;
    ReportOptions *options = target;
    show_results(options, SHOWN_FAILED);
    show_outputs(options, SHOWN_NONE);
    options->terse = true;
    return set_diagnostics(options, "error", diag);
}

const Arg report_args[] = {
    {"-v --verbose", ARG_CALL, .help = "show the commands and output of tests that fail",
     .apply = be_verbose},
    {"-vv --echo-all-commands", ARG_CALL, .apply = be_verbose},
    {"-a --show-all", ARG_CALL, .help = "the same for every test", .apply = show_all},
    {"-s --succinct", ARG_CALL, .help = "show a progress bar, and only the failures",
     .apply = be_succinct},
    {"-q --quiet", ARG_CALL, .help = "show only failures and errors", .apply = be_quiet},
    {"-o --output", ARG_TEXT, FIELD(json), "FILE", "write the results as JSON"},
    {"--xunit-xml-output", ARG_TEXT, FIELD(junit), "FILE", "write them as JUnit XML"},
    {"--html", ARG_TEXT, FIELD(html), "FILE", "write them as one self-contained page"},
    {"--time-trace-output", ARG_TEXT, FIELD(time_trace), "FILE", "write them as a Chrome trace"},
    {"--resultdb-output", ARG_TEXT, FIELD(resultdb), "FILE", "write them for LUCI's ResultDB"},
    {"--report-failures-only", ARG_FLAG, FIELD(failures_only), NULL,
     "leave all but the failures out of those files"},
    {"--use-unique-output-file-name", ARG_FLAG, FIELD(unique_names), NULL,
     "add a random part to their names, so that none is overwritten"},
    {"--baseline", ARG_TEXT, FIELD(baseline), "FILE",
     "an earlier -o file: only regressions from it fail the run"},
    {"--quarantine", ARG_TEXT, FIELD(quarantine), "FILE",
     "a list of tests that run, and cannot fail the run"},
    {"--resume", ARG_FLAG, FIELD(resume), NULL,
     "finish a run that was cut short, without repeating its finished tests"},
    {"--resume-passed", ARG_FLAG, FIELD(resume_passed), NULL,
     "the same, but tests that failed run again: what ended the run may have ended them"},
    {"--resume-since", ARG_TEXT, FIELD(resume_since), "FILE",
     "with either, keep no result from before this file, such as a compiler, last changed"},
    {"--test-output", ARG_CALL, 0, LEVELS, "whose output to show (default: off)",
     .apply = set_outputs},
    {"--print-result-after", ARG_CALL, 0, LEVELS, "whose result line to show (default: all)",
     .apply = set_results},
    {"--diagnostic-level", ARG_CALL, 0, "error|warning|note",
     "the least message to show (default: note)", .apply = set_diagnostics},
    {"--terse-summary", ARG_FLAG, FIELD(terse), NULL, "count only the failures in the summary"},
    {"--no-terse-summary", ARG_CLEAR, FIELD(terse), NULL, "count every verdict (the default)"},
    {"--progress-bar", ARG_CALL, .help = "show progress, even when not on a terminal",
     .apply = show_bar},
    {"--no-progress-bar", ARG_CALL, .help = "show none, even on a terminal", .apply = hide_bar},
    {"--min-output-interval", ARG_SECONDS, FIELD(bar_interval), "SECONDS",
     "redraw the progress bar at most this often"},
    {"--color", ARG_CHOICE, FIELD(color), "auto|always|never",
     "auto is on a terminal, unless NO_COLOR is set"},
    {"-r --relative-paths", ARG_FLAG, FIELD(relative_paths), NULL,
     "list tests in the summary by their paths from here"},
    {"--time-tests", ARG_CALL_OR_BARE, 0, "[=N|all]",
     "show the N slowest tests (default: 20), and a histogram", .apply = time_tests},
    {"--show-unsupported", ARG_FLAG, FIELD(listed[VERDICT_UNSUPPORTED]), NULL,
     "list the UNSUPPORTED tests in the summary"},
    {"--show-pass", ARG_FLAG, FIELD(listed[VERDICT_PASS]), NULL, "list the PASS tests"},
    {"--show-flakypass", ARG_FLAG, FIELD(listed[VERDICT_FLAKYPASS]), NULL,
     "list the FLAKYPASS tests"},
    {"--show-fixed", ARG_FLAG, FIELD(listed[VERDICT_FIXED]), NULL, "list the FIXED tests"},
    {"--show-xfail", ARG_FLAG, FIELD(listed[VERDICT_XFAIL]), NULL, "list the XFAIL tests"},
    {"--show-skipped", ARG_FLAG, FIELD(listed[VERDICT_SKIPPED]), NULL, "list the SKIPPED tests"},
    {"--show-excluded", ARG_FLAG, FIELD(listed[VERDICT_EXCLUDED]), NULL, "list the EXCLUDED tests"},
    {0},
};

static bool set_min_score(void *options, const char *value, Diag *diag) {
    double *score = &((ReportOptions *)options)->min_score;
    Str number = str_of(value);
    number.len -= str_ends(number, STR("%"));
    return (str_to_real(number, score) && *score >= 0 && *score <= 100) ||
           diag_error(diag, NOWHERE, "--min-score needs a number from 0 to 100, not '%s'", value);
}

const Arg score_args[] = {
    {"--min-score", ARG_CALL, 0, "PERCENT",
     "exit 1 if a smaller share of the mutants that count is killed", .apply = set_min_score},
    {0},
};
