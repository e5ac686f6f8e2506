#include "slot/mutant_job.h"

#include "base/path.h"
#include "os/file.h"
#include "os/signals.h"
#include "report/mutant_results.h"
#include "report/outcome.h"
#include "slot/job.h"
#include "slot/mutant_run.h"

#include <unistd.h>

// A mutant's time limit is generous, since a slow machine must not look like a strong test. The
// unchanged kernel may have come from its driver's cache, and a mutant has to be compiled.
enum { SPARE_SECONDS = 10, TIMES_AS_LONG = 5 };

// The unchanged kernel has to fit into a part of its budget. Otherwise the budget would kill a
// mutant that only makes a loop a little longer.
static const uint32_t budgets[] = {1U << 20, 1U << 24, 1U << 28};
enum { HEADROOM = 4 };

// The job's surroundings, as copies that can be changed.
typedef struct Setting {
    Lease *lease;
    Run run;
    RunOptions options;
    Test test;
    Plan plan;
    Job job;
} Setting;

static MutantRun blank_run(const Setting *setting) {
    Arena *arena = setting->lease->arena;
    const MutationOptions *options = setting->options.mutation;
    const char *mirrors = str_printf(arena, "%s/mirrors-%08d", options->folder, (int)getpid());
    MutantRun run = {arena, {.options = *options, .mirrors = mirrors}};
    // A sanitizer is what notices a dropped barrier.
    if (!options->is_risk_given && setting->test.config->suite->sanitize & SANITIZE_RACE)
        run.mutation.options.most_on_gpu = RISK_RACE;
    return run;
}

static JobEnd run_test(Setting *setting, MutantRun *run) {
    Lease *lease = setting->lease;
    const Run *own = lease->run;
    lease->run = &setting->run;
    lease->mutant_run = run;
    lease->waited = 0;
    JobEnd end = job_run(lease, &setting->job);
    lease->run = own;
    lease->mutant_run = NULL;
    folder_remove(setting->test.temp_root, NULL);
    return end;
}

static size_t place_of_file(Arena *arena, MutantSurvey *all, const CandidateFile *file) {
    for (size_t i = 0; i < all->files.count; i++)
        if (strcmp(all->files.items[i].path, file->path) == 0)
            return i;
    VEC_PUSH(arena, &all->files, *file);
    return all->files.count - 1;
}

static Str key_of(Arena *arena, const Change *change) {
    Buf key = {0};
    change_put(&key, change);
    return buf_finish(&key, arena);
}

// A mutant that is too risky for one launch runs in none, or that launch could not kill it.
static void add_withheld(Arena *arena, MutantSurvey *all, Map *known, const MutantRun *run) {
    VEC_EACH (note, &run->notes) {
        VEC_EACH (each, &note->survey.withheld) {
            Str name = key_of(arena, &each->change);
            const WithheldChange *earlier = map_get(known, name);
            if (!earlier || earlier->risk < each->risk)
                map_put(arena, known, name, each);
        }
    }
    VEC_EACH (entry, &known->entries)
        VEC_PUSH(arena, &all->withheld, *(WithheldChange *)entry->value);
}

static void add_launch(Arena *arena, MutantSurvey *all, Map *known, const LaunchNote *note) {
    const MutantSurvey *own = &note->survey;

    all->reason = all->reason ? all->reason : own->reason;
    if (!own->candidates.count)
        return;
    all->first_build = all->launches.count ? all->first_build : own->first_build;
    VEC_PUSH(arena, &all->launches, note->launch);
    VEC_APPEND(arena, &all->inputs, &own->inputs);
    VEC_APPEND(arena, &all->codes, &own->codes);
    VEC_EACH (each, &own->candidates) {
        Str name = key_of(arena, &each->change);
        if (map_get(known, name))
            continue;
        map_put(arena, known, name, each);
        Candidate candidate = *each;
        candidate.file = place_of_file(arena, all, &own->files.items[each->file]);
        VEC_PUSH(arena, &all->candidates, candidate);
    }
}

