#include "cli/run_args.h"

#include "cli/commands.h"
#include "cli/debug_args.h"
#include "cli/option_tables.h"
#include "os/file.h"
#include "os/process.h"

#include <errno.h>

#define FIELD(name) offsetof(RunRequest, name)

static const char INTRO[] =
    "usage: gpulit [options] PATH...\n"
    "Runs annotated tests, as llvm-lit does, on each kind of device that suits them.\n"
    "\n"
    "  gpulit tests/                           run a suite\n"
    "  gpulit -v tests/scan.cu                 run one test, and show why it fails\n"
    "  gpulit --device cuda:0 tests/           on one device, which must be there\n"
    "  gpulit --device-has 'sm >= 90' tests/   on the devices that have a feature\n"
    "  gpulit --sanitize=all tests/            find races and stray accesses\n"
    "  gpulit --dry-run --profile pvc tests/   what would run on that machine\n"
    "  gpulit build/                           run a CMake tree's tests, like ctest\n"
    "  gpulit --num-shards 4 --run-shard 1 -o 1.json tests/\n"
    "\n"
    "  gpulit init [DIR]    start a suite      gpulit devices    devices and features\n"
    "  gpulit import DIR    convert from lit   gpulit lint PATH  check annotations\n"
    "  gpulit mutate PATH   find weak tests    gpulit filecheck  built-in FileCheck\n"
    "  gpulit launch FILE   for debuggers      gpulit cache      the build cache\n"
    "  gpulit merge FILE... join shards        gpulit slurm      shards under Slurm\n"
    "  Each of these has a --help.\n"
    "\n"
    "Exit status: 0 all well, 1 a test failed, 2 bad usage, 3 the run is incomplete.\n";

static bool refuse_valgrind(void *target, const char *value, Diag *diag) {
    (void)target, (void)value;
    diag_report_error(diag, NOWHERE,
                      "lit's --vg options do not apply: builtins and kernels run inside gpulit");
    diag_hint(diag, "set the substitution %%{launcher} to a valgrind command, which %%{run} then "
                    "uses; for a kernel, run valgrind on `gpulit launch FILE`");
    return false;
}

static bool take_sanitize(void *target, const char *value, Diag *diag) {
    SuiteOptions *suite = &((RunRequest *)target)->suite;
    suite->has_sanitize = true;
    return sanitize_parse((Clause){str_of(value ? value : "all")}, &suite->sanitize, diag);
}

// As it is written in a command, or NULL.
static const char *sanitize_option(Arena *arena, const SuiteOptions *suite) {
    if (!suite->has_sanitize)
        return NULL;
    Words names = sanitize_names(arena, suite->sanitize);
    return str_printf(arena, "--sanitize=%s", names.count ? words_join(arena, names, ",") : "none");
}

