#include "cli/slurm_jobs.h"

#include "base/bounds.h"
#include "base/escape.h"
#include "base/path.h"
#include "cli/commands.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/signals.h"
#include "report/text.h"

#include <errno.h>
#include <poll.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    COMMAND_SECONDS = 120,
    OUTAGE_SECONDS = 900, // how long squeue may keep failing, as while the controller restarts
    LOG_BYTES = 4000,
};
#define FIRST_POLL_SECONDS 0.25

typedef enum ShardState {
    SHARD_DUE,
    SHARD_PENDING,
    SHARD_RUNNING,
    SHARD_GONE, // it left the queue; a shared file system may show its files a little later
    SHARD_DONE,
    SHARD_GIVEN_UP,
    SHARD_STATE_COUNT,
} ShardState;

typedef struct Shard {
    ShardState state;
    int submissions;
    bool queued; // at the last poll
} Shard;

typedef struct Watch {
    SlurmJobs *jobs;
    Arena *arena;
    Arena scratch;    // released after each poll
    Shard *shards;    // from 1
    const char *name; // the job name that all our jobs have, and no others
    Words clusters;   // those that accepted a job; "" is the default cluster
    Env env;
    double answered; // when squeue last answered
    int counts[SHARD_STATE_COUNT];
    Diag *diag;
} Watch;

PRINTF_LIKE(2, 3)
static void note(Watch *watch, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *text = str_vprintf(&watch->scratch, format, args);
    va_end(args);
    if (!watch->jobs->quiet)
        fprintf(stderr, "gpulit: note: %s\n", text);
}

static const char *shard_file(Arena *arena, const SlurmJobs *jobs, int shard, const char *suffix) {
    return str_printf(arena, "%s/shard-%d.%s", jobs->folder, shard, suffix);
}

// Runs a Slurm command, and returns NULL or why it failed. Ctrl-C does not reach the command, so no
// job is half submitted.
static const char *call(Watch *watch, Words argv, Str *out) {
    Arena *arena = &watch->scratch;
    Ran ran;
    if (!process_run(arena, (Spawn){.argv = argv, .env = watch->env, .own_group = true},
                     clock_now() + COMMAND_SECONDS, &ran))
        return str_printf(arena, "cannot run %s: %s", argv.items[0], strerror(errno));
    *out = str_trim(ran.out);
    if (!ran.exit.status && !ran.exit.timed_out)
        return NULL;
    return str_printf(arena, "%s %s\n%.*s", argv.items[0], process_describe(arena, ran.exit),
                      STR_ARG(ran.err));
}

// The script writes its status file last, so a task that is killed leaves none, or one that names a
// signal. Slurm kills a task's innermost processes first, so gpulit may see its last tests fail and
// exit before the script is killed. After a bad status the script therefore waits, to see whether
// it is killed too. The script's arguments are passed to gpulit as further options.
static bool write_script(Watch *watch) {
    Arena *arena = &watch->scratch;
    const SlurmJobs *jobs = watch->jobs;
    const char *script = str_printf(
        arena,
        "#!/bin/sh\n"
        "shard=%s/shard-$SLURM_ARRAY_TASK_ID\n"
        "cd %s &&\n"
        "%s %s \"$@\" --num-shards=%d --run-shard=\"$SLURM_ARRAY_TASK_ID\" -o \"$shard.json\" -- "
        "%s\n"
        "status=$?\n"
        "[ $status = 0 ] || sleep 2 || exit\n"
        "echo $status >\"$shard.draft\" && mv \"$shard.draft\" \"$shard.status\"\n"
        "exit $status\n",
        words_quote(arena, WORDS(jobs->folder)),
        words_quote(arena, WORDS(file_absolute(arena, "."))),
        words_quote(arena, WORDS(process_self(arena))), words_quote(arena, jobs->options),
        jobs->shard_count, words_quote(arena, jobs->paths));
    return file_publish(path_join(arena, jobs->folder, "job.sh"), str_of(script), watch->diag);
}