static MutantSurvey refusal(Arena *arena, const JobEnd *end) {
    Str error = outcome_first_error(arena, &end->result);
    return (MutantSurvey){
        .reason =
            str_printf(arena, "it is %s once its loops have a budget of iterations%s%.*s",
                       verdict_name(end->result.verdict), error.len ? ": " : "", STR_ARG(error)),
        .is_faulty = true};
}

// Surveys the test with the smallest budget that leaves it headroom.
static JobEnd run_with_budget(Setting *setting, MutantRun *run) {
    JobEnd end = {.ending = ENDED_FAILED};
    for (size_t i = 0; end.ending == ENDED_FAILED && i < COUNT_OF(budgets); i++) {
        run->mutation.iterations = budgets[i] / HEADROOM;
        end = run_test(setting, run);
        run->notes.count = 0;
    }
    if (end.result.verdict != VERDICT_PASS)
        return end;
    run->mutation.iterations *= HEADROOM;
    run->mutation.is_survey = true;
    return run_test(setting, run);
}

// Mutants have budgets in their loops, so the test has to pass with those alone.
static MutantSurvey survey_test(Setting *setting, const MutantRun *unchanged) {
    Arena *arena = setting->lease->arena;
    MutantRun run = blank_run(setting);

    VEC_EACH (note, &unchanged->notes)
        if (note->phase == LAUNCH_RUNNING)
            VEC_PUSH(arena, &run.launches, note->launch);
    if (!run.launches.count)
        return (MutantSurvey){.reason = "it runs no kernel through %{launch}"};
    JobEnd end = run_with_budget(setting, &run);
    if (end.result.verdict != VERDICT_PASS)
        return refusal(arena, &end);
    MutantSurvey survey = {.iterations = run.mutation.iterations, .seconds = end.result.elapsed};
    Map known = {0};
    add_withheld(arena, &survey, &known, &run);
    VEC_EACH (note, &run.notes)
        add_launch(arena, &survey, &known, note);
    if (survey.launches.count && !survey.candidates.count)
        survey.reason = "each change to it is too risky for one of its launches";
    return survey;
}

static JobEnd run_unchanged(Setting *setting, Buf *told) {
    Arena *arena = setting->lease->arena;
    MutantRun run = blank_run(setting);
    folder_make(test_paths(arena, &setting->test).folder, NULL);
    JobEnd end = run_test(setting, &run);
    MutantSurvey survey = {.reason = end.result.reason};
    if (end.result.verdict == VERDICT_PASS)
        survey = survey_test(setting, &run);
    if (setting->lease->denied || signals_interrupt())
        end.ending = ENDED_INTERRUPTED;
    else if (end.result.verdict == VERDICT_PASS || end.ending == ENDED_UNSUPPORTED)
        mutant_survey_put(told, &survey);
    return end;
}

static bool is_built(const MutantRun *run) {
    VEC_EACH (note, &run->notes)
        if (mutant_run_changes(run, note->launch) &&
            (note->phase != LAUNCH_RUNNING || note->ending == ENDED_SELF_SKIPPED))
            return false;
    return true;
}

static bool has_same_code(const MutantRun *run, const MutantSurvey *survey) {
    size_t next = 0;
    VEC_EACH (note, &run->notes) {
        VEC_EACH (code, &note->survey.codes)
            if (next == survey->codes.count || hash_is_zero(*code) ||
                !hash_eq(*code, survey->codes.items[next++]))
                return false;
    }
    return next == survey->codes.count;
}

// NULL if the test ended for a reason that the mutant has no part in.
static const char *cause_of_death(const MutantRun *run, const JobEnd *end) {
    Ending ending = end->ending;
    if (end->result.launches.findings.count)
        return "sanitizer";
    if (ending == ENDED_TIMED_OUT)
        return "timeout";
    VEC_EACH (note, &run->notes)
        if (note->has_faulted)
            return "fault";
    if (ending == ENDED_FAILED || (run->notes.count && VEC_LAST(&run->notes)->ending == ending))
        return "check";
    return NULL;
}

