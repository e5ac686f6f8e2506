// `gpulit slurm`: divides the options among sbatch, the shards and the merge.
#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/merge.h"
#include "cli/option_tables.h"
#include "cli/run_args.h"
#include "cli/slurm_jobs.h"
#include "os/file.h"
#include "os/process.h"
#include "os/signals.h"
#include "report/writer.h"

#include <errno.h>

static const char intro[] =
    "usage: gpulit slurm --shards N [options] PATH...\n\n"
    "Runs the shards as a Slurm job array, submits again those that are lost, and merges them.\n"
    "The nodes must see this gpulit, this folder and the tests, at the same paths.\n\n"
    "  gpulit slurm --shards 8 --gres gpu:1 --time 30 --device cuda --html report.html tests/\n";

typedef struct SlurmRequest {
    SlurmJobs jobs;
    const char *work_folder;
    ReportOptions report;
    bool ignore_fail;
    Words failed_in; // the results files whose failures the shards run again
} SlurmRequest;

#define FIELD(name) offsetof(SlurmRequest, name)

static const Arg slurm_args[] = {
    {"--shards", ARG_COUNT, FIELD(jobs.shard_count), "N", "how many tasks to split the tests into"},
    {"--at-once", ARG_COUNT, FIELD(jobs.at_once), "N", "the most tasks of one array that may run"},
    {"--resubmit", ARG_NUMBER, FIELD(jobs.retries), "N",
     "how often a lost shard is submitted again (default: 2)"},
    {"--poll", ARG_SECONDS, FIELD(jobs.poll), "SECONDS",
     "the longest wait between looks at the queue (default: 10)"},
    {"--work-dir", ARG_TEXT, FIELD(work_folder), "DIR",
     "keep the shards' logs and results in a new folder under this one"},
    {"--sbatch", ARG_LIST, FIELD(jobs.sbatch), "OPTION",
     "any other option for sbatch, such as --sbatch=--comment=nightly"},
    {0},
};

static const Arg sbatch_args[] = {
    {"--gres", ARG_TEXT, 0, "LIST", "such as gpu:1, or gpu:h200:2"},
    {"--gpus", ARG_TEXT, 0, "[TYPE:]N", "GPUs for each shard"},
    {"-p --partition", ARG_TEXT, 0, "NAME", "where to queue"},
    {"-M --clusters", ARG_TEXT, 0, "NAMES", "the cluster to submit to, or several to choose from"},
    {"-A --account", ARG_TEXT, 0, "NAME", "whom to charge"},
    {"-C --constraint", ARG_TEXT, 0, "LIST", "features that a node must have"},
    {"-c --cpus-per-task", ARG_TEXT, 0, "N", "cores for each shard"},
    {"-t --time", ARG_TEXT, 0, "TIME", "the limit for one task"},
    {"--mem", ARG_TEXT, 0, "SIZE", "memory for each shard"},
    {"--qos", ARG_TEXT, 0, "NAME", "quality of service"},
    {"--reservation", ARG_TEXT, 0, "NAME", "a reservation to use"},
    {"-w --nodelist", ARG_TEXT, 0, "NODES", "nodes to use"},
    {"-x --exclude", ARG_TEXT, 0, "NODES", "nodes to avoid"},
    {"--exclusive", ARG_FLAG, 0, NULL, "share no node with other jobs"},
    {0},
};

// The values of one option that is passed on to another program.
typedef struct Given {
    const char *name;
    Words values;
    bool flag;
} Given;
typedef VEC(Given) Givens;

// Makes a group that accepts the tables' options, but only records their values in `givens`.
static ArgGroup relay(Arena *arena, const char *title, const Arg *const *tables, Givens *givens) {
    VEC(Arg) args = {0};
    for (; *tables; tables++) {
        for (const Arg *arg = *tables; arg->names; arg++) {
            bool is_flag = !arg->meta;
            size_t field = is_flag ? offsetof(Given, flag) : offsetof(Given, values);
            VEC_PUSH(arena, &args,
                     (Arg){arg->names, is_flag ? ARG_FLAG : ARG_LIST,
                           givens->count * sizeof(Given) + field, arg->meta, arg->help});
            Words names = words_split(arena, str_of(arg->names), " ");
            VEC_PUSH(arena, givens, (Given){*VEC_LAST(&names)});
        }
    }
    VEC_PUSH(arena, &args, (Arg){0});
    return (ArgGroup){title, args.items, givens->items};
}

static void add_option(Arena *arena, Words *words, const char *name, const char *value) {
    const char *joint = name[1] == '-' ? "=" : "";
    if (value)
        VEC_PUSH(arena, words, str_printf(arena, "%s%s%s", name, joint, value));
}

static void add_givens(Arena *arena, Words *words, Givens givens) {
    VEC_EACH (given, &givens) {
        if (given->flag)
            VEC_PUSH(arena, words, given->name);
        VEC_EACH (value, &given->values)
            add_option(arena, words, given->name, *value);
    }
}