// Returns the shards that are to be submitted, as ranges such as "1-4" and "7", and marks them
// pending.
static Words take_due(Watch *watch, bool *again) {
    Words ranges = {0};
    Shard *shards = watch->shards;
    for (int first = 1, end; first <= watch->jobs->shard_count; first = end + 1) {
        for (end = first; end <= watch->jobs->shard_count && shards[end].state == SHARD_DUE;
             end++) {
            shards[end].state = SHARD_PENDING;
            *again |= shards[end].submissions++ > 0;
        }
        if (end > first)
            VEC_PUSH(&watch->scratch, &ranges,
                     str_printf(&watch->scratch, end > first + 1 ? "%d-%d" : "%d", first, end - 1));
    }
    return ranges;
}

// sbatch --parsable prints "ID" or "ID;CLUSTER", perhaps after lines from a site's plug-in. Given
// several clusters, it may choose a different one for each job.
static void take_answer(Watch *watch, Str answer, const char *list) {
    Str last = {0}, id, cluster;
    for (Str line; str_next_line(&answer, &line);)
        last = line;
    str_cut(last, ';', &id, &cluster);
    words_add_once(watch->arena, &watch->clusters, str_dup(watch->arena, cluster));
    note(watch, "submitted job %.*s%s%.*s, for shard%s %s", STR_ARG(id), cluster.len ? " to " : "",
         STR_ARG(cluster), strpbrk(list, ",-") ? "s" : "", list);
}

// Limits the command to our jobs on one cluster, since scancel accepts only one cluster.
static Words for_our_jobs(Watch *watch, Words command, const char *cluster) {
    Arena *arena = &watch->scratch;
    Words argv = words_copy(arena, command);
    if (*cluster)
        VEC_PUSH(arena, &argv, str_printf(arena, "--clusters=%s", cluster));
    VEC_PUSH(arena, &argv, str_printf(arena, "--name=%s", watch->name));
    return argv;
}

// NULL, or why it failed. Our options come after the user's, and so win.
static const char *submit(Watch *watch, const char *list, bool resume) {
    Arena *arena = &watch->scratch;
    const SlurmJobs *jobs = watch->jobs;
    const char *script = path_join(arena, jobs->folder, "job.sh");
    Words argv = WORDS("sbatch");
    VEC_APPEND(arena, &argv, &jobs->sbatch);
    Words ours = WORDS(
        "--parsable", "--no-requeue", "--output=shard-%a.log", "--open-mode=append",
        str_printf(arena, "--chdir=%s", jobs->folder),
        str_printf(arena, "--job-name=%s", watch->name),
        str_printf(arena, jobs->at_once ? "--array=%s%%%d" : "--array=%s", list, jobs->at_once),
        script);
    VEC_APPEND(arena, &argv, &ours);
    if (resume)
        VEC_PUSH(arena, &argv, "--resume-passed");
    // If a task was lost before it began, the journal there is an earlier run's and must not be
    // used.
    const char *since = jobs->resume ? jobs->resume_since : script;
    if (resume && since)
        VEC_PUSH(arena, &argv, str_printf(arena, "--resume-since=%s", since));
    Str answer;
    const char *failure = call(watch, argv, &answer);
    if (!failure)
        take_answer(watch, answer, list);
    return failure;
}

// A failure of sbatch is an error only the first time. After a later one, the next polls find the
// shards lost again.
static bool submit_due(Watch *watch) {
    bool again = false;
    Words ranges = take_due(watch, &again);
    const char *failure = ranges.count ? submit(watch, words_join(&watch->scratch, ranges, ","),
                                                again || watch->jobs->resume)
                                       : NULL;
    if (failure && again)
        diag_warning(watch->diag, NOWHERE, "%s", failure);
    return !failure || again || diag_error(watch->diag, NOWHERE, "%s", failure);
}

// Other lines, such as "CLUSTER: NAME", say nothing of a task.
static void take_queue_line(Watch *watch, Str line) {
    Str index, state;
    int64_t number;
    if (!str_cut(line, ' ', &index, &state) || !str_to_int(index, &number) || number < 1 ||
        number > watch->jobs->shard_count)
        return;
    Shard *shard = &watch->shards[number];
    shard->queued = true;
    if (shard->state < SHARD_DONE)
        shard->state = str_is(state, "PENDING") ? SHARD_PENDING : SHARD_RUNNING;
}

