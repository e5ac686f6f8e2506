#include "slot/mutant_run.h"

#include "base/path.h"

bool mutant_run_changes(const MutantRun *run, int launch) {
    VEC_EACH (each, &run->launches)
        if (*each == launch)
            return true;
    return false;
}

bool mutant_run_changes_any(const MutantRun *run) {
    return run && run->launches.count;
}

static bool must_pass(const LaunchUse *use) {
    return use->failure_counts && !launch_is_negated(use) && !use->is_hidden;
}

void mutant_run_prepare(const MutantRun *run, const LaunchUse *use, LaunchUses all,
                        LaunchRequest *request) {
    ScriptOptions *options = &request->script_options;
    options->reference_folder = path_join(run->arena, run->mutation.options.folder, "references");
    options->keeps_references = !run->launches.count;
    if (!mutant_run_changes(run, (int)(use - all.items)))
        return;
    request->mutation = run->mutation;
    request->mutation.is_on = true;
    options->stops_at_failure = must_pass(use);
}

void mutant_run_note(MutantRun *run, const LaunchUse *use, LaunchUses all,
                     const LaunchReport *report) {
    Message told = {.rest = str_copy(run->arena, report->mutation)};
    VEC_PUSH(run->arena, &run->notes,
             (LaunchNote){(int)(use - all.items), report->ending, report->phase,
                          must_pass(use) && report->ending == ENDED_FAILED, report->faulted,
                          mutant_survey_take(run->arena, &told)});
}
