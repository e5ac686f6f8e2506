#include "coordinator/campaign.h"

#include "base/path.h"
#include "plan/mutation.h"
#include "report/mutant_results.h"
#include "report/outcome.h"
#include "report/tally.h"
#include "report/text.h"

// A test that has passed unchanged on one lane, and has mutants.
typedef struct Subject {
    Plan plan; // with no cells or jobs
    int lane;
    const char *name, *kind;
    MutantSurvey survey;
    Words paths; // of the survey's files, as the reports have them
} Subject;

typedef struct Trial {
    MutantTrial order;
    const Subject *subject;
    Hash rank; // the same for every test that has this mutant
} Trial;

struct Campaign {
    Arena *arena;
    Status *status;
    VEC(const Subject *) subjects;
    VEC(Trial) trials;
    Map files; // from an absolute path to the one in the reports
    MutantResults results;
    size_t ended;        // trials
    size_t unsound;      // tests that do not pass, unchanged or with the budgets
    const char *trouble; // with the first trial that could not be judged
};

Campaign *campaign_new(Status *status) {
    Campaign *campaign = ARENA_NEW(status->run->arena, Campaign);
    *campaign = (Campaign){status->run->arena, status};
    return campaign;
}

static const char *add_file(Campaign *campaign, const CandidateFile *file) {
    const char *path = map_get(&campaign->files, str_of(file->path));
    if (path)
        return path;
    path = outcome_path_from_here(campaign->arena, file->path);
    map_put(campaign->arena, &campaign->files, str_of(file->path), (void *)path);
    VEC_PUSH(campaign->arena, &campaign->results.files, (MutatedFile){path, file->text});
    return path;
}

static void add_subject(Campaign *campaign, const Job *job, const char *kind, MutantSurvey survey) {
    Arena *arena = campaign->arena;
    const Plan *plan = job->plan;
    Subject *subject = ARENA_NEW(arena, Subject);
    *subject = (Subject){{plan->test, .devices = plan->devices, .exclusive = plan->exclusive},
                         job->lane,
                         test_name(arena, plan->test),
                         str_dup(arena, str_of(kind)),
                         survey};
    VEC_EACH (file, &survey.files)
        VEC_PUSH(arena, &subject->paths, add_file(campaign, file));
    VEC_PUSH(arena, &campaign->subjects, subject);
}

static void take_test(Campaign *campaign, const Job *job, const DeviceResult *result, Str told) {
    Arena *arena = campaign->arena;
    Message message = {.rest = str_copy(arena, told)};
    MutantSurvey survey = mutant_survey_take(arena, &message);
    Verdict verdict = result->verdict;
    if (verdict == VERDICT_SKIPPED || (verdict == VERDICT_UNSUPPORTED && !told.len))
        return;
    if (verdict != VERDICT_PASS && verdict != VERDICT_UNSUPPORTED)
        survey =
            (MutantSurvey){.reason = str_printf(arena, "it is %s unchanged", verdict_name(verdict)),
                           .is_faulty = verdict == VERDICT_FLAKYPASS};
    campaign->results.withheld += survey.withheld.count;
    VEC_EACH (withheld, &survey.withheld)
        campaign->results.never_on_gpu += withheld->risk == RISK_DEADLOCK;
    campaign->unsound += survey.is_faulty;
    if (survey.candidates.count) {
        add_subject(campaign, job, result->kind, survey);
        return;
    }
    const char *place = tally_line(arena, test_name(arena, job->plan->test), result->kind);
    VEC_PUSH(arena, &campaign->results.unmutated,
             str_printf(arena, "%s: %s", place, survey.reason));
}

static void take_trial(Campaign *campaign, const Trial *trial, const DeviceResult *result,
                       Str told) {
    Arena *arena = campaign->arena;
    const Subject *subject = trial->subject;
    const Candidate *candidate = trial->order.candidate;
    const char *file = subject->paths.items[candidate->file];
    reporter_advance_mutants(campaign->status->reporter, ++campaign->ended, campaign->trials.count);
    if (!told.len || result->verdict == VERDICT_SKIPPED) {
        Str error = outcome_first_error(arena, result);
        if (!campaign->trouble)
            campaign->trouble =
                str_printf(arena, "%s:%d under %s: %.*s", file, candidate->line, subject->name,
                           STR_ARG(error.len ? error : str_trim(outcome_log(result))));
        return;
    }
    Message message = {.rest = str_copy(arena, told)};
    MutantOutcome outcome = (MutantOutcome)message_take_int(&message);
    VEC_PUSH(arena, &campaign->results.all,
             (MutantResult){subject->name, subject->kind, file, candidate->line, candidate->column,
                            mutation_operator_names[candidate->kind], candidate->change.from,
                            candidate->change.to, outcome, message_take_name(&message)});
}

