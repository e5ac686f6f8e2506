#include "slot/sanitizing.h"

#include "backend/registry.h"
#include "base/bounds.h"
#include "model/ties.h"
#include "os/file.h"
#include "script/gate.h"
#include "slot/sanitized_program.h"

#include <unistd.h>

// What the passes have found so far.
typedef struct Passes {
    Arena *arena;
    const Sanitizer *sanitizer;
    SanitizerFindings findings;
    Sanitize made; // the checks of those that have passed, before any that has not
} Passes;

// What the tool said about the programs that %{run} started.
static void read_programs_log(Passes *passes, const Attempt *attempt, ShellResult *result) {
    Str text = {0};
    if (!attempt->programs_log)
        return;
    SanitizerLog log = {.refusal = "its log cannot be read"};
    if (file_read(passes->arena, attempt->programs_log, MAX_DATA_BYTES, &text, NULL))
        log = sanitizer_read(passes->arena, passes->sanitizer, text);
    const char *failure = sanitized_program_failure_file(passes->arena, attempt->programs_log);
    if (!log.refusal && file_read(passes->arena, failure, MAX_DATA_BYTES, &text, NULL))
        log.refusal = text.ptr;
    unlink(failure);
    unlink(attempt->programs_log);
    if (log.findings.count && attempt->sanitize & passes->sanitizer->unsure_in_programs) {
        if (result->ending == ENDED_PASSED)
            log.unsupported = str_printf(passes->arena, "it reports \"%s\", but %s",
                                         sanitizer_finding_text(passes->arena, log.findings.items),
                                         passes->sanitizer->doubt);
        log.findings.count = 0;
    }
    sanitizer_findings_add_all(passes->arena, &passes->findings, log.findings);
    if (result->ending == ENDED_INTERRUPTED || log.findings.count)
        return;
    Ending ending = sanitizer_gave_up(passes->arena, passes->sanitizer, &log, &result->reason);
    if (ending != ENDED_PASSED)
        result->ending = ending;
}

static Str log_with_findings(const Passes *passes, const Attempt *attempt, Str log) {
    Diag diag = {0};
    buf_add(&diag.text, log);
    buf_end_line(&diag.text);
    buf_printf(&diag.text, "%s reports:\n", passes->sanitizer->name);
    VEC_EACH (finding, &passes->findings) {
        Loc loc = finding->loc.file ? finding->loc : (Loc){attempt->source->paths.source};
        diag_report_error(&diag, loc, "%s", sanitizer_finding_text(passes->arena, finding));
        for (Str rest = str_of(finding->example), line; str_next_line(&rest, &line);)
            if (str_trim(line).len)
                diag_hint(&diag, "%.*s", STR_ARG(line));
    }
    return buf_finish(&diag.text, passes->arena);
}

static ShellResult conclude(const Passes *passes, Attempt *attempt, ShellResult result) {
    Arena *arena = passes->arena;
    const char *passed = words_join(arena, sanitize_names(arena, passes->made), ",");
    if (passes->findings.count && result.ending != ENDED_INTERRUPTED) {
        result.ending = ENDED_FAILED;
        result.reason = NULL;
        result.log = log_with_findings(passes, attempt, result.log);
        attempt->launches.details.findings = passes->findings;
        attempt->cases = (Str){0};
    } else if (passes->made &&
               (result.ending == ENDED_SELF_SKIPPED || result.ending == ENDED_UNCHECKED)) {
        result.reason = str_printf(arena, "%s (it passed --sanitize=%s)", result.reason, passed);
    } else if (passes->made && result.ending != ENDED_PASSED) {
        result.log =
            str_of(str_printf(arena,
                              "%.*s\nThe commands had passed under --sanitize=%s, and were "
                              "run again for the next check.\n",
                              STR_ARG(result.log), passed));
    }
    return result;
}

