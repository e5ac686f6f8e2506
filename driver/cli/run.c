// `gpulit PATH...`: discover, select, run, report, and choose the exit status. This process is the
// coordinator.
#include "cli/run.h"

#include "base/path.h"
#include "base/version.h"
#include "bundle/bundle_sources.h"
#include "cli/commands.h"
#include "cli/select_args.h"
#include "cli/show.h"
#include "coordinator/coordinator.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/signals.h"
#include "plan/device_use.h"
#include "plan/mutation.h"
#include "report/writer.h"
#include "suite/test_case.h"
#include "suite/times.h"

#include <errno.h>
#include <unistd.h>

typedef struct Invocation {
    Arena *arena;
    RunRequest request;
    Env original_env;
    Cache *cache;
    WorkerPool *workers;
    Reporter *reporter;
    Inventory inventory;
    Discovery discovery;
    Selection selection;
    Diag diag;
} Invocation;

// NULL with errno.
static const char *make_temp_folder(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    char *folder = str_printf(arena, "%s/gpulit-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(folder) ? file_absolute(arena, folder) : NULL;
}

// Gives the tests a temporary folder that is removed with the run, as lit does. NULL if they are to
// use the user's own.
static const char *enter_temp_folder(Arena *arena) {
    const char *absolute = getenv("LIT_PRESERVES_TMP") ? NULL : make_temp_folder(arena);
    if (!absolute)
        return NULL;
    Words names = ENV_TEMP_NAMES;
    VEC_EACH (name, &names)
        setenv(*name, absolute, 1);
    return absolute;
}

static void flush_messages(Invocation *invocation) {
    if (invocation->diag.errors || !invocation->request.report.no_warnings)
        file_write_fd(STDERR_FILENO, buf_str(&invocation->diag.text));
    diag_release(&invocation->diag);
    invocation->diag = (Diag){0};
}

static bool find_tests(Invocation *invocation) {
    RunRequest *request = &invocation->request;
    Diag *diag = &invocation->diag;
    bool probes = !request->show_tests && !request->show_features;
    invocation->inventory = (Inventory){invocation->arena, &request->devices, invocation->workers};
    invocation->discovery = (Discovery){.options = &request->suite,
                                        .mode = request->run.mode,
                                        .inventory = probes ? &invocation->inventory : NULL,
                                        .cache = invocation->cache,
                                        .strict = request->run.strict,
                                        .original_env = invocation->original_env};
    return (request->paths.count ||
            bundle_sources_list(invocation->arena, request->run.bundle, &request->paths, diag)) &&
           discover(invocation->arena, &invocation->discovery, request->paths, diag) &&
           (invocation->discovery.tests.count ||
            diag_error(diag, NOWHERE, "did not discover any tests for provided path(s)"));
}

static int list_discovered(Invocation *invocation) {
    const RunRequest *request = &invocation->request;
    Tests tests = invocation->discovery.tests;
    Buf out = {0};
    if (request->show_suites)
        show_suites(invocation->arena, &invocation->discovery, &out);
    if (request->show_tests)
        show_tests(invocation->arena, tests, &out);
    bool ok = request->show_suites || request->show_tests ||
              show_used_features(invocation->arena, tests, &out, &invocation->diag);
    if (!file_write_fd(STDOUT_FILENO, buf_str(&out)))
        ok = diag_error(&invocation->diag, NOWHERE, "cannot write to standard output: %s",
                        strerror(errno));
    buf_release(&out);
    return ok ? EXIT_WELL : EXIT_USAGE;
}

static int refuse_empty_run(Invocation *invocation) {
    bool allowed = invocation->request.allow_empty;
    diag_report_error(&invocation->diag, NOWHERE, "%s did not match any tests (of %zu discovered)",
                      invocation->request.select.failed_in.count ? "--failed-in" : "filter",
                      invocation->discovery.tests.count);
    diag_hint(&invocation->diag, allowed ? "this is no error, because of --allow-empty-runs"
                                         : "use --allow-empty-runs to suppress this error");
    return allowed ? EXIT_WELL : EXIT_USAGE;
}

static RunInfo describe_run(const Invocation *invocation) {
    const RunRequest *request = &invocation->request;
    const Selection *selection = &invocation->selection;
    size_t selected = selection->chosen.count;
    RunInfo info = {
        .name = request->name,
        .mode = request->run.mode,
        .shard = request->select.shard,
        .shard_count = request->select.shard_count,
        .list_hash = selection->list_hash,
        .list_count = selection->list_count,
        .discovered = invocation->discovery.tests.count,
        .selected = selected,
        .workers = selected < (size_t)request->run.jobs && !request->run.mutation
                       ? (int)selected
                       : request->run.jobs,
        .started = clock_wall(),
        .devices = invocation->inventory.selected,
        .settings = request->settings,
        .state_folder = path_join(invocation->arena,
                                  invocation->discovery.suites.items[0]->exec_root, ".gpulit"),
    };
    // A run of mutants is never resumed, and leaves the journals of other runs alone.
    if (request->run.mutation)
        info.state_folder = NULL;
    info.named_files = invocation->discovery.named_files;
    run_args_describe(invocation->arena, request, &info);
    // A path that names one case leaves out the others of its file, which a merge must know.
    VEC_EACH (test, &selection->chosen)
        info.filtered |= info.rerun && (*test)->test_case && (*test)->test_case->wanted;
    VEC_EACH (each, &invocation->discovery.searched)
        VEC_PUSH(invocation->arena, &info.searched,
                 str_printf(invocation->arena, "%s :: %s", each->suite->name, each->path));
    return info;
}

static void report_missing_devices(Invocation *invocation) {
    VEC_EACH (each, &invocation->discovery.suites) {
        const Suite *suite = *each;
        if (!suite->backends.count || suite->devices.count)
            continue;
        // If the user chose the devices, it is expected that a suite of another back end has none.
        const DeviceOptions *chosen = &invocation->request.devices;
        bool narrowed =
            chosen->selectors.count || chosen->conditions.count || chosen->profiles.count;
        bool lister_failed = suite->outages.count && !suite->outages.items[0].backend;
        const char *advice = invocation->request.build_only
                                 ? "Name what to build for with --profile."
                             : lister_failed ? "The warning above says what has failed."
                                             : inventory_advice(invocation->arena, suite->backends);
        if (!narrowed && !signals_interrupt())
            reporter_incomplete(invocation->reporter,
                                str_printf(invocation->arena, "suite '%s' found no device. %s",
                                           suite->name, advice));
    }
}

// The first selected test of the suite that may have lost a device to the outage, or NULL.
static const Test *find_loser(Invocation *invocation, Run *run, const Suite *suite,
                              const Outage *outage) {
    VEC_EACH (test, &invocation->selection.chosen) {
        Arena scratch = {0};
        bool lost =
            (*test)->config->suite == suite && device_outage_matters(run, &scratch, *test, outage);
        arena_release(&scratch);
        if (lost)
            return *test;
    }
    return NULL;
}

static void report_outages(Invocation *invocation, Run *run) {
    Arena *arena = invocation->arena;
    VEC_EACH (suite, &invocation->discovery.suites) {
        VEC_EACH (outage, &(*suite)->outages) {
            const Test *test =
                signals_interrupt() ? NULL : find_loser(invocation, run, *suite, outage);
            if (test)
                reporter_incomplete(
                    invocation->reporter,
                    str_printf(arena,
                               "%s is installed and has failed, so tests such as '%s' may have "
                               "missed a device. Mend it, or name the devices to test, as with "
                               "--device opencl:0.",
                               outage->culprit, test_name(arena, test)));
        }
    }
}

static int exit_status(const Invocation *invocation, RunEnd end) {
    // This changes only the exit status, not the results file, so a merge with the complete results
    // can still use this rerun.
    end.incomplete |= invocation->request.select.failures_unknown;
    if (end.failed && !invocation->request.ignore_fail)
        return EXIT_TEST_FAILED;
    if (invocation->request.select.failures_unknown)
        fputs("\nExiting with status 3 because the results of --failed-in are incomplete.\n",
              stderr);
    if (end.failed && !end.incomplete)
        fputs("\nExiting with status 0 instead of 1 because '--ignore-fail' was specified.\n",
              stderr);
    return end.incomplete ? EXIT_INCOMPLETE : EXIT_WELL;
}

static void run_listed_cases(Invocation *invocation, Coordinator *coordinator) {
    Tests found = coordinator_listed_cases(coordinator);
    if (!found.count)
        return;
    Selection cases =
        select_cases(invocation->arena, found, invocation->selection.filter, &invocation->diag);
    if (invocation->diag.errors)
        reporter_incomplete(invocation->reporter, "the filters could not be applied to every case");
    flush_messages(invocation);
    reporter_expect(invocation->reporter, (long)cases.chosen.count, (long)found.count);
    coordinator_run_cases(coordinator, cases.chosen, cases.excluded);
}

// Lowers -j if the limit on open files needs it. The coordinator has a socket for each slot and
// worker, and each device adds slots for the tests that wait for it. Each suite has a claim open.
static void fit_jobs(Invocation *invocation) {
    enum { SPARE = 16, PER_JOB = 4, PER_DEVICE = 12 };
    int *jobs = &invocation->request.run.jobs;
    size_t fixed = SPARE + PER_DEVICE * invocation->inventory.selected.count +
                   invocation->discovery.suites.count - 1;
    size_t wanted = fixed + PER_JOB * (size_t)*jobs;
    size_t allowed = process_allow_descriptors(wanted);
    if (allowed == wanted)
        return;
    *jobs = allowed >= fixed + PER_JOB ? (int)((allowed - fixed) / PER_JOB) : 1;
    if ((size_t)*jobs < invocation->selection.chosen.count)
        diag_warning(&invocation->diag, NOWHERE,
                     "-j is lowered to %d, to fit the limit of %zu open files", *jobs, allowed);
}

// A suite without back ends has no launch and no %{run}, and must not seem to have been checked.
static bool can_sanitize(Invocation *invocation) {
    bool any = false;
    VEC_EACH (suite, &invocation->discovery.suites) {
        any |= !(*suite)->sanitize || (*suite)->backends.count;
        if ((*suite)->sanitize && !(*suite)->backends.count)
            diag_warning(&invocation->diag, (Loc){(*suite)->file, 0},
                         "this suite uses no devices, so the sanitizer checks nothing in it");
    }
    if (any)
        return true;
    diag_report_error(&invocation->diag, NOWHERE, "there is nothing to sanitize");
    diag_hint(&invocation->diag, "lit.yml names its back ends as in `use: [cuda]`, and tests start "
                                 "kernels with %%{launch} or %%{run}");
    return false;
}

static int run_selection(Invocation *invocation) {
    const RunRequest *request = &invocation->request;
    Diag *diag = &invocation->diag;
    fit_jobs(invocation);
    RunInfo *info = ARENA_NEW(invocation->arena, RunInfo);
    *info = describe_run(invocation);
    flush_messages(invocation);
    invocation->reporter = reporter_open(invocation->arena, &request->report, info, diag);
    if (!invocation->reporter)
        return EXIT_USAGE;
    flush_messages(invocation);
    Run run = run_make(invocation->arena, &request->run, info->devices, invocation->cache);
    Coordinator *coordinator = coordinator_new(&run, invocation->reporter, invocation->workers);
    report_outages(invocation, &run);
    report_missing_devices(invocation);
    if (invocation->discovery.broken)
        reporter_incomplete(invocation->reporter,
                            "a folder's configuration has an error, so tests may be missing");
    if (request->run.mode == MODE_BUILD_ONLY && request->run.bundle &&
        !bundle_sources_store(request->run.bundle, invocation->selection.chosen, diag))
        reporter_incomplete(invocation->reporter, "the bundle could not be written");
    flush_messages(invocation);
    coordinator_run(coordinator, invocation->selection.chosen, invocation->selection.excluded);
    if (request->run.mutation)
        coordinator_run_mutants(coordinator);
    else
        run_listed_cases(invocation, coordinator);
    worker_pool_dismiss(invocation->workers);
    Tests ran = coordinator_finish(coordinator);
    // A run with --with records no times. It tries only some combinations, so its pass must not
    // hide the test from --filter-failed.
    if (!request->keep_times && outcome_run_executes(info) && !info->with.count)
        times_record(ran, diag);
    cache_trim(invocation->cache, diag);
    flush_messages(invocation);
    return exit_status(invocation, reporter_finish(invocation->reporter, diag));
}

static int find_and_run(Invocation *invocation) {
    const RunRequest *request = &invocation->request;
    if (!find_tests(invocation))
        return EXIT_USAGE;
    invocation->request.run.mode = invocation->discovery.mode;
    invocation->request.select.is_serial = request->run.jobs == 1;
    if (request->debug)
        show_discovery(&invocation->discovery, &invocation->diag.text);
    if (run_args_only_show(request))
        return list_discovered(invocation);
    if (!can_sanitize(invocation))
        return EXIT_USAGE;
    if (!inventory_check_selection(&invocation->inventory, &invocation->diag))
        return EXIT_INCOMPLETE;
    if (!select_args_read_files(invocation->arena, &invocation->request.select, request->name,
                                &invocation->diag) ||
        !select_tests(invocation->arena, invocation->discovery.tests, &request->select,
                      &invocation->selection, &invocation->diag))
        return EXIT_USAGE;
    select_args_check_failures(&request->select, invocation->discovery.tests, &invocation->diag);
    bool has_nothing_to_rerun =
        request->select.failed_in.count && !request->select.failed.entries.count;
    if (invocation->selection.list_count || has_nothing_to_rerun)
        return run_selection(invocation);
    int status = refuse_empty_run(invocation);
    // An empty run that is allowed must still replace the older reports.
    return status == EXIT_WELL && writer_has_files(&request->report) ? run_selection(invocation)
                                                                     : status;
}

static int find_and_mutate(Invocation *invocation) {
    const char *folder = make_temp_folder(invocation->arena);
    if (!folder) {
        diag_report_error(&invocation->diag, NOWHERE, "cannot make a temporary folder: %s",
                          strerror(errno));
        return EXIT_INCOMPLETE;
    }
    invocation->request.run.mutation->folder = folder;
    int status = find_and_run(invocation);
    folder_remove(folder, NULL);
    return status;
}

int run_carry_out(Arena *arena, const RunRequest *given, bool parsed, int status) {
    Invocation invocation = {arena, *given};
    const RunRequest *request = &invocation.request;
    if (!parsed && status == EXIT_WELL)
        return status;
    // With the signal ignored, a file size limit makes one write fail and does not end the run.
    // SIGPIPE is ignored below for the same reason.
    signals_set(SIGXFSZ, SIG_IGN);
    if (!run_args_only_show(request))
        writer_outdate(&request->report);
    if (!parsed)
        return status;
    if (request->version) {
        puts("gpulit " GPULIT_VERSION);
        return EXIT_WELL;
    }
    signals_set(SIGPIPE, SIG_IGN);
    signals_set(SIGCHLD, SIG_DFL);
    signals_watch_interrupts();
    invocation.original_env.entries = words_copy(arena, env_of_process().entries);
    const char *temp_folder = invocation.request.run.temp_folder = enter_temp_folder(arena);
    invocation.cache = request->no_cache ? NULL : cache_open(arena, env_of_process());
    invocation.workers = worker_pool_new(arena, request->run.jobs);
    status = request->run.mutation ? find_and_mutate(&invocation) : find_and_run(&invocation);
    if (invocation.discovery.broken)
        status = EXIT_USAGE;
    flush_messages(&invocation);
    worker_pool_release(invocation.workers);
    if (temp_folder)
        folder_remove(temp_folder, NULL);
    if (signals_interrupt())
        signals_die(signals_interrupt());
    return status;
}

int command_run(Arena *arena, Words args) {
    RunRequest request;
    int status = EXIT_WELL;
    bool parsed = run_args_parse(arena, args, &request, &status);
    return run_carry_out(arena, &request, parsed, status);
}