// Checks the shards' options now, so that a mistake shows before the jobs wait in the queue.
static bool check_request(Arena *arena, SlurmRequest *request, Diag *diag) {
    const SlurmJobs *jobs = &request->jobs;
    if (!jobs->shard_count || jobs->shard_count > MAX_SLURM_SHARDS)
        return diag_error(diag, NOWHERE, "gpulit slurm needs --shards N, up to the limit of %d",
                          MAX_SLURM_SHARDS);
    if (jobs->poll <= 0)
        return diag_error(diag, NOWHERE, "--poll needs more than 0 seconds");
    Words args = words_copy(arena, jobs->options);
    VEC_PUSH(arena, &args, "--");
    VEC_APPEND(arena, &args, &jobs->paths);
    RunRequest run = {0};
    int status;
    if (!run_args_parse(arena, args, &run, &status))
        return false;
    request->ignore_fail = run.ignore_fail;
    if (run.select.shard_count || run.select.shard)
        return diag_error(diag, NOWHERE,
                          "--shards takes the place of --num-shards and --run-shard");
    if (run_args_only_show(&run))
        return diag_error(diag, NOWHERE, "options that only show something need no Slurm job");
    if (!process_find(arena, "sbatch", env_of_process(), NULL))
        return diag_error(diag, NOWHERE,
                          "sbatch is not on PATH; run this where jobs are submitted");
    return writer_check(arena, &request->report, diag);
}

static bool parse(Arena *arena, Words args, SlurmRequest *request, int *status) {
    Givens for_sbatch = {0}, for_shards = {0};
    const Arg *const run_tables[] = {running_args, select_args, device_args, suite_args,
                                     mode_args,    debug_args,  NULL};
    const ArgGroup groups[] = {
        {"Slurm", slurm_args, request},
        relay(arena, "Passed on to sbatch", (const Arg *const[]){sbatch_args, NULL}, &for_sbatch),
        {"Output", report_args, &request->report},
        relay(arena, "Passed on to each shard", run_tables, &for_shards),
        {0},
    };
    SlurmJobs *jobs = &request->jobs;
    if (!args_parse(arena, &(Usage){"gpulit slurm", intro, groups}, args, &jobs->paths, status))
        return false;
    add_givens(arena, &jobs->sbatch, for_sbatch);
    add_givens(arena, &jobs->options, for_shards);
    VEC_EACH (given, &for_shards)
        if (strcmp(given->name, "--failed-in") == 0)
            request->failed_in = given->values;
    add_option(arena, &jobs->options, "--baseline", request->report.baseline);
    add_option(arena, &jobs->options, "--quarantine", request->report.quarantine);
    jobs->resume = request->report.resume || request->report.resume_passed;
    jobs->resume_since = request->report.resume_since;
    jobs->quiet = request->report.quiet;
    return true;
}

// A new folder each time, so that no file of an earlier run is taken for a result.
static bool make_folder(Arena *arena, SlurmRequest *request, Diag *diag) {
    const char *parent = request->work_folder ? request->work_folder : ".";
    char *folder = str_printf(arena, "%s/%sgpulit-slurm-XXXXXX", file_absolute(arena, parent),
                              request->work_folder ? "" : ".");
    request->jobs.folder = folder;
    return folder_make(parent, diag) &&
           (mkdtemp(folder) ||
            diag_error(diag, (Loc){parent, 0}, "cannot make a folder here: %s", strerror(errno)));
}

static int run_and_merge(Arena *arena, SlurmRequest *request, Diag *diag) {
    SlurmJobs *jobs = &request->jobs;
    int status = slurm_jobs_run(arena, jobs, diag) ? EXIT_INCOMPLETE : EXIT_USAGE;
    if (status != EXIT_USAGE && !jobs->results.count)
        diag_report_error(diag, NOWHERE, "no shard has finished");
    diag_flush(diag);
    RunEnd end;
    MergeInputs inputs = {request->failed_in};
    VEC_APPEND(arena, &inputs.paths, &jobs->results);
    if (status != EXIT_USAGE && jobs->results.count &&
        merge_and_report(arena, &request->report, inputs, &end)) {
        end.failed &= !request->ignore_fail;
        status = merge_status(end);
    }
    if (!request->work_folder && !jobs->lost && status != EXIT_INCOMPLETE)
        folder_remove(jobs->folder, NULL);
    else if (!jobs->quiet)
        fprintf(stderr, "gpulit: note: the shards' logs are in %s\n", jobs->folder);
    return status;
}

int command_slurm(Arena *arena, Words args) {
    Diag diag = {0};
    SlurmRequest request = {.jobs = {.retries = 2, .poll = 10}};
    int status = EXIT_USAGE;
    // LIT_OPTS is divided like the other options, and must not reach the shards a second time.
    args = words_copy(arena, args);
    if (!words_unquote(arena, str_of(getenv("LIT_OPTS")), &args))
        diag_report_error(&diag, NOWHERE, "LIT_OPTS has a quote that is not closed");
    unsetenv("LIT_OPTS");
    bool parsed = parse(arena, args, &request, &status);
    if (!parsed && status == EXIT_WELL && !diag.errors)
        return status;
    signals_set(SIGPIPE, SIG_IGN);
    signals_set(SIGXFSZ, SIG_IGN);
    signals_set(SIGCHLD, SIG_DFL);
    merge_outdate_reports(arena, request.report, request.failed_in);
    bool ready = parsed && !diag.errors && check_request(arena, &request, &diag) &&
                 make_folder(arena, &request, &diag);
    status = ready ? run_and_merge(arena, &request, &diag) : EXIT_USAGE;
    diag_flush(&diag);
    if (signals_interrupt())
        signals_die(signals_interrupt());
    return status;
}