// Returns NULL, or why squeue failed. Jobs are looked up by name, since squeue fails on an ID that
// Slurm has forgotten.
static const char *read_queue(Watch *watch) {
    Words command = WORDS("squeue", "--noheader", "--all", "--array", "--format=%K %T");
    for (int i = 1; i <= watch->jobs->shard_count; i++)
        watch->shards[i].queued = false;
    VEC_EACH (cluster, &watch->clusters) {
        Str listing, line;
        const char *failure = call(watch, for_our_jobs(watch, command, *cluster), &listing);
        if (failure)
            return failure;
        while (str_next_line(&listing, &line))
            take_queue_line(watch, line);
    }
    watch->answered = clock_now();
    return NULL;
}

// gpulit's exit status in the shard's task, or -1.
static int read_status(Watch *watch, int number) {
    Str text;
    int64_t status;
    const char *path = shard_file(&watch->scratch, watch->jobs, number, "status");
    bool known = file_read(&watch->scratch, path, MAX_CONFIG_BYTES, &text, NULL) &&
                 str_to_int(str_trim(text), &status);
    return known ? (int)status : -1;
}

static bool refuse_with_log(Watch *watch, int number) {
    Arena *arena = &watch->scratch;
    const char *path = shard_file(arena, watch->jobs, number, "log");
    Str log = {0};
    file_read(arena, path, MAX_DATA_BYTES, &log, NULL);
    diag_report_error(watch->diag, (Loc){path, 0}, "shard %d could not start its tests:", number);
    escape_add(&watch->diag->text, text_shorten(arena, log, LOG_BYTES), ESCAPE_LINES);
    buf_end_line(&watch->diag->text);
    return false;
}

static void lose(Watch *watch, int number) {
    Shard *shard = &watch->shards[number];
    bool again = shard->submissions <= watch->jobs->retries;
    unlink(shard_file(&watch->scratch, watch->jobs, number, "status"));
    shard->state = again ? SHARD_DUE : SHARD_GIVEN_UP;
    watch->jobs->lost++;
    diag_warning(watch->diag, (Loc){shard_file(&watch->scratch, watch->jobs, number, "log"), 0},
                 "shard %d was lost, and is %s", number,
                 again ? "submitted again" : "given up, as --resubmit allows no more");
}

// A shard with no results file is not finished. Its node may lack the device, and another may have
// it.
static bool is_finished(Watch *watch, int number) {
    int status = read_status(watch, number);
    return status >= EXIT_WELL && status <= EXIT_INCOMPLETE &&
           file_exists(shard_file(&watch->scratch, watch->jobs, number, "json"));
}

// Updates the shard's state. False if the shard rejected its options, as all the others will.
static bool judge_shard(Watch *watch, int number) {
    Shard *shard = &watch->shards[number];
    if (shard->state >= SHARD_DONE || shard->queued)
        return true;
    if (read_status(watch, number) == EXIT_USAGE)
        return refuse_with_log(watch, number);
    if (is_finished(watch, number))
        shard->state = SHARD_DONE;
    else if (shard->state == SHARD_GONE)
        lose(watch, number);
    else
        shard->state = SHARD_GONE;
    return true;
}

static void show_progress(Watch *watch) {
    int counts[SHARD_STATE_COUNT] = {0};
    for (int i = 1; i <= watch->jobs->shard_count; i++) {
        ShardState state = watch->shards[i].state;
        counts[state == SHARD_DUE ? SHARD_PENDING : state == SHARD_GONE ? SHARD_RUNNING : state]++;
    }
    if (memcmp(counts, watch->counts, sizeof(counts)) != 0)
        note(watch, "%d of %d shards done, %d running, %d pending", counts[SHARD_DONE],
             watch->jobs->shard_count, counts[SHARD_RUNNING], counts[SHARD_PENDING]);
    memcpy(watch->counts, counts, sizeof(counts));
}