void campaign_take(Campaign *campaign, const Job *job, const DeviceResult *result, Str told) {
    if (job->trial)
        take_trial(campaign, &campaign->trials.items[job->trial->number], result, told);
    else
        take_test(campaign, job, result, told);
}

// It rests on no folder's name, so that a seed picks the same mutants in every checkout.
static Hash rank_of(int seed, const CandidateFile *file, const Candidate *candidate) {
    Hash rank = {0};
    hash_add_int(&rank, (uint64_t)seed);
    hash_add(&rank, str_of(path_base(file->path)));
    hash_add_int(&rank, (uint64_t)candidate->line << 32 | (uint32_t)candidate->column);
    hash_add(&rank, candidate->change.from);
    hash_add(&rank, candidate->change.to);
    return rank;
}

static const char *file_of(const Trial *trial) {
    return trial->subject->paths.items[trial->order.candidate->file];
}

// 0 for the same mutant.
static int by_rank(const void *left, const void *right) {
    const Trial *a = left, *b = right;
    if (a->rank.low != b->rank.low)
        return a->rank.low < b->rank.low ? -1 : 1;
    return strcmp(file_of(a), file_of(b));
}

// A chosen mutant runs under every test that has it. The order of the ranks also mixes slow tests
// with quick ones, and makes a fair sample of a run that --max-time ends.
size_t campaign_choose(Campaign *campaign) {
    const MutationOptions *options = campaign->status->run->options->mutation;
    VEC_EACH (subject, &campaign->subjects) {
        const MutantSurvey *survey = &(*subject)->survey;
        VEC_EACH (candidate, &survey->candidates)
            VEC_PUSH(
                campaign->arena, &campaign->trials,
                (Trial){{survey, candidate},
                        *subject,
                        rank_of(options->seed, &survey->files.items[candidate->file], candidate)});
    }
    Trial *trials = campaign->trials.items;
    size_t count = campaign->trials.count, distinct = 0;
    if (!count)
        return 0;
    qsort(trials, count, sizeof(Trial), by_rank);
    size_t most = options->max_mutants ? (size_t)options->max_mutants : count;
    for (size_t i = 0; i < count; i++) {
        distinct += !i || by_rank(&trials[i - 1], &trials[i]);
        trials[i].order.number = i;
        if (distinct <= most)
            campaign->trials.count = i + 1;
    }
    campaign->results.unchosen = distinct > most ? distinct - most : 0;
    reporter_expect_mutants(campaign->status->reporter, campaign->trials.count);
    return campaign->trials.count;
}

Plan campaign_plan(const Campaign *campaign, Arena *arena, size_t number) {
    const Trial *trial = &campaign->trials.items[number];
    Plan plan = trial->subject->plan;
    plan.jobs = ARENA_NEW(arena, Job);
    plan.jobs[plan.job_count++] = (Job){.lane = trial->subject->lane, .trial = &trial->order};
    VEC_PUSH(arena, &plan.cells,
             (DeviceResult){.kind = trial->subject->kind,
                            .verdict = verdict_of((Judgement){ENDED_NOT_REACHED})});
    return plan;
}

void campaign_end(Campaign *campaign) {
    Arena *arena = campaign->arena;
    const Status *status = campaign->status;
    size_t left = campaign->trials.count - campaign->results.all.count;
    if (campaign->unsound)
        reporter_incomplete(status->reporter,
                            str_printf(arena,
                                       "%zu test%s passed, but not reliably enough to judge "
                                       "mutants",
                                       campaign->unsound, text_plural(campaign->unsound)));
    if (left)
        reporter_incomplete(status->reporter,
                            str_printf(arena, "%zu mutant%s could not be tried: %s", left,
                                       text_plural(left),
                                       status->stopped ? status->stopped : campaign->trouble));
    reporter_mutants(status->reporter, &campaign->results,
                     status->run->options->mutation->allows_none);
}