const Arg running_args[] = {
    {"--sanitize", ARG_CALL_OR_BARE, .meta = "[=CHECKS]",
     "run kernels under the back end's sanitizer: memory,race,init,sync (default: all)",
     .apply = take_sanitize},
    {"-j --threads --workers", ARG_COUNT, FIELD(run.jobs), "N",
     "CPU jobs at once (default: the cores)", "LIT_MAX_WORKERS"},
    {"--slots", ARG_COUNT, FIELD(run.seats), "N",
     "tests at once on one physical device (default: 1 on a GPU, -j on a CPU)"},
    {"--host-memory", ARG_COUNT, FIELD(run.host_memory), "MIB",
     "for the large buffers of all launches at once (default: 3/4 of what is available)"},
    {"--each-device", ARG_FLAG, FIELD(run.each_device), NULL, "run on every twin, not on one"},
    {"--timeout", ARG_SECONDS, FIELD(run.timeout), "SECONDS",
     "for one test, without its wait for a device; 0 is none (default: the suite's)"},
    {"--device-timeout", ARG_SECONDS, FIELD(run.check_timeout), "SECONDS",
     "for the kernel that checks a card after a timeout or a fault (default: 20)"},
    {"--max-time", ARG_SECONDS, FIELD(run.max_time), "SECONDS", "end the run, as incomplete"},
    {"--max-failures", ARG_COUNT, FIELD(run.max_failures), "N", "stop after this many failures"},
    {"--max-retries-per-test", ARG_NUMBER, FIELD(run.retries), "N",
     "retries for tests that set none themselves"},
    {"--repeat", ARG_COUNT, FIELD(run.repeat), "N", "run each test N times, to find flaky ones"},
    {"--strict", ARG_FLAG, FIELD(run.strict), NULL, "make likely mistakes in tests errors"},
    {"--run-unsupported", ARG_FLAG, FIELD(run.run_unsupported), NULL,
     "try disabled tests too, and list those that pass; they cannot fail the run"},
    {"--exclude-xfail", ARG_FLAG, FIELD(run.exclude_xfail), NULL,
     "leave out the tests that are expected to fail"},
    {"--ignore-fail", ARG_FLAG, FIELD(ignore_fail), NULL, "do not exit 1 for failed tests"},
    {"--allow-empty-runs", ARG_FLAG, FIELD(allow_empty), NULL,
     "exit 0 if the filters leave no test"},
    {"--run-name", ARG_TEXT, FIELD(name), "NAME", "which set of shards this is, for merge"},
    {"--no-cache", ARG_FLAG, FIELD(no_cache), NULL, "build afresh"},
    {"--isolate", ARG_FLAG, FIELD(run.isolate), NULL, "a new worker for each launch"},
    {"--per-test-coverage", ARG_FLAG, FIELD(run.per_test_coverage), NULL,
     "give each test an LLVM_PROFILE_FILE of its own"},
    {"--update-tests", ARG_FLAG, FIELD(run.update_tests), NULL,
     "where a diff fails a test, write the output over the expected file"},
    {"--skip-test-time-recording", ARG_FLAG, FIELD(keep_times), NULL,
     "leave .lit_test_times.txt as it is"},
    {0},
};

const Arg mode_args[] = {
    {"--dry-run", ARG_FLAG, FIELD(dry_run), NULL, "say what would run where, and why not the rest"},
    {"--build-only", ARG_FLAG, FIELD(build_only), NULL, "build the tests, and run nothing"},
    {"--run-only", ARG_FLAG, FIELD(run_only), NULL, "run what --build-only built"},
    {"--bundle", ARG_TEXT, FIELD(run.bundle), "DIR", "the folder that carries those builds"},
    {"--no-execute", ARG_FLAG, FIELD(run.no_execute), NULL, "run nothing, and report it as passed"},
    {"--show-suites", ARG_FLAG, FIELD(show_suites), NULL, "list the suites"},
    {"--show-tests", ARG_FLAG, FIELD(show_tests), NULL, "list the tests"},
    {"--show-used-features", ARG_FLAG, FIELD(show_features), NULL,
     "list the features that the tests name"},
    {"--debug", ARG_FLAG, FIELD(debug), NULL, "say which suites and devices were found"},
    {"--version", ARG_FLAG, FIELD(version), NULL, "show the version"},
    {"--gtest-sharding --no-gtest-sharding", ARG_FLAG, FIELD(ignored), NULL,
     "change nothing: each case is a test of its own"},
    {"--vg --vg-leak", ARG_CALL, .apply = refuse_valgrind},
    {"--vg-arg", ARG_CALL, .meta = "ARG", .apply = refuse_valgrind},
    {0},
};

static void append_lit_opts(Arena *arena, Words *args, Diag *diag) {
    const char *text = getenv("LIT_OPTS");
    if (text && !words_unquote(arena, str_of(text), args))
        diag_report_error(diag, NOWHERE, "LIT_OPTS has a quote that is not closed");
}

// The SYCL suite's parameter test-mode is another way to say --build-only or --run-only.
static bool take_test_mode(RunRequest *request, Diag *diag) {
    VEC_EACH (param, &request->suite.params) {
        Str mode = str_of(*param);
        if (!str_skip(&mode, STR("test-mode=")))
            continue;
        request->build_only |= str_is(mode, "build-only");
        request->run_only |= str_is(mode, "run-only");
        if (!words_has(WORDS("full", "build-only", "run-only"), mode.ptr))
            return diag_error(diag, NOWHERE, "test-mode is full, build-only or run-only, not '%s'",
                              mode.ptr);
    }
    return true;
}