typedef enum Look { LOOK_AGAIN, LOOK_FINISHED, LOOK_ABANDONED, LOOK_REFUSED } Look;

static Look look(Watch *watch) {
    const char *failure = read_queue(watch);
    if (failure && clock_now() - watch->answered < OUTAGE_SECONDS) {
        note(watch, "trying again, since %.*s", STR_ARG(str_trim(str_of(failure))));
        return LOOK_AGAIN;
    }
    if (failure) {
        diag_report_error(watch->diag, NOWHERE, "for %d seconds, %s", OUTAGE_SECONDS, failure);
        return LOOK_ABANDONED;
    }
    // Listing the folder makes an NFS client forget that files were absent.
    Words names;
    folder_list(&watch->scratch, watch->jobs->folder, &names, NULL);
    for (int i = 1; i <= watch->jobs->shard_count; i++)
        if (!judge_shard(watch, i))
            return LOOK_REFUSED;
    diag_flush(watch->diag);
    submit_due(watch);
    show_progress(watch);
    int settled = watch->counts[SHARD_DONE] + watch->counts[SHARD_GIVEN_UP];
    return settled == watch->jobs->shard_count ? LOOK_FINISHED : LOOK_AGAIN;
}

static void cancel(Watch *watch) {
    if (!watch->clusters.count)
        VEC_PUSH(watch->arena, &watch->clusters, "");
    VEC_EACH (cluster, &watch->clusters) {
        Str out;
        Words argv = for_our_jobs(watch, WORDS("scancel"), *cluster);
        const char *failure = call(watch, argv, &out);
        if (!failure)
            continue;
        diag_report_error(watch->diag, NOWHERE, "%s", failure);
        diag_hint(watch->diag, "cancel the jobs yourself: %s", words_quote(&watch->scratch, argv));
    }
}

// Removes the SQUEUE_ and SCANCEL_ variables. They could make squeue hide our tasks or show ended
// ones, and make scancel skip them or ask first.
static Env without_filters(Arena *arena) {
    Env all = env_of_process(), kept = {0};
    VEC_EACH (entry, &all.entries) {
        Str text = str_of(*entry);
        if (!str_starts(text, STR("SQUEUE_")) && !str_starts(text, STR("SCANCEL_")))
            VEC_PUSH(arena, &kept.entries, *entry);
    }
    return kept;
}

static Look follow(Watch *watch) {
    struct pollfd interrupt = {signals_watch_interrupts(), POLLIN, 0};
    if (!write_script(watch) || !submit_due(watch))
        return LOOK_REFUSED;
    Look seen = LOOK_AGAIN;
    double wait = FIRST_POLL_SECONDS;
    while (seen == LOOK_AGAIN) {
        wait = fmin(wait * 1.3, watch->jobs->poll);
        poll(&interrupt, 1, clock_poll_timeout(clock_now() + wait));
        arena_release(&watch->scratch);
        seen = signals_interrupt() ? LOOK_ABANDONED : look(watch);
    }
    return seen;
}

bool slurm_jobs_run(Arena *arena, SlurmJobs *jobs, Diag *diag) {
    unsigned long long tag = 0;
    BUG_UNLESS(getrandom(&tag, sizeof(tag), 0) == sizeof(tag));
    Watch watch = {.jobs = jobs,
                   .arena = arena,
                   .shards = ARENA_ARRAY(arena, Shard, (size_t)jobs->shard_count + 1),
                   .name = str_printf(arena, "gpulit-%016llx", tag),
                   .env = without_filters(arena),
                   .answered = clock_now(),
                   .diag = diag};
    Look seen = follow(&watch);
    // An sbatch that failed may still have submitted a job, if only its answer timed out.
    if (seen != LOOK_FINISHED)
        cancel(&watch);
    for (int i = 1; i <= jobs->shard_count; i++)
        if (is_finished(&watch, i))
            VEC_PUSH(arena, &jobs->results, shard_file(arena, jobs, i, "json"));
    arena_release(&watch.scratch);
    return seen != LOOK_REFUSED;
}