// After wrong results the passes go on, since a later one may find the cause. Nobody asks for
// the cause of a mutant's.
static ShellResult run_passes(Passes *passes, Sanitize wanted, Attempt *attempt, AttemptMaker *make,
                              void *context) {
    const Attempt blank = *attempt;
    // A fixture's set-up or clean-up seldom works twice.
    const Ties *ties = attempt->source->test->ties;
    bool is_fixture = ties && ties->is_fixture;
    ShellResult kept = {ENDED_PASSED};
    VEC_EACH (pass, &passes->sanitizer->passes) {
        if (!(*pass & wanted))
            continue;
        Attempt each = blank;
        each.sanitize = *pass & wanted;
        ShellResult result = make(context, &each);
        sanitizer_findings_add_all(passes->arena, &passes->findings, each.launches.findings);
        read_programs_log(passes, &each, &result);
        // What an earlier pass has rewritten, or had to retry, still counts.
        VEC_APPEND(passes->arena, &each.launches.details.updated,
                   &attempt->launches.details.updated);
        VEC_APPEND(passes->arena, &result.updated, &kept.updated);
        each.launches.retried |= attempt->launches.retried;
        if (kept.ending == ENDED_PASSED || result.ending == ENDED_INTERRUPTED) {
            *attempt = each;
            kept = result;
        }
        bool has_run = result.ending == ENDED_PASSED || result.ending == ENDED_FAILED;
        bool used_tool = each.programs_log || launches_any_ran(&each.launches);
        if (!has_run || !used_tool || is_fixture || passes->findings.count || each.cases.len ||
            result.stuck || each.lease->denied)
            break;
        if (result.ending == ENDED_FAILED && mutant_run_changes_any(each.lease->mutant_run))
            break;
        passes->made |= kept.ending == ENDED_PASSED ? each.sanitize : 0;
    }
    return conclude(passes, attempt, kept);
}

ShellResult sanitizing_run(Attempt *attempt, AttemptMaker *make, void *context) {
    const Config *config = attempt->source->test->config;
    Sanitize wanted = attempt->device ? config->suite->sanitize : 0;
    attempt->sanitize = wanted;
    if (!wanted || attempt->lease->run->options->mode == MODE_BUILD_ONLY)
        return make(context, attempt);
    Passes passes = {attempt->lease->arena, backend_sanitizer(attempt->device->backend)};
    const char *obstacle =
        sanitizer_obstacle(passes.arena, passes.sanitizer, attempt->device, config->env);
    if (obstacle)
        return (ShellResult){ENDED_UNCHECKED, .reason = obstacle};
    Sanitize offered = 0;
    VEC_EACH (pass, &passes.sanitizer->passes)
        offered |= *pass;
    if (!(wanted & offered))
        return (ShellResult){
            ENDED_UNCHECKED,
            .reason = str_printf(passes.arena, "%s makes none of the checks that --sanitize names",
                                 passes.sanitizer->name)};
    return run_passes(&passes, wanted, attempt, make, context);
}

// Whether the test's XFAIL lines hold where, of the sanitizer's checks, only `check` is on.
static bool is_expected_under(const Attempt *attempt, const char *check) {
    Arena *arena = attempt->lease->arena;
    const Source *source = attempt->source;
    Features host = source->test->config->features;
    Words names = sanitize_names(arena, SANITIZE_ALL);
    VEC_EACH (name, &names)
        if (!str_is(str_of(check), *name))
            features_remove(arena, &host, sanitize_feature(arena, *name));
    Script script = source->script;
    script.required = script.unsupported = (Clauses){0};
    FeatureView view = {
        .host = &host, .test = &source->built_with, .device = &attempt->device->features};
    Gate gate;
    Diag said_before = {0};
    bool decided = gate_decide(arena, &script, view, &gate, &said_before);
    diag_release(&said_before);
    return decided && gate.expected_to_fail;
}

bool sanitizing_is_surprise(const Attempt *attempt) {
    const Test *test = attempt->source->test;
    const SanitizerFindings *findings = &attempt->launches.details.findings;
    if (!attempt->sanitize || test->xfail)
        return false;
    VEC_EACH (finding, findings)
        if (!is_expected_under(attempt, finding->check))
            return true;
    return false;
}
