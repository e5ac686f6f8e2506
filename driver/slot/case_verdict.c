#include "slot/case_verdict.h"

typedef struct Hearing {
    Arena *arena;
    const CaseRun *run;
    const Protocol *protocol;
    Ending shell;      // passed, failed or skipped
    bool any_reported; // some command came to the case
    const CaseUse *use;
    const CaseReport *report;
} Hearing;

// Each function below returns this if it accepts the shell's ending.
static const CaseEnding no_objection = {ENDED_PASSED};

static bool objects(CaseEnding found) {
    return found.cause != NULL;
}

static bool status_is_harmless(const Hearing *hearing) {
    const ShellResult *shell = &hearing->run->shell;
    const int *statuses = hearing->report->harmless_statuses;
    return shell->ending == ENDED_FAILED && shell->line == hearing->use->line->source.loc.line &&
           (shell->status == statuses[0] || shell->status == statuses[1]);
}

static bool log_has_failure(const Hearing *hearing) {
    if (!hearing->protocol->unreported_failure || hearing->use->expects_failure)
        return false;
    const char *line = hearing->protocol->unreported_failure(hearing->arena, hearing->run->name);
    return str_has(hearing->run->shell.log, str_of(line));
}

static const CaseEnding failed_around = {ENDED_FAILED,
                                         "the set-up or tear-down around the case failed"};

static CaseEnding on_passed(const Hearing *hearing) {
    if (log_has_failure(hearing))
        return failed_around;
    if (status_is_harmless(hearing) && hearing->use->ends_script)
        return (CaseEnding){ENDED_PASSED, "only its neighbour failed"};
    return no_objection;
}

static CaseEnding on_skipped(const Hearing *hearing) {
    const CaseReport *report = hearing->report;
    if (log_has_failure(hearing))
        return failed_around;
    // `not` passed, so the program failed, and that failure is why it reported a skip.
    if (hearing->use->expects_failure && report->may_hide_failure && hearing->shell == ENDED_PASSED)
        return no_objection;
    if (hearing->shell == ENDED_FAILED && !status_is_harmless(hearing) &&
        !hearing->use->expects_failure)
        return no_objection;
    return (CaseEnding){ENDED_SELF_SKIPPED,
                        report->remark
                            ? str_printf(hearing->arena, "it skipped itself: %s", report->remark)
                            : "it skipped itself"};
}

static CaseEnding on_unreported(const Hearing *hearing) {
    if (hearing->shell != ENDED_PASSED || (hearing->use->is_optional && hearing->any_reported))
        return no_objection;
    return (CaseEnding){
        ENDED_MALFORMED,
        "the program wrote no report of the case, so nothing shows that it ran\n"
        "  it must get all the arguments of %{case}, and be able to write where they say\n"
        "  its `main` must leave the framework's report on, and its file as it is\n"
        "  a `main` that returns early can skip by one of the suite's `skip_statuses`"};
}

static CaseEnding on_unfinished(const Hearing *hearing) {
    // Without the file that marks a run, the program may have failed on a bad option instead.
    bool may_leave = hearing->use->expects_failure && hearing->protocol->running_variable;
    if (hearing->shell != ENDED_PASSED || may_leave)
        return no_objection;
    return (CaseEnding){ENDED_FAILED,
                        str_printf(hearing->arena,
                                   "the program exited in the middle of the case\n  %s",
                                   hearing->protocol->outside_advice)};
}

static CaseEnding on_failed(const Hearing *hearing) {
    const char *remark = hearing->report->remark;
    if (hearing->shell == ENDED_SELF_SKIPPED)
        return (CaseEnding){ENDED_FAILED, "the case failed, and that outweighs a skip"};
    if (hearing->use->expects_failure)
        return no_objection;
    if (remark || hearing->shell == ENDED_FAILED)
        return (CaseEnding){ENDED_FAILED, remark ? remark : "the case failed"};
    return (CaseEnding){ENDED_FAILED, "the case failed, though its commands exited with 0\n"
                                      "  if it is meant to, give it an `xfail` rule in `cases`"};
}

static CaseEnding on_absent(const Hearing *hearing) {
    (void)hearing;
    return (CaseEnding){ENDED_MALFORMED, "the program ran no case of this name"};
}

static CaseEnding on_unreadable(const Hearing *hearing) {
    return (CaseEnding){ENDED_MALFORMED,
                        str_printf(hearing->arena, "%s's report cannot be read: %s",
                                   hearing->protocol->name, hearing->report->remark)};
}

static CaseEnding (*const on_outcome[])(const Hearing *hearing) = {
    [CASE_PASSED] = on_passed,           [CASE_SKIPPED] = on_skipped,
    [CASE_FAILED_AS_TAGGED] = on_passed, [CASE_UNREPORTED] = on_unreported,
    [CASE_UNFINISHED] = on_unfinished,   [CASE_FAILED] = on_failed,
    [CASE_ABSENT] = on_absent,           [CASE_UNREADABLE] = on_unreadable,
};

static int gravity(Ending ending) {
    return ending == ENDED_MALFORMED ? 3 : ending == ENDED_FAILED ? 2 : ending != ENDED_PASSED;
}

CaseEnding case_verdict(Arena *arena, const CaseRun *run) {
    Ending shell = run->shell.ending;
    CaseEnding worst = {shell};
    if (shell != ENDED_PASSED && shell != ENDED_FAILED && shell != ENDED_SELF_SKIPPED)
        return worst;
    Hearing hearing = {arena, run, run->protocol, shell};
    bool tagged = false;
    VEC_EACH (each, &run->evidence) {
        hearing.any_reported |= each->report.outcome != CASE_UNREPORTED;
        tagged |= each->report.outcome == CASE_FAILED_AS_TAGGED;
    }
    VEC_EACH (each, &run->evidence) {
        hearing.use = each->use;
        hearing.report = &each->report;
        CaseEnding found = on_outcome[each->report.outcome](&hearing);
        found.line = each->use->line->source.loc.line;
        if (objects(found) && (!objects(worst) || gravity(found.ending) > gravity(worst.ending)))
            worst = found;
    }
    worst.failed_as_tagged = tagged && worst.ending == ENDED_PASSED;
    return worst;
}