static void judge(const MutantRun *run, const MutantSurvey *survey, const JobEnd *end, Buf *told) {
    Ending ending = end->ending;
    const char *cause = NULL;
    MutantOutcome outcome = MUTANT_KILLED;
    if (ending == ENDED_INTERRUPTED || ending == ENDED_UNCHECKED)
        return;
    if (!is_built(run) || ending == ENDED_SELF_SKIPPED)
        outcome = MUTANT_NOT_BUILT;
    else if (ending == ENDED_PASSED)
        outcome = has_same_code(run, survey) ? MUTANT_IDENTICAL : MUTANT_SURVIVED;
    else if (!(cause = cause_of_death(run, end)))
        return;
    message_put_int(told, outcome);
    message_put_name(told, cause);
}

static MutantRun run_of_trial(const Setting *setting, const MutantTrial *trial) {
    MutantRun run = blank_run(setting);
    run.mutation.change = trial->candidate->change;
    run.mutation.iterations = trial->survey->iterations;
    run.launches = trial->survey->launches;
    return run;
}

// A run of some combinations says nothing, unless a launch has failed as it would among all.
static bool is_decisive(const MutantRun *run, Ending ending) {
    VEC_EACH (note, &run->notes)
        if (ending == ENDED_FAILED && note->fails_test && mutant_run_changes(run, note->launch))
            return true;
    return ending == ENDED_TIMED_OUT || ending == ENDED_INTERRUPTED;
}

// After an edit the launches would not find the change, or the test might fail for the edit.
static const char *find_edited(const MutantSurvey *survey) {
    VEC_EACH (input, &survey->inputs)
        if (!hash_eq(input->text, mutant_input_read(input->path).text))
            return input->path;
    return NULL;
}

// Most mutants fail in any build, so one build is tried before all are compiled.
static JobEnd run_mutant(Setting *setting, const MutantTrial *trial, Buf *told) {
    const MutantSurvey *survey = trial->survey;
    double limit = SPARE_SECONDS + TIMES_AS_LONG * survey->seconds;
    double own_limit = job_longest_attempt(&setting->run, &setting->test);
    setting->options.timeout = own_limit && own_limit < limit ? own_limit : limit;
    MutantRun run = run_of_trial(setting, trial);
    JobEnd end = {0};
    bool is_decided = false;
    if (survey->first_build.count && !setting->options.debug.with.count) {
        setting->options.debug.with = survey->first_build;
        end = run_test(setting, &run);
        setting->options.debug.with = (Words){0};
        is_decided = is_decisive(&run, end.ending);
    }
    if (!is_decided) {
        run = run_of_trial(setting, trial);
        run.mutation.wants_code = true;
        end = run_test(setting, &run);
    }
    const char *edited = find_edited(survey);
    if (edited)
        end.result.output =
            str_of(str_printf(setting->lease->arena, "%s was edited during the run", edited));
    else
        judge(&run, survey, &end, told);
    return end;
}

JobEnd mutant_job_run(Lease *lease, const Job *job) {
    Setting setting = {lease,      *lease->run, *lease->run->options, *job->plan->test,
                       *job->plan, *job};
    setting.run.options = &setting.options;
    setting.test.temp_root =
        str_printf(lease->arena, "%s/slot-%08d", setting.options.mutation->folder, (int)getpid());
    // With one job in its plan, a test has the same commands in both batches.
    setting.plan.test = &setting.test;
    setting.plan.jobs = &setting.job;
    setting.plan.job_count = 1;
    setting.job.plan = &setting.plan;
    Buf told = {0};
    JobEnd end =
        job->trial ? run_mutant(&setting, job->trial, &told) : run_unchanged(&setting, &told);
    end.mutation = buf_finish(&told, lease->arena);
    return end;
}