// lit itself reads this parameter.
static bool take_output_limit(RunRequest *request, Diag *diag) {
    int64_t *limit = &request->run.output_limit;
    VEC_EACH (param, &request->suite.params) {
        Str value = str_of(*param);
        if (str_skip(&value, STR("output_limit=")) && (!str_to_int(value, limit) || *limit < 1))
            return diag_error(diag, NOWHERE,
                              "output_limit needs a number of bytes from 1 up, not '%s'",
                              value.ptr);
    }
    return true;
}

bool run_args_only_show(const RunRequest *request) {
    return request->show_suites || request->show_tests || request->show_features ||
           request->version;
}

static bool settle_mode(Arena *arena, RunRequest *request, Diag *diag) {
    RunOptions *run = &request->run;
    bool listing = run_args_only_show(request);
    if (request->build_only && request->run_only)
        return diag_error(diag, NOWHERE, "--build-only and --run-only exclude each other");
    if (run->bundle && !request->build_only && !request->run_only)
        return diag_error(diag, NOWHERE, "--bundle needs --build-only or --run-only");
    if (request->devices.profiles.count && !request->dry_run && !request->build_only && !listing)
        return diag_error(diag, NOWHERE,
                          "nothing can run on a --profile: add --dry-run or --build-only");
    run->mode = request->dry_run      ? MODE_DRY_RUN
                : request->build_only ? MODE_BUILD_ONLY
                : request->run_only   ? MODE_RUN_ONLY
                                      : MODE_FULL;
    if (run->bundle)
        run->bundle = file_absolute(arena, run->bundle);
    if (request->paths.count || request->version || (request->run_only && run->bundle))
        return true;
    diag_report_error(diag, NOWHERE, "no test file or folder was named");
    diag_hint(diag, "`gpulit init demo && gpulit demo` makes a first suite; --help has more");
    return false;
}

static void add_each(Arena *arena, Words *words, const char *option, Words values) {
    VEC_EACH (value, &values)
        if (*value)
            VEC_PUSH(arena, words, str_printf(arena, "%s%s", option, *value));
}

// The options that can change a test's result, as opposed to those that select tests.
static Words deciding_options(Arena *arena, const RunRequest *request) {
    const RunOptions *run = &request->run;
    Words words = {0};
    add_each(arena, &words, "-D", request->suite.params);
    add_each(arena, &words, "--path=", request->suite.path);
    add_each(arena, &words, "--config-prefix=", WORDS(request->suite.config_prefix));
    add_each(arena, &words, "--profile=", request->devices.profiles);
    add_each(arena, &words, "--bundle=", WORDS(run->bundle));
    add_each(arena, &words, "--with=", run->debug.with);
    add_each(arena, &words, "--xfail=", WORDS(request->select.xfail));
    add_each(arena, &words, "--xfail-not=", WORDS(request->select.xfail_not));
    add_each(arena, &words, "--unsupported=", WORDS(request->select.unsupported));
    add_each(arena, &words, "--unsupported-not=", WORDS(request->select.unsupported_not));
    add_each(arena, &words, "",
             WORDS(request->build_only ? "--build-only" : NULL,
                   request->run_only ? "--run-only" : NULL, run->strict ? "--strict" : NULL,
                   run->isolate ? "--isolate" : NULL, run->no_execute ? "--no-execute" : NULL,
                   run->run_unsupported ? "--run-unsupported" : NULL,
                   sanitize_option(arena, &request->suite),
                   run->timeout >= 0 ? str_printf(arena, "--timeout=%g", run->timeout) : NULL,
                   run->repeat > 1 ? str_printf(arena, "--repeat=%d", run->repeat) : NULL));
    return words;
}

// Returns the parameters sorted, with only the last value of each name. -Dx counts as -Dx=.
static Words settled_params(Arena *arena, Words given) {
    Map last = {0};
    VEC_EACH (param, &given) {
        Str name, value;
        str_cut(str_of(*param), '=', &name, &value);
        map_put(arena, &last, name, str_printf(arena, "%.*s=%.*s", STR_ARG(name), STR_ARG(value)));
    }
    Words params = {0};
    VEC_EACH (entry, &last.entries)
        VEC_PUSH(arena, &params, entry->value);
    words_sort(&params);
    return params;
}

// Paths and time limits are left out of the options, since they may differ between machines.
void run_args_describe(Arena *arena, const RunRequest *request, RunInfo *info) {
    const SelectOptions *select = &request->select;
    const RunOptions *run = &request->run;
    info->params = settled_params(arena, request->suite.params);
    add_each(arena, &info->options, "--config-prefix=", WORDS(request->suite.config_prefix));
    add_each(arena, &info->options, "--with=", run->debug.with);
    add_each(arena, &info->options, "--xfail=", WORDS(select->xfail));
    add_each(arena, &info->options, "--xfail-not=", WORDS(select->xfail_not));
    add_each(arena, &info->options, "--unsupported=", WORDS(select->unsupported));
    add_each(arena, &info->options, "--unsupported-not=", WORDS(select->unsupported_not));
    add_each(arena, &info->options, "",
             WORDS(run->strict ? "--strict" : NULL, run->exclude_xfail ? "--exclude-xfail" : NULL,
                   sanitize_option(arena, &request->suite)));
    VEC_APPEND(arena, &info->options, &request->own_options);
    info->with = run->debug.with;
    info->retries = run->retries;
    info->timeout = run->timeout;
    info->each_device = run->each_device;
    info->no_execute = run->no_execute;
    info->rerun = select->filter_failed || select->failed_in.count;
    info->filtered = select->filter || select->filter_out || select->uses_features.count ||
                     select->max_tests || run->exclude_xfail;
}

bool run_args_parse(Arena *arena, Words args, RunRequest *request, int *status) {
    const ArgGroup groups[] = {
        {"Output", report_args, &request->report},
        {"Choosing tests", select_args, &request->select},
        {"Choosing devices", device_args, &request->devices},
        {"Running", running_args, request},
        {"Debugging launch scripts", debug_args, &request->run.debug},
        {"Configuration", suite_args, &request->suite},
        {"Other modes", mode_args, request},
        {0},
    };
    return run_args_parse_as(arena, &(Usage){"gpulit", INTRO, groups}, args, request, status);
}

bool run_args_parse_as(Arena *arena, const Usage *usage, Words args, RunRequest *request,
                       int *status) {
    *request = (RunRequest){
        .run = {.jobs = process_core_count(), .timeout = -1, .check_timeout = 20, .repeat = 1}};
    Diag diag = {0};
    *status = EXIT_USAGE;
    args = words_copy(arena, args);
    append_lit_opts(arena, &args, &diag);
    bool ok = args_parse(arena, usage, args, &request->paths, status);
    if (diag.errors ||
        (ok && !(take_test_mode(request, &diag) && take_output_limit(request, &diag) &&
                 settle_mode(arena, request, &diag) &&
                 debug_args_settle(arena, &request->run.debug, &diag)))) {
        *status = EXIT_USAGE;
        ok = false;
    }
    diag_flush(&diag);
    diag_release(&diag);
    Words deciding = deciding_options(arena, request);
    request->settings = hash_of(str_of(words_quote(arena, deciding)));
    hash_add_int(&request->settings, request->run.each_device);
    // These options write files, so they are left out of the command that reproduces a failure.
    const DebugOptions *debug = &request->run.debug;
    if (debug->update_golden || debug->save_folder)
        hash_add(&request->settings,
                 str_of(str_printf(arena, "%d%s", debug->update_golden,
                                   debug->save_folder ? debug->save_folder : "")));
    // A rerun must not take over, and then remove, the journal of the run that it repeats.
    if (request->select.failed_in.count)
        hash_add(&request->settings, STR("--failed-in"));
    if (request->run.update_tests)
        hash_add(&request->settings, STR("--update-tests"));
    request->run.reproduce = words_copy(arena, WORDS(program_invocation_name, "-v"));
    VEC_APPEND(arena, &request->run.reproduce, &deciding);
    add_each(arena, &request->run.reproduce, "--exec-root=", WORDS(request->suite.exec_root));
    return ok;
}
